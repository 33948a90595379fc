//! The module `matebase._native`, for `python/matebase` alone. Its types are in `_native.pyi` there.
//!
//! It takes and gives plain data, and never calls Python code. Before 3.14, an exiting Python ends each daemon thread by
//! unwinding it out of whatever code it runs, and a Rust frame in the way aborts the process.

mod batch;
mod errors;
mod job;
mod map;
mod position;
mod search;
mod solver;
mod value;

use std::ffi::OsString;
use std::path::PathBuf;

use matebase_coach::maps::position_svg;
use pyo3::prelude::*;

/// Runs the `matebase` command, and gives its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, program: PathBuf, arguments: Vec<OsString>) -> PyResult<u8> {
    py.detach(|| errors::without_panic(|| matebase_cli::run(&program, &arguments)))
}

/// A position as SVG, with a title and some lines below it.
#[pyfunction]
fn diagram(fen: &str, title: &str, lines: Vec<String>) -> PyResult<String> {
    let position = fen.parse().map_err(errors::exception)?;
    Ok(position_svg(&position, title, &lines, matebase_cli::PIECES))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<batch::Batch>()?;
    module.add_class::<job::Job>()?;
    module.add_class::<position::PyGame>()?;
    module.add_class::<search::PySearch>()?;
    module.add_class::<solver::Solver>()?;
    module.add_function(wrap_pyfunction!(position::check_variant, module)?)?;
    module.add_function(wrap_pyfunction!(diagram, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    module.add("__version__", env!("CARGO_PKG_VERSION"))
}
