//! Compresses one part.

use fearless_simd::Simd;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::blocks::{Packed, Text};
use super::cell::Cell;
use super::grammar::{Effort, Grammar, MOST_SYMBOLS};
use super::index::Index;
use super::leads::Lead;
use super::order::Order;
use super::sheets::{Content, SheetReader, SheetSource};
use crate::chess::{Bitboard, Error, Lineup, Piece, PieceList, Square};
use crate::cpu::{Cpu, dispatch};
use crate::slice::Buffer;

/// The most cells that are in memory at once. A part of five men has fewer.
pub(crate) const BATCH: usize = 128 << 20;
/// About this many cells are read by one thread at a time. They make several stacks of sheets.
const TASK: usize = 1 << 21;
/// This many cells are spelled by one thread at a time. No symbol crosses from one such stretch into the next.
const STRETCH: usize = 1 << 18;
/// The most cells of the sample by which orders are compared.
const SAMPLE: usize = 1 << 19;
/// This many orders are tried on the whole sample: those that did best on a quarter of it.
const FINALISTS: usize = 3;

/// The positions of a part, in one order.
pub(super) struct Part<'a> {
    pub source: SheetSource<'a>,
    pub order: Order,
    /// The file of the leading pawn.
    pub file: u8,
    /// The bits for each cell that a sample took.
    pub bits_per_cell: f64,
}

impl<'a> Part<'a> {
    /// The part in whichever of the orders makes a sample smallest.
    pub fn in_best_order(
        cpu: Cpu,
        source: SheetSource<'a>,
        orders: &[Order],
        file: u8,
    ) -> Part<'a> {
        let rank = |orders: Vec<&Order>, thinning: usize, rounds: usize| {
            let mut parts = cpu.map(orders, |order| {
                let mut part = Part {
                    source,
                    order: order.clone(),
                    file,
                    bits_per_cell: 0.0,
                };
                let sample = dispatch!(cpu.level, simd => part.sample(simd, thinning));
                let effort = Effort {
                    symbols: 256,
                    rounds,
                    cells: sample.len(),
                };
                let alone = Cpu::calling_thread(cpu.level);
                let values = source.content.values();
                part.bits_per_cell =
                    Grammar::learn(alone, &sample, sample.len(), values, &effort).bits_per_cell;
                part
            });
            parts.sort_by(|a, b| a.bits_per_cell.total_cmp(&b.bits_per_cell));
            parts
        };
        let heats = rank(orders.iter().collect(), 4, 7);
        let finalists = heats.iter().take(FINALISTS).map(|part| &part.order);
        rank(finalists.collect(), 1, 10).swap_remove(0)
    }

    /// Compresses the part. `tick` hears the share that is done, and may stop the work.
    ///
    /// `buffer` is room for the cells, which is handed on from part to part, as fresh memory is slow.
    pub fn compress(
        &self,
        cpu: Cpu,
        buffer: &mut Buffer<Cell>,
        tick: &dyn Fn(f64) -> Result<(), Error>,
    ) -> Result<Packed, Error> {
        let index = Index::new(&self.order);
        let leads = self.order.leads(self.file);
        let total = leads.len() * index.cells;
        let tasks: Vec<&[Lead]> = leads.chunks(TASK.div_ceil(index.cells)).collect();
        let task_cells = tasks[0].len() * index.cells;
        // Each batch has tasks from all over the part, as the grammar is learnt from the first.
        let batches = tasks.len().div_ceil(BATCH / task_cells);
        buffer.make_room(tasks.len().div_ceil(batches) * task_cells)?;
        let mut texts = vec![Vec::new(); tasks.len()];
        let mut learnt = None;
        for batch in 0..batches {
            tick(batch as f64 / batches as f64)?;
            let tasks: Vec<&[Lead]> = tasks[batch..].iter().copied().step_by(batches).collect();
            let cells = &mut buffer[..tasks.iter().map(|leads| leads.len() * index.cells).sum()];
            cpu.for_each(
                tasks.into_iter().zip(cells.chunks_mut(task_cells)).collect(),
                |(leads, cells)| dispatch!(cpu.level, simd => self.read(simd, &index, leads, cells)),
            );
            let (_, parser) = learnt.get_or_insert_with(|| {
                let effort = Effort {
                    symbols: MOST_SYMBOLS,
                    rounds: 18,
                    cells: (cells.len() / 24).max(STRETCH / 2),
                };
                let grammar =
                    Grammar::learn(cpu, cells, total, self.source.content.values(), &effort);
                let parser = grammar.parser(cpu);
                (grammar, parser)
            });
            let places = texts[batch..].iter_mut().step_by(batches);
            cpu.for_each(
                places.zip(cells.chunks(task_cells)).collect(),
                |(text, cells)| {
                    *text = cpu.map(cells.chunks(STRETCH).collect(), |cells| {
                        parser.parse(cpu.level, cells)
                    });
                },
            );
        }
        let (grammar, _) = learnt.expect("there is a first batch");
        let text = Text {
            symbols: &grammar.symbols,
            stretches: texts.into_iter().flatten().collect(),
        };
        Ok(self.pack(cpu, &text))
    }

    fn pack(&self, cpu: Cpu, text: &Text) -> Packed {
        let uses = text.uses();
        // A probe decodes half a block. WDL is probed within a search, and DTZ only at its root.
        match (self.source.content, text.constant(&uses)) {
            // Most readers take any constant DTZ for 0.
            (Content::Wdl, Some(value)) | (_, Some(value @ 0)) => Packed::constant(value),
            (Content::Wdl, _) => text.pack(cpu, &uses, 5..=6),
            (Content::Dtz(_), _) => text.pack(cpu, &uses, 6..=9),
        }
    }

    /// The cells with some placements of the leading men.
    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, index: &Index, leads: &[Lead], cells: &mut [Cell]) {
        let mut reader = SheetReader::new(self.source);
        for (lead, cells) in leads.iter().zip(cells.chunks_mut(index.cells)) {
            let mut lineup = self.order.lineup(lead);
            let leading = lead[..self.order.leading.len()].iter().copied().collect();
            for sheet in index.sheets(lineup.pieces.squares, leading) {
                lineup.pieces.squares = sheet.0;
                reader.read(simd, &lineup);
                index.scatter(sheet, leading, &reader.cells, cells);
            }
        }
    }

    /// Whole sheets through random positions. The positions are the same in every order, so that luck plays little
    /// part.
    #[inline(always)]
    fn sample<S: Simd>(&self, simd: S, thinning: usize) -> Vec<Cell> {
        let leads = self.order.leads(self.file);
        let total = leads.len() * Index::new(&self.order).cells;
        let per_sheet = 1 << (6 * self.order.inner().len());
        let wanted = (total / 128).clamp(8 * per_sheet, SAMPLE) / thinning;
        let mut reader = SheetReader::new(self.source);
        let mut cells = Vec::with_capacity(wanted);
        for seed in 0..(wanted / per_sheet) as u64 {
            reader.read(simd, &random_position(&self.order, &leads, seed));
            cells.extend(&reader.cells.as_flattened()[..per_sheet]);
        }
        cells
    }
}

fn random_position(order: &Order, leads: &[Lead], seed: u64) -> Lineup {
    let random = |draw: usize| xxh3_64_with_seed(&[draw as u8], seed) as usize;
    let mut lineup = order.lineup(&leads[seed as usize * 7919 % leads.len()]);
    let mut men: Vec<(usize, Piece)> = lineup.pieces.iter().collect();
    men.sort_by_key(|&(_, man)| man);
    let mut free: Bitboard = !lineup.all_pawns();
    let PieceList { squares, .. } = &mut lineup.pieces;
    for (draw, (slot, _)) in men.into_iter().enumerate() {
        squares[slot] = free
            .into_iter()
            .nth(random(draw) % free.len())
            .unwrap_or(Square::A1);
        free -= squares[slot].into();
    }
    lineup
}
