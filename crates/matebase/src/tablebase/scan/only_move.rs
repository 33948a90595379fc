//! Counts the moves that keep a win or a draw, for the 64 squares of one king at once.

use std::sync::Arc;

use quick_cache::sync::Cache;

use super::Scan;
use super::mask::{Mask, lost_and_drawn, with_outcome};
use crate::bitboard::{A_FILE, FIRST_RANK, H_FILE, LAST_RANK, Squares, bit, holds};
use crate::geometry::{attacks, between, pawn_attacks, pushes, reach};
use crate::man::Piece;
use crate::store::{Folder, Index};
use crate::table::layout::{BIT, WORD};
use crate::table::{Lineup, Sheet};
use crate::{Color, Error, Material, Outcome, Position, Role, Tablebase};

/// A kilobyte each, and enough for any ending of five men.
const CACHED_ROWS: usize = 1 << 18;

pub(super) struct OnlyMoves<'a> {
    tablebase: &'a Tablebase,
    /// The lost and the drawn cells of the rows that moves have led to.
    rows: Cache<(Material, u64), Arc<[Mask; 2]>>,
}

/// For each square of the `BIT` king: whether it is won or drawn, and has one or more moves that keep it so.
struct Tally {
    won: u64,
    drawn: u64,
    once: u64,
    twice: u64,
}

impl Tally {
    /// One move, given where it leaves the opponent lost and where drawn.
    fn add(&mut self, [lost, drawn]: [u64; 2]) {
        let keeps = self.won & lost | self.drawn & drawn;
        self.twice |= self.once & keeps;
        self.once |= keeps;
    }

    fn open(&self) -> u64 {
        (self.won | self.drawn) & !self.twice
    }
}

impl<'a> OnlyMoves<'a> {
    pub fn new(tablebase: &'a Tablebase) -> OnlyMoves<'a> {
        OnlyMoves {
            tablebase,
            rows: Cache::new(CACHED_ROWS),
        }
    }

    /// Those of a row's `cells` in which exactly one move keeps the win or the draw.
    pub fn among(
        &self,
        (mut lineup, turn): (Lineup, Color),
        sheet: &Sheet,
        mut cells: Mask,
    ) -> Result<Mask, Error> {
        let [won, drawn] =
            [Outcome::Win, Outcome::Draw].map(|outcome| with_outcome(sheet, outcome));
        for (word, cells) in cells.iter_mut().enumerate() {
            let mut tally = Tally {
                won: won[word] & *cells,
                drawn: drawn[word] & *cells,
                once: 0,
                twice: 0,
            };
            lineup.squares[WORD] = word as u8;
            for (slot, man) in lineup.iter().filter(|(_, man)| man.color == turn) {
                match slot {
                    _ if tally.open() == 0 => break,
                    BIT => self.king_moves(&lineup, turn, &mut tally)?,
                    _ => self.moves(&lineup, slot, man, &mut tally)?,
                }
            }
            *cells = tally.once & !tally.twice;
        }
        Ok(cells)
    }

    fn king_moves(&self, lineup: &Lineup, turn: Color, tally: &mut Tally) -> Result<(), Error> {
        let mut after = self.outcomes(lineup, !turn)?;
        for (victim, _) in lineup
            .iter()
            .filter(|(_, man)| man.color != turn && man.role != Role::King)
        {
            let mut child = *lineup;
            child.remove(victim);
            for (after, taken) in after.iter_mut().zip(self.outcomes(&child, !turn)?) {
                *after |= taken & bit(lineup.squares[victim]);
            }
        }
        let sideways = [
            after.map(|to| to << 1 & !A_FILE),
            after.map(|to| to >> 1 & !H_FILE),
        ];
        sideways.into_iter().for_each(|from| tally.add(from));
        for rank in sideways.into_iter().chain([after]) {
            tally.add(rank.map(|to| to << 8));
            tally.add(rank.map(|to| to >> 8));
        }
        Ok(())
    }

    fn moves(
        &self,
        lineup: &Lineup,
        slot: usize,
        man: Piece,
        tally: &mut Tally,
    ) -> Result<(), Error> {
        let others = || lineup.iter().skip(WORD);
        let squares = |wanted: &dyn Fn(Piece) -> bool| -> u64 {
            others()
                .filter(|&(_, other)| wanted(other))
                .map(|(slot, _)| bit(lineup.squares[slot]))
                .sum()
        };
        let (from, occupied) = (lineup.squares[slot], squares(&|_| true));
        let victims = squares(&|other| other.color != man.color && other.role != Role::King);
        let targets = match man.role {
            Role::Pawn => {
                pawn_attacks(man.color, from) & victims | pushes(man.color, from, occupied)
            }
            role => attacks(role, from, occupied) & (victims | !occupied),
        };
        for to in Squares(targets) {
            let mut child = *lineup;
            if let Some((victim, _)) = others().find(|&(slot, _)| lineup.squares[slot] == to) {
                child.remove(victim);
            }
            child.squares[slot] = to;
            let promotes = man.role == Role::Pawn && holds(FIRST_RANK | LAST_RANK, to);
            let beside =
                reach(Role::King, to) & 0xff << (to / 8 * 8) & child.pawns()[!man.color as usize];
            for &role in if promotes {
                &Role::PROMOTIONS[..]
            } else {
                std::slice::from_ref(&man.role)
            } {
                child.men[slot] = Some(Piece { role, ..man });
                let open = tally.open() & !between(from, to) & !bit(to);
                let after = match man.role == Role::Pawn && from.abs_diff(to) == 16 && beside != 0 {
                    _ if open == 0 => break,
                    true => self.one_by_one(child, !man.color, open, Some((from + to) / 2))?,
                    false => self.outcomes(&child, !man.color)?,
                };
                tally.add(after.map(|cells| cells & open));
            }
        }
        Ok(())
    }

    /// The squares of the `BIT` king on which the position is lost, and those on which it is drawn.
    fn outcomes(&self, lineup: &Lineup, turn: Color) -> Result<[u64; 2], Error> {
        let (ending, flip) = lineup.ending();
        if !Folder::keeps(ending.material) {
            return self.one_by_one(*lineup, turn, !0, None);
        }
        let place = Index::new(ending.material).place(lineup, flip, turn);
        let read = || {
            Ok(Arc::new(lost_and_drawn(
                &Scan::new(self.tablebase, ending.material)?.sheet(place.row)?,
            )))
        };
        let masks = self
            .rows
            .get_or_insert_with::<_, Error>(&(ending.material, place.row), read)?;
        let [word, bit] = place.cell(&lineup.squares);
        Ok(masks.each_ref().map(|mask| {
            // With the colours swapped, our king picks the word.
            let column = || {
                mask.iter()
                    .rfold(0, |column, word| column << 1 | word >> bit & 1)
            };
            place
                .symmetry
                .preimage(if flip { column() } else { mask[word] })
        }))
    }

    /// The same, for positions that no file holds.
    fn one_by_one(
        &self,
        mut lineup: Lineup,
        turn: Color,
        squares: u64,
        passed: Option<u8>,
    ) -> Result<[u64; 2], Error> {
        let mut outcomes = [0; 3];
        for square in Squares(squares) {
            lineup.squares[BIT] = square;
            let Ok(mut position) = Position::from_lineup(&lineup, turn) else {
                continue;
            };
            if let Some(passed) = passed {
                position = position.with_en_passant(crate::Square(passed))?;
            }
            outcomes[self.tablebase.value(&position)?.outcome() as usize] |= bit(square);
        }
        Ok([
            outcomes[Outcome::Loss as usize],
            outcomes[Outcome::Draw as usize],
        ])
    }
}
