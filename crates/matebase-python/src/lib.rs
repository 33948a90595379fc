//! The module `matebase._native`. Its types are in `python/matebase/_native.pyi`.

mod answers;
mod batch;
mod errors;
mod position;
mod tablebase;
mod value;
mod waiting;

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
    module.add_class::<tablebase::PyTablebase>()?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    module.add("__version__", env!("CARGO_PKG_VERSION"))
}
