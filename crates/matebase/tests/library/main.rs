//! The library, through its public API. One binary, so that the tests share what is solved.

mod answers;
mod files;
mod inside;
mod properties;
mod reference;
mod search;

use std::path::PathBuf;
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
