//! Turns a slice's DTM into that under the fifty-move rule, from clock 0.
//!
//! The slice's exits count the rule already. So a mate within a hundred plies stands, and a longer one is a lower bound.
//! That bound is reached just if the cell is decided with as much slack as the mate is longer than a hundred plies.

use crate::chess::{Color, Error, FIFTY_MOVES};
use crate::cpu::Cpu;
use crate::slice::{Decided, Measure, Metric, Score, SliceScores};

const RULE: u16 = FIFTY_MOVES as u16;

/// Applies the rule to `mates`. `solve` gives the same slice in another measure.
pub(super) fn apply_rule(
    cpu: Cpu,
    mates: &mut SliceScores,
    solve: &dyn Fn(Measure) -> Result<SliceScores, Error>,
) -> Result<(), Error> {
    if mates.in_time {
        return Ok(());
    }
    let mut settled = lost_in(RULE);
    let spoil = |mate: Score| if mate.is_deep() { Score::DRAW } else { mate };
    let mut next = change_undecided(cpu, mates, &solve(Measure::DTZ)?, settled, spoil);
    // A win and the loss a ply longer share a slack, as the winner's last move is on the ply before the clock runs out.
    while let Some(mate) = next.decided(Metric::Dtm) {
        let plies = mate.plies.next_multiple_of(2);
        let lengths = lost_in(plies - 2).0 + 1..=lost_in(plies).0;
        let one_move_longer = |mate: Score| {
            if lengths.contains(&mate.0) {
                Score(mate.0 + 2)
            } else {
                mate
            }
        };
        let found = solve(Measure::Zeroing {
            slack: plies - RULE,
            horizon: RULE,
        })?;
        settled = lost_in(plies);
        next = change_undecided(cpu, mates, &found, settled, one_move_longer);
    }
    mates.in_time = true;
    Ok(())
}

fn lost_in(plies: u16) -> Score {
    Score::new(Metric::Dtm, Decided { won: false, plies })
}

/// Changes the mates that are not decided in `found`. Gives the shortest that is longer than `settled`, or else no score.
fn change_undecided(
    cpu: Cpu,
    mates: &mut SliceScores,
    found: &SliceScores,
    settled: Score,
    change: impl Fn(Score) -> Score + Sync,
) -> Score {
    let mut next = u16::MAX;
    for turn in Color::BOTH {
        let (Some(mates), Some(found)) = (&mut mates.sides[turn], &found.sides[turn]) else {
            continue;
        };
        let shortest = cpu.map(
            mates.blocks_mut().enumerate().collect(),
            |(block, mut mates)| {
                let mut shortest = u16::MAX;
                for first in mates.deep_words() {
                    let mut line = mates.word(first);
                    for (mate, found) in line.iter_mut().zip(found.block(block).word(first)) {
                        *mate = if found.0 < Score::DECISIVE {
                            change(*mate)
                        } else {
                            *mate
                        };
                        shortest = shortest.min(if mate.0 > settled.0 { mate.0 } else { u16::MAX });
                    }
                    mates.set_word(first, &line);
                }
                shortest
            },
        );
        next = shortest.into_iter().fold(next, u16::min);
    }
    if next == u16::MAX {
        Score::ILLEGAL
    } else {
        Score(next)
    }
}
