//! A position's value alone, from the sources that the command would use.

use matebase::{Bounds, Error, Position, Tablebase, Value};

/// A value, by its source.
pub enum FoundValue {
    Table(Value),
    Syzygy(Bounds),
}

/// Whether a value is a win or a loss whose DTZ is over 100, and not worked out yet.
pub fn lacks_dtz(value: Value) -> bool {
    value.dtm().is_some() && value.dtz().is_none()
}

/// The Syzygy files answer only what our tables cannot, as they have no DTM.
pub fn find(tablebase: &Tablebase, position: &Position) -> Result<FoundValue, Error> {
    match tablebase.value(position) {
        Ok(value) if lacks_dtz(value) => {
            Error::unless_out_of_reach(tablebase.dtz(position))?;
            tablebase.value(position).map(FoundValue::Table)
        }
        Err(error) if error.is_out_of_reach() => tablebase
            .syzygy_bounds(position)
            .map(FoundValue::Syzygy)
            .ok_or(error),
        value => value.map(FoundValue::Table),
    }
}
