//! The work on a proof that is to be kept, in a file that outlasts a kill.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use web_time::Instant;

use super::contents::Contents;
use super::file::{material_word, root, root_words, tables_words};
use super::records::{Reader, RecordKind, append, write_header};
use crate::chess::{Error, Position};
use crate::prove::{Keepsake, Shelved, Subgame};
use crate::runtime::disk::free_disk;
use crate::runtime::flush::Flush;
use crate::sort;
use crate::store::write_lock::{WriteLock, create_anew, unwritable};

/// How often the work is saved. With the batch in hand and the writing itself, a kill then loses under a minute.
const SAVE_EVERY: Duration = Duration::from_secs(40);
/// The bytes of the disk that are left to other programs. They grow with the proof, from the least to the most.
const LEAST_ROOM: u64 = 64 << 20;
const MOST_ROOM: u64 = 2 << 30;
/// So many subgames, or so many bytes of them, make one record.
const RECORD_SUBGAMES: usize = 1 << 14;
const RECORD_BYTES: usize = 64 << 20;

pub(super) struct Work {
    position: Position,
    /// The name that the finished proof gets. The work's file has `.work` added to that name.
    name: PathBuf,
    /// The lock's draft becomes the finished proof.
    lock: WriteLock,
    /// The work's file, which does not exist until something is saved.
    log: Option<Log>,
    flush: Flush,
    saved_at: Instant,
    /// The roots that were being solved when the work was last saved.
    pub goal: Vec<Subgame>,
}

struct Log {
    file: File,
    reader: Reader,
    contents: Contents,
}

impl Log {
    fn load(&self, subgame: &Subgame) -> Option<Result<Shelved<Vec<u64>>, Error>> {
        Some(self.contents.get(subgame)?.load(&self.reader))
    }
}

impl Work {
    /// Waits until no other thread or process works on the position. Also gives the reason if earlier work is lost.
    pub fn begin(
        name: PathBuf,
        position: &Position,
        waiting: &dyn Fn() -> Result<(), Error>,
    ) -> Result<(Work, Option<Error>), Error> {
        if let Some(folder) = name.parent() {
            fs::create_dir_all(folder).map_err(|cause| unwritable(folder, cause))?;
        }
        let lock = WriteLock::take(&name.with_added_extension("part"), &name, waiting)?;
        let mut work = Work {
            position: position.clone(),
            name,
            lock,
            log: None,
            flush: Flush::default(),
            saved_at: Instant::now(),
            goal: Vec::new(),
        };
        if let Err(newer @ Error::NewerProof { .. }) = Reader::open(&work.name) {
            return Err(newer);
        }
        // Only a file that can never be used is replaced. One that cannot be read now may hold hours of work.
        let lost = match work.log_path().exists().then(|| work.resume()) {
            Some(Err(unusable @ Error::KeptProof { .. })) => Some(unusable),
            resumed => resumed.transpose().map(|_| None)?,
        };
        Ok((work, lost))
    }

    /// Reads a subgame, or gives `None` if it is not saved.
    pub fn load(&self, subgame: &Subgame) -> Option<Result<Shelved<Vec<u64>>, Error>> {
        self.log.as_ref()?.load(subgame)
    }

    /// Forgets a subgame that is damaged.
    pub fn discard(&mut self, subgame: &Subgame) {
        if let Some(log) = &mut self.log {
            log.contents.discard(subgame);
        }
    }

    pub fn contents(&self) -> Option<&Contents> {
        self.log.as_ref().map(|log| &log.contents)
    }

    pub fn is_due(&self) -> bool {
        self.saved_at.elapsed() > SAVE_EVERY
    }

    pub fn save(
        &mut self,
        subgames: &mut dyn Iterator<Item = Shelved<&[u64]>>,
        goal: &[Subgame],
    ) -> Result<(), Error> {
        let path = self.log_path();
        let log = match &mut self.log {
            Some(log) => log,
            none => {
                let file =
                    create_anew(&path).and_then(|file| start(&file, &self.position).map(|()| file));
                let file = file.map_err(|cause| unwritable(&path, cause))?;
                none.insert(Log {
                    file,
                    reader: Reader::open(&path)?,
                    contents: Contents::default(),
                })
            }
        };
        let was_tainted = std::mem::replace(&mut log.contents.is_tainted, true);
        for record in in_records(subgames, |shelved| shelved.words.len()) {
            write_subgames(&log.file, &path, &mut log.contents, &record)?;
        }
        let goal = Vec::from_iter(goal.iter().flat_map(|subgame| subgame.to_words()));
        (append(&log.file, RecordKind::Goal, &goal, &[]).and_then(|_| self.flush.start(&log.file)))
            .map_err(|cause| unwritable(&path, cause))?;
        (log.contents.is_tainted, self.saved_at) = (was_tainted, Instant::now());
        Ok(())
    }

    /// Makes the finished proof. `in_memory` gives a subgame that the store has, and `elsewhere` one of a kept proof.
    pub fn finish<'a>(
        mut self,
        keepsake: &Keepsake,
        in_memory: &dyn Fn(&Subgame) -> Option<Shelved<&'a [u64]>>,
        elsewhere: &dyn Fn(&Subgame) -> Option<Shelved<Vec<u64>>>,
    ) -> Result<(), Error> {
        let (name, log_path) = (self.name.clone(), self.log_path());
        let failed = |cause| unwritable(&name, cause);
        self.flush.wait().map_err(failed)?;
        // A log that is mostly needed becomes the proof, which saves writing it again.
        let log = self.log.take();
        let (reused, log) = match log {
            Some(log) if is_mostly_needed(&log, &keepsake.subgames) => (Some(log), None),
            log => (None, log),
        };
        let (file, mut contents) = match reused {
            Some(log) => (Some(log.file), log.contents),
            None => (
                None,
                start(&self.lock.file, &self.position)
                    .map(|()| Contents::default())
                    .map_err(failed)?,
            ),
        };
        let out = file.as_ref().unwrap_or(&self.lock.file);
        let missing = Vec::from_iter(
            keepsake
                .subgames
                .iter()
                .filter(|subgame| contents.get(subgame).is_none()),
        );
        let (held, dropped): (Vec<&Subgame>, Vec<&Subgame>) = missing
            .into_iter()
            .partition(|subgame| in_memory(subgame).is_some());
        for record in in_records(&mut held.into_iter().filter_map(in_memory), |shelved| {
            shelved.words.len()
        }) {
            write_subgames(out, &name, &mut contents, &record)?;
            // The disk takes one record while the next is put together.
            self.flush.start(out).map_err(failed)?;
        }
        self.flush.wait().map_err(failed)?;
        let logged = |subgame: &Subgame| log.as_ref()?.load(subgame)?.ok();
        let mut loaded = dropped
            .into_iter()
            .filter_map(|subgame| logged(subgame).or_else(|| elsewhere(subgame)));
        for record in in_records(&mut loaded, |shelved| shelved.words.len()) {
            write_subgames(
                out,
                &name,
                &mut contents,
                &Vec::from_iter(record.iter().map(Shelved::borrowed)),
            )?;
        }
        write_notes(out, keepsake).map_err(failed)?;
        match file {
            Some(file) => self
                .lock
                .publish_other(file, &log_path, &name)
                .map_err(failed),
            None => {
                self.lock.publish(&name).map_err(failed)?;
                // What cannot be removed now goes when the position is next kept.
                drop(log);
                let _ = fs::remove_file(log_path);
                Ok(())
            }
        }
    }

    pub fn abandon(mut self) {
        (self.log, self.flush) = (None, Flush::default());
        let _ = fs::remove_file(self.log_path());
    }

    fn log_path(&self) -> PathBuf {
        self.name.with_added_extension(super::WORK)
    }

    /// Takes up the work in the file. A record that a kill has cut short is dropped.
    fn resume(&mut self) -> Result<(), Error> {
        let path = self.log_path();
        let reader = Reader::open(&path)?;
        if path.is_symlink() || !root(&reader)?.repeats(&self.position) {
            return Err(reader.damaged("it is the work on another position"));
        }
        let contents = Contents::read(&reader)?;
        let goal = reader
            .all(RecordKind::Goal)
            .last()
            .map(|record| reader.words(record))
            .transpose()?;
        self.goal = Vec::from_iter(
            goal.unwrap_or_default()
                .as_chunks()
                .0
                .iter()
                .filter_map(|&words| Subgame::from_words(words)),
        );
        let file = OpenOptions::new()
            .write(true)
            .open(&path)
            .and_then(|file| file.set_len(reader.whole_bytes()).map(|()| file));
        self.log = Some(Log {
            file: file.map_err(|cause| unwritable(&path, cause))?,
            reader,
            contents,
        });
        Ok(())
    }
}

fn start(file: &File, position: &Position) -> io::Result<()> {
    write_header(file)?;
    append(file, RecordKind::Root, &root_words(position), &[]).map(drop)
}

/// Writes all of a keepsake but its subgames. The answer comes last, as it marks a finished proof.
fn write_notes(file: &File, keepsake: &Keepsake) -> io::Result<()> {
    let write = |kind, words: &[u64]| append(file, kind, words, &[]).map(drop);
    let mut materials = Vec::from_iter(keepsake.materials.iter().copied().map(material_word));
    sort::by(&mut materials, Ord::cmp);
    write(RecordKind::Tree, &keepsake.tree.to_words())?;
    write(RecordKind::Materials, &materials)?;
    if !keepsake.tables.is_empty() {
        write(RecordKind::Tables, &tables_words(&keepsake.tables))?;
    }
    write(RecordKind::Answer, &keepsake.answer.to_words())
}

fn is_mostly_needed(log: &Log, needed: &[Subgame]) -> bool {
    let bytes: u64 = needed
        .iter()
        .filter_map(|subgame| log.contents.get(subgame))
        .map(Shelved::bytes)
        .sum();
    3 * bytes > 2 * log.contents.all().map(Shelved::bytes).sum::<u64>() && !log.contents.is_tainted
}

fn write_subgames(
    file: &File,
    path: &Path,
    contents: &mut Contents,
    record: &[Shelved<&[u64]>],
) -> Result<(), Error> {
    let bytes: u64 = record
        .iter()
        .map(|shelved| size_of_val(shelved.words) as u64)
        .sum();
    let written = file.metadata().map_or(0, |metadata| metadata.len());
    let needed = bytes + (LEAST_ROOM + written).min(MOST_ROOM);
    match free_disk(path) {
        Some(free) if free < needed => Err(Error::DiskSpace {
            path: path.into(),
            needed,
            free,
        }),
        _ => contents
            .append(file, record)
            .map_err(|cause| unwritable(path, cause)),
    }
}

/// Groups some subgames, each of so many words.
fn in_records<T>(
    subgames: &mut dyn Iterator<Item = T>,
    words: impl Fn(&T) -> usize,
) -> impl Iterator<Item = Vec<T>> {
    std::iter::from_fn(move || {
        let (mut record, mut bytes) = (Vec::new(), 0);
        while bytes < RECORD_BYTES
            && record.len() < RECORD_SUBGAMES
            && let Some(next) = subgames.next()
        {
            bytes += 8 * words(&next);
            record.push(next);
        }
        (!record.is_empty()).then_some(record)
    })
}
