//! What is proved: the subgames, which give way to other work, and the notebook, which stays.

use parking_lot::Mutex;

use crate::prove::{Notebook, SubgameStore};

#[derive(Default)]
pub(crate) struct Proofs {
    /// A running proof holds the lock, and its lane then counts these bytes.
    pub subgames: Mutex<SubgameStore>,
    pub notebook: Notebook,
}

impl Proofs {
    /// The bytes of the subgames and the notebook, unless a proof is running.
    pub fn resting_bytes(&self) -> u64 {
        self.subgames
            .try_lock()
            .map_or(0, |subgames| subgames.bytes() + self.notebook.bytes())
    }

    /// Forgets all that is proved, as some of it has failed its check. It waits for a proof that is using the subgames.
    pub fn withdraw(&self) {
        let mut subgames = self.subgames.lock();
        *subgames = SubgameStore::default();
        self.notebook.clear();
    }

    /// Drops the resting subgames if they take more than `bytes`. Gives the bytes that they then take.
    pub fn keep_within(&self, bytes: u64) -> u64 {
        let Some(mut subgames) = self.subgames.try_lock() else {
            return 0;
        };
        if subgames.bytes() > bytes {
            *subgames = SubgameStore::default();
        }
        subgames.bytes()
    }
}

#[cfg(test)]
mod tests {
    use std::thread;
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_withdrawal_also_forgets_what_a_running_proof_goes_on_to_note() {
        let (proofs, ending) = (Proofs::default(), "KQvKR".parse().unwrap());
        let running = proofs.subgames.lock();
        thread::scope(|scope| {
            scope.spawn(|| proofs.withdraw());
            // A withdrawal that did not wait would be over by then.
            thread::sleep(Duration::from_millis(50));
            proofs.notebook.add_table(ending);
            drop(running);
        });
        assert!(!proofs.notebook.rests_on(ending));
    }
}
