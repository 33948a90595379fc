//! Gives the writer of a file a paged table, a window at a time.

use std::sync::Arc;

use super::paged::PagedTable;
use super::pages::Page;
use crate::chess::{BLOCK, Bitboard, ByColor, Error, Material, Role, Symmetry};
use crate::formats::mtb::{FIRST_DIGIT, Index, Solution};
use crate::slice::{Metric, Slice, SolvedSlice, Table};

impl Solution for PagedTable {
    fn material(&self) -> Material {
        self.layout.ending.material
    }

    /// Rows share a window if they have the same side to move and the same highest digit.
    fn window_of(&self, row: u64) -> u64 {
        row / (Index::new(self.material()).rows() / 128).max(64)
    }

    fn window(&self, row: u64) -> Result<Arc<Table>, Error> {
        let index = Index::new(self.material());
        let (slices, blocks) = self.within(&index, row);
        let sides = ByColor::from_fn(|turn| turn == index.turn(row));
        let slices = self.cpu.try_map(slices, |slice| {
            let solved = SolvedSlice::new(sides);
            for metric in Metric::BOTH {
                solved.set(self.load(slice, metric, sides, &blocks)?);
            }
            Ok::<_, Error>((slice, Arc::new(solved)))
        })?;
        Ok(Arc::new(Table {
            material: self.material(),
            slices: slices.into_iter().collect(),
        }))
    }

    fn piece(
        &self,
        number: u64,
        make: &mut dyn FnMut() -> Result<Vec<u8>, Error>,
    ) -> Result<Vec<u8>, Error> {
        let page = Page::Encoded(number);
        if self.pages.has(page) {
            return self.pages.get(page);
        }
        let bytes = make()?;
        self.pages.put(page, &bytes)?;
        self.pages.checkpoint_if_due()?;
        Ok(bytes)
    }
}

impl PagedTable {
    /// The slices, and the blocks of each, in which the man of the row's highest digit is on an image of his square.
    ///
    /// Reading a block that is not among them fails, and the writer refuses a row that is blank.
    fn within(&self, index: &Index, row: u64) -> (Vec<Slice>, Vec<usize>) {
        let mut slices = self.slices.clone();
        let mut blocks = Vec::from_iter(0..self.layout.blocks());
        let men = index.men(row);
        // A lone digit changes within a group.
        let Some((digit, man)) = men.iter().last().filter(|&(digit, _)| digit > FIRST_DIGIT) else {
            return (slices, blocks);
        };
        let symmetries = Symmetry::all().take(index.symmetries());
        let images: Bitboard = symmetries
            .map(|symmetry| symmetry.image(men.squares[digit]))
            .collect();
        // Like men keep their order, so the last of them in the file is the last in the layout.
        let slot = self
            .layout
            .men()
            .iter()
            .rposition(|&other| other == Some(man));
        if man.role == Role::Pawn {
            slices.retain(|slice| (slice.pawns[man.color] & images).any());
        } else if let Some(slot) = slot.filter(|&slot| slot >= BLOCK) {
            let mut squares = men.squares;
            blocks.retain(|&block| {
                self.layout.place_block(block, &mut squares);
                images.contains(squares[slot])
            });
        }
        (slices, blocks)
    }
}
