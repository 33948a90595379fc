//! What solving one table takes, in bytes. The factors are measured ones, rounded up.

use std::collections::{BTreeSet, HashMap};

use crate::chess::{Color, Material, Role};
use crate::slice::{Layout, Slice};
use crate::solve::spooling_bytes;
use crate::store::ON_THE_SPOT;

/// The fewest cells that are solved at once. Fewer would keep the threads waiting for the disk.
const BATCH: u64 = 128 << 20;
/// A cautious guess for any table: a byte of file holds both metrics of this many cells; and a byte of page, one metric
/// of `CELLS_PER_PAGE_BYTE`.
const CELLS_PER_FILE_BYTE: u64 = 6;
const CELLS_PER_PAGE_BYTE: u64 = 3;
/// Six men without pawns have about a byte of seeds for this many cells.
const CELLS_PER_SEED_BYTE: u64 = 10;

/// How much of a table is in memory at once, if not all.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Paging {
    pub slices: usize,
    /// If given, not even one slice's scores and seeds stay in memory: they go to the disk as they are found, all but
    /// so many bytes of seeds. A sweep has to wait for each seed that is on the disk. `slices` must then be 1.
    pub spool: Option<u64>,
}

/// One way to solve a table.
#[derive(Clone, Copy, Debug)]
pub(super) struct Method {
    pub paging: Option<Paging>,
    /// The memory that the method takes beside what the build holds anyway.
    pub memory: u64,
    /// The disk that the method needs only while it runs.
    pub scratch: u64,
}

#[derive(Clone, Copy)]
struct Shape {
    slices: u64,
    blocks: u64,
    /// The bytes of one metric of one slice.
    slice: u64,
}

/// Remembers shapes, as a six-man layout takes a while to make, and hundreds of materials share a dozen.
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

    /// The bytes of one metric in memory, which also measure the work.
    pub fn size(&mut self, material: Material) -> u64 {
        let shape = self.shape(material);
        shape.slices * shape.slice
    }

    /// The likely bytes of a table's file.
    pub fn file(&mut self, material: Material) -> u64 {
        self.stored_cells(material) / cells_per_file_byte(material)
    }

    /// The bytes of a table's file by the cautious guess, which does not count on an ending being drawn or quickly won.
    pub fn cautious_file(&mut self, material: Material) -> u64 {
        self.stored_cells(material) / CELLS_PER_FILE_BYTE
    }

    /// The method with all in memory. `metrics` metrics of the table itself are held only meanwhile.
    pub fn whole(&mut self, material: Material, metrics: u64) -> Method {
        let Shape { slices, slice, .. } = self.shape(material);
        let size = self.size(material);
        let promotions = if material.pawns() > 0 { size / 2 } else { 0 };
        // Planes and seeds take about as much as the slice that they serve.
        let working = slice * slices.min(self.threads);
        Method {
            paging: None,
            memory: metrics * size + working + promotions,
            scratch: 0,
        }
    }

    /// The methods through the disk, from the quickest to the thriftiest.
    pub fn paged(&mut self, material: Material) -> [Method; 4] {
        let shape = self.shape(material);
        let batch = (BATCH / shape.slice).clamp(1, shape.slices) as usize;
        let seeds = shape.slice / CELLS_PER_SEED_BYTE;
        [(batch, None), (1, None), (1, Some(seeds)), (1, Some(0))]
            .map(|(slices, spool)| self.paging(material, Paging { slices, spool }))
    }

    fn paging(&mut self, material: Material, paging: Paging) -> Method {
        let Shape {
            slices,
            blocks,
            slice,
        } = self.shape(material);
        let size = self.size(material);
        let at_once = paging.slices as u64;
        let pawns = material.pawns() as u64;
        let is_long = material.men() > ON_THE_SPOT;

        let working = if let Some(seed_room) = paging.spool {
            // Seven planes of a bit a cell.
            slice / 16 * 7 + spooling_bytes(blocks as usize) + seed_room
        } else {
            slice * (at_once + 2 * at_once.min(self.threads))
        };
        let solving = self.large_children(material) + working + pawns * at_once * slice;
        let window = match pawns {
            0 if is_long => size / 8,
            0 => size,
            _ => (size * pawns / 20).min(size),
        };
        // A deep table has a second byte for some scores.
        let writing = window + if is_long { window / 2 } else { 0 };
        let catalogue = 4 * slices * blocks * 128;
        Method {
            paging: Some(paging),
            memory: catalogue + solving.max(writing),
            scratch: 2 * size / CELLS_PER_PAGE_BYTE + paging.spool.map_or(0, |_| slice * 3 / 2),
        }
    }

    /// The bytes of the five-man tables that captures lead to. The largest counts again, for its solving and for the
    /// promotions that take a man.
    fn large_children(&mut self, material: Material) -> u64 {
        let mut children = BTreeSet::from_iter(material.children());
        children.retain(|child| (ON_THE_SPOT..material.men()).contains(&child.men()));
        let sizes: Vec<u64> = children.into_iter().map(|child| self.size(child)).collect();
        sizes.iter().sum::<u64>() + sizes.iter().max().unwrap_or(&0)
    }

    /// A file holds one order of like pieces, and memory all.
    fn stored_cells(&mut self, material: Material) -> u64 {
        let mut orders = 1;
        for color in Color::BOTH {
            for role in Role::PROMOTIONS {
                orders *= (1..=material.count(color, role) as u64).product::<u64>();
            }
        }
        self.size(material) / orders
    }

    fn shape(&mut self, material: Material) -> Shape {
        let [white, black] = Color::BOTH.map(|color| material.count(color, Role::Pawn));
        let key = [
            material.men(),
            material.count(Color::White, Role::King),
            white,
            black,
        ];
        *self.shapes.entry(key).or_insert_with(|| {
            let layout = Layout::new(material.into());
            Shape {
                slices: Slice::all(material).len() as u64,
                blocks: layout.blocks() as u64,
                slice: 2 * layout.side_bytes(),
            }
        })
    }
}

/// The cells whose two metrics a byte of file is likely to hold, as fitted to the files of up to five men.
///
/// Long mates take the most room, and are commonest where one side is about a rook ahead. With less there are more
/// draws, and with more the mates are short. A lone king has the fewest defences to tell apart.
fn cells_per_file_byte(material: Material) -> u64 {
    const MINOR_PIECE: u64 = 3;
    const ROOK: u64 = 5;
    let worth = |role| match role {
        Role::King => 0,
        Role::Queen => 9,
        Role::Rook => ROOK,
        Role::Bishop | Role::Knight => MINOR_PIECE,
        Role::Pawn => 1,
    };
    let [first, second] = Color::BOTH.map(|color| {
        let own = material.pieces().filter(|piece| piece.color == color);
        own.map(|piece| worth(piece.role)).sum::<u64>()
    });
    let lead = first.abs_diff(second);
    let has = |role| material.pieces().any(|piece| piece.role == role);
    let is_drawish = !has(Role::Pawn) && (lead == 0 || lead <= MINOR_PIECE && !has(Role::Queen));
    if material.men() > ON_THE_SPOT {
        CELLS_PER_FILE_BYTE
    } else if is_drawish {
        25
    } else {
        let least = if has(Role::Pawn) { 7 } else { 4 };
        (least + lead.abs_diff(ROOK) / 3) * if second == 0 { 2 } else { 1 }
    }
}
