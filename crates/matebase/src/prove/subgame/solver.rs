//! Solves one subgame for win or not, by sweeps that take turns between the sides.

use std::sync::atomic::AtomicBool;

use super::key::Subgame;
use super::packed::Packer;
use super::plane::{Strip, cells_at};
use super::proved::Proved;
use super::rows::{Placements, Rows};
use super::seeding::Seeder;
use super::slides::Slides;
use super::sweep::{Chunk, Sweep};
use crate::chess::{Bitboard, ByColor, Cells, Color, Error, RowBits};
use crate::cpu::{Cpu, dispatch};
use crate::slice::Buffer;

/// About so many rows are one task.
const ROWS_PER_TASK: usize = 1024;

/// A call that may stop the work.
pub(crate) type Tick<'a> = dyn Fn() -> Result<(), Error> + Sync + 'a;

/// Hears, after each ply, what the attacker has won so far. The solving stops if it says `true`.
pub(super) type AfterPly<'a> = dyn FnMut(u32, Won) -> bool + 'a;

/// The planes that tell what the attacker has won. Each side's rows are numbered as for his moves.
#[derive(Clone, Copy)]
pub(super) struct Won<'a> {
    /// With the attacker to move, the legal cells that he has not won.
    pub escapes: &'a [Strip],
    /// With the defender to move, the cells that he has lost.
    pub lost: &'a [Strip],
}

/// The memory in which one thread solves one subgame after another. Fresh pages would cost a quarter of the time.
pub(super) struct Workspace {
    planes: Buffer<Strip>,
    awake: ByColor<Vec<AtomicBool>>,
    slides: Box<Slides>,
    pub packer: Packer,
}

impl Default for Workspace {
    fn default() -> Workspace {
        Workspace {
            planes: Buffer::Heap(Vec::new()),
            awake: ByColor::default(),
            slides: Slides::new(),
            packer: Packer::default(),
        }
    }
}

impl Workspace {
    /// The bytes that a workspace takes for a subgame of so many rows: three planes, and the packed rows of two.
    pub fn bytes(rows: usize) -> u64 {
        Buffer::<RowBits>::bytes(3 * rows)
            + (rows * size_of::<RowBits>() + size_of::<Slides>()) as u64
    }
}

pub(super) struct SubgameSolver<'a> {
    pub cpu: Cpu,
    pub tick: &'a Tick<'a>,
    pub subgame: Subgame,
}

/// The rows with one side to move. `open` and `awake` are as in a [`Sweep`].
struct Side<'a> {
    color: Color,
    placements: &'a Placements,
    open: &'a mut [Strip],
    awake: &'a mut Vec<AtomicBool>,
}

impl SubgameSolver<'_> {
    /// Solves the subgame. Its rows are left in the workspace's packer, unless `after_ply` is given.
    pub fn solve<'a>(
        &self,
        workspace: &mut Workspace,
        solved: &dyn Fn(&Subgame) -> &'a Proved,
        after_ply: Option<&mut AfterPly>,
    ) -> Result<Proved, Error> {
        let mut proved = Proved {
            subgame: self.subgame,
            plies: 0,
            cut_at: None,
            place: None,
        };
        if self.subgame.is_harmless() {
            return Ok(proved);
        }
        let strips = 8 * Rows::count(&self.subgame);
        if workspace.planes.len() < 3 * strips {
            workspace.planes = Buffer::Heap(Vec::new());
            workspace.planes = Buffer::zeroed(3 * strips)?;
        }
        let (escapes, rest) = workspace.planes.split_at_mut(strips);
        let (open, rest) = rest.split_at_mut(strips);
        let lost = &mut rest[..strips];
        lost.fill(Strip::EMPTY);

        let attacker = self.subgame.rules.claim.attacker();
        let placements = ByColor::from_fn(|mover| Placements::new(&self.subgame, mover));
        let (attack_awake, defence_awake) = workspace.awake.both_mut(attacker);
        let mut attack = Side {
            color: attacker,
            placements: &placements[attacker],
            open: escapes,
            awake: attack_awake,
        };
        let mut defence = Side {
            color: !attacker,
            placements: &placements[!attacker],
            open,
            awake: defence_awake,
        };
        let cuts = [
            self.seed(&mut attack, solved)?,
            self.seed(&mut defence, solved)?,
        ];
        let is_kept = after_ply.is_none();
        if self.subgame.must_capture() && attacker != self.subgame.rules.claim.prover {
            lost.copy_from_slice(defence.open);
        }
        let (plies, is_finished) = self.iterate(
            (&mut attack, &mut defence),
            lost,
            &mut workspace.slides,
            after_ply,
        )?;
        proved.plies = plies;
        proved.cut_at = cuts
            .into_iter()
            .flatten()
            .chain((!is_finished).then_some(plies))
            .min();
        for mover in Color::BOTH.into_iter().filter(|_| is_kept) {
            let plane = if mover == attacker {
                &*lost
            } else {
                &*attack.open
            };
            self.pack(&placements, mover, plane, &mut workspace.packer)?;
        }
        Ok(proved)
    }

    /// Fills one side's `open` from his exits. Gives the least [`Proved::cut_at`] of the children.
    fn seed<'a>(
        &self,
        side: &mut Side,
        solved: &dyn Fn(&Subgame) -> &'a Proved,
    ) -> Result<Option<u32>, Error> {
        if self.subgame.must_capture() && side.color != self.subgame.rules.claim.prover {
            side.open.fill(Strip::EMPTY);
            return Ok(None);
        }
        let seeder = Seeder::new(&self.subgame, side.color, solved);
        let allowed = !self.subgame.barred_to_king();
        let placements = side.placements;
        let rows = placements.rows.len;
        side.awake.clear();
        // The defender's first sweep looks at every row, and wakes the attacker's.
        let is_awake = side.color != self.subgame.rules.claim.attacker();
        side.awake
            .resize_with(8 * rows / placements.rows.inner_squares().len(), || {
                is_awake.into()
            });

        let mut ranks = side
            .open
            .chunks_mut(rows)
            .map(|rank| rank.chunks_mut(ROWS_PER_TASK));
        let mut ranks: [_; 8] = std::array::from_fn(|_| ranks.next());
        let tasks = (0..rows).step_by(ROWS_PER_TASK).map(|first| {
            (
                first,
                ranks
                    .each_mut()
                    .map(|chunks| chunks.as_mut().and_then(Iterator::next).unwrap_or_default()),
            )
        });
        self.cpu.try_for_each(tasks, |(first, mut ranks): (usize, [&mut [Strip]; 8])| {
            dispatch!(self.cpu.level, simd => {
                for row in 0..ranks[0].len() {
                    let cells = match placements.get(first + row, None) {
                        Some(placement) => seeder.undecided(simd, &placement) & Cells::product(simd, allowed, Bitboard::ALL),
                        None => Cells::none(simd),
                    };
                    for (strips, words) in ranks.iter_mut().zip(cells.0) {
                        strips[row].set(words);
                    }
                }
            });
            (self.tick)()
        })?;
        Ok(seeder.cut_at)
    }

    /// Sweeps for both sides in turn. Gives the last ply that decided a cell, and whether no later one could.
    ///
    /// The attacker's exits are his wins at ply 1. Mates are found with the losses at ply 2, so a ply is an upper bound.
    fn iterate(
        &self,
        (attack, defence): (&mut Side, &mut Side),
        lost: &mut [Strip],
        slides: &mut Slides,
        mut after_ply: Option<&mut AfterPly>,
    ) -> Result<(u32, bool), Error> {
        let horizon = self
            .subgame
            .rules
            .horizon
            .last_ply(attack.placements.rows.len);
        let mut ply = 1;
        loop {
            let won = Won {
                escapes: attack.open,
                lost,
            };
            if after_ply
                .as_mut()
                .is_some_and(|after_ply| after_ply(ply, won))
                || ply >= horizon
            {
                return Ok((ply, false));
            }
            if self.subgame.must_capture() {
                return Ok((ply, true));
            }
            let has_found = match ply % 2 {
                1 => self.sweep(defence, (attack, attack.open), Some(lost), slides)?,
                _ => self.sweep(attack, (defence, lost), None, slides)?,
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
        (other, targets): (&Side, &[Strip]),
        lost: Option<&mut [Strip]>,
        slides: &mut Slides,
    ) -> Result<bool, Error> {
        let sweep = Sweep {
            side: mover.color,
            placements: mover.placements,
            awake: mover.awake,
            targets,
            other_rows: &other.placements.rows,
            other_awake: other.awake,
        };
        let rows = &mover.placements.rows;
        if rows.len == 1 {
            return Ok(
                dispatch!(self.cpu.level, simd => sweep.run_single_row(simd, mover.open, lost)),
            );
        }
        let groups = 4 * ROWS_PER_TASK / rows.inner_squares().len();
        let parts = |plane| parts(plane, rows.len, groups * rows.inner_squares().len());
        let mut lost = lost.map(parts);
        let ranks = self.subgame.rules.ranks;
        let chunks = parts(mover.open)
            .map(|(rank, part, open)| Chunk {
                rank,
                first_group: part * groups,
                open,
                lost: lost
                    .as_mut()
                    .and_then(Iterator::next)
                    .map(|(.., lost)| lost),
            })
            .filter(|chunk| ranks >> chunk.rank & 1 == 1);
        let run = |mut chunk: Chunk, slides: &mut Slides| {
            if chunk.open.len() > ROWS_PER_TASK {
                (self.tick)()?;
            }
            Ok(dispatch!(self.cpu.level, simd => sweep.run(simd, &mut chunk, slides)))
        };
        let mut has_found = false;
        if self.cpu.threads == 1 {
            for chunk in chunks {
                has_found |= run(chunk, slides)?;
            }
        } else {
            has_found = self
                .cpu
                .try_map(chunks.collect(), |chunk| run(chunk, &mut Slides::new()))?
                .contains(&true);
        }
        mover
            .awake
            .iter_mut()
            .for_each(|flag| *flag.get_mut() = false);
        Ok(has_found)
    }

    /// Packs the rows after one side's move. The plane has the legal cells that suit him, numbered as for the reply.
    fn pack(
        &self,
        placements: &ByColor<Placements>,
        mover: Color,
        plane: &[Strip],
        packer: &mut Packer,
    ) -> Result<(), Error> {
        let rows = placements[mover].rows.len;
        let is_prover = mover == self.subgame.rules.claim.prover;
        if is_prover && self.subgame.must_capture() {
            packer.push_unproved(rows);
            return Ok(());
        }
        let barred = self.subgame.barred_to_king();
        let pack = |first: usize, packer: &mut Packer| {
            dispatch!(self.cpu.level, simd => {
                for row in first..rows.min(first + ROWS_PER_TASK) {
                    let (mut proved, mut unproved) = (Cells::none(simd), Cells::none(simd));
                    if let Some(placement) = placements[mover].get(row, None) {
                        let suiting = cells_at(simd, plane, placements[!mover].rows.row_of(&placement));
                        let others = placement.legal(simd, !mover) - suiting;
                        (proved, unproved) = if is_prover { (suiting, others) } else { (others, suiting) };
                    }
                    let barred = Cells::product(simd, barred, Bitboard::ALL);
                    packer.push(proved - barred, unproved | barred);
                }
            });
            (self.tick)()
        };
        let mut firsts = (0..rows).step_by(ROWS_PER_TASK);
        if self.cpu.threads == 1 {
            return firsts.try_for_each(|first| pack(first, packer));
        }
        let apart = |first| {
            let mut part = Packer::default();
            pack(first, &mut part).map(|()| part)
        };
        self.cpu
            .try_map(firsts.collect(), apart)?
            .into_iter()
            .for_each(|part| packer.append(part));
        Ok(())
    }
}

/// A plane's strips by rank, in parts of so many rows, each after its rank and its number within that.
fn parts(
    plane: &mut [Strip],
    rows: usize,
    per_part: usize,
) -> impl Iterator<Item = (usize, usize, &mut [Strip])> {
    let ranks = plane.chunks_mut(rows).enumerate();
    ranks.flat_map(move |(rank, strips)| {
        strips
            .chunks_mut(per_part)
            .enumerate()
            .map(move |(part, strips)| (rank, part, strips))
    })
}
