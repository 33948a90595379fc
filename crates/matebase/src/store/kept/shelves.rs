//! The files that one proof may read its subgames from, and the one that it may save them to.

use std::sync::Arc;

use parking_lot::{Mutex, RwLock};

use super::work::Work;
use super::{Kept, OpenProof};
use crate::chess::{Error, Position};
use crate::prove::{Keepsake, Men, Notebook, Shelf, Shelved, Subgame, SubgameStore};
use crate::store::notes::Notes;

pub(crate) struct Shelves<'a> {
    kept: Option<&'a Kept>,
    user_notes: &'a Notes,
    proofs: RwLock<Vec<Arc<OpenProof>>>,
    work: RwLock<Option<Work>>,
    /// Why the work can no longer be saved.
    failure: Mutex<Option<Error>>,
}

impl<'a> Shelves<'a> {
    /// The shelves of the kept proofs that may hold a position.
    pub fn new(
        kept: Option<&'a Kept>,
        position: &Position,
        notebook: &Notebook,
        user_notes: &'a Notes,
    ) -> Shelves<'a> {
        Shelves {
            kept,
            user_notes,
            proofs: kept
                .map_or(Vec::new(), |kept| {
                    kept.open_for(position, notebook, user_notes)
                })
                .into(),
            work: RwLock::default(),
            failure: Mutex::default(),
        }
    }

    /// Takes the right to keep a position's proof, and its unfinished work. Gives the roots that were being solved.
    pub fn begin(
        &self,
        position: &Position,
        notebook: &Notebook,
        waiting: &dyn Fn() -> Result<(), Error>,
    ) -> Result<Vec<Subgame>, Error> {
        let kept = self.kept.ok_or(Error::NoFolder)?;
        let (mut work, lost) = Work::begin(kept.name(position), position, waiting)?;
        lost.into_iter().for_each(|error| {
            self.user_notes
                .add(format!("{error}; the work starts again"))
        });
        let goal = std::mem::take(&mut work.goal);
        *self.work.write() = Some(work);
        // Another process may have finished the proof meanwhile.
        *self.proofs.write() = kept.open_for(position, notebook, self.user_notes);
        Ok(goal)
    }

    /// The kept subgames with a position's men.
    pub fn holding(&self, position: &Position) -> Vec<Subgame> {
        let (proofs, men) = (self.proofs.read(), Men::of(position));
        let alike = proofs
            .iter()
            .flat_map(|proof| men.into_iter().flat_map(|men| proof.contents.with_men(men)));
        alike
            .map(|shelved| shelved.subgame)
            .filter(Subgame::is_sound)
            .collect()
    }

    pub fn is_empty(&self) -> bool {
        self.proofs.read().is_empty()
    }

    /// Makes the work a finished proof.
    pub fn finish(&self, keepsake: &Keepsake, store: &SubgameStore) -> Result<(), Error> {
        let work = self.work.write().take().ok_or(Error::NoFolder)?;
        work.finish(
            keepsake,
            &|subgame| Some(store.get(subgame)?.shelved()),
            &|subgame| self.load(subgame),
        )
    }

    /// Whether the work's file holds a subgame, of this process or of an earlier one.
    pub fn has_saved_work(&self) -> bool {
        let work = self.work.read();
        let contents = work.as_ref().and_then(Work::contents);
        contents.is_some_and(|contents| contents.all().next().is_some())
    }

    /// Why the work could not be saved, if it could not.
    pub fn take_failure(&self) -> Option<Error> {
        self.failure.lock().take()
    }

    /// Withdraws the proof that was kept for a position, and the work on it, if its check has failed.
    pub fn withdraw_if_disproved(&self, position: &Position, error: &Error) {
        if !matches!(error, Error::Disproved { .. }) {
            return;
        }
        self.work.write().take().into_iter().for_each(Work::abandon);
        if let Some(kept) = self.kept.filter(|kept| kept.name(position).exists()) {
            kept.withdraw(&kept.name(position), self.user_notes);
        }
    }

    fn load_from_work(&self, subgame: &Subgame) -> Option<Shelved<Vec<u64>>> {
        let loaded = self.work.read().as_ref()?.load(subgame)?;
        let damaged = |error: Error| {
            self.user_notes
                .add(format!("{error}; that part is solved again"));
            if let Some(work) = self.work.write().as_mut() {
                work.discard(subgame);
            }
        };
        loaded.map_err(damaged).ok()
    }
}

impl Shelf for Shelves<'_> {
    fn len_of(&self, subgame: &Subgame) -> Option<usize> {
        let (work, proofs) = (self.work.read(), self.proofs.read());
        let of_work = work.as_ref().and_then(Work::contents);
        (of_work.into_iter())
            .chain(proofs.iter().map(|proof| &proof.contents))
            .find_map(|contents| Some(contents.get(subgame)?.len()))
    }

    fn load(&self, subgame: &Subgame) -> Option<Shelved<Vec<u64>>> {
        self.load_from_work(subgame).or_else(|| {
            let proof = self
                .proofs
                .read()
                .iter()
                .find(|proof| proof.contents.get(subgame).is_some())?
                .clone();
            let damaged = |error: Error| {
                self.proofs
                    .write()
                    .retain(|other| !Arc::ptr_eq(other, &proof));
                self.kept.inspect(|kept| {
                    kept.listing
                        .lock()
                        .disuse(&proof.reader.path, &error, self.user_notes)
                });
            };
            proof
                .contents
                .get(subgame)?
                .load(&proof.reader)
                .map_err(damaged)
                .ok()
        })
    }

    fn is_open(&self) -> bool {
        self.work.read().is_some() && self.failure.lock().is_none()
    }

    fn is_due(&self) -> bool {
        self.is_open() && self.work.read().as_ref().is_some_and(Work::is_due)
    }

    fn save(&self, subgames: &[Shelved<&[u64]>], goal: &[Subgame]) {
        let saved = self
            .work
            .write()
            .as_mut()
            .map(|work| work.save(&mut subgames.iter().copied(), goal));
        *self.failure.lock() = saved.and_then(Result::err);
    }

    fn bytes(&self) -> u64 {
        let of_work = self
            .work
            .read()
            .as_ref()
            .and_then(Work::contents)
            .map_or(0, |contents| contents.bytes());
        of_work
            + self
                .proofs
                .read()
                .iter()
                .map(|proof| proof.contents.bytes())
                .sum::<u64>()
    }
}
