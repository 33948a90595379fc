//! Solves one subgame for win or not, by sweeps that take turns between the sides.

use super::proved::{Cell, Proved};
use super::rows::{Placements, Rows};
use super::seeding::Seeder;
use super::subgame::Subgame;
use super::sweep::{Chunk, Finds, Sweep};
use crate::chess::{ByColor, Color, Error, RowBits};
use crate::cpu::{Cpu, dispatch};
use crate::slice::Buffer;

/// So many groups of rows are one task.
const GROUPS: usize = 16;

/// May stop the work.
pub(crate) type Tick<'a> = dyn Fn() -> Result<(), Error> + Sync + 'a;

pub(super) struct SubgameSolver<'a> {
    pub cpu: Cpu,
    pub tick: &'a Tick<'a>,
    pub subgame: Subgame,
}

/// Hears, after each ply, which cells the attacker has won so far. The solving stops if it says `true`.
pub(super) type AfterPly<'a> = dyn FnMut(u32, &dyn Fn(Cell) -> bool) -> bool + 'a;

/// The rows with one side to move. `open` and `changed` are as in a [`Chunk`].
struct Side<'a> {
    color: Color,
    placements: Placements,
    open: &'a mut [RowBits],
    changed: Vec<u8>,
}

impl SubgameSolver<'_> {
    /// The bytes that a subgame of so many rows keeps, and those that it takes beside them while it is solved.
    pub fn bytes(rows: usize) -> (u64, u64) {
        let bytes = Buffer::<RowBits>::bytes;
        (bytes(2 * rows), bytes(rows) + 2 * rows as u64)
    }

    pub fn solve<'a>(
        &self,
        solved: &dyn Fn(&Subgame) -> &'a Proved,
        after_ply: &mut AfterPly,
    ) -> Result<Proved, Error> {
        let rows = Rows::count(&self.subgame);
        let seeder = Seeder::new(&self.subgame, solved);
        let attacker = self.subgame.rules.claim.attacker();

        let mut bits = Buffer::zeroed(2 * rows)?;
        let (white, black) = bits.split_at_mut(rows);
        let mut halves = ByColor::new(white, black);
        let (escapes, lost) = halves.both_mut(attacker);
        let attack = self.seed(&seeder, attacker, escapes)?;
        let (mut plies, mut is_finished) = (0, true);
        if !self.subgame.is_harmless() {
            let mut open = Buffer::zeroed(rows)?;
            let defence = self.seed(&seeder, !attacker, &mut open)?;
            (plies, is_finished) = self.iterate(attack, defence, lost, after_ply)?;
        }
        let cut_at = (!is_finished).then_some(plies);
        Ok(Proved {
            subgame: self.subgame,
            bits: bits.into(),
            plies,
            cut_at: cut_at.into_iter().chain(seeder.cut_at).min(),
        })
    }

    fn seed<'a>(
        &self,
        seeder: &Seeder,
        color: Color,
        open: &'a mut [RowBits],
    ) -> Result<Side<'a>, Error> {
        const ROWS: usize = 64 * GROUPS;
        let placements = Placements::new(&self.subgame, color);
        let chunks = open.chunks_mut(ROWS).enumerate().collect();
        self.cpu.try_map(chunks, |(chunk, open)| {
            dispatch!(self.cpu.level, simd => {
                for (row, open) in (chunk * ROWS..).zip(open) {
                    if let Some(placement) = placements.get(row) {
                        *open = seeder.undecided(simd, color, &placement).bits();
                    }
                }
            });
            (self.tick)()
        })?;
        Ok(Side {
            color,
            placements,
            changed: vec![!0; open.len()],
            open,
        })
    }

    /// Gives the last ply that decided a cell, and whether no later one could.
    ///
    /// The attacker's exits are his wins at ply 1. Mates are found with the losses at ply 2, so a ply is an upper bound.
    fn iterate(
        &self,
        mut attack: Side,
        mut defence: Side,
        lost: &mut [RowBits],
        after_ply: &mut AfterPly,
    ) -> Result<(u32, bool), Error> {
        let horizon = self.subgame.rules.horizon.last_ply(lost.len());
        let mut ply = 1;
        loop {
            let is_won = |cell: Cell| match cell.turn == attack.color {
                true => !cell.is_in(attack.open),
                false => cell.is_in(lost),
            };
            if after_ply(ply, &is_won) || ply >= horizon {
                return Ok((ply, false));
            }
            let has_found = match ply % 2 {
                1 => self.sweep(&mut defence, (&attack, attack.open), Some(lost))?,
                _ => self.sweep(&mut attack, (&defence, lost), None)?,
            };
            if !has_found {
                return Ok((ply, true));
            }
            ply += 1;
        }
    }

    /// Finds the mover's losses if there is a place for them, and else his wins. Says whether there were any.
    fn sweep(
        &self,
        mover: &mut Side,
        (other, targets): (&Side, &[RowBits]),
        lost: Option<&mut [RowBits]>,
    ) -> Result<bool, Error> {
        let sweep = Sweep {
            side: mover.color,
            pawns: self.subgame.all_pawns(),
            placements: &mover.placements,
            targets,
            target_rows: &other.placements.rows,
            changed: &other.changed,
        };
        let rows = GROUPS * sweep.inner_squares().len();
        let mut lost = lost.map(|lost| lost.chunks_mut(rows));
        let chunks = (mover.open.chunks_mut(rows))
            .zip(mover.changed.chunks_mut(rows))
            .enumerate()
            .map(|(number, (open, changed))| Chunk {
                first: number * rows,
                open,
                changed,
                finds: (lost.as_mut().and_then(Iterator::next)).map_or(Finds::Wins, Finds::Losses),
            });
        let changes = self.cpu.try_map(chunks.collect(), |mut chunk| {
            (self.tick)()?;
            Ok(dispatch!(self.cpu.level, simd => sweep.run(simd, &mut chunk)))
        })?;
        Ok(changes.contains(&true))
    }
}
