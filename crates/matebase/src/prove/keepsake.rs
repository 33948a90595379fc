//! What must be kept of a proof to give its answer again, and to play it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::Findings;
use super::notebook::{Note, Notebook};
use super::subgame::{Subgame, for_each_child};
use super::witnesses::near;
use crate::chess::value::UNCOUNTED;
use crate::chess::{Bounds, Material, Outcome, Position, PositionKey};

/// The version goes up whenever a subgame's bits, or a note, could have been wrong or have come to mean something else.
/// Proofs that were kept under another version are then withdrawn.
pub(crate) const RULES_VERSION: u32 = 1;

const OUTCOMES: [Outcome; 3] = [Outcome::Loss, Outcome::Draw, Outcome::Win];

/// Some notes, each with its position.
#[derive(Default)]
pub(crate) struct KeptNotes(Vec<(PositionKey, Note)>);

pub(crate) struct Keepsake {
    /// The notes on the positions that are [`near`] the root, with the root first.
    pub answer: KeptNotes,
    /// The notes on all that a forward search has proved from there.
    pub tree: KeptNotes,
    /// The subgames that the notes name, and all that they lead to.
    pub subgames: Vec<Subgame>,
    /// The endings that the play can come to.
    pub materials: FxHashSet<Material>,
    /// The endings whose tables the notes may rest on.
    pub tables: FxHashSet<Material>,
}

impl Keepsake {
    pub fn new(findings: &Findings) -> Keepsake {
        let (root, notebook) = (findings.position, findings.notebook);
        let near = near(root);
        let with_note = |position: &Position| (position.key(), notebook.get(position));
        let answer = KeptNotes(near.iter().map(with_note).collect());
        let mut materials = FxHashSet::default();
        let tree = tree_from(near, notebook, &mut materials);

        let notes = answer.0.iter().chain(&tree.0);
        let mut waiting = Vec::from_iter(notes.flat_map(|(_, note)| note.subgames.iter().copied()));
        let (mut seen, mut subgames) = (FxHashSet::default(), Vec::new());
        while let Some(subgame) = waiting.pop() {
            if seen.insert(subgame) {
                materials.insert(subgame.material());
                subgames.push(subgame);
                for_each_child(&subgame, |child| waiting.push(child));
            }
        }
        Keepsake {
            answer,
            tree,
            subgames,
            materials,
            tables: notebook.tables(),
        }
    }
}

/// The part of the notebook's tree that can be reached from some positions.
fn tree_from(
    mut waiting: Vec<Position>,
    notebook: &Notebook,
    materials: &mut FxHashSet<Material>,
) -> KeptNotes {
    let (tree, mut found) = (notebook.tree(), FxHashMap::default());
    while let Some(position) = waiting.pop() {
        if let Some(note) = tree.get(&position.key())
            && found.insert(position.key(), note.clone()).is_none()
        {
            materials.insert(position.material());
            waiting.extend(
                position
                    .children()
                    .map(|(after, _)| after)
                    .filter(|after| tree.contains_key(&after.key())),
            );
        }
    }
    KeptNotes(found.into_iter().collect())
}

impl KeptNotes {
    /// The notes as words, which docs/format.md describes.
    pub fn to_words(&self) -> Vec<u64> {
        let mut words = Vec::new();
        for (key, note) in &self.0 {
            let [at_least, at_most] =
                [note.bounds.at_least(), note.bounds.at_most()].map(|outcome| outcome as u8);
            let flags = [
                at_least,
                at_most,
                note.is_measured.into(),
                note.is_shortest.into(),
                note.subgames.len() as u8,
                0,
                0,
                0,
            ];
            let pair = |low: Option<u32>, high: u32| {
                u64::from(low.unwrap_or(UNCOUNTED)) | u64::from(high) << 32
            };
            words.extend(key.words());
            words.extend([
                u64::from_le_bytes(flags),
                pair(note.depth, note.bounds.most_dtz()),
                pair(note.mate, 0),
            ]);
            words.extend(note.subgames.iter().flat_map(|subgame| subgame.to_words()));
        }
        words
    }

    /// Reads what [`KeptNotes::to_words`] gives. `None` if the words make no sense.
    pub fn from_words(mut words: &[u64]) -> Option<KeptNotes> {
        let mut notes = Vec::new();
        while !words.is_empty() {
            let (key, rest) = words.split_first_chunk()?;
            let (&[flags, depths, mate], rest) = rest.split_first_chunk()?;
            let [at_least, at_most, is_measured, is_shortest, count, ..] = flags.to_le_bytes();
            let subgames;
            (subgames, words) = rest.split_at_checked(usize::from(count) * Subgame::WORDS)?;
            let outcome = |place: u8| OUTCOMES.get(usize::from(place)).copied();
            let bounds = Bounds::between(
                outcome(at_least)?,
                outcome(at_most).filter(|_| at_least <= at_most)?,
                0,
            );
            let distance = |word: u64| Some(word as u32).filter(|&plies| plies < UNCOUNTED / 2);
            let note = Note {
                bounds: bounds.with_dtz(0..=(depths >> 32) as u32),
                depth: distance(depths),
                is_measured: is_measured != 0,
                mate: distance(mate),
                is_shortest: is_shortest != 0,
                subgames: subgames
                    .as_chunks()
                    .0
                    .iter()
                    .map(|&words| Subgame::from_words(words))
                    .collect::<Option<_>>()?,
            };
            notes.push((PositionKey::from_words(*key)?, note));
        }
        Some(KeptNotes(notes))
    }

    /// The bounds of the first position.
    pub fn first_bounds(&self) -> Bounds {
        self.0
            .first()
            .map_or(Bounds::default(), |(_, note)| note.bounds)
    }

    /// Adds the notes of a keepsake's `answer` to the notebook's recent ones.
    pub fn add_as_answer(self, notebook: &Notebook) {
        self.0
            .into_iter()
            .for_each(|(key, note)| notebook.add_by_key(key, note));
    }

    /// Adds the notes of a keepsake's `tree` to the notebook's tree.
    pub fn add_as_tree(self, notebook: &Notebook) {
        notebook.add_to_tree(self.0);
    }
}
