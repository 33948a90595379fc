//! What the user is told when tables are stored unasked, by a command, the engine or the server.

use std::path::Path;

use matebase::{Error, Material, Tablebase};
use matebase_coach::words::count;

use crate::status::note;
use crate::tables::{shown_path, shown_size};

/// Says where the tables of these endings are about to be stored, and how much that is.
pub fn announce(tablebase: &Tablebase, folder: &Path, endings: &[Material], why: &str) {
    if let Ok(plan) = tablebase.plan(endings)
        && !plan.missing().is_empty()
    {
        let (tables, size) = (
            count(plan.missing().len(), "table"),
            shown_size(plan.disk()),
        );
        let folder = shown_path(folder);
        note(format_args!(
            "storing {tables} of about {size} in {folder} {why}"
        ));
    }
}

/// Stores an ending's table, and tells the log of its start and of a failure.
pub fn store_with_notes(
    tablebase: &Tablebase,
    folder: &Path,
    material: Material,
) -> Result<(), Error> {
    announce(tablebase, folder, &[material], &format!("for {material}"));
    tablebase.store(material).inspect_err(|error| {
        if !matches!(error, Error::Cancelled) {
            note(format_args!("{material} was not stored: {error}"));
        }
    })
}

/// What a build or an export will take, from the two amounts in bytes.
pub fn estimate(memory: u64, disk: u64) -> String {
    let (memory, disk) = (shown_size(memory), shown_size(disk));
    format!("with about {memory} of memory and {disk} of disk")
}
