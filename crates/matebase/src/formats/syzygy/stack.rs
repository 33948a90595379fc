//! Reads a slice's sheets 64 at a time, where they differ in the layout's innermost man.
//!
//! Each score of such a sheet lies in a cache line of its own, with those of the other 63.

use fearless_simd::Simd;

use crate::chess::{BIT, Bitboard, PieceList, Square, Squares, WORD};
use crate::slice::{Line, Score, Sheet, View};

/// The lines with one word, by the innermost man's square. One more keeps a sheet's lines from competing for a cache set.
type Layer = [Line; 65];

/// What is remembered of one view.
#[derive(Default)]
pub(super) struct Stack {
    /// The squares of the last sheet, with the innermost man on a1.
    last: Option<Squares>,
    /// The sheets with those squares, once a second of them has been asked for. Until then it is empty.
    layers: Vec<Layer>,
}

impl Stack {
    #[inline(always)]
    pub fn read<S: Simd>(&mut self, simd: S, view: &View, men: &PieceList, sheet: &mut Sheet) {
        let (squares, innermost) = (men.squares, view.innermost());
        let mut others = squares;
        others[innermost] = Square::A1;
        let is_scattered = innermost > WORD && men.men[WORD].is_some();
        if !is_scattered || self.last.replace(others) != Some(others) {
            self.layers.clear();
            return read_sheet(simd, view, squares, [WORD, BIT], sheet);
        }
        if self.layers.is_empty() {
            self.layers.resize(64, [Score::BLANK[0]; _]);
            for (word, [across @ .., _]) in Bitboard::ALL.into_iter().zip(&mut self.layers) {
                others[WORD] = word;
                read_sheet(simd, view, others, [innermost, BIT], across);
            }
        }
        for (line, layer) in sheet.iter_mut().zip(&self.layers) {
            *line = layer[squares[innermost].to_usize()];
        }
    }
}

/// As [`View::sheet`]. It is not inlined, as it is large.
pub(super) fn read_sheet<S: Simd>(
    simd: S,
    view: &View,
    squares: Squares,
    men: [usize; 2],
    sheet: &mut Sheet,
) {
    simd.vectorize(
        #[inline(always)]
        || view.sheet(simd, squares, men, sheet),
    );
}
