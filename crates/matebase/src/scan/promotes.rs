//! Finds where every best move is a promotion to certain pieces, for the 64 squares of Black's king at once.

use std::sync::Arc;

use quick_cache::sync::Cache;

use super::moves::{ManMove, moves_of, probe_each};
use crate::chess::geometry::reach;
use crate::chess::{Bitboard, Color, Error, Material, PieceList, Role, RowBits, Square};
use crate::exact::probe;
use crate::formats::mtb::{BIT_MAN, Index, WORD_MAN, has_file};
use crate::job::Context;
use crate::slice::{Line, Metric, Score, Sheet};

/// The most cached rows, of eight kilobytes each: the rows of one pawn square with five men.
const CACHED_ROWS: usize = 1 << 13;

pub(super) struct Promotes<'a> {
    context: &'a Context,
    /// Whether a promotion is wanted, by role.
    wanted: [bool; 6],
    /// The rows that moves have led to.
    rows: Cache<(Material, u64), Arc<Sheet>>,
}

impl<'a> Promotes<'a> {
    pub fn new(context: &'a Context, wanted: [bool; 6]) -> Promotes<'a> {
        Promotes {
            context,
            wanted,
            rows: Cache::new(CACHED_ROWS),
        }
    }

    /// Whether a pawn can stand before its last rank in the row of these men.
    pub fn may_match(men: &PieceList, turn: Color) -> bool {
        men.iter().any(|(slot, man)| {
            let ahead = Bitboard::from(men.squares[slot]).forward(turn);
            (man.color, man.role) == (turn, Role::Pawn)
                && (slot == WORD_MAN || (ahead & Bitboard::BACK_RANKS).any())
        })
    }

    /// The cells, among a row's `cells`, that match.
    pub fn among(
        &self,
        mut men: PieceList,
        turn: Color,
        sheet: &Sheet,
        cells: RowBits,
    ) -> Result<RowBits, Error> {
        let mut found = RowBits::EMPTY;
        for word in Bitboard::ALL
            .into_iter()
            .filter(|&word| cells.word(word).any())
        {
            men.squares[WORD_MAN] = word;
            let own = &sheet[word.to_usize()];
            found.add(word, self.in_word(&men, turn, own, cells.word(word))?);
        }
        Ok(found)
    }

    fn in_word(
        &self,
        men: &PieceList,
        turn: Color,
        own: &Line,
        squares: Bitboard,
    ) -> Result<Bitboard, Error> {
        let movers = || {
            men.iter()
                .skip(WORD_MAN)
                .filter(|(_, man)| man.color == turn)
        };
        let steps = |(slot, man)| moves_of(men, slot, man);
        let is_wanted = |step: &ManMove| {
            step.promotion
                .is_some_and(|role| self.wanted[role as usize])
        };
        let best_among = |step: ManMove, squares: Bitboard| {
            let squares = squares - step.blocked;
            let after = self.scores(step.child, !turn, squares, step.passed)?;
            let is_best = |king: &Square| keeps(own[king.to_usize()], after[king.to_usize()]);
            Ok::<Bitboard, Error>(squares.into_iter().filter(is_best).collect())
        };
        let pawns = movers().filter(|(_, man)| man.role == Role::Pawn);
        let mut found = Bitboard::EMPTY;
        for step in pawns.flat_map(steps).filter(is_wanted) {
            found |= best_among(step, squares - found)?;
        }
        for step in movers().flat_map(steps).filter(|step| !is_wanted(step)) {
            if found.is_empty() {
                break;
            }
            found -= best_among(step, found)?;
        }
        if turn == Color::Black && found.any() {
            let after = self.after_king_moves(men)?;
            let has_no_best_move = |king: &Square| {
                let mut targets = reach(Role::King, *king).into_iter();
                !targets.any(|to| keeps(own[king.to_usize()], after[to.to_usize()]))
            };
            found = found.into_iter().filter(has_no_best_move).collect();
        }
        Ok(found)
    }

    /// The scores after a move of Black's king, by the square that he has gone to.
    fn after_king_moves(&self, men: &PieceList) -> Result<Line, Error> {
        let mut after = self.scores(*men, Color::White, Bitboard::ALL, None)?;
        let victims = men
            .iter()
            .filter(|(_, man)| man.color == Color::White && man.role != Role::King);
        for (victim, _) in victims {
            let mut child = *men;
            child.men[victim] = None;
            let square = men.squares[victim];
            after[square.to_usize()] =
                self.scores(child, Color::White, square.into(), None)?[square.to_usize()];
        }
        Ok(after)
    }

    /// The DTM with the king on each of some squares.
    fn scores(
        &self,
        mut men: PieceList,
        turn: Color,
        squares: Bitboard,
        passed: Option<Square>,
    ) -> Result<Line, Error> {
        let (material, flip) = men.material();
        if squares.is_empty() || passed.is_some() || !has_file(material) {
            return probe_each(self.context, men, turn, squares, passed);
        }
        let place = Index::new(material).place(&men, flip, turn);
        let read = || {
            probe::require_table(self.context, material)?;
            self.context.store.sheet(material, place.row).map(Arc::new)
        };
        let sheet = self.rows.get_or_insert_with(&(material, place.row), read)?;
        let mut line = [Score::ILLEGAL; 64];
        for square in squares {
            men.squares[BIT_MAN] = square;
            let [word, bit] = place.cell(&men.squares);
            line[square.to_usize()] = sheet[word.to_usize()][bit.to_usize()];
        }
        Ok(line)
    }
}

/// Whether the move to a position with the score `after` keeps the outcome and the DTM.
fn keeps(own: Score, after: Score) -> bool {
    after.one_ply_earlier(Metric::Dtm) == own
}
