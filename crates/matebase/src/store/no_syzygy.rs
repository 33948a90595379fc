//! Stands in for the user's Syzygy files in a browser, which has no files. Their reader would add a twelfth to the download.

use std::path::PathBuf;
use std::sync::Arc;

use super::notes::Notes;
use crate::chess::{Bounds, Error, Position};

pub(crate) struct SyzygyFiles;

impl SyzygyFiles {
    pub fn new(_: Arc<[PathBuf]>) -> SyzygyFiles {
        SyzygyFiles
    }

    pub fn bounds(&self, _: &Position, _: &Notes) -> Option<Bounds> {
        None
    }

    pub fn verify(&self) -> impl Iterator<Item = Result<PathBuf, Error>> {
        std::iter::empty()
    }
}
