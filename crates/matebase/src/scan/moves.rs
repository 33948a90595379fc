//! The moves of a word of a file's row, in which all men stand still but Black's king.

use crate::chess::geometry::{attacks, between, pawn_attacks, pushes};
use crate::chess::{Bitboard, Color, Error, Lineup, Piece, PieceList, Position, Role, Square};
use crate::exact::probe;
use crate::formats::mtb::{BIT_MAN, WORD_MAN};
use crate::job::Context;
use crate::slice::{Line, Score};

/// A move of a man other than Black's king, for all that king's squares at once.
pub(super) struct ManMove {
    pub child: PieceList,
    /// The squares on which the king is in the move's way.
    pub blocked: Bitboard,
    /// The square of en passant, if a pawn stands ready.
    pub passed: Option<Square>,
    pub promotion: Option<Role>,
}

pub(super) fn moves_of(men: &PieceList, slot: usize, man: Piece) -> impl Iterator<Item = ManMove> {
    let from = men.squares[slot];
    let is_pawn = man.role == Role::Pawn;
    targets(men, from, man).into_iter().flat_map(move |to| {
        let mut child = *men;
        let mut others = men.iter().skip(WORD_MAN);
        if let Some((victim, _)) = others.find(|&(slot, _)| men.squares[slot] == to) {
            child.men[victim] = None;
        }
        child.squares[slot] = to;
        let may_be_taken =
            || (Bitboard::from(to).beside() & Lineup::from_list(&child).pawns[!man.color]).any();
        let passed = between(from, to)
            .first()
            .filter(|_| is_pawn && may_be_taken());
        let promotes = is_pawn && Bitboard::BACK_RANKS.contains(to);
        let choices = Role::PROMOTIONS.map(|role| promotes.then_some(role));
        let count = if promotes { choices.len() } else { 1 };
        choices.into_iter().take(count).map(move |promotion| {
            child.men[slot] = Some(Piece::new(man.color, promotion.unwrap_or(man.role)));
            ManMove {
                child,
                blocked: between(from, to).with(to),
                passed,
                promotion,
            }
        })
    })
}

/// The DTM with the king on each of some squares, for positions that no file holds.
pub(super) fn probe_each(
    context: &Context,
    mut men: PieceList,
    turn: Color,
    squares: Bitboard,
    passed: Option<Square>,
) -> Result<Line, Error> {
    let mut line = [Score::ILLEGAL; 64];
    for square in squares {
        men.squares[BIT_MAN] = square;
        let Ok(mut position) = Position::from_list(&men, turn) else {
            continue;
        };
        if let Some(passed) = passed {
            position = position.with_en_passant(passed)?;
        }
        let dtm = probe::value(context, &position)?.dtm();
        line[square.to_usize()] = dtm.map_or(Score::DRAW, |plies| Score::mate_in(plies as u16));
    }
    Ok(line)
}

/// Where a man could move to, if Black's king were nowhere.
fn targets(men: &PieceList, from: Square, man: Piece) -> Bitboard {
    let others = || men.iter().skip(WORD_MAN);
    let occupied: Bitboard = others().map(|(slot, _)| men.squares[slot]).collect();
    let victims =
        others().filter(|(_, other)| other.color != man.color && other.role != Role::King);
    let victims: Bitboard = victims.map(|(slot, _)| men.squares[slot]).collect();
    match man.role {
        Role::Pawn => {
            pawn_attacks(man.color, from.into()) & victims | pushes(man.color, from, occupied)
        }
        role => attacks(role, from, occupied) & (victims | !occupied),
    }
}
