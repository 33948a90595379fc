//! Packs a text into blocks, with the index that finds a cell's block.

use std::ops::RangeInclusive;

use super::grammar::Symbol;
use super::huffman::{Code, Codes};
use crate::cpu::Cpu;

/// A block's length, less one, has sixteen bits.
const MOST_VALUES: usize = 1 << 16;
/// About how many blocks share an entry of the index. A reader walks over a quarter of them.
const BLOCKS_PER_ENTRY: usize = 16;
/// The flag of a part with one value, and no blocks.
const CONSTANT: u8 = 128;

/// A part's share of each section of its file.
#[derive(Default)]
pub(super) struct Packed {
    /// The header begins with the flags.
    pub header: Vec<u8>,
    pub index: Vec<u8>,
    pub lengths: Vec<u8>,
    pub blocks: Vec<u8>,
}

/// The symbols of a part, in stretches.
pub(super) struct Text<'a> {
    pub symbols: &'a [Symbol],
    pub stretches: Vec<Vec<u16>>,
}

/// How many symbols and values a block has.
#[derive(Clone, Copy, Default)]
struct Block {
    symbols: u32,
    values: u32,
}

impl Packed {
    pub fn constant(value: u8) -> Packed {
        Packed {
            header: vec![CONSTANT, value],
            ..Packed::default()
        }
    }
}

impl Text<'_> {
    /// How often each symbol is used.
    pub fn uses(&self) -> Vec<u64> {
        let mut uses = vec![0; self.symbols.len()];
        for &symbol in self.stretches.iter().flatten() {
            uses[usize::from(symbol)] += 1;
        }
        uses
    }

    /// The text's one value, if it has no other.
    pub fn constant(&self, uses: &[u64]) -> Option<u8> {
        let used = self.symbols.iter().zip(uses).filter(|&(_, &uses)| uses > 0);
        let mut values = used.flat_map(|(symbol, _)| &symbol.values);
        values
            .next()
            .filter(|&first| values.all(|value| value == first))
            .copied()
    }

    /// Packs the text with the best of some sizes of block, which are given as powers of two.
    pub fn pack(&self, cpu: Cpu, uses: &[u64], powers: RangeInclusive<u8>) -> Packed {
        let Codes { codes, header } = Codes::new(self.symbols, uses);
        let splits = cpu.map(powers.collect(), |power| {
            (power, self.split(&codes, 8 << power))
        });
        let bytes = |(power, blocks): &(u8, Vec<Block>)| blocks.len() * ((1 << power) + 2);
        let (power, blocks) = splits.into_iter().min_by_key(bytes).unwrap_or_default();

        let mut lengths: Vec<usize> = blocks.iter().map(|block| block.values as usize).collect();
        let cells: usize = lengths.iter().sum();
        let span = (BLOCKS_PER_ENTRY * cells / blocks.len()).ilog2();
        let index = index(&mut lengths, cells, 1 << span);
        let padding = (lengths.len() - blocks.len()) as u8;
        let count = (blocks.len() as u32).to_le_bytes();
        Packed {
            header: [&[0, power, span as u8, padding][..], &count, &header].concat(),
            index,
            lengths: lengths
                .iter()
                .flat_map(|len| ((len - 1) as u16).to_le_bytes())
                .collect(),
            blocks: self.encode(&codes, &blocks, 1 << power),
        }
    }

    /// Cuts the text into blocks of `bits` bits. No code crosses from one block into the next.
    fn split(&self, codes: &[Code], bits: u32) -> Vec<Block> {
        let mut blocks = Vec::new();
        let mut block = Block::default();
        let mut room = bits;
        self.stretches.iter().flatten().for_each(|&symbol| {
            let code = codes[usize::from(symbol)];
            if u32::from(code.len) > room
                || block.values + u32::from(code.values) > MOST_VALUES as u32
            {
                blocks.push(std::mem::take(&mut block));
                room = bits;
            }
            room -= u32::from(code.len);
            block.symbols += 1;
            block.values += u32::from(code.values);
        });
        blocks.push(block);
        blocks
    }

    /// The highest bit comes first.
    fn encode(&self, codes: &[Code], blocks: &[Block], size: usize) -> Vec<u8> {
        // Each code writes the eight bytes from its first, of which those after its last are zero.
        let mut bytes = vec![0; blocks.len() * size + 8];
        let mut symbols = self.stretches.iter().flatten();
        for (number, block) in blocks.iter().enumerate() {
            let mut place = number * size;
            let mut pending = 0u64;
            let mut taken = 0;
            for &symbol in symbols.by_ref().take(block.symbols as usize) {
                let code = codes[usize::from(symbol)];
                taken += usize::from(code.len);
                pending |= u64::from(code.bits) << (64 - taken);
                bytes[place..place + 8].copy_from_slice(&pending.to_be_bytes());
                place += taken / 8;
                pending <<= taken & !7;
                taken %= 8;
            }
        }
        bytes.truncate(blocks.len() * size);
        bytes
    }
}

/// The block of the cell in the middle of each span, and its place there. If the last is past the end, `lengths`
/// gets blocks that hold nothing.
fn index(lengths: &mut Vec<usize>, cells: usize, span: usize) -> Vec<u8> {
    let mut entries = Vec::new();
    let mut block = 0;
    let mut first = 0;
    for middle in (0..cells).step_by(span).map(|start| start + span / 2) {
        while middle >= first + lengths[block] {
            first += lengths[block];
            block += 1;
            if block == lengths.len() {
                lengths.push(MOST_VALUES);
            }
        }
        entries.extend((block as u32).to_le_bytes());
        entries.extend(((middle - first) as u16).to_le_bytes());
    }
    entries
}
