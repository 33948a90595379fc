//! Where subgames lie outside the memory: in kept proofs, and in the work that is to become one.

use super::key::Subgame;
use super::packed::holds_rows;
use super::rows::Rows;

/// A solved subgame, as it goes to a shelf and comes back.
#[derive(Clone, Copy)]
pub(crate) struct Shelved<W> {
    pub subgame: Subgame,
    /// `plies` and `cut_at` are as in a [`Proved`](super::Proved).
    pub plies: u32,
    pub cut_at: Option<u32>,
    /// The packed rows.
    pub words: W,
}

pub(crate) trait Shelf: Sync {
    /// The number of words in a subgame's packed rows, if the shelf has that subgame.
    fn len_of(&self, subgame: &Subgame) -> Option<usize>;

    fn has(&self, subgame: &Subgame) -> bool {
        self.len_of(subgame).is_some()
    }

    /// Reads a subgame. `None` if it cannot be read, or is damaged; the shelf then no longer has it.
    fn load(&self, subgame: &Subgame) -> Option<Shelved<Vec<u64>>>;

    /// Whether subgames can be put on the shelf.
    fn is_open(&self) -> bool;

    /// Whether it is time to save the work, so that a kill loses little.
    fn is_due(&self) -> bool;

    /// Adds some subgames, and says which roots are being solved. If that fails, the shelf is no longer open.
    fn save(&self, subgames: &[Shelved<&[u64]>], goal: &[Subgame]);

    /// The bytes of memory that the shelf takes.
    fn bytes(&self) -> u64;
}

impl Shelved<Vec<u64>> {
    pub fn borrowed(&self) -> Shelved<&[u64]> {
        Shelved {
            subgame: self.subgame,
            plies: self.plies,
            cut_at: self.cut_at,
            words: &self.words,
        }
    }

    /// Whether each of its rows starts within its words.
    pub fn is_well_formed(&self) -> bool {
        let rows = if self.subgame.is_harmless() {
            0
        } else {
            2 * Rows::count(&self.subgame)
        };
        holds_rows(&self.words, rows)
    }
}
