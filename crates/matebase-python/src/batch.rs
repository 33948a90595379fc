//! The values of many positions, on all cores.

use std::ops::ControlFlow;
use std::sync::Arc;

use matebase::{Error, Material, Position, Tablebase};
use pyo3::prelude::*;
use rayon::ThreadPoolBuilder;
use rayon::iter::{ParallelBridge, ParallelIterator};

use crate::errors::thread_refused;
use crate::position;
use crate::value::{self, Fields};

/// The positions that a thread takes at a time.
const CHUNK: usize = 64;

#[pyclass(module = "matebase._native")]
#[derive(Clone, Default)]
pub struct Batch(Arc<Vec<Position>>);

#[pymethods]
impl Batch {
    #[new]
    fn new() -> Batch {
        Batch::default()
    }

    fn add(&mut self, given: &Bound<'_, PyAny>) -> PyResult<()> {
        Arc::make_mut(&mut self.0).push(position::read(given)?);
        Ok(())
    }
}

impl Batch {
    /// The value of each position. `tell` hears the ending at hand and the share that is done. After a break, some
    /// values are missing.
    pub fn values(
        &self,
        tablebase: &Tablebase,
        threads: usize,
        tell: impl Fn(Material, f64) -> ControlFlow<()> + Send + Sync + Clone + 'static,
    ) -> PyResult<Vec<Result<Fields, Error>>> {
        // What is solved for one ending may not stay while others are. So the bridge hands the chunks out in order.
        let mut positions = Vec::from_iter(self.0.iter().enumerate());
        positions.sort_by_cached_key(|(_, position)| position.material().to_string());
        let chunks = positions.chunks(CHUNK);
        let total = chunks.len();
        let pool = ThreadPoolBuilder::new().num_threads(total.clamp(1, threads));
        let pool = pool.build().map_err(thread_refused)?;
        let work = |(number, chunk): (usize, &[(usize, &Position)])| {
            let (tell, done) = (tell.clone(), number as f64 / total as f64);
            tell(chunk[0].1.material(), done).continue_value()?;
            let tablebase = tablebase.watched(move |solving| tell(solving.material(), done));
            let find = |&(place, position)| (place, value::find(&tablebase, position, true));
            let values = chunk.iter().map(find);
            Some(Vec::from_iter(values.take_while(|(_, value)| {
                !matches!(value, Err(Error::Cancelled))
            })))
        };
        let mut values: Vec<(usize, _)> = pool.install(|| {
            let found = chunks.enumerate().par_bridge().map(work);
            found.while_some().flatten_iter().collect()
        });
        values.sort_unstable_by_key(|(place, _)| *place);
        Ok(values.into_iter().map(|(_, value)| value).collect())
    }
}
