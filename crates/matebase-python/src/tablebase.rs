//! The class `Tablebase`. Its comments are Python's docstrings.

use std::num::{NonZeroU16, NonZeroUsize};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use matebase::{Color, Effort, Error, Material, Options, Prover, Tablebase};
use matebase_coach::ending::{Search, StatsJson, read_man, read_pieces, read_result, read_turn};
use matebase_coach::proof::ProofAnswer;
use matebase_coach::words::UNCOUNTED;
use matebase_coach::{Answer, Extras};
use parking_lot::Mutex;
use pyo3::exceptions::{PyException, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::answers::{Values, typed, warn};
use crate::errors::{bad_argument, exception, without_panic};
use crate::waiting::wait_for;
use crate::{batch, position};

type Callback<'py> = Option<Bound<'py, PyAny>>;

/// Answers positions of up to five men exactly, solving what it lacks, and proves larger ones.
///
/// Without a `folder` it touches no file, and solves only what a position can reach. With one it reads the tables
/// there, and stores each that it lacks, unless `store` is false. `memory` is in bytes. Threads may share it.
#[pyclass(name = "Tablebase", module = "matebase", frozen)]
pub struct PyTablebase {
    tablebase: Tablebase,
    /// It refuses all that would take long.
    known: Tablebase,
    threads: usize,
    values: Values,
    /// A running proof takes it out.
    prover: Mutex<Option<Prover>>,
}

#[pymethods]
impl PyTablebase {
    #[new]
    #[pyo3(signature = (folder=None, threads=None, *, memory=None, store=true))]
    fn new(
        folder: Option<PathBuf>,
        threads: Option<NonZeroUsize>,
        memory: Option<u64>,
        store: bool,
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
        if let Some(bytes) = memory {
            options = options.memory(bytes);
        }
        let tablebase = Tablebase::new(options);
        Ok(PyTablebase {
            known: tablebase.solving_up_to(0),
            tablebase,
            threads,
            values: Values::default(),
            prover: Mutex::default(),
        })
    }

    /// The position's value for the side to move. This is the call for a search.
    #[pyo3(signature = (position, *, progress=None))]
    fn value(&self, position: &Bound<'_, PyAny>, progress: Callback<'_>) -> PyResult<Py<PyAny>> {
        let py = position.py();
        let position = position::read(position)?;
        let value = self.ask(py, &progress, |tablebase| tablebase.value(&position))?;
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
            |line| {
                let tell = move |material, fraction| line.tell((material, fraction));
                batch::values(&self.tablebase, self.threads, asked, tell)
            },
        )?;
        values.sort_unstable_by_key(|(place, _)| *place);
        for (place, value) in values {
            answers[place] = match value {
                Ok(value) => self.values.get(py, value)?,
                Err(error) => failed(place, exception(error))?,
            };
        }
        Ok(answers)
    }

    /// The values of the position and of every move, as `matebase probe --json` gives them.
    #[pyo3(signature = (position, *, line=false, dtm50=false, progress=None))]
    fn probe(
        &self,
        position: &Bound<'_, PyAny>,
        line: bool,
        dtm50: bool,
        progress: Callback<'_>,
    ) -> PyResult<Py<PyAny>> {
        let py = position.py();
        let position = position::read(position)?;
        let probe =
            |tablebase: &Tablebase| Answer::probe(tablebase, &position, Extras { line, dtm50 });
        // A handle that may not solve would leave a count out, and not fail.
        let answer = if dtm50 {
            self.solve(py, &progress, probe)?
        } else {
            self.ask(py, &progress, probe)?
        };
        if dtm50 && !answer.is_counted() {
            warn(py, UNCOUNTED)?;
        }
        typed(py, "_answer", &answer)
    }

    /// What can be proved, in `time` seconds, of a position with any number of pawns and up to three other pieces.
    ///
    /// `progress` is called with the proof so far. What is proved stays in memory for the next call.
    #[pyo3(signature = (position, *, time=60.0, moves=false, check=false, progress=None))]
    fn prove(
        &self,
        position: &Bound<'_, PyAny>,
        time: f64,
        moves: bool,
        check: bool,
        progress: Callback<'_>,
    ) -> PyResult<Py<PyAny>> {
        let py = position.py();
        let position = position::read(position)?;
        let time =
            Duration::try_from_secs_f64(time).map_err(|cause| bad_argument("time", cause))?;
        let mut effort = Effort::default().time(time);
        if moves {
            effort = effort.every_move();
        }
        if check {
            effort = effort.check();
        }
        let answer = |proof| typed(py, "_proof", &ProofAnswer::new(&position, &proof, moves));
        let report = |so_far| match &progress {
            Some(progress) => progress.call1((answer(so_far)?,)).map(drop),
            None => Ok(()),
        };
        let proof = wait_for(py, report, |line| {
            let kept = || self.prover.lock();
            let mut prover = kept()
                .take()
                .unwrap_or_else(|| Prover::new(&self.tablebase));
            let effort = effort.on_progress(move |so_far| line.tell(so_far.clone()));
            let proof = prover.prove(&position, &effort);
            *kept() = Some(prover);
            proof
        })?;
        answer(proof.map_err(exception)?)
    }

    /// Solves these endings whole, or all of up to so many `men`, with all that they need.
    ///
    /// They are stored in the folder, or else kept in memory.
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
    /// What is known is answered on the caller's thread, as starting another takes longer.
    fn ask<T: Send>(
        &self,
        py: Python<'_>,
        progress: &Callback<'_>,
        question: impl Fn(&Tablebase) -> Result<T, Error> + Send + Sync,
    ) -> PyResult<T> {
        match py.detach(|| without_panic(|| question(&self.known)))? {
            Err(Error::Missing { .. }) => self.solve(py, progress, question),
            answer => answer.map_err(exception),
        }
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
            |line| {
                work(
                    &self
                        .tablebase
                        .watched(move |now| line.tell((now.material(), now.fraction()))),
                )
            },
        )?;
        done.map_err(exception)
    }
}

fn report(progress: &Callback<'_>, (material, fraction): (Material, f64)) -> PyResult<()> {
    match progress {
        Some(progress) => progress.call1((material.to_string(), fraction)).map(drop),
        None => Ok(()),
    }
}
