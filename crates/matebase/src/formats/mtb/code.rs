//! The numbers that a file holds for its cells, and the one place where they meet the scores in memory.
//!
//! Today the two are the same, so a row is only cast. If the scores ever change, convert here.

use crate::slice::{Line, Score, Sheet};

/// The cell is illegal or, in DTZ, drawn.
pub(super) const NONE: u16 = 0;
pub(super) const DRAWN: u16 = 1;
/// From here up, the lowest bit is set for a loss and the others count the depth.
pub(super) const DECISIVE: u16 = 4;

const _: () =
    assert!(Score::ILLEGAL.0 == NONE && Score::DRAW.0 == DRAWN && Score::DECISIVE == DECISIVE);

/// A line's scores as codes. Any number between `DRAWN` and `DECISIVE` among them is a kind of draw that a file does
/// not tell apart.
#[inline(always)]
pub(super) fn codes(line: &Line) -> &[u16; 64] {
    bytemuck::cast_ref(line)
}

#[inline(always)]
pub(super) fn scores(codes: &[[u16; 64]; 64]) -> &Sheet {
    bytemuck::cast_ref(codes)
}

#[inline(always)]
pub(super) fn score(code: u16) -> Score {
    Score(code)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::slice::{Decided, Metric};

    #[test]
    fn depths_are_read_as_the_format_says() {
        for (metric, code, won, plies) in [
            (Metric::Dtm, 4 + 2 * 23, true, 45),
            (Metric::Dtm, 5 + 2 * 23, false, 46),
            (Metric::Dtz, 4 + 2 * 23, true, 23),
            (Metric::Dtz, 5 + 2 * 23, false, 23),
        ] {
            assert_eq!(score(code).decided(metric), Some(Decided { won, plies }));
        }
    }
}
