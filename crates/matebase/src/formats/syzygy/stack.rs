//! Reads a view's sheets without a cache miss for each cell.
//!
//! Neighbouring cells of a layout differ in its innermost man. If he stands still within a sheet, each of its cells lies
//! in another cache line, and the sheets with him on the other squares lie in the same ones. So those are read together.

use fearless_simd::Simd;

use crate::chess::{BIT, Bitboard, Square, Squares, WORD};
use crate::cpu::kernel;
use crate::slice::{Line, Score, Sheet, View};

/// One word's lines, for each square of the innermost man. One more keeps a sheet's lines from competing for a cache set.
type Layer = [Line; 65];

pub(super) struct SheetStack<'a> {
    view: View<'a>,
    /// The squares that the last sheet shares with its stack.
    shared: Option<Squares>,
    /// Whether `layers` hold that stack, word by word.
    is_read: bool,
    layers: Vec<Layer>,
}

impl<'a> SheetStack<'a> {
    pub fn new(view: View<'a>) -> SheetStack<'a> {
        SheetStack {
            view,
            shared: None,
            is_read: false,
            layers: Vec::new(),
        }
    }

    /// Reads the scores with the `WORD` and the `BIT` man on each of their squares. A stack is only read when a second
    /// of its sheets is asked for, as a sample needs just one.
    pub fn read<S: Simd>(&mut self, simd: S, squares: Squares, sheet: &mut Sheet) {
        let Some(innermost) = self.view.innermost_outside([WORD, BIT]) else {
            return read_sheet(simd, &self.view, squares, [WORD, BIT], sheet);
        };
        let mut shared = squares;
        for slot in [innermost, WORD, BIT] {
            shared[slot] = Square::A1;
        }
        if self.shared.replace(shared) != Some(shared) {
            self.is_read = false;
            return read_sheet(simd, &self.view, squares, [WORD, BIT], sheet);
        }
        if !std::mem::replace(&mut self.is_read, true) {
            self.layers.resize(64, [Score::BLANK[0]; _]);
            for (word, [lines @ .., _]) in Bitboard::ALL.into_iter().zip(&mut self.layers) {
                shared[WORD] = word;
                read_sheet(simd, &self.view, shared, [innermost, BIT], lines);
            }
        }
        for (line, layer) in sheet.iter_mut().zip(&self.layers) {
            *line = layer[squares[innermost].to_usize()];
        }
    }
}

/// It is not inlined, as it is large.
fn read_sheet<S: Simd>(
    simd: S,
    view: &View,
    squares: Squares,
    slots: [usize; 2],
    sheet: &mut Sheet,
) {
    kernel(
        simd,
        #[inline(always)]
        || view.sheet(simd, squares, slots, sheet),
    );
}
