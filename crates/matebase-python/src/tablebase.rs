//! The class `Tablebase`. Its comments are Python's docstrings.

use std::num::{NonZeroU16, NonZeroUsize};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use matebase::{Color, Effort, Error, Material, Options, Prover, Tablebase};
use matebase_coach::ending::{Search, StatsJson, read_man, read_pieces, read_result, read_turn};
use matebase_coach::proof::ProofAnswer;
use matebase_coach::words::{UNCOUNTED, printable};
use matebase_coach::{Answer, Extras, Game, Judge, Judgement};
use pyo3::exceptions::{PyException, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::answers::{Values, typed, warn};
use crate::errors::{bad_argument, exception, without_panic};
use crate::value::{self, FoundValue, lacks_dtz};
use crate::waiting::wait_for;
use crate::{batch, position};

type Callback<'py> = Option<Bound<'py, PyAny>>;

/// Answers positions of up to five men exactly, solving what it lacks, and proves larger ones.
///
/// Without a `folder` it touches no file, and solves only what a position can reach. With one it reads the tables
/// there, and stores each that it lacks, unless `store` is false. `syzygy` is a folder of Syzygy files, or several.
/// If `build` is false, no answer solves a missing table. `memory` is in bytes. Threads may share it.
#[pyclass(name = "Tablebase", module = "matebase", frozen)]
pub struct PyTablebase {
    tablebase: Tablebase,
    /// A handle that refuses all that would take long.
    known: Tablebase,
    threads: usize,
    values: Values,
}

#[pymethods]
impl PyTablebase {
    #[new]
    #[pyo3(signature = (folder=None, threads=None, *, memory=None, store=true, syzygy=None, build=true))]
    fn new(
        folder: Option<PathBuf>,
        threads: Option<NonZeroUsize>,
        memory: Option<u64>,
        store: bool,
        syzygy: Option<Bound<'_, PyAny>>,
        build: bool,
    ) -> PyResult<PyTablebase> {
        let cores = std::thread::available_parallelism()?;
        let threads = threads.map_or(cores, |threads| threads.min(cores)).get();
        let mut options = Options::default().threads(threads);
        if folder.is_none() || !store {
            options = options.answer_first();
        }
        if let Some(folder) = folder {
            // The program may change its working folder.
            options = options.folder(std::path::absolute(folder)?);
        }
        for folder in syzygy.as_ref().map_or(Ok(Vec::new()), read_folders)? {
            let folder = std::path::absolute(folder).map_err(|cause| bad_argument("syzygy", cause));
            options = options.syzygy(folder?);
        }
        if !build {
            options = options.build_on_demand(0);
        }
        if let Some(bytes) = memory {
            options = options.memory(bytes);
        }
        let tablebase = Tablebase::new(options);
        Ok(PyTablebase {
            known: tablebase.solving_up_to(0),
            tablebase,
            threads,
            values: Values::default(),
        })
    }

    /// The position's value for the side to move, with no history. This is the call for a search.
    #[pyo3(signature = (position, *, progress=None))]
    fn value(&self, position: &Bound<'_, PyAny>, progress: Callback<'_>) -> PyResult<Py<PyAny>> {
        let py = position.py();
        let position = position::read(position)?;
        let value = match self.at_once(py, |known| known.value(&position))? {
            Some(value) if !lacks_dtz(value) => FoundValue::Table(value),
            _ => self.solve(py, &progress, |tablebase| value::find(tablebase, &position))?,
        };
        self.values.get(py, value)
    }

    /// The values of many positions, worked out on all threads.
    ///
    /// The first that has none raises its error, with its index. With `return_exceptions`, errors stand in the list.
    #[pyo3(signature = (positions, *, return_exceptions=false, progress=None))]
    fn values(
        &self,
        positions: &Bound<'_, PyAny>,
        return_exceptions: bool,
        progress: Callback<'_>,
    ) -> PyResult<Vec<Py<PyAny>>> {
        let py = positions.py();
        if positions.is_instance_of::<PyString>() {
            return Err(PyTypeError::new_err(
                "values takes many positions, and value one",
            ));
        }
        let failed = |place: usize, error: PyErr| match error.is_instance_of::<PyException>(py) {
            true if return_exceptions => Ok(error.into_value(py).into_any()),
            true => Err(PyErr::from_type(
                error.get_type(py),
                format!("positions[{place}]: {}", error.value(py)),
            )),
            false => Err(error),
        };
        let mut answers = Vec::new();
        let mut asked = Vec::new();
        for (place, given) in positions.try_iter()?.enumerate() {
            py.check_signals()?;
            answers.push(py.None());
            match position::read(&given?) {
                Ok(position) => asked.push((place, position)),
                Err(error) => answers[place] = failed(place, error)?,
            }
        }
        let mut values = wait_for(
            py,
            |news| report(&progress, news),
            |mailbox| {
                let tell = move |material, fraction| mailbox.tell((material, fraction));
                batch::values(&self.tablebase, self.threads, asked, tell)
            },
        )??;
        self.pass_on_notes(py)?;
        values.sort_unstable_by_key(|(place, _)| *place);
        for (place, value) in values {
            answers[place] = match value {
                Ok(value) => self.values.get(py, value)?,
                Err(error) => failed(place, exception(error))?,
            };
        }
        Ok(answers)
    }

    /// The values of the position and of every move, as `matebase probe --json` gives them. The history counts.
    ///
    /// With `prove`, a position beyond the tables is proved for up to so many seconds, and the answer is a `Proof`.
    #[pyo3(signature = (position, *, line=false, dtm50=false, prove=None, progress=None))]
    fn probe(
        &self,
        position: &Bound<'_, PyAny>,
        line: bool,
        dtm50: bool,
        prove: Option<f64>,
        progress: Callback<'_>,
    ) -> PyResult<Py<PyAny>> {
        let py = position.py();
        let game = position::read_with_history(position)?;
        let effort = prove.map(|time| effort_of("prove", time)).transpose()?;
        let extras = Extras { line, dtm50 };
        if let Some(Some(answer)) = self.at_once(py, |known| full_answer(known, &game, extras))? {
            return typed(py, "_answer", &answer);
        }
        let (judgement, answer) = self.solve(py, &progress, |tablebase| {
            let judge = extras.judge(tablebase, &game);
            let judgement = effort
                .into_iter()
                .fold(judge, Judge::proving)
                .judge_with_dtz(&game)?;
            Answer::new(&judgement, extras).map(|answer| (judgement, answer))
        })?;
        if dtm50 && judgement.is_exact() && !judgement.is_counted() {
            warn(py, UNCOUNTED)?;
        }
        typed(py, "_answer", &answer)
    }

    /// What can be proved, in `time` seconds, of a position with any number of pawns and up to three other pieces.
    ///
    /// `progress` is called with the proof so far. What is proved stays in memory for the next call.
    #[pyo3(signature = (position, *, time=60.0, moves=false, line=false, check=false, progress=None))]
    fn prove(
        &self,
        position: &Bound<'_, PyAny>,
        time: f64,
        moves: bool,
        line: bool,
        check: bool,
        progress: Callback<'_>,
    ) -> PyResult<Py<PyAny>> {
        let py = position.py();
        let game = position::read_with_history(position)?;
        let later = effort_of("time", time)?;
        let mut effort = later.clone();
        if moves {
            effort = effort.every_move();
        }
        if check {
            effort = effort.check();
        }
        let report = |so_far| {
            let Some(progress) = &progress else {
                return Ok(());
            };
            let judged = Judge::quick(&self.known).judge_proof(&game, so_far);
            let answer = ProofAnswer::new(&judged.map_err(exception)?, moves);
            progress.call1((typed(py, "_proof", &answer)?,)).map(drop)
        };
        let answer = wait_for(py, report, |mailbox| {
            let stop = mailbox.clone();
            let tablebase = self.tablebase.watched(move |_| stop.flow());
            let effort = effort.on_progress(move |so_far| mailbox.tell(so_far.clone()));
            let proof = Prover::new(&tablebase).prove(game.now(), &effort)?;
            let judge = Extras::default().judge(&tablebase, &game).proving(later);
            let judgement = judge.judge_proof(&game, proof)?;
            let line = line.then(|| judgement.right_line(None)).transpose()?;
            Ok(ProofAnswer::new(&judgement, moves).with_line(line.as_deref()))
        })?;
        self.pass_on_notes(py)?;
        typed(py, "_proof", &answer.map_err(exception)?)
    }

    /// Solves these endings whole, or all of up to so many `men`, with all that they need.
    ///
    /// The tables are stored in the folder, or else kept in memory.
    #[pyo3(signature = (*materials, men=None, progress=None))]
    fn build(
        &self,
        py: Python<'_>,
        materials: Vec<String>,
        men: Option<usize>,
        progress: Callback<'_>,
    ) -> PyResult<()> {
        self.solve(py, &progress, |tablebase| {
            let mut endings = men.map_or(Ok(Vec::new()), Material::up_to)?;
            for name in &materials {
                endings.push(name.parse()?);
            }
            tablebase.build(&endings)
        })
    }

    /// An ending's positions of some kind, with their values. The arguments are the options of `matebase find`.
    #[pyo3(signature = (
        material, *, turn=None, result=None, mate_in=None, at=None, promotes=None, mutual_zugzwang=false,
        only_move=false, limit=20, random=None, progress=None
    ))]
    #[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn find(
        &self,
        py: Python<'_>,
        material: String,
        turn: Option<&str>,
        result: Option<&str>,
        mate_in: Option<NonZeroU16>,
        at: Option<&str>,
        promotes: Option<&str>,
        mutual_zugzwang: bool,
        only_move: bool,
        limit: u64,
        random: Option<u64>,
        progress: Callback<'_>,
    ) -> PyResult<Py<PyAny>> {
        let named = |name| move |cause| bad_argument(name, cause);
        let men = at.into_iter().flat_map(|men| men.split(','));
        material.parse::<Material>().map_err(exception)?;
        let search = Search {
            material,
            turn: turn.map(read_turn).transpose().map_err(named("turn"))?,
            result: result
                .map(read_result)
                .transpose()
                .map_err(named("result"))?,
            mate_in: mate_in.map(NonZeroU16::get),
            at: men
                .map(read_man)
                .collect::<Result<_, _>>()
                .map_err(named("at"))?,
            promotes: promotes
                .map(read_pieces)
                .transpose()
                .map_err(named("promotes"))?,
            mutual_zugzwang,
            only_move,
            limit,
            random,
        };
        search.check_men().map_err(named("at"))?;
        let mut positions = Vec::new();
        let total = self.solve(py, &progress, |tablebase| {
            search.listed(tablebase, |listed| {
                positions.push(listed);
                ControlFlow::Continue(())
            })
        })?;
        typed(py, "_found", &(positions, total))
    }

    /// Counts an ending's wins, draws and losses, as `matebase stats --json` does.
    #[pyo3(signature = (material, *, progress=None))]
    fn stats(&self, py: Python<'_>, material: &str, progress: Callback<'_>) -> PyResult<Py<PyAny>> {
        let stats = self.solve(py, &progress, |tablebase| {
            let material = material.parse()?;
            let count = |turn| tablebase.stats(material, turn);
            Ok(StatsJson::new(
                material,
                &count(Color::White)?,
                &count(Color::Black)?,
            ))
        })?;
        typed(py, "_stats", &stats)
    }
}

impl PyTablebase {
    /// Asks on the caller's thread, as starting another takes longer than a look-up. `None` if the answer takes work.
    fn at_once<T: Send>(
        &self,
        py: Python<'_>,
        question: impl FnOnce(&Tablebase) -> Result<T, Error> + Send,
    ) -> PyResult<Option<T>> {
        let answer = py.detach(|| without_panic(|| question(&self.known)))?;
        Error::unless_out_of_reach(answer).map_err(exception)
    }

    fn solve<T: Send>(
        &self,
        py: Python<'_>,
        progress: &Callback<'_>,
        work: impl FnOnce(&Tablebase) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let done = wait_for(
            py,
            |news| report(progress, news),
            |mailbox| {
                work(
                    &self
                        .tablebase
                        .watched(move |now| mailbox.tell((now.material(), now.fraction()))),
                )
            },
        )?;
        self.pass_on_notes(py)?;
        done.map_err(exception)
    }

    fn pass_on_notes(&self, py: Python<'_>) -> PyResult<()> {
        let notes = self.tablebase.take_notes();
        notes.iter().try_for_each(|note| warn(py, &printable(note)))
    }
}

/// The answer of a handle that may not solve, unless one that may could say more.
///
/// Such a handle does not fail for want of a count, a DTZ or a way around a repetition, but does without.
fn full_answer(known: &Tablebase, game: &Game, extras: Extras) -> Result<Option<Answer>, Error> {
    if extras.line || game.has_repeated() {
        return Ok(None);
    }
    let is_full = |judgement: &Judgement| {
        let has_dtz = !judgement.proof().bounds().is_dtz_over_100();
        judgement.is_exact() && judgement.is_counted() && has_dtz
    };
    let judgement = Some(extras.judge(known, game).judge(game)?).filter(is_full);
    judgement
        .map(|judgement| Answer::new(&judgement, extras))
        .transpose()
}

fn effort_of(argument: &str, seconds: f64) -> PyResult<Effort> {
    let time = Duration::try_from_secs_f64(seconds).map_err(|cause| bad_argument(argument, cause));
    Ok(Effort::default().time(time?))
}

/// One folder, or an iterable of them.
fn read_folders(given: &Bound<'_, PyAny>) -> PyResult<Vec<PathBuf>> {
    match given.extract() {
        Ok(folder) => Ok(vec![folder]),
        Err(_) => given.try_iter()?.map(|folder| folder?.extract()).collect(),
    }
}

fn report(progress: &Callback<'_>, (material, fraction): (Material, f64)) -> PyResult<()> {
    match progress {
        Some(progress) => progress.call1((material.to_string(), fraction)).map(drop),
        None => Ok(()),
    }
}
