//! What is solved under one choice of settings. `tablebase.py` tells what each method is for.

use std::mem;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use matebase::{Color, Effort, Error, Material, Options, Proof, Prover, Tablebase};
use matebase_coach::ending::StatsJson;
use matebase_coach::maps::read_square;
use matebase_coach::proof::ProofAnswer;
use matebase_coach::words::{UNCOUNTED, printable};
use matebase_coach::{Answer, Extras, Game, Judge, Judgement};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::batch::Batch;
use crate::diagram::caption;
use crate::errors::{bad_argument, exception, without_panic};
use crate::job::{Caller, Job, Message, message};
use crate::map;
use crate::position::{self, PyGame};
use crate::search::PySearch;
use crate::value::{self, Fields};

/// The positions in one reply of a search.
const LISTED_AT_ONCE: usize = 1024;

/// An answer, and the lines below its diagram.
type Captioned = (Answer, Vec<String>);

/// A tablebase, as Python holds it. Each call that runs without the GIL holds a clone of the `Arc`, so that a forked
/// child can tell if any was at work.
#[pyclass(module = "matebase._native", frozen)]
pub struct Solver(Arc<Handles>);

struct Handles {
    tablebase: Tablebase,
    /// A handle that refuses all that would take long.
    known: Tablebase,
    threads: usize,
}

#[pymethods]
impl Solver {
    #[new]
    fn new(
        folder: Option<PathBuf>,
        threads: Option<usize>,
        memory: Option<u64>,
        store: bool,
        syzygy: Vec<PathBuf>,
        build: bool,
    ) -> PyResult<Solver> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = threads.map_or(cores, |threads| threads.min(cores));
        let mut options = Options::default().threads(threads);
        if folder.is_none() || !store {
            options = options.answer_first();
        }
        options = folder.into_iter().fold(options, Options::folder);
        options = memory.into_iter().fold(options, Options::memory);
        options = syzygy.into_iter().fold(options, Options::syzygy);
        if !build {
            options = options.build_on_demand(0);
        }
        let tablebase = Tablebase::new(options);
        Ok(Solver(Arc::new(Handles {
            known: tablebase.solving_up_to(0),
            tablebase,
            threads,
        })))
    }

    fn is_busy(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    fn take_notes(&self) -> Vec<String> {
        let notes = self.0.tablebase.take_notes();
        notes.iter().map(|note| printable(note)).collect()
    }

    fn known_value(&self, given: &Bound<'_, PyAny>, wants_dtz: bool) -> PyResult<Option<Fields>> {
        let position = position::read(given)?;
        let value = self.at_once(given.py(), |known| known.value(&position))?;
        Ok(value.and_then(|value| value::complete(value, wants_dtz)))
    }

    fn value(&self, given: &Bound<'_, PyAny>, wants_dtz: bool) -> PyResult<Job> {
        let position = position::read(given)?;
        self.solve(move |tablebase, _| value::find(tablebase, &position, wants_dtz).map(message))
    }

    /// Starts on a batch. The reply has each position's fields, or else its exception.
    fn values(&self, batch: &Batch) -> PyResult<Job> {
        let (batch, handles) = (batch.clone(), self.0.clone());
        Job::start(move |caller| {
            let hearer = caller.clone();
            let tell = move |material, fraction| hearer.tell(share_done(material, fraction));
            let values = batch.values(&handles.tablebase, handles.threads, tell)?;
            Ok(Box::new(move |py| {
                let object = |value: Result<Fields, Error>| match value {
                    Ok(fields) => fields.into_bound_py_any(py),
                    Err(error) => exception(error).into_bound_py_any(py),
                };
                let objects: PyResult<Vec<_>> = values.into_iter().map(object).collect();
                objects?.into_bound_py_any(py)
            }))
        })
    }

    fn known_answer<'py>(
        &self,
        game: &Bound<'py, PyGame>,
        line: bool,
        dtm50: bool,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let (py, game, extras) = (game.py(), &game.get().0, Extras { line, dtm50 });
        let answer = self.at_once(py, |known| full_answer(known, game, extras))?;
        let answer = answer.flatten().map(|answer| message(answer)(py));
        answer.transpose()
    }

    /// Starts on a full answer. The reply is the answer with its caption, and a warning if there is one.
    fn probe(&self, game: &PyGame, line: bool, dtm50: bool, prove: Option<f64>) -> PyResult<Job> {
        let effort = prove.map(|time| effort_of("prove", time)).transpose()?;
        let (game, extras) = (game.0.clone(), Extras { line, dtm50 });
        self.solve(move |tablebase, _| {
            let judge = extras.judge(tablebase, &game);
            let judge = effort.into_iter().fold(judge, Judge::proving);
            let judgement = judge.judge_with_dtz(&game)?;
            let is_uncounted = dtm50 && judgement.is_exact() && !judgement.is_counted();
            let answer = with_caption(&judgement, extras)?;
            Ok(message((answer, is_uncounted.then_some(UNCOUNTED))))
        })
    }

    /// Starts a proof. The news is the proof so far.
    fn prove(
        &self,
        game: &PyGame,
        time: f64,
        moves: bool,
        line: bool,
        check: bool,
        keep: bool,
    ) -> PyResult<Job> {
        let later = effort_of("time", time)?;
        let mut effort = later.clone();
        if moves {
            effort = effort.every_move();
        }
        if check {
            effort = effort.check();
        }
        if keep {
            effort = effort.keep();
        }
        let (game, known) = (game.0.clone(), self.0.known.clone());
        self.solve(move |tablebase, caller| {
            let (stopper, hearer, start) = (caller.clone(), caller.clone(), game.clone());
            let tablebase = tablebase.watched(move |_| stopper.flow());
            let effort = effort.on_progress(move |so_far| {
                hearer.tell(proof_so_far(
                    known.clone(),
                    start.clone(),
                    so_far.clone(),
                    moves,
                ))
            });
            let proof = Prover::new(&tablebase).prove(game.now(), &effort)?;
            let judge = Extras::default().judge(&tablebase, &game).proving(later);
            let judgement = judge.judge_proof(&game, proof)?;
            let line = line.then(|| judgement.right_line(None)).transpose()?;
            let answer = ProofAnswer::new(&judgement, moves).with_line(line.as_deref());
            Ok(message(answer))
        })
    }

    /// The map of the man on a square or, with no square, the corresponding squares.
    fn map(&self, given: &Bound<'_, PyAny>, square: Option<&str>, time: f64) -> PyResult<Job> {
        let (position, effort) = (position::read(given)?, effort_of("time", time)?);
        let square = square.map(read_square).transpose();
        let square = square.map_err(|cause| bad_argument("square", cause))?;
        self.solve(move |tablebase, _| map::answer(tablebase, &position, square, effort))
    }

    /// Starts a build. The reply is the number of endings, only because `None` would mean that none has come.
    fn build(&self, materials: Vec<String>, men: Option<usize>) -> PyResult<Job> {
        self.solve(move |tablebase, _| {
            let mut endings = men.map_or(Ok(Vec::new()), Material::up_to)?;
            for name in &materials {
                endings.push(name.parse()?);
            }
            tablebase.build(&endings).map(|()| message(endings.len()))
        })
    }

    /// Starts a search. Each reply has some positions. The last also has the number of all matches.
    fn search(&self, search: &PySearch) -> PyResult<Job> {
        let search = search.0.clone();
        self.solve(move |tablebase, caller| {
            let mut positions = Vec::new();
            let total = search.listed(tablebase, |listed| {
                positions.push(listed);
                match positions.len() {
                    LISTED_AT_ONCE => {
                        caller.reply(Ok(message((mem::take(&mut positions), None::<u64>))))
                    }
                    _ => ControlFlow::Continue(()),
                }
            })?;
            Ok(message((positions, total)))
        })
    }

    fn stats(&self, material: &str) -> PyResult<Job> {
        let material = material.parse().map_err(exception)?;
        self.solve(move |tablebase, _| {
            let white = tablebase.stats(material, Color::White)?;
            let black = tablebase.stats(material, Color::Black)?;
            Ok(message(StatsJson::new(material, &white, &black)))
        })
    }
}

impl Solver {
    /// Asks on the caller's thread, as starting another takes longer than a look-up. `None` if the answer takes work.
    fn at_once<T: Send>(
        &self,
        py: Python<'_>,
        question: impl FnOnce(&Tablebase) -> Result<T, Error> + Send,
    ) -> PyResult<Option<T>> {
        let handles = self.0.clone();
        let answer = py.detach(|| without_panic(|| question(&handles.known)))?;
        Error::unless_out_of_reach(answer).map_err(exception)
    }

    /// Starts a job whose news is the ending at hand, and the share that is done.
    fn solve(
        &self,
        work: impl FnOnce(&Tablebase, &Caller) -> Result<Message, Error> + Send + 'static,
    ) -> PyResult<Job> {
        let handles = self.0.clone();
        Job::start(move |caller| {
            let hearer = caller.clone();
            let tablebase = (handles.tablebase)
                .watched(move |now| hearer.tell(share_done(now.material(), now.fraction())));
            work(&tablebase, caller).map_err(exception)
        })
    }
}

fn share_done(material: Material, fraction: f64) -> Message {
    Box::new(move |py| (material.to_string(), fraction).into_bound_py_any(py))
}

/// The news of a proof. A watcher must not use the tablebase, so the proof is judged when the caller hears it.
fn proof_so_far(known: Tablebase, game: Game, proof: Proof, moves: bool) -> Message {
    Box::new(move |py| {
        let judged = Judge::quick(&known).judge_proof(&game, proof);
        message(ProofAnswer::new(&judged.map_err(exception)?, moves))(py)
    })
}

/// The answer of a handle that may not solve, unless one that may could say more.
///
/// Such a handle does not fail for want of a count, a DTZ or a way around a repetition, but does without.
fn full_answer(known: &Tablebase, game: &Game, extras: Extras) -> Result<Option<Captioned>, Error> {
    if extras.line || game.has_repeated() {
        return Ok(None);
    }
    let is_full = |judgement: &Judgement| {
        let has_dtz = !judgement.proof().bounds().is_dtz_over_100();
        judgement.is_exact() && judgement.is_counted() && has_dtz
    };
    let judgement = Some(extras.judge(known, game).judge(game)?).filter(is_full);
    judgement
        .map(|judgement| with_caption(&judgement, extras))
        .transpose()
}

fn with_caption(judgement: &Judgement, extras: Extras) -> Result<Captioned, Error> {
    Ok((Answer::new(judgement, extras)?, caption(judgement)))
}

fn effort_of(argument: &str, seconds: f64) -> PyResult<Effort> {
    let time = Duration::try_from_secs_f64(seconds).map_err(|cause| bad_argument(argument, cause));
    Ok(Effort::default().time(time?))
}
