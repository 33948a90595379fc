//! Gathers the parts of one ending's two files.

use std::io::{self, Write};

use super::cell::DtzMap;
use super::file::{self, Kind, Stored};
use super::order::Order;
use super::part::Part;
use super::sheets::{Content, SheetSource};
use crate::chess::{Color, Error, Material};
use crate::cpu::Cpu;
use crate::slice::{Buffer, Layout, Metric, Scores, SliceMap};
use crate::sort;

/// The flags of a DTZ part: it has a map, and counts wins and losses in plies. Black to move adds 1.
const DTZ_FLAGS: u8 = 2 | 4 | 8;

type Tick<'a> = dyn Fn(f64) -> Result<(), Error> + 'a;

pub(crate) struct Writer<'a> {
    cpu: Cpu,
    layout: &'a Layout,
    kinds: &'a [Kind],
    orders: Vec<Order>,
    /// The WDL parts, by file of the leading pawn, and then by side to move.
    wdl: Vec<Vec<Stored>>,
    /// The DTZ parts by file of the leading pawn, with only the side to move that takes the fewest bits so far.
    dtz: Vec<Vec<Stored>>,
    dtz_bits_per_cell: Vec<f64>,
}

/// The sides to move that a file holds. With even material, readers swap the colours if Black is to move.
pub(crate) fn stored_sides(material: Material) -> &'static [Color] {
    if material.is_even() {
        &[Color::White]
    } else {
        &Color::BOTH
    }
}

impl<'a> Writer<'a> {
    /// A writer for these kinds of file of an ending.
    pub fn new(cpu: Cpu, layout: &'a Layout, kinds: &'a [Kind]) -> Writer<'a> {
        let files = if layout.ending.material.pawns() > 0 {
            4
        } else {
            1
        };
        Writer {
            cpu,
            layout,
            kinds,
            orders: Order::all(layout),
            wdl: (0..files).map(|_| Vec::new()).collect(),
            dtz: (0..files).map(|_| Vec::new()).collect(),
            dtz_bits_per_cell: vec![f64::INFINITY; files],
        }
    }

    /// Takes the [`stored_sides`], at once or in turn. `slices` has those sides of the ending, and where their
    /// zeroing moves lead. `tick` hears the share that is done, and may stop the work.
    pub fn add(&mut self, slices: &SliceMap, sides: &[Color], tick: &Tick) -> Result<(), Error> {
        let maps = match self.kinds.contains(&Kind::Dtz) {
            true => (self.cpu).try_map(sides.to_vec(), |turn| self.map(slices, turn))?,
            false => Vec::new(),
        };
        let wdl = sides
            .iter()
            .filter(|_| self.kinds.contains(&Kind::Wdl))
            .map(|&turn| (turn, Content::Wdl));
        let dtz = sides.iter().copied().zip(maps.iter().map(Content::Dtz));
        let sources = wdl.chain(dtz).map(|(turn, content)| SheetSource {
            slices,
            turn,
            content,
        });
        let parts = self.parts(sources);
        let mut buffer = Buffer::zeroed(0)?;
        for (done, part) in parts.iter().enumerate() {
            let tick = |share: f64| tick((done as f64 + share) / parts.len() as f64);
            let file = usize::from(part.file);
            if matches!(part.source.content, Content::Dtz(_)) {
                self.dtz[file].clear();
            }
            let mut stored = Stored {
                packed: part.compress(self.cpu, &mut buffer, &tick)?,
                order: part.order.clone(),
                map: Vec::new(),
            };
            let Content::Dtz(map) = part.source.content else {
                self.wdl[file].push(stored);
                continue;
            };
            stored.packed.header[0] |= DTZ_FLAGS | u8::from(part.source.turn == Color::Black);
            let with_length = |list: &Vec<u8>| [&[list.len() as u8][..], list].concat();
            stored.map = map.lists.iter().flat_map(with_length).collect();
            self.dtz[file].push(stored);
        }
        Ok(())
    }

    pub fn write(&self, kind: Kind, out: &mut dyn Write) -> io::Result<()> {
        let files = if kind == Kind::Wdl {
            &self.wdl
        } else {
            &self.dtz
        };
        file::write(out, kind, self.layout.ending.material, files)
    }

    /// The parts to store, each in its best order. A DTZ part is left out unless it is its file's smallest so far.
    fn parts<'b>(&mut self, sources: impl Iterator<Item = SheetSource<'b>>) -> Vec<Part<'b>> {
        let files = 0..self.wdl.len() as u8;
        let all = sources.flat_map(|source| files.clone().map(move |file| (source, file)));
        let mut parts = self.cpu.map(all.collect(), |(source, file)| {
            Part::in_best_order(self.cpu, source, &self.orders, file)
        });
        let mut dtz = Vec::from_iter(
            parts.extract_if(.., |part| matches!(part.source.content, Content::Dtz(_))),
        );
        sort::by(&mut dtz, |a, b| a.bits_per_cell.total_cmp(&b.bits_per_cell));
        for part in dtz {
            let least = &mut self.dtz_bits_per_cell[usize::from(part.file)];
            if part.bits_per_cell < *least {
                *least = part.bits_per_cell;
                parts.push(part);
            }
        }
        parts
    }

    fn map(&self, slices: &SliceMap, turn: Color) -> Result<DtzMap, Error> {
        let own = slices
            .iter()
            .filter(|(slice, _)| slice.ending == self.layout.ending && slice.promoter().is_none());
        let scores: Vec<&Scores> = own
            .filter_map(|(_, solved)| solved.get(Metric::Dtz)?.sides[turn].as_ref())
            .collect();
        DtzMap::new(self.layout, &scores)
    }
}
