//! Hands the command's JSON objects to `matebase.answers`, which gives them their types.

use std::collections::HashMap;
use std::ffi::CString;

use matebase::{Category, Outcome, Value};
use matebase_coach::ValueJson;
use parking_lot::Mutex;
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use serde::Serialize;

use crate::value::FoundValue;

/// `reader` names a function of that module.
pub fn typed(py: Python<'_>, reader: &str, json: &impl Serialize) -> PyResult<Py<PyAny>> {
    let fields = pythonize::pythonize(py, json)?;
    let answers = py.import("matebase.answers")?;
    Ok(answers.call_method1(reader, (fields,))?.unbind())
}

pub fn warn(py: Python<'_>, note: &str) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(note)?, 1)
}

/// The category, the DTM and the DTZ.
type Shown = (Category, Option<u32>, Option<u32>);

/// There are few different values, and to make an object takes longer than to probe.
#[derive(Default)]
pub struct Values(Mutex<HashMap<Shown, Py<PyAny>>>);

impl Values {
    pub fn get(&self, py: Python<'_>, found: FoundValue) -> PyResult<Py<PyAny>> {
        match found {
            FoundValue::Table(value) => self.of_table(py, value),
            FoundValue::Syzygy(bounds) => {
                let result = bounds.result().map(Outcome::name);
                let category = bounds.category().map(Category::name);
                let fields = (result, bounds.dtz(), category, bounds.rounded_dtz());
                typed(py, "_syzygy_value", &fields)
            }
        }
    }

    fn of_table(&self, py: Python<'_>, value: Value) -> PyResult<Py<PyAny>> {
        // The lock is never held while Python runs.
        let made = || self.0.lock();
        let shown = (value.category(), value.dtm(), value.dtz());
        if let Some(object) = made().get(&shown) {
            return Ok(object.clone_ref(py));
        }
        let object = typed(py, "_value", &ValueJson::from(value))?;
        Ok(made().entry(shown).or_insert(object).clone_ref(py))
    }
}
