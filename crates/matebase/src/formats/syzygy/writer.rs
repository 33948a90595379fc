//! Gathers the parts of one ending's two files.

use std::io::{self, Write};

use super::cell::DtzMap;
use super::file::{self, Kind, Stored};
use super::order::Order;
use super::part::Part;
use super::sheets::{Content, SheetSource};
use crate::chess::{Color, Error, Material};
use crate::cpu::Cpu;
use crate::slice::{Layout, Metric, Scores, SliceMap};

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
        let wdl_share = sides.len() as f64 / (sides.len() + 1) as f64;
        if self.kinds.contains(&Kind::Wdl) {
            self.add_wdl(slices, sides, &|share| tick(share * wdl_share))?;
        }
        if self.kinds.contains(&Kind::Dtz) {
            self.add_dtz(slices, sides, &|share| {
                tick(wdl_share + share * (1.0 - wdl_share))
            })?;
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

    fn add_wdl(&mut self, slices: &SliceMap, sides: &[Color], tick: &Tick) -> Result<(), Error> {
        let files = self.wdl.len();
        for done in 0..sides.len() * files {
            let source = SheetSource {
                slices,
                turn: sides[done / files],
                content: Content::Wdl,
            };
            let part = Part::in_best_order(self.cpu, source, &self.orders, (done % files) as u8);
            let tick = |share: f64| tick((done as f64 + share) / (sides.len() * files) as f64);
            self.wdl[done % files].push(Stored {
                packed: part.compress(self.cpu, &tick)?,
                order: part.order,
                map: Vec::new(),
            });
        }
        Ok(())
    }

    fn add_dtz(&mut self, slices: &SliceMap, sides: &[Color], tick: &Tick) -> Result<(), Error> {
        let maps = self
            .cpu
            .try_map(sides.to_vec(), |turn| self.map(slices, turn))?;
        let files = self.dtz.len();
        for file in 0..files {
            let mut best = None;
            for (&turn, map) in sides.iter().zip(&maps) {
                let source = SheetSource {
                    slices,
                    turn,
                    content: Content::Dtz(map),
                };
                let part = Part::in_best_order(self.cpu, source, &self.orders, file as u8);
                if part.bits_per_cell < self.dtz_bits_per_cell[file] {
                    self.dtz_bits_per_cell[file] = part.bits_per_cell;
                    best = Some((part, map));
                }
            }
            let Some((part, map)) = best else { continue };
            self.dtz[file].clear();
            let mut packed = part.compress(self.cpu, &|share| {
                tick((file as f64 + share) / files as f64)
            })?;
            packed.header[0] |= DTZ_FLAGS | u8::from(part.source.turn == Color::Black);
            let with_length = |list: &Vec<u8>| [&[list.len() as u8][..], list].concat();
            self.dtz[file].push(Stored {
                order: part.order,
                packed,
                map: map.lists.iter().flat_map(with_length).collect(),
            });
        }
        Ok(())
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
