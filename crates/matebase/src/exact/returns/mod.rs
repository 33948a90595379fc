//! Where the loser can force the play into a line: what tells a study's duals from its wastes of time.
//!
//! The line's positions are declared drawn, and then given back one by one from its end, each in a *stage* of one
//! solve. A position that is won only in a later stage than the first is *late*: its win needs the position that was
//! given back then. Few are late, so a list of them is all that one slice hands on to another.

mod frame;
mod staged;

use std::collections::BTreeMap;
use std::rc::Rc;

use self::frame::{Diagram, Frame, Late, mirrored};
use self::staged::Staged;
use crate::chess::{Bitboard, Color, Error, Lineup, Outcome, Position, Role};
use crate::exact::probe;
use crate::job::Context;
use crate::job::{Goal, Sources};
use crate::slice::Metric;
use crate::solve::{Stages, edges};
use crate::store::ON_THE_SPOT;

pub(crate) fn forced_returns(
    context: &Context,
    winner: Color,
    line: &[Position],
    positions: &[&Position],
) -> Result<Vec<Option<usize>>, Error> {
    let mut men = positions.iter().map(|position| position.men_count());
    if let Some(men) = men.find(|&men| men > ON_THE_SPOT) {
        return Err(Error::TooManyMen {
            men,
            limit: ON_THE_SPOT,
        });
    }
    if line.len() > Stages::LAST.into() {
        return Err(Error::Illegal {
            cause: format!("a line may have at most {} positions", Stages::LAST),
        });
    }
    let mut search = ReturnSearch {
        context,
        sources: Sources::new(&context.store, Goal::Only(Metric::Dtm)),
        winner,
        line,
        held: BTreeMap::new(),
        late: BTreeMap::new(),
    };
    for (position, stage) in line.iter().rev().zip(1..) {
        if position.men_count() <= ON_THE_SPOT && !position.may_take_en_passant() {
            let held = search.held.entry(Frame::of(&position.lineup()));
            held.or_default().insert(Diagram::of(position), stage);
        }
    }
    let place = |stage: u16| (stage > 0).then(|| line.len() - usize::from(stage));
    positions
        .iter()
        .map(|position| Ok(search.stage(position)?.and_then(place)))
        .collect()
}

struct ReturnSearch<'a> {
    context: &'a Context,
    sources: Sources<'a>,
    winner: Color,
    line: &'a [Position],
    held: BTreeMap<Frame, Late>,
    late: BTreeMap<Frame, Rc<Late>>,
}

impl ReturnSearch<'_> {
    /// The stage in which a position is won. `None` if the winner does not win it at all.
    fn stage(&mut self, position: &Position) -> Result<Option<u16>, Error> {
        let wins = if position.turn() == self.winner {
            Outcome::Win
        } else {
            Outcome::Loss
        };
        if probe::value(self.context, position)?.outcome() != wins {
            return Ok(None);
        }
        if !position.may_take_en_passant() {
            let late = self.late(Frame::of(&position.lineup()))?;
            return Ok(Some(
                late.get(&Diagram::of(position)).map_or(0, |&stage| stage),
            ));
        }
        // Slices know nothing of en passant.
        let children = position.children().map(|(child, _)| self.stage(&child));
        let stages = children.collect::<Result<Vec<_>, _>>()?;
        let place = self.line.iter().position(|other| other.repeats(position));
        let own = place.map_or(0, |place| (self.line.len() - place) as u16);
        Ok(self
            .choose(position.turn(), &stages)
            .map(|stage| stage.max(own)))
    }

    /// The stage of a position, given those that the mover can choose from.
    fn choose(&self, mover: Color, stages: &[Option<u16>]) -> Option<u16> {
        let won = stages.iter().flatten().copied();
        if mover == self.winner {
            won.min()
        } else {
            won.max().filter(|_| !stages.contains(&None))
        }
    }

    fn late(&mut self, frame: Frame) -> Result<Rc<Late>, Error> {
        if let Some(late) = self.late.get(&frame) {
            return Ok(late.clone());
        }
        let lineup = self.sources.layout(frame.slice.ending).lineup(frame.slice);
        let on_board = mirrored(&lineup, frame.mirror);
        let mut held = self.held.values().filter_map(|held| held.keys().next());
        let late = if !held.any(|held| may_become(&on_board, &held.lineup)) {
            Late::default()
        } else if frame.slice.promoter().is_some() {
            self.promote(&on_board)?
        } else {
            self.solve(frame)?
        };
        Ok(self.late.entry(frame).or_insert(Rc::new(late)).clone())
    }

    fn solve(&mut self, frame: Frame) -> Result<Late, Error> {
        let edges = edges(&self.sources.layout(frame.slice.ending), frame.slice);
        let children = edges
            .iter()
            .map(|edge| self.late(frame.child(&edge.child.lineup)));
        let children = children.collect::<Result<Vec<_>, _>>()?;
        let held = self.held.get(&frame);
        if held.is_none() && children.iter().all(|late| late.is_empty()) {
            return Ok(Late::default());
        }
        self.context.may_solve(frame.slice.material())?;
        let none = Late::default();
        let staged = Staged {
            winner: self.winner,
            frame,
            held: held.unwrap_or(&none),
            exits: edges
                .into_iter()
                .zip(children.iter().map(Rc::as_ref))
                .collect(),
        };
        staged.solve(self.context, &self.sources)
    }

    /// The late positions with a pawn on its last rank. One can only be late where one of the four promotions is.
    fn promote(&mut self, promotion: &Lineup) -> Result<Late, Error> {
        let last_rank = promotion.all_pawns() & Bitboard::BACK_RANKS;
        let is_white = (promotion.pawns[Color::White] & last_rank).any();
        let promoter = Color::Black.flipped_if(is_white);
        let mut candidates = Vec::new();
        for role in Role::PROMOTIONS {
            let late = self.late(Frame::of(&promotion.promoted(role, 0)))?;
            for Diagram { lineup, turn } in late.keys().filter(|late| late.turn != promoter) {
                let mut pieces = lineup.pieces.iter();
                let promoted = pieces.find(|&(slot, man)| {
                    (man.color, man.role) == (promoter, role)
                        && last_rank.contains(lineup.pieces.squares[slot])
                });
                if let Some((slot, _)) = promoted {
                    let lineup = Lineup {
                        pawns: promotion.pawns,
                        ..lineup.without_piece(slot)
                    };
                    candidates.push((Diagram::new(&lineup, *turn), Vec::new()));
                }
            }
        }
        // A choice at a time, as the four may not fit in memory together.
        for role in Role::PROMOTIONS {
            for (candidate, stages) in &mut candidates {
                let choice = Diagram::new(&candidate.lineup.promoted(role, 0), candidate.turn);
                stages.push(self.stage(&choice.position()?)?);
            }
        }
        let late = |(candidate, stages): (Diagram, Vec<Option<u16>>)| {
            let stage = self.choose(promoter, &stages)?;
            (stage > 0).then_some((candidate, stage))
        };
        Ok(candidates.into_iter().filter_map(late).collect())
    }
}

/// Whether each side has men and pawns enough. It spares looking at slices that cannot lead to the line.
fn may_become(from: &Lineup, to: &Lineup) -> bool {
    Color::BOTH.into_iter().all(|side| {
        let men = |lineup: &Lineup| {
            let pieces = lineup.pieces.iter().filter(|(_, man)| man.color == side);
            pieces.count() + lineup.pawns[side].len()
        };
        from.pawns[side].len() >= to.pawns[side].len() && men(from) >= men(to)
    })
}
