//! Counts the moves that keep a win or a draw, for the 64 squares of Black's king at once.

use std::sync::Arc;

use quick_cache::sync::Cache;

use super::mask::{Outcomes, has_outcome, with_outcome};
use super::moves::{moves_of, probe_each};
use crate::chess::{
    Bitboard, Color, Error, Material, Outcome, Piece, PieceList, Role, RowBits, Square,
};
use crate::exact::probe;
use crate::formats::mtb::{BIT_MAN, Index, WORD_MAN, has_file};
use crate::job::Context;
use crate::slice::Sheet;

/// The most cached rows, of a kilobyte each: enough for any ending of five men.
const CACHED_ROWS: usize = 1 << 18;

pub(super) struct OnlyMoves<'a> {
    context: &'a Context,
    /// The rows that moves have led to.
    rows: Cache<(Material, u64), Arc<Outcomes<RowBits>>>,
}

/// The squares of the king on which the position is won or drawn, and has one or more moves that keep it so.
#[derive(Default)]
struct Tally {
    won: Bitboard,
    drawn: Bitboard,
    once: Bitboard,
    twice: Bitboard,
}

impl Tally {
    /// Counts one move, given where it leaves the opponent.
    fn add(&mut self, after: Outcomes<Bitboard>) {
        let keeps = self.won & after.lost | self.drawn & after.drawn;
        self.twice |= self.once & keeps;
        self.once |= keeps;
    }

    fn open(&self) -> Bitboard {
        (self.won | self.drawn) - self.twice
    }
}

impl<'a> OnlyMoves<'a> {
    pub fn new(context: &'a Context) -> OnlyMoves<'a> {
        OnlyMoves {
            context,
            rows: Cache::new(CACHED_ROWS),
        }
    }

    /// The cells, among a row's `cells`, in which exactly one move keeps the win or the draw.
    pub fn among(
        &self,
        mut men: PieceList,
        turn: Color,
        sheet: &Sheet,
        cells: RowBits,
    ) -> Result<RowBits, Error> {
        let won = with_outcome(sheet, Outcome::Win);
        let drawn = with_outcome(sheet, Outcome::Draw);
        let mut found = RowBits::EMPTY;
        for word in Bitboard::ALL {
            let wanted = cells.word(word);
            let mut tally = Tally {
                won: won.word(word) & wanted,
                drawn: drawn.word(word) & wanted,
                ..Tally::default()
            };
            men.squares[WORD_MAN] = word;
            for (slot, man) in men.iter().filter(|(_, man)| man.color == turn) {
                match slot {
                    _ if tally.open().is_empty() => break,
                    BIT_MAN => self.king_moves(&men, turn, &mut tally)?,
                    _ => self.moves(&men, slot, man, &mut tally)?,
                }
            }
            found.add(word, tally.once - tally.twice);
        }
        Ok(found)
    }

    fn king_moves(&self, men: &PieceList, turn: Color, tally: &mut Tally) -> Result<(), Error> {
        let mut after = self.outcomes(men, !turn)?;
        for (victim, _) in men
            .iter()
            .filter(|(_, man)| man.color != turn && man.role != Role::King)
        {
            let mut child = *men;
            child.men[victim] = None;
            let taken = self.outcomes(&child, !turn)?;
            after.lost |= taken.lost & men.squares[victim].into();
            after.drawn |= taken.drawn & men.squares[victim].into();
        }
        let sideways = [after.map(|to| to.east()), after.map(|to| to.west())];
        sideways.into_iter().for_each(|from| tally.add(from));
        for rank in sideways.into_iter().chain([after]) {
            Color::BOTH
                .into_iter()
                .for_each(|way| tally.add(rank.map(|to| to.forward(way))));
        }
        Ok(())
    }

    fn moves(
        &self,
        men: &PieceList,
        slot: usize,
        man: Piece,
        tally: &mut Tally,
    ) -> Result<(), Error> {
        for step in moves_of(men, slot, man) {
            let open = tally.open() - step.blocked;
            let after = match step.passed {
                _ if open.is_empty() => continue,
                Some(_) => self.one_by_one(step.child, !man.color, open, step.passed)?,
                None => self.outcomes(&step.child, !man.color)?,
            };
            tally.add(after.map(|&squares| squares & open));
        }
        Ok(())
    }

    /// The outcomes of these men, by the square of Black's king.
    fn outcomes(&self, men: &PieceList, turn: Color) -> Result<Outcomes<Bitboard>, Error> {
        let (material, flip) = men.material();
        if !has_file(material) {
            return self.one_by_one(*men, turn, Bitboard::ALL, None);
        }
        let place = Index::new(material).place(men, flip, turn);
        let read = || {
            probe::require_table(self.context, material)?;
            Ok::<_, Error>(Arc::new(Outcomes::of(
                &self.context.store.sheet(material, place.row)?,
            )))
        };
        let row = self.rows.get_or_insert_with(&(material, place.row), read)?;
        let [word, bit] = place.cell(&men.squares);
        Ok(row.map(|cells| {
            // With the colours swapped, our king picks the word.
            let column = || {
                Bitboard(
                    cells
                        .0
                        .iter()
                        .rfold(0, |column, word| column << 1 | word >> bit.index() & 1),
                )
            };
            place
                .symmetry
                .preimage(if flip { column() } else { cells.word(word) })
        }))
    }

    /// The outcomes with the king on each of some squares, probed singly, for positions that no file holds.
    fn one_by_one(
        &self,
        men: PieceList,
        turn: Color,
        squares: Bitboard,
        passed: Option<Square>,
    ) -> Result<Outcomes<Bitboard>, Error> {
        let line = probe_each(self.context, men, turn, squares, passed)?;
        let with = |outcome: Outcome| {
            let has_it = |square: &Square| has_outcome(line[square.to_usize()], outcome);
            squares.into_iter().filter(has_it).collect()
        };
        Ok(Outcomes {
            lost: with(Outcome::Loss),
            drawn: with(Outcome::Draw),
        })
    }
}
