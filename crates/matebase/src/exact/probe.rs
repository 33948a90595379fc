//! From a position to its value, and those of its moves.

use super::reach;
use crate::build;
use crate::chess::analysis::Analysis;
use crate::chess::materials::within_limit;
use crate::chess::{Error, Material, Move, Position, Value};
use crate::formats::mtb::has_file;
use crate::job::Context;
use crate::job::{DtzNeed, Goal, Need};
use crate::slice::{ByMetric, Location, Measure, Score};
use crate::store::{Known, QUICK, scores_in};

/// How much of a position's value is wanted.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    All,
    /// Of the DTZ, only whether it is within a hundred plies: the position lies behind a zeroing move.
    InTime,
}

pub(crate) fn value(context: &Context, position: &Position) -> Result<Value, Error> {
    look_up(context, position, Wanted::All)
}

pub(crate) fn analyse(context: &Context, position: &Position) -> Result<Analysis, Error> {
    let own = value(context, position)?;
    let mut moves = Vec::new();
    for legal in position.moves() {
        let value = value_of_move(context, position, legal.after(), legal.is_zeroing())?;
        moves.push((legal, value));
    }
    Ok(Analysis::new(own, moves))
}

pub(crate) fn line(context: &Context, position: &Position) -> Result<Vec<Move>, Error> {
    let mut line: Vec<Move> = Vec::new();
    for _ in 0..value(context, position)?.dtm().unwrap_or(0) {
        let analysis = analyse(context, line.last().map_or(position, Move::after))?;
        line.extend(analysis.moves().first().map(|(best, _)| best.clone()));
    }
    Ok(line)
}

/// The value that the position's moves give it.
pub(crate) fn search(context: &Context, position: &Position) -> Result<Value, Error> {
    let mut best: Option<Value> = None;
    for (child, zeroing) in position.children() {
        let value = value_of_move(context, position, &child, zeroing)?;
        best = Some(best.map_or(value, |best| best.best_of(value)));
    }
    Ok(best.unwrap_or_else(|| Value::at_the_end(position.is_check(), position.clock())))
}

/// Builds a table that is missing, if the options allow.
pub(crate) fn require_table(context: &Context, material: Material) -> Result<(), Error> {
    if context.store.has_table(material)? {
        return Ok(());
    }
    may_make_table(context, material)?;
    may_solve(context, material)?;
    build::build(context, &[material])
}

pub(crate) fn may_solve(context: &Context, material: Material) -> Result<(), Error> {
    if material.men() > context.most_men {
        Err(Error::Unsolved { material })
    } else {
        Ok(())
    }
}

fn may_make_table(context: &Context, material: Material) -> Result<(), Error> {
    if material.men() > context.options.on_demand {
        Err(Error::Missing { material })
    } else {
        Ok(())
    }
}

fn value_of_move(
    context: &Context,
    position: &Position,
    after: &Position,
    zeroing: bool,
) -> Result<Value, Error> {
    let wanted = if zeroing { Wanted::InTime } else { Wanted::All };
    Ok(look_up(context, after, wanted)?.for_mover(zeroing, position.clock()))
}

fn look_up(context: &Context, position: &Position, wanted: Wanted) -> Result<Value, Error> {
    within_limit(position.men_count())?;
    if position.may_castle() && position.men_count() > QUICK {
        return Err(Error::Castling { limit: QUICK });
    }
    // Slices know nothing of en passant, which may even be the only move.
    if position.may_take_en_passant() {
        return search(context, position);
    }
    let scores = match enough(context.store.scores(position)?, wanted) {
        Some(scores) => Some(scores),
        None => enough(solve(context, position, wanted)?, wanted),
    };
    let value = scores.and_then(|scores| scores.dtm.value(scores.dtz, position.clock()));
    value.ok_or_else(|| Error::Inconsistent {
        material: position.material(),
        fen: position.to_string(),
        cause: "it holds no value for this legal position".into(),
    })
}

/// Both scores, if what is known gives all that is wanted.
fn enough(known: Known, wanted: Wanted) -> Option<ByMetric<Score>> {
    let dtm = known.dtm?;
    let implied = (wanted == Wanted::InTime && !dtm.is_deep()).then(|| dtm.zeroed(Measure::DTZ));
    Some(ByMetric {
        dtm,
        dtz: known.dtz.or(implied)?,
    })
}

/// Solves what the options allow, for a position that the store cannot answer.
fn solve(context: &Context, position: &Position, wanted: Wanted) -> Result<Known, Error> {
    let material = position.material();
    if has_file(material) && context.options.answer_first && !context.store.has_table(material)? {
        may_make_table(context, material)?;
    } else if has_file(material) {
        require_table(context, material)?;
        if !position.may_castle() {
            return context.store.scores(position);
        }
    }
    may_solve(context, material)?;
    let location = Location::of(&position.lineup(), position.turn());
    let need = match wanted {
        Wanted::All => Need::EVERYTHING,
        Wanted::InTime => Need::side(location.turn, DtzNeed::IfDeep),
    };
    Ok(scores_in(
        &*reach::solve(context, Goal::Both, location.slice, need)?,
        position,
    ))
}
