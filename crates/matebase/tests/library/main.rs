//! The library, through its public API. One binary, so that the tests share what is solved.

mod answers;
mod brackets;
mod checks;
mod fifty;
mod files;
mod inside;
mod kept;
mod layers;
mod maps;
mod positions;
mod proofs;
mod properties;
mod reference;
mod returns;
mod search;
mod slices;
mod soundness;
mod sources;
mod strategies;
mod syzygy;
mod traps;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use matebase::{Material, Tablebase};

static IN_MEMORY: LazyLock<Tablebase> = LazyLock::new(Tablebase::default);

fn testdata(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR"))
        .join("../../testdata")
        .join(name)
}

fn material(name: &str) -> Material {
    name.parse().unwrap()
}

/// In `MATEBASE_TABLES` if that is set, so that the slow tests share their tables.
fn with_folder(test: impl FnOnce(&Path)) {
    let scratch = tempfile::tempdir().unwrap();
    test(&std::env::var_os("MATEBASE_TABLES").map_or(scratch.path().into(), PathBuf::from));
}

fn public_data(name: &str) -> String {
    let folder =
        std::env::var_os("MATEBASE_PUBLIC_DATA").expect("MATEBASE_PUBLIC_DATA names the folder");
    std::fs::read_to_string(PathBuf::from(folder).join(name)).unwrap()
}
