//! A position's value alone, from the sources that the command would use.

use matebase::{Bounds, Category, Error, Outcome, Position, Tablebase, Value};

/// The result, the DTM, the DTZ, the category, the rounded DTZ, and whether they are from Syzygy files.
pub type Fields = (
    Option<&'static str>,
    Option<u32>,
    Option<u32>,
    Option<&'static str>,
    Option<u32>,
    bool,
);

/// The fields of a value. `None` if `wants_dtz`, and the DTZ is over 100 and not worked out yet.
pub fn complete(value: Value, wants_dtz: bool) -> Option<Fields> {
    let lacks_dtz = value.dtm().is_some() && value.dtz().is_none();
    (!wants_dtz || !lacks_dtz).then(|| of_table(value))
}

/// A position's fields. The Syzygy files answer only what our tables cannot, as they have no DTM.
pub fn find(tablebase: &Tablebase, position: &Position, wants_dtz: bool) -> Result<Fields, Error> {
    match tablebase.value(position) {
        Ok(value) => match complete(value, wants_dtz) {
            Some(fields) => Ok(fields),
            None => {
                Error::unless_out_of_reach(tablebase.dtz(position))?;
                tablebase.value(position).map(of_table)
            }
        },
        Err(error) if error.is_out_of_reach() => tablebase
            .syzygy_bounds(position)
            .map(of_syzygy)
            .ok_or(error),
        Err(error) => Err(error),
    }
}

fn of_table(value: Value) -> Fields {
    let (result, category) = (value.outcome().name(), value.category().name());
    let (dtm, dtz) = (value.dtm(), value.dtz());
    (Some(result), dtm, dtz, Some(category), None, false)
}

fn of_syzygy(bounds: Bounds) -> Fields {
    let result = bounds.result().map(Outcome::name);
    let category = bounds.category().map(Category::name);
    let (dtz, rounded) = (bounds.dtz(), bounds.rounded_dtz());
    (result, None, dtz, category, rounded, true)
}
