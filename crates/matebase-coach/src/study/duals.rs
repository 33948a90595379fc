//! Tells a main line's duals from its wastes of time.
//!
//! Declare drawn every position of the line up to the one after a move. Another winning move that still wins is a
//! *dual*. One that does not is a *waste of time*, as the defender can force the play back. In a study to draw, a
//! repetition helps, so every other drawing move is a dual.

use std::time::Duration;

use matebase::{Color, Error, Man, Move, Outcome, Position, Role};

use super::report::Checked;
use super::results::{Results, is_solved};
use crate::pgn::Ply;

/// How far a way into the line is looked for where no solve tells: two replies, and the move between them.
const SHORT_WAY: usize = 3;

/// Another move that meets the stipulation.
struct Other {
    legal: Move,
    /// The main line's move that it replaces, as a place among those that are checked.
    replaces: usize,
    /// The ply of the line into which the defender can force the play.
    returns: Option<usize>,
}

/// The moves of the stipulation's side, after the first `skipped` plies.
pub(super) fn check_line(
    results: &mut Results,
    start: &Position,
    plies: &[&Ply],
    skipped: usize,
) -> Result<Vec<Checked>, Error> {
    let line = plies.iter().map(|ply| &ply.after);
    let line: Vec<Position> = [start].into_iter().chain(line).cloned().collect();
    let side = results.stipulation.side;
    let own: Vec<usize> = (skipped..plies.len())
        .filter(|&ply| line[ply].turn() == side)
        .collect();
    let mut moves = Vec::new();
    let mut others = Vec::new();
    for (replaces, &before) in own.iter().enumerate() {
        let ply = plies[before];
        let span = results.span(&ply.after)?;
        let mut checked = Checked::new(before + 1, ply, results.stipulation, span);
        let mut alternatives = results.moves(&line[before])?;
        alternatives.sort_by(|(a, _), (b, _)| a.san().cmp(b.san()));
        for (legal, is_met) in alternatives
            .into_iter()
            .filter(|(legal, _)| legal.san() != ply.san)
        {
            match is_met {
                Some(true) => others.push(Other {
                    legal,
                    replaces,
                    returns: None,
                }),
                Some(false) => {}
                None => checked.open.push(legal.san().into()),
            }
        }
        moves.push(checked);
    }
    if results.stipulation.goal == Outcome::Win {
        solve_returns(results, &line, &moves, &mut others)?;
    }
    for other in others {
        let checked = &mut moves[other.replaces];
        sort_out(results, &line, plies, other, checked)?;
    }
    Ok(moves)
}

/// One solve for each material. It does not look past a capture or a promotion, which would take in every ending
/// that could lead there.
fn solve_returns(
    results: &Results,
    line: &[Position],
    moves: &[Checked],
    others: &mut [Other],
) -> Result<(), Error> {
    let ply = |other: &Other| moves[other.replaces].ply;
    let material = |other: &Other| line[ply(other) - 1].material();
    for others in others.chunk_by_mut(|a, b| material(a) == material(b)) {
        let alike = |position: &Position| position.material() == material(&others[0]);
        let last = line.iter().rposition(alike).unwrap_or(0);
        let last = others.iter().map(ply).fold(last, usize::max);
        let solved = |other: &&mut Other| is_solved(other.legal.after());
        let others: Vec<&mut Other> = others.iter_mut().filter(solved).collect();
        let positions: Vec<&Position> = others.iter().map(|other| other.legal.after()).collect();
        let side = results.stipulation.side;
        let returns = results
            .tablebase
            .forced_returns(side, &line[..=last], &positions)?;
        for (other, returns) in others.into_iter().zip(returns) {
            other.returns = returns;
        }
    }
    Ok(())
}

/// Puts a move in its list.
fn sort_out(
    results: &mut Results,
    line: &[Position],
    plies: &[&Ply],
    other: Other,
    checked: &mut Checked,
) -> Result<(), Error> {
    let after = other.legal.after();
    let san = other.legal.san().to_owned();
    let is_draw = results.stipulation.goal == Outcome::Draw;
    let first = if is_draw { checked.ply } else { 0 };
    let returns = match other.returns {
        None => short_way(results, after, &line[first..], SHORT_WAY)?.map(|ply| first + ply),
        solved => solved,
    };
    let may_return = || {
        line[..=checked.ply]
            .iter()
            .any(|earlier| may_reach(after, earlier))
    };
    if !is_draw && returns.is_some_and(|ply| ply <= checked.ply) {
        checked.wastes.push(san);
    } else if !is_draw && !is_solved(after) && may_return() {
        checked.duals_or_wastes.push(san);
    } else {
        if let Some(ply) = returns {
            checked.rejoin(&san, ply, plies[ply - 1]);
        }
        checked.duals.push(san);
    }
    Ok(())
}

/// The least `i` such that the defender can force the play into `line[..=i]` within so many plies.
fn short_way(
    results: &mut Results,
    position: &Position,
    line: &[Position],
    plies: usize,
) -> Result<Option<usize>, Error> {
    let place = line.iter().position(|other| other.repeats(position));
    if place.is_some() || plies == 0 || !line.iter().any(|other| may_reach(position, other)) {
        return Ok(place);
    }
    let mut found = Vec::new();
    if position.turn() != results.stipulation.side {
        for reply in position.moves() {
            found.extend(short_way(results, reply.after(), line, plies - 1)?);
        }
        return Ok(found.into_iter().min());
    }
    for (legal, is_met) in results.moves_within(position, Duration::ZERO)? {
        if is_met != Some(false) {
            match short_way(results, legal.after(), line, plies - 1)? {
                Some(place) => found.push(place),
                None => return Ok(None),
            }
        }
    }
    Ok(found.into_iter().max())
}

/// It is `false` only where no moves lead from one position to the other, as men never come back, nor pawns go back.
fn may_reach(from: &Position, to: &Position) -> bool {
    let count =
        |position: &Position, side| position.men().filter(|man| man.color() == side).count();
    let taken = |side| count(from, side).checked_sub(count(to, side));
    let (Some(white), Some(black)) = (taken(Color::White), taken(Color::Black)) else {
        return false;
    };
    let comes_from = |pawn: Man, source: Man| {
        let [to, from] = [pawn, source].map(|man| i32::from(man.square().index()));
        let (ahead, captures) = match pawn.color() {
            Color::White => (to / 8 - from / 8, black),
            Color::Black => (from / 8 - to / 8, white),
        };
        let is_like = (source.color(), source.role()) == (pawn.color(), Role::Pawn);
        is_like && (to % 8 - from % 8).abs() <= ahead.min(captures as i32)
    };
    let mut pawns = to.men().filter(|man| man.role() == Role::Pawn);
    pawns.all(|pawn| from.men().any(|source| comes_from(pawn, source)))
}
