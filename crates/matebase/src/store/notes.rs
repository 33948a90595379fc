//! What went wrong without stopping an answer, for the caller to pass on.

use parking_lot::Mutex;

#[derive(Default)]
pub(crate) struct Notes(Mutex<Said>);

#[derive(Default)]
struct Said {
    /// Every note so far. Each names a file, a folder or an ending, so the list stays short.
    notes: Vec<String>,
    taken: usize,
}

impl Notes {
    /// Adds a note, unless it was made before.
    pub fn add(&self, note: String) {
        let mut said = self.0.lock();
        if !said.notes.contains(&note) {
            said.notes.push(note);
        }
    }

    /// The notes since the last call.
    pub fn take(&self) -> Vec<String> {
        let mut said = self.0.lock();
        let new = said.notes[said.taken..].to_vec();
        said.taken = said.notes.len();
        new
    }
}
