//! The arguments of `find` and `sample`.

use matebase::Material;
use matebase_coach::ending::{FindRequest, read_man, read_pieces, read_result, read_turn};
use pyo3::prelude::*;

use crate::errors::{bad_argument, exception};

#[pyclass(name = "Search", module = "matebase._native", frozen)]
pub struct PySearch(pub FindRequest);

#[pymethods]
impl PySearch {
    #[new]
    #[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        material: String,
        turn: Option<&str>,
        result: Option<&str>,
        mate_in: Option<u16>,
        at: Option<&str>,
        promotes: Option<&str>,
        mutual_zugzwang: bool,
        only_move: bool,
        limit: u64,
        random: Option<u64>,
    ) -> PyResult<PySearch> {
        let named = |name| move |cause| bad_argument(name, cause);
        let men = at.into_iter().flat_map(|men| men.split(','));
        material.parse::<Material>().map_err(exception)?;
        let search = FindRequest {
            material,
            turn: turn.map(read_turn).transpose().map_err(named("turn"))?,
            result: result
                .map(read_result)
                .transpose()
                .map_err(named("result"))?,
            mate_in,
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
        Ok(PySearch(search))
    }
}
