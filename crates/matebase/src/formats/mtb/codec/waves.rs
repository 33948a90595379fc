//! The order in which a row's cells are coded.
//!
//! A cell's neighbours all have a lower word or a lower bit. So the cells of a *wave*, which have the same sum of
//! word and bit, depend only on earlier waves, and can be decoded together with vector instructions.

pub(super) const WAVES: usize = 127;

/// Half a wave: its 32 cells from `word` on.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub wave: usize,
    pub word: usize,
}

impl Run {
    /// The runs with a cell on the board, in the order of the code.
    pub const ALL: &[Run; 190] = &{
        let mut runs = [Run { wave: 0, word: 0 }; _];
        let (mut i, mut count) = (0, 0);
        while i < 2 * WAVES {
            let run = Run {
                wave: i / 2,
                word: i % 2 * 32,
            };
            if run.on_board() != 0 {
                runs[count] = run;
                count += 1;
            }
            i += 1;
        }
        runs
    };

    #[inline(always)]
    pub fn both(wave: usize) -> [Run; 2] {
        [Run { wave, word: 0 }, Run { wave, word: 32 }]
    }

    /// The lanes whose bit is a square.
    #[inline(always)]
    pub const fn on_board(self) -> u64 {
        let words = if self.wave < 64 {
            !0u64 >> (63 - self.wave)
        } else {
            !0 << (self.wave - 63)
        };
        words >> self.word & 0xffff_ffff
    }
}
