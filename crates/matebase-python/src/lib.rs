//! The module `matebase._native`, for `python/matebase` alone. Its types are in `_native.pyi` there.
//!
//! It takes and gives plain data, and never calls Python code. Before 3.14, an exiting Python ends each daemon thread by
//! unwinding it out of whatever code it runs, and a Rust frame in the way aborts the process.

mod batch;
mod diagram;
mod errors;
mod job;
mod map;
mod position;
mod search;
mod solver;
mod value;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

/// Runs the `matebase` command, and gives its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, program: PathBuf, arguments: Vec<OsString>) -> PyResult<u8> {
    py.detach(|| errors::without_panic(|| matebase_cli::run(&program, &arguments)))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<batch::Batch>()?;
    module.add_class::<job::Job>()?;
    module.add_class::<position::PyGame>()?;
    module.add_class::<search::PySearch>()?;
    module.add_class::<solver::Solver>()?;
    module.add_function(wrap_pyfunction!(position::check_variant, module)?)?;
    module.add_function(wrap_pyfunction!(diagram::diagram, module)?)?;
    module.add_function(wrap_pyfunction!(diagram::verdict, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    module.add("__version__", env!("CARGO_PKG_VERSION"))
}
