//! What solving one ending takes, in bytes. The factors are measured ones, rounded up.

use std::collections::{BTreeSet, HashMap};

use crate::solve::{JOURNAL_WORDS, Paging, SPOOLED_SEEDS};
use crate::table::Layout;
use crate::{Color, Material, Role};

/// Up to so many men, an ending stays in memory for the rest of its job, even once it is stored.
pub(crate) const SMALL: usize = 4;
/// Beyond so many, a build takes long enough to need checkpoints, and so is always paged. It starts with nothing held.
pub(crate) const QUICK: usize = 5;
/// The program itself, and the writer's buffers.
pub(super) const OVERHEAD: u64 = 64 << 20;
/// Fewer cells than this at once would keep the threads waiting for the disk.
const BATCH: u64 = 128 << 20;
/// On average, a byte of file holds both metrics of so many cells; and a byte of page, one metric of so many.
const CELLS_PER_FILE_BYTE: u64 = 6;
const CELLS_PER_PAGE_BYTE: u64 = 3;

/// One way to solve an ending.
#[derive(Clone, Copy, Debug)]
pub(super) struct Way {
    /// `None` if all is in memory.
    pub paging: Option<Paging>,
    /// Beside what the job holds anyway.
    pub memory: u64,
    /// The disk that it needs only while it runs.
    pub scratch: u64,
}

#[derive(Clone, Copy)]
struct Shape {
    parts: u64,
    blocks: u64,
    /// One metric of one part.
    part: u64,
}

/// Remembers shapes, as a six-man layout takes a while to make, and hundreds of endings share a dozen.
pub(super) struct Estimator {
    threads: u64,
    shapes: HashMap<[usize; 4], Shape>,
}

impl Estimator {
    pub fn new(threads: usize) -> Estimator {
        Estimator {
            threads: threads as u64,
            shapes: HashMap::new(),
        }
    }

    /// One metric in memory, which also measures the work.
    pub fn size(&mut self, material: Material) -> u64 {
        let shape = self.shape(material);
        shape.parts * shape.part
    }

    /// Endings differ by far, so this is rough unless there are many.
    pub fn file(&mut self, material: Material) -> u64 {
        let pieces = || material.pieces().filter(|piece| piece.role != Role::Pawn);
        // A file holds one order of like pieces, and memory all.
        let orders: usize = pieces()
            .enumerate()
            .map(|(i, piece)| pieces().take(i + 1).filter(|&other| other == piece).count())
            .product();
        self.size(material) / orders as u64 / CELLS_PER_FILE_BYTE
    }

    /// All in memory, with so many metrics of the ending itself held only meanwhile.
    pub fn whole(&mut self, material: Material, metrics: u64) -> Way {
        let (Shape { parts, part, .. }, size) = (self.shape(material), self.size(material));
        let promotions = if material.pawns() > 0 { size / 2 } else { 0 };
        // Planes and seeds take about as much as the part that they serve.
        Way {
            paging: None,
            memory: metrics * size + part * parts.min(self.threads) + promotions,
            scratch: 0,
        }
    }

    /// The ways through the disk, from the quickest to the thriftiest.
    pub fn paged(&mut self, material: Material) -> [Way; 3] {
        let (
            Shape {
                parts,
                blocks,
                part,
            },
            size,
        ) = (self.shape(material), self.size(material));
        let pawns = material.pawns() as u64;
        let children = BTreeSet::from_iter(material.children())
            .into_iter()
            .filter(|child| (QUICK..material.men()).contains(&child.men()));
        let children: Vec<u64> = children.map(|child| self.size(child)).collect();
        // The largest child again for its solving, and for the promotions that take a man.
        let children = children.iter().sum::<u64>() + children.iter().max().unwrap_or(&0);
        let catalogue = 4 * parts * blocks * 128;
        let window = match pawns {
            0 if material.men() > QUICK => size / 8,
            0 => size,
            _ => (size * pawns / 20).min(size),
        };
        let way = |at_once: u64, spooled: bool| {
            // Seven planes of a bit a cell, and the buffers of two journals and four lists of seeds for each block.
            let spooling = part / 2 + blocks * 8 * (2 * JOURNAL_WORDS + 4 * SPOOLED_SEEDS) as u64;
            let solving = if spooled {
                spooling
            } else {
                part * (at_once + 2 * at_once.min(self.threads))
            };
            let solving = children + solving + pawns * at_once * part;
            // A deep ending has a second byte for some scores.
            let writing = window + window / 2 * u64::from(material.men() > QUICK);
            Way {
                paging: Some(Paging {
                    parts: at_once as usize,
                    spooled,
                }),
                memory: catalogue + solving.max(writing),
                scratch: 2 * size / CELLS_PER_PAGE_BYTE + if spooled { part * 3 / 2 } else { 0 },
            }
        };
        [
            way((BATCH / part).clamp(1, parts), false),
            way(1, false),
            way(1, true),
        ]
    }

    fn shape(&mut self, material: Material) -> Shape {
        let [white, black] = Color::BOTH.map(|color| material.count(color, Role::Pawn));
        *self
            .shapes
            .entry([
                material.men(),
                material.count(Color::White, Role::King),
                white,
                black,
            ])
            .or_insert_with(|| {
                let layout = Layout::new(material.into());
                Shape {
                    parts: layout.parts() as u64,
                    blocks: layout.blocks() as u64,
                    part: layout.part_bytes(),
                }
            })
    }
}
