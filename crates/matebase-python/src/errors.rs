//! The library's errors, as the exceptions of `matebase.errors`.

use std::any::Any;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use matebase::Error;
use pyo3::{PyErr, PyResult, import_exception};

import_exception!(matebase.errors, InputError);
import_exception!(matebase.errors, LimitError);
import_exception!(matebase.errors, MissingTableError);
import_exception!(matebase.errors, TableError);
import_exception!(matebase.errors, ResourceError);
import_exception!(matebase.errors, InternalError);

/// `Error` is non-exhaustive, so the last arm must stay. The lint names any variant that would fall into it.
#[warn(clippy::wildcard_enum_match_arm)]
pub fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Fen { .. }
        | Error::Map { .. }
        | Error::Illegal { .. }
        | Error::Material { .. }
        | Error::NoFolder => InputError::new_err(message),
        Error::TooManyMen { .. } | Error::Kingless { .. } | Error::Castling { .. } => {
            LimitError::new_err(message)
        }
        Error::Missing { .. } => MissingTableError::new_err(message),
        Error::Damaged { .. }
        | Error::NewerFormat { .. }
        | Error::Inconsistent { .. }
        | Error::NewerProof { .. }
        | Error::KeptProof { .. }
        | Error::Read { .. }
        | Error::Write { .. } => TableError::new_err(message),
        Error::MemoryLimit { .. } | Error::DiskSpace { .. } | Error::System { .. } => {
            ResourceError::new_err(message)
        }
        // Only a caller who has stopped listening cancels a job.
        Error::Disproved { .. } | Error::Cancelled => InternalError::new_err(message),
        _ => InternalError::new_err(message),
    }
}

pub fn thread_refused(cause: impl Display) -> PyErr {
    ResourceError::new_err(format!("the system refused a thread: {cause}"))
}

pub fn bad_input(cause: impl Display) -> PyErr {
    InputError::new_err(cause.to_string())
}

pub fn bad_argument(name: &str, cause: impl Display) -> PyErr {
    bad_input(format_args!("{name}: {cause}"))
}

/// Turns a panic into `InternalError`. PyO3's own exception would pass `except Exception`, and end the program.
pub fn without_panic<T>(work: impl FnOnce() -> T) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(panicked)
}

fn panicked(payload: Box<dyn Any + Send>) -> PyErr {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let message = formatted.or(payload.downcast_ref().copied());
    InternalError::new_err(message.unwrap_or("a panic").to_owned())
}
