//! From a position to its value, and those of its moves.

use web_time::Instant;

use super::{bracket, reach};
use crate::build;
use crate::chess::analysis::Analysis;
use crate::chess::materials::within_limit;
use crate::chess::{Error, Material, Position, Value};
use crate::formats::mtb::has_file;
use crate::job::Context;
use crate::job::{DtzNeed, Goal, Need, Schedule, Sources};
use crate::slice::{ByMetric, Location, Measure, Metric, Score};
use crate::store::{Known, ON_THE_SPOT, Scoring, scores_in};

/// How much of a position's value is wanted.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    All,
    /// The DTM, and only whether the DTZ is within a hundred plies: the position lies behind a zeroing move.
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

/// Works out a DTZ over 100, which then serves the position's moves too for as long as the cache keeps it.
pub(crate) fn dtz(context: &Context, position: &Position) -> Result<Option<u32>, Error> {
    let known = value(context, position)?;
    if !known.is_dtz_over_100() || known.dtz().is_some() && !position.may_take_en_passant() {
        return Ok(known.dtz());
    }
    if position.men_count() > ON_THE_SPOT {
        return Err(Error::TooManyMen {
            men: position.men_count(),
            limit: ON_THE_SPOT,
        });
    }
    let slice = Location::from(position).slice;
    if context.store.memory.get(Scoring::FullDtz, slice).is_none() {
        context.may_solve(position.material())?;
        reach::solve(context, Goal::FullDtz, slice, Need::EVERYTHING)?;
    }
    Ok(value(context, position)?.dtz())
}

/// A measure of the work of solving a position on the spot: the bytes of the slices that are not solved yet.
pub(crate) fn bytes_to_solve(context: &Context, position: &Position) -> Result<u64, Error> {
    let slice = Location::from(position).slice;
    let sources = Sources::new(&context.store, Goal::Both);
    Ok(Schedule::new(&sources, &[(slice, Need::EVERYTHING)], context.threads())?.work)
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

/// Makes a whole table that is missing, if the options allow: in the folder, or with `answer_first` else in memory.
pub(crate) fn require_table(context: &Context, material: Material) -> Result<(), Error> {
    let store = &context.store;
    if store.has_table(material)? {
        return Ok(());
    }
    let may_be_stored = store.folder().is_none() || !store.unstored.has_failed(material);
    if !may_be_stored && store.memory.table(material).is_some() {
        return Ok(());
    }
    context.may_solve(material)?;
    if !context.options.answer_first {
        return build::store(context, material);
    }
    match may_be_stored.then(|| build::store(context, material)) {
        Some(Err(error @ (Error::Write { .. } | Error::DiskSpace { .. }))) => {
            store
                .notes
                .add(format!("{error}; solving in memory instead"));
            reach::solve_table(context, material)
        }
        Some(stored) => stored,
        None => reach::solve_table(context, material),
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
    if position.may_castle() && position.men_count() > ON_THE_SPOT {
        return Err(Error::Castling { limit: ON_THE_SPOT });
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
    match value {
        Some(value) if value.is_dtz_over_100() => {
            Ok(value.with_long_dtz(long_dtz(context, position)))
        }
        Some(value) => Ok(value),
        None => Err(Error::Inconsistent {
            material: position.material(),
            fen: position.to_string(),
            cause: "it holds no value for this legal position".into(),
        }),
    }
}

/// A DTZ over 100, if it has been worked out.
#[cold]
fn long_dtz(context: &Context, position: &Position) -> Option<u32> {
    let location = Location::from(position);
    let solved = context.store.memory.get(Scoring::FullDtz, location.slice)?;
    Some(
        scores_in(&solved, position)
            .dtz?
            .decided(Metric::Dtz)?
            .plies
            .into(),
    )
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
    context.may_solve(material)?;
    if has_file(material) && !context.options.answer_first {
        require_table(context, material)?;
    }
    if !position.may_castle() && context.store.has_table(material)? {
        return context.store.scores(position);
    }
    let start = Instant::now();
    let known = solve_slices(context, position, wanted)?;
    context.store.unstored.add(material, start.elapsed());
    Ok(known)
}

fn solve_slices(context: &Context, position: &Position, wanted: Wanted) -> Result<Known, Error> {
    if bracket::suits(context, position)
        && bytes_to_solve(context, position)? > bracket::WORTH_BRACKETING
    {
        bracket::solve(context, position)?;
        let agreed = context.store.scores(position)?;
        if enough(agreed, wanted).is_some() {
            return context.report(position.material(), 1.0).map(|()| agreed);
        }
    }
    let location = Location::from(position);
    let need = match wanted {
        Wanted::All => Need::EVERYTHING,
        Wanted::InTime => Need::side(location.turn, DtzNeed::IfDeep),
    };
    let solved = reach::solve(context, Goal::Both, location.slice, need)?;
    Ok(scores_in(&solved, position))
}
