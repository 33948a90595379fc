//! Tells a main line's duals from its wastes of time.
//!
//! Declare drawn every position of the line up to the one after a move. Another winning move that still wins is a
//! *dual*. One that does not is a *waste of time*, as the defender can force the play back. In a study to draw, a
//! repetition helps, so every other drawing move is a dual.

use matebase::{Color, Error, Man, Move, Outcome, Position, Role};

use super::line::LinePositions;
use super::move_report::MoveReport;
use super::proofs::is_worth_a_proof;
use super::results::Results;
use super::stipulation::Stipulation;
use crate::pgn::{Ply, Tree};
use crate::sizes::ON_THE_SPOT;

/// How far a way into the line is looked for where no solve tells: two replies, and the move between them.
const SHORT_WAY: usize = 3;

/// Which duals are looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duals {
    /// The duals of every move of the main lines.
    All,
    /// All but the duals of an elementary mate at the end of a line, where nearly any move wins.
    BeforeTheFinalMate,
}

/// Another move that meets the stipulation.
struct OtherMove {
    legal: Move,
    /// The main line's move that it replaces, as a place among those that are checked.
    replaces: usize,
    /// The ply of the line into which the defender can force the play.
    returns: Option<usize>,
    /// A solve has found `returns`, so that `None` is certain too.
    is_solved: bool,
}

/// Checks each move of the stipulation's side after the first `skipped` plies, and finds its duals.
pub(super) fn check_line(
    results: &mut Results,
    stipulation: Stipulation,
    tree: &Tree,
    plies: &[&Ply],
    skipped: usize,
    duals: Duals,
) -> Result<Vec<MoveReport>, Error> {
    let line = LinePositions::new(&tree.start, plies);
    let side = stipulation.side;
    let own: Vec<usize> = (skipped..plies.len())
        .filter(|&ply| line[ply].turn() == side)
        .collect();
    let is_elementary =
        |ply: &&usize| stipulation.goal == Outcome::Win && is_elementary(&line[**ply]);
    let final_mate = own.len() - own.iter().rev().take_while(is_elementary).count();
    let mut moves = Vec::new();
    let mut others = Vec::new();
    for (replaces, &before) in own.iter().enumerate() {
        let ply = plies[before];
        let is_final_mate = replaces >= final_mate;
        let is_left_out = is_final_mate
            && duals == Duals::BeforeTheFinalMate
            && stipulation.is_met(results.bounds(&ply.after, side)?) == Some(true);
        let mut alternatives = match is_left_out {
            true => Vec::new(),
            false => results.moves(&line[before], |bounds| stipulation.is_met(bounds).is_some())?,
        };
        let after = results.bounds(&ply.after, side)?;
        let mut checked = MoveReport::new(before + 1, ply, tree, stipulation, after);
        checked.is_refused = !is_worth_a_proof(&line[before]);
        (checked.final_mate, checked.is_left_out) = (is_final_mate, is_left_out);
        alternatives.sort_by(|(a, _), (b, _)| a.san().cmp(b.san()));
        for (legal, bounds) in alternatives
            .into_iter()
            .filter(|(legal, _)| legal.san() != ply.san)
        {
            match stipulation.is_met(bounds) {
                Some(true) => others.push(OtherMove {
                    legal,
                    replaces,
                    returns: None,
                    is_solved: false,
                }),
                Some(false) => {}
                None => checked.open.push(legal.san().into()),
            }
        }
        moves.push(checked);
    }
    if stipulation.goal == Outcome::Win {
        solve_returns(results, side, &line, &moves, &mut others)?;
    }
    for other in others {
        let checked = &mut moves[other.replaces];
        sort_out(results, stipulation, &line, plies, other, checked)?;
    }
    Ok(moves)
}

/// Whether the side to move has only a mate of the primers left: with a queen, a rook or two minor pieces alone against
/// the bare king, or with a queen against pawns that are still in their own half.
fn is_elementary(position: &Position) -> bool {
    let side = position.turn();
    let men = |color| {
        (position.men()).filter(move |man| man.color() == color && man.role() != Role::King)
    };
    let has = |role| men(side).any(|man| man.role() == role);
    let is_harmless = |man: Man| {
        let is_in_whites_half = man.square().index() < 32;
        man.role() == Role::Pawn && is_in_whites_half == (side == Color::Black)
    };
    match men(!side).count() {
        0 => has(Role::Queen) || has(Role::Rook) || !has(Role::Pawn),
        _ => has(Role::Queen) && men(!side).all(is_harmless),
    }
}

/// Finds the returns with one solve for each material. That does not look past a capture or a promotion, which would
/// take in every ending that could lead there.
fn solve_returns(
    results: &mut Results,
    side: Color,
    line: &[Position],
    moves: &[MoveReport],
    others: &mut [OtherMove],
) -> Result<(), Error> {
    let ply = |other: &OtherMove| moves[other.replaces].ply;
    let material = |other: &OtherMove| line[ply(other) - 1].material();
    for others in others.chunk_by_mut(|a, b| material(a) == material(b)) {
        let alike = |position: &Position| position.material() == material(&others[0]);
        let last = line.iter().rposition(alike).unwrap_or(0);
        let last = others.iter().map(ply).fold(last, usize::max);
        // The solver of returns takes no more men than are solved on the spot.
        let fits = |other: &&mut OtherMove| other.legal.after().material().men() <= ON_THE_SPOT;
        let others: Vec<&mut OtherMove> = others.iter_mut().filter(fits).collect();
        let positions: Vec<&Position> = others.iter().map(|other| other.legal.after()).collect();
        let returns = results.forced_returns(side, &line[..=last], &positions)?;
        for (other, returns) in others.into_iter().zip(returns.unwrap_or_default()) {
            (other.returns, other.is_solved) = (returns, true);
        }
    }
    Ok(())
}

/// Lists another move in the report of the move that it replaces: as a dual, as a waste of time, or as one of the two.
fn sort_out(
    results: &mut Results,
    stipulation: Stipulation,
    line: &LinePositions,
    plies: &[&Ply],
    other: OtherMove,
    checked: &mut MoveReport,
) -> Result<(), Error> {
    let after = other.legal.after();
    let san = other.legal.san().to_owned();
    let is_draw = stipulation.goal == Outcome::Draw;
    let way = ShortWay {
        stipulation,
        line,
        first: if is_draw { checked.ply } else { 0 },
    };
    let returns = match other.returns {
        None => way.find(results, after, SHORT_WAY)?,
        solved => solved,
    };
    let may_return = || line.may_be_reached(after, 0..checked.ply + 1);
    if !is_draw && returns.is_some_and(|ply| ply <= checked.ply) {
        checked.wastes.push(san);
    } else if !is_draw && !other.is_solved && may_return() {
        checked.duals_or_wastes.push(san);
    } else {
        if let Some(ply) = returns {
            checked.rejoin(&san, ply, plies[ply - 1]);
        }
        checked.duals.push(san);
    }
    Ok(())
}

/// A search for a short way into a line, from the place `first` on.
struct ShortWay<'a> {
    stipulation: Stipulation,
    line: &'a LinePositions,
    first: usize,
}

impl ShortWay<'_> {
    /// The least `i` such that the defender can force the play into `line[first..=i]` within so many plies.
    fn find(
        &self,
        results: &mut Results,
        position: &Position,
        plies: usize,
    ) -> Result<Option<usize>, Error> {
        let place = self.line.place_of(position, self.first);
        let places = self.first..self.line.len();
        if place.is_some() || plies == 0 || !self.line.may_be_reached(position, places) {
            return Ok(place);
        }
        let mut found = Vec::new();
        if position.turn() != self.stipulation.side {
            for reply in position.moves() {
                found.extend(self.find(results, reply.after(), plies - 1)?);
            }
            return Ok(found.into_iter().min());
        }
        let is_enough = |bounds| self.stipulation.is_met(bounds).is_some();
        for (legal, bounds) in results.moves_without_proof(position, is_enough)? {
            if self.stipulation.is_met(bounds) != Some(false) {
                match self.find(results, legal.after(), plies - 1)? {
                    Some(place) => found.push(place),
                    None => return Ok(None),
                }
            }
        }
        Ok(found.into_iter().max())
    }
}
