//! Solves one subgame for win or not, by sweeps that take turns between the sides.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fearless_simd::{Simd, prelude::*};

use super::placement::{Placement, king_steps};
use super::proved::{Cell, Placements, Proved, Rows};
use super::seeding::Seeder;
use super::subgame::Subgame;
use crate::chess::geometry::{attacks, between};
use crate::chess::{Bitboard, ByColor, Cells, Color, Error, RowBits};
use crate::cpu::{Cpu, dispatch};
use crate::slice::Buffer;

/// So many rows are one task.
const CHUNK: usize = 1024;

/// May stop the work.
pub(crate) type Tick<'a> = dyn Fn() -> Result<(), Error> + Sync + 'a;

pub(super) struct Solver<'a> {
    pub cpu: Cpu,
    pub tick: &'a Tick<'a>,
    pub subgame: Subgame,
    /// It stops once the attacker has won this cell.
    pub until: Option<Cell>,
}

/// What is known of the rows with one side to move.
struct Side<'a> {
    /// The legal cells that are still undecided. The attacker's are the defender's escapes.
    open: &'a mut [RowBits],
    /// A bit for each rank of White's king in which the last sweep decided a cell.
    changed: Vec<u8>,
    /// The row has a move into one that has changed.
    awake: Vec<AtomicBool>,
}

impl Side<'_> {
    fn new(open: &mut [RowBits], is_awake: bool, changed: u8) -> Side<'_> {
        Side {
            changed: vec![changed; open.len()],
            awake: open.iter().map(|_| AtomicBool::new(is_awake)).collect(),
            open,
        }
    }
}

impl Solver<'_> {
    /// The bytes that a subgame of so many rows keeps, and those that it takes beside them while it is solved.
    pub fn bytes(rows: usize) -> (u64, u64) {
        let bytes = Buffer::<RowBits>::bytes;
        (bytes(2 * rows), bytes(rows) + 4 * rows as u64)
    }

    pub fn solve<'a>(&self, solved: impl Fn(&Subgame) -> &'a Proved) -> Result<Proved, Error> {
        let rows = Rows::new(&self.subgame);
        let placements = Placements::new(&self.subgame, &rows);
        let seeder = Seeder::new(&self.subgame, solved);
        let attacker = self.subgame.rules.claim.attacker();

        let mut bits = Buffer::zeroed(2 * rows.len)?;
        let (white, black) = bits.split_at_mut(rows.len);
        let mut halves = ByColor::new(white, black);
        let (escapes, lost) = halves.both_mut(attacker);
        self.seed(&seeder, &placements, attacker, escapes)?;
        let (mut plies, mut is_finished) = (0, true);
        if !self.subgame.is_harmless() {
            let mut open = Buffer::zeroed(rows.len)?;
            self.seed(&seeder, &placements, !attacker, &mut open)?;
            let attack = Side::new(escapes, false, !0);
            let defence = Side::new(&mut open, true, 0);
            (plies, is_finished) = self.iterate(&rows, &placements, attack, defence, lost)?;
        }
        Ok(Proved {
            subgame: self.subgame,
            bits,
            plies,
            is_cut_short: !is_finished || seeder.has_child_cut_short,
        })
    }

    fn seed(
        &self,
        seeder: &Seeder,
        placements: &Placements,
        side: Color,
        open: &mut [RowBits],
    ) -> Result<(), Error> {
        let chunks = open.chunks_mut(CHUNK).enumerate().collect();
        self.cpu.try_map(chunks, |(chunk, open)| {
            dispatch!(self.cpu.level, simd => {
                for (row, open) in (chunk * CHUNK..).zip(open) {
                    if let Some(placement) = placements.get(row) {
                        *open = seeder.undecided(simd, side, &placement).bits();
                    }
                }
            });
            (self.tick)()
        })?;
        Ok(())
    }

    /// Gives the last ply that decided a cell, and whether no later one could.
    ///
    /// The attacker's exits are his wins at ply 1. Mates are found with the losses at ply 2, so a ply is an upper bound.
    fn iterate<'a>(
        &self,
        rows: &Rows,
        placements: &Placements,
        mut attack: Side<'a>,
        mut defence: Side<'a>,
        lost: &mut [RowBits],
    ) -> Result<(u32, bool), Error> {
        let attacker = self.subgame.rules.claim.attacker();
        let horizon = self.subgame.rules.patience.horizon(rows.len);
        let mut ply = 1;
        while ply < horizon {
            let is_reached = self.until.is_some_and(|cell| match cell.turn == attacker {
                true => !cell.is_in(attack.open),
                false => cell.is_in(lost),
            });
            if is_reached {
                break;
            }
            let (finds, mover, other, targets, found) = if ply % 2 == 1 {
                let targets = &*attack.open;
                (
                    Finds::Losses,
                    &mut defence,
                    &attack,
                    targets,
                    Some(&mut *lost),
                )
            } else {
                (Finds::Wins, &mut attack, &defence, &*lost, None)
            };
            let sweep = Sweep {
                rows,
                placements,
                finds,
                side: attacker.flipped_if(finds == Finds::Losses),
                targets,
                other,
            };
            if !self.sweep(&sweep, mover, found)? {
                return Ok((ply, true));
            }
            ply += 1;
        }
        Ok((ply, false))
    }

    /// Says whether it decided a cell.
    fn sweep(
        &self,
        sweep: &Sweep,
        mover: &mut Side,
        lost: Option<&mut [RowBits]>,
    ) -> Result<bool, Error> {
        let mut lost = lost.map(|lost| lost.chunks_mut(CHUNK));
        let chunks = (mover.open.chunks_mut(CHUNK))
            .zip(mover.changed.chunks_mut(CHUNK))
            .zip(mover.awake.chunks_mut(CHUNK))
            .enumerate()
            .map(|(number, ((open, changed), awake))| Chunk {
                first: number * CHUNK,
                open,
                changed,
                awake,
                lost: lost.as_mut().and_then(Iterator::next),
            });
        let changes = self.cpu.try_map(chunks.collect(), |mut chunk| {
            (self.tick)()?;
            Ok(dispatch!(self.cpu.level, simd => sweep.run(simd, &mut chunk)))
        })?;
        Ok(changes.contains(&true))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Finds {
    /// The attacker's cells with a move into a lost one.
    Wins,
    /// The defender's cells with no move into an escape.
    Losses,
}

struct Sweep<'a> {
    rows: &'a Rows,
    placements: &'a Placements,
    finds: Finds,
    side: Color,
    /// The lost cells, or the escapes.
    targets: &'a [RowBits],
    other: &'a Side<'a>,
}

/// All that a sweep changes in some rows.
struct Chunk<'a> {
    first: usize,
    open: &'a mut [RowBits],
    changed: &'a mut [u8],
    awake: &'a mut [AtomicBool],
    lost: Option<&'a mut [RowBits]>,
}

/// A piece's move: the row that it leads to, and the squares that no king may block.
type Link<'a> = (&'a RowBits, Bitboard);

impl<'a> Sweep<'a> {
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, chunk: &mut Chunk) -> bool {
        let mut links = arrayvec::ArrayVec::<Link, { 4 * 27 }>::new();
        let mut any = false;
        chunk.changed.fill(0);
        for index in 0..chunk.open.len() {
            let row = chunk.first + index;
            if !std::mem::take(chunk.awake[index].get_mut()) {
                continue;
            }
            let Some(placement) = self.placements.get(row) else {
                continue;
            };
            let here = self.other.changed[row];
            let mut ranks = here | here << 1 | here >> 1;
            links.clear();
            self.for_each_move(&placement, row, self.side, |target, passes| {
                let changed = self.other.changed[target];
                ranks |= changed;
                if changed != 0 || self.finds == Finds::Losses {
                    links.push((&self.targets[target], passes));
                }
            });
            chunk.changed[index] = self.visit(simd, chunk, index, ranks, &links);
            if chunk.changed[index] != 0 {
                any = true;
                // A move within a subgame can be made backwards too.
                let wake = |origin: usize, _| self.other.awake[origin].store(true, Relaxed);
                wake(row, Bitboard::EMPTY);
                self.for_each_move(&placement, row, !self.side, wake);
            }
        }
        any
    }

    /// Calls `visit` with the row after each quiet move of a piece, and the squares that it passes.
    #[inline(always)]
    fn for_each_move(
        &self,
        placement: &Placement,
        row: usize,
        side: Color,
        mut visit: impl FnMut(usize, Bitboard),
    ) {
        let occupied = placement.occupied();
        for (axis, man) in self.rows.axes.iter().zip(&placement.pieces) {
            if man.color() == side {
                let others = row - axis.offset(man.square);
                for to in attacks(man.role(), man.square, occupied) & (axis.squares - occupied) {
                    visit(others + axis.offset(to), between(man.square, to));
                }
            }
        }
    }

    /// Looks at some ranks of White's king in one row, and gives those in which it decided a cell.
    #[inline(always)]
    fn visit<S: Simd>(
        &self,
        simd: S,
        chunk: &mut Chunk,
        index: usize,
        ranks: u8,
        links: &[Link],
    ) -> u8 {
        let same_row = &self.targets[chunk.first + index];
        let mut changed = 0;
        for rank in Bitboard(ranks.into()) {
            let rank = rank.to_usize() % 8;
            let open = chunk.open[index].rank(simd, rank);
            let mut missed = open & !king_steps(simd, self.side, same_row, rank);
            if missed.simd_ne(0).any_true() {
                for &(row, passes) in links {
                    missed &= !(row.rank(simd, rank) & Cells::rank_avoiding(simd, passes, rank));
                }
            }
            let found = match self.finds {
                Finds::Wins => open ^ missed,
                Finds::Losses => missed,
            };
            if found.simd_ne(0).any_true() {
                changed |= 1 << rank;
                chunk.open[index].set_rank(rank, open ^ found);
                if let Some(lost) = &mut chunk.lost {
                    let all = lost[index].rank(simd, rank) | found;
                    lost[index].set_rank(rank, all);
                }
            }
        }
        changed
    }
}
