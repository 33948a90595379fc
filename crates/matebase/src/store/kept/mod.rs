//! The proofs that are kept in the table folder. A file is only read once a position that it may hold is asked for.

mod contents;
mod file;
mod records;
mod shelves;
mod work;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;

use self::contents::Contents;
pub use self::file::KeptProof;
use self::file::{Heading, read_notes, recall_tables, root};
use self::records::{Reader, RecordKind};
pub(crate) use self::shelves::Shelves;
use super::folder::paths_in;
use super::notes::Notes;
use crate::chess::{Error, Position};
use crate::prove::Notebook;

const FOLDER: &str = "proofs";
const FINISHED: &str = "mbp";
const WORK: &str = "work";
const WITHDRAWN: &str = "withdrawn";
/// So many proofs stay open, far below any system's limit.
const MOST_OPEN: usize = 32;

pub(crate) struct Kept {
    path: PathBuf,
    listing: Mutex<Listing>,
}

#[derive(Default)]
struct Listing {
    /// When the folder had last changed.
    changed: Option<SystemTime>,
    /// Each file with when it was written. One that cannot be used has no heading.
    files: BTreeMap<PathBuf, (Option<SystemTime>, Option<Heading>)>,
    /// The open proofs, with the one that was used latest at the end.
    open: Vec<Arc<OpenProof>>,
}

struct OpenProof {
    reader: Reader,
    contents: Contents,
    /// The [`Notebook::age`] at which the proof's tree was added.
    age: u64,
}

impl Kept {
    /// The kept proofs of a table folder. It touches no file yet.
    pub fn new(tables: &Path) -> Kept {
        Kept {
            path: tables.join(FOLDER),
            listing: Mutex::default(),
        }
    }

    /// The finished proofs and the unfinished, by their files' names. Only their first and last records are read.
    pub fn list(&self) -> Result<Vec<Result<KeptProof, Error>>, Error> {
        let unfinished = |path: PathBuf| {
            let reader = Reader::open(&path)?;
            Ok(KeptProof {
                position: root(&reader)?,
                bounds: None,
                bytes: reader.bytes,
                path,
            })
        };
        let finished = self
            .named(FINISHED)?
            .into_iter()
            .map(|path| Ok(Heading::read(&path)?.proof));
        Ok(finished
            .chain(self.named(WORK)?.into_iter().map(unfinished))
            .collect())
    }

    /// Reads every byte of a finished proof.
    pub fn check(path: &Path) -> Result<KeptProof, Error> {
        file::check(path)
    }

    /// Adds the answer that was kept for this very position to the notebook. Says whether there is one.
    pub fn recall_answer(
        &self,
        position: &Position,
        notebook: &Notebook,
        user_notes: &Notes,
    ) -> bool {
        let mut listing = self.listing(user_notes);
        let is_its_own = |heading: &&Heading| heading.proof.position.repeats(position);
        let Some(path) = listing
            .headings()
            .find(is_its_own)
            .map(|heading| heading.proof.path.clone())
        else {
            return false;
        };
        let answer = Reader::open(&path).and_then(|reader| {
            recall_tables(&reader, notebook)?;
            read_notes(&reader, RecordKind::Answer)
        });
        answer
            .map(|answer| answer.add_as_answer(notebook))
            .map_err(|error| listing.disuse(&path, &error, user_notes))
            .is_ok()
    }

    /// Opens the proofs that may hold a position or one after its moves, and adds their trees to the notebook.
    fn open_for(
        &self,
        position: &Position,
        notebook: &Notebook,
        user_notes: &Notes,
    ) -> Vec<Arc<OpenProof>> {
        let mut listing = self.listing(user_notes);
        if listing.files.is_empty() {
            return Vec::new();
        }
        let mut materials = Vec::from_iter(position.children().map(|(after, _)| after.material()));
        materials.push(position.material());
        materials.dedup();
        let may_hold =
            |heading: &&Heading| materials.iter().any(|&material| heading.may_hold(material));
        let paths = Vec::from_iter(
            listing
                .headings()
                .filter(may_hold)
                .map(|heading| heading.proof.path.clone()),
        );
        let open = |path: PathBuf| {
            listing
                .open(&path, notebook)
                .map_err(|error| listing.disuse(&path, &error, user_notes))
                .ok()
        };
        paths.into_iter().filter_map(open).collect()
    }

    /// Takes a proof that has failed its check out of use, in every process.
    fn withdraw(&self, path: &Path, user_notes: &Notes) {
        let withdrawn = path.with_added_extension(WITHDRAWN);
        let cause = match fs::rename(path, &withdrawn) {
            Ok(()) => format!(
                "it has failed its check, and is now {}",
                withdrawn.display()
            ),
            Err(_) => "it has failed its check".into(),
        };
        self.listing.lock().disuse(
            path,
            &Error::KeptProof {
                path: path.into(),
                cause,
            },
            user_notes,
        );
    }

    /// The file of a position's proof, whatever the position's clock.
    fn name(&self, position: &Position) -> PathBuf {
        let hash = position.key().stable_hash();
        self.path
            .join(format!("{}-{hash:016x}.{FINISHED}", position.material()))
    }

    /// The listing, which is brought up to date if the folder has changed.
    fn listing(&self, user_notes: &Notes) -> parking_lot::MutexGuard<'_, Listing> {
        let mut listing = self.listing.lock();
        let changed = changed_at(&self.path);
        // A file system's clock may be too coarse to tell two changes apart.
        let is_recent =
            changed.is_some_and(|changed| changed.elapsed().is_ok_and(|age| age.as_secs() < 2));
        if changed != listing.changed || is_recent {
            listing.changed = changed;
            listing.update(
                self.named(FINISHED)
                    .map_err(|error| user_notes.add(error.to_string()))
                    .unwrap_or_default(),
                user_notes,
            );
        }
        listing
    }

    fn named(&self, extension: &str) -> Result<Vec<PathBuf>, Error> {
        let mut paths = paths_in(&self.path)?;
        paths.retain(|path| path.extension().is_some_and(|own| own == extension) && path.is_file());
        Ok(paths)
    }
}

impl Listing {
    fn headings(&self) -> impl Iterator<Item = &Heading> {
        self.files
            .values()
            .filter_map(|(_, heading)| heading.as_ref())
    }

    fn update(&mut self, paths: Vec<PathBuf>, user_notes: &Notes) {
        let mut earlier = std::mem::take(&mut self.files);
        for path in paths {
            let changed = changed_at(&path);
            let known = earlier.remove(&path).filter(|known| known.0 == changed);
            if known.is_none() {
                self.open.retain(|open| open.reader.path != path);
            }
            let read = || {
                (
                    changed,
                    Heading::read(&path)
                        .map_err(|error| user_notes.add(error.to_string()))
                        .ok(),
                )
            };
            let known = known.unwrap_or_else(read);
            self.files.insert(path, known);
        }
        self.open
            .retain(|open| self.files.contains_key(&open.reader.path));
    }

    fn open(&mut self, path: &Path, notebook: &Notebook) -> Result<Arc<OpenProof>, Error> {
        let place = self.open.iter().position(|open| open.reader.path == path);
        let known = place
            .map(|place| self.open.remove(place))
            .filter(|open| open.age == notebook.age());
        let open = match known {
            Some(open) => open,
            None => {
                let reader = Reader::open(path)?;
                let (contents, age) = (Contents::read(&reader)?, notebook.age());
                recall_tables(&reader, notebook)?;
                read_notes(&reader, RecordKind::Tree)?.add_as_tree(notebook);
                Arc::new(OpenProof {
                    reader,
                    contents,
                    age,
                })
            }
        };
        self.open
            .drain(..(self.open.len() + 1).saturating_sub(MOST_OPEN));
        self.open.push(open.clone());
        Ok(open)
    }

    /// Names a bad file in the notes. The file is not read again unless it changes.
    fn disuse(&mut self, path: &Path, error: &Error, user_notes: &Notes) {
        user_notes.add(error.to_string());
        self.open.retain(|open| open.reader.path != path);
        self.files
            .entry(path.into())
            .and_modify(|(_, heading)| *heading = None);
    }
}

fn changed_at(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok()?.modified().ok()
}
