//! The first look at a row: which cells are legal, and what leaving the part is worth.
//!
//! A cell in which two enemies share a square is no position, so it stands for the capture that has
//! just happened there. Seeded from the smaller ending, it lets the ordinary sweep take captures back.

use fearless_simd::Simd;

use super::cells::{Cells, Row};
use super::exits::{self, Capture, Child, Exit};
use super::seeds::Sower;
use super::spot::Spot;
use super::stage::Stage;
use crate::bitboard::{Squares, bit};
use crate::man::Color;
use crate::table::layout::{BIT, WORD};
use crate::table::{Line, Lineup, Metric, SLOTS, Score, View};

/// The ways out of one part for one side to move, each with the scores that it leads to.
pub(super) struct Survey<'a> {
    stage: &'a Stage<'a>,
    turn: Color,
    captures: Vec<(Capture, View<'a>)>,
    exits: Vec<(Exit, View<'a>, Vec<View<'a>>)>,
}

pub(super) struct Findings<S: Simd> {
    /// Legal positions.
    pub legal: Cells<S>,
    /// Legal captures that have just happened.
    pub captured: Cells<S>,
    /// Legal positions with a legal exit.
    pub leaving: Cells<S>,
}

/// The cells of a row in which two men share a square.
enum Meeting {
    /// Every cell of these words.
    Words(u64),
    /// In each word the cell with this bit, or else the one on the diagonal.
    Bits(Option<u8>),
}

impl Meeting {
    #[inline(always)]
    fn of(a: usize, b: usize, squares: &[u8; SLOTS]) -> Meeting {
        let (near, far) = (a.min(b), a.max(b));
        match (near, far) {
            (BIT, WORD) => Meeting::Bits(None),
            (BIT, _) => Meeting::Bits(Some(squares[far])),
            (WORD, _) => Meeting::Words(bit(squares[far])),
            _ => Meeting::Words(if squares[near] == squares[far] { !0 } else { 0 }),
        }
    }
}

impl<'a> Survey<'a> {
    pub fn new(stage: &'a Stage<'a>, lineup: &Lineup, turn: Color) -> Survey<'a> {
        let view = |child: &Child| stage.view(child);
        let captures = exits::captures(stage.layout(), lineup, turn)
            .into_iter()
            .map(|capture| {
                let view = view(&capture.child);
                (capture, view)
            });
        let exits = exits::exits(stage.layout(), lineup, turn)
            .into_iter()
            .map(|exit| {
                let (child, replies) = (view(&exit.child), exit.replies.iter().map(view).collect());
                (exit, child, replies)
            });
        Survey {
            stage,
            turn,
            captures: captures.collect(),
            exits: exits.collect(),
        }
    }

    #[inline(always)]
    pub fn row<S: Simd>(&self, simd: S, spot: &Spot, sower: &mut Sower) -> Findings<S> {
        let legal = spot.real(simd) - spot.checks(simd, !self.turn, self.stage.solver.xray);
        let captured = self.sow_captures(simd, spot, sower);
        let leaving = if self.exits.is_empty() || legal.is_empty() {
            Row::EMPTY
        } else {
            self.sow_exits(simd, spot, legal, sower)
        };
        Findings {
            legal,
            captured: Cells::load(simd, &captured.0),
            leaving: Cells::load(simd, &leaving.0),
        }
    }

    #[inline(always)]
    fn sow_captures<S: Simd>(&self, simd: S, spot: &Spot, sower: &mut Sower) -> Row {
        let (layout, metric) = (self.stage.layout(), self.stage.solver.metric);
        let mut captured = Row::EMPTY;
        for (Capture { victim, taker, .. }, view) in &self.captures {
            let mut squares = spot.lineup.squares;
            match Meeting::of(*victim, *taker, &squares) {
                Meeting::Words(words) => {
                    for word in Squares(words & layout.span(WORD)) {
                        squares[WORD] = word;
                        let line = zeroed(view.line(simd, &squares, BIT), metric);
                        captured.0[usize::from(word)] |=
                            sower.sow_word(simd, spot.cell(word), &line, layout.span(BIT));
                    }
                }
                Meeting::Bits(square) => {
                    squares[BIT] = square.unwrap_or(0);
                    let line = zeroed(
                        view.line(simd, &squares, if square.is_some() { WORD } else { *taker }),
                        metric,
                    );
                    for (word, &score) in line[..layout.words_per_row()].iter().enumerate() {
                        let cell = square.map_or(word, usize::from);
                        captured.0[word] |= u64::from(score != Score::ILLEGAL) << cell;
                        sower.sow_cell(spot.cell(word as u8) + cell, score);
                    }
                }
            }
        }
        captured
    }

    /// Seeds each position with its best exit. A win is then only a bound, and a loss the earliest possible.
    #[inline(always)]
    fn sow_exits<S: Simd>(&self, simd: S, spot: &Spot, legal: Cells<S>, sower: &mut Sower) -> Row {
        let metric = self.stage.solver.metric;
        let (words, legal) = (legal.words(), legal.row());
        let mut best = [[Score::ILLEGAL.rank(); 64]; 64];
        for (exit, view, replies) in &self.exits {
            if exit.passes & spot.occupied == 0 {
                self.try_exit(simd, spot, words, (exit, view, replies), &mut best);
            }
        }
        let mut leaving = Row::EMPTY;
        for word in Squares(words) {
            let mut line = [Score::ILLEGAL; 64];
            for (score, &rank) in line.iter_mut().zip(&best[usize::from(word)]) {
                *score = Score::from_rank(rank).one_ply_earlier(metric);
            }
            leaving.0[usize::from(word)] =
                sower.sow_word(simd, spot.cell(word), &line, legal.0[usize::from(word)]);
        }
        leaving
    }

    /// Lowers each cell's rank in `best` to that of the child which this exit leads to.
    #[inline(always)]
    fn try_exit<S: Simd>(
        &self,
        simd: S,
        spot: &Spot,
        words: u64,
        (exit, view, replies): (&Exit, &View, &[View]),
        best: &mut [[u16; 64]; 64],
    ) {
        let metric = self.stage.solver.metric;
        // Zeroing leaves a DTM as it is.
        let zeroing = if exit.zeroing { metric } else { Metric::Dtm };
        let mut squares = spot.lineup.squares;
        let mobile = self.stage.layout().mobile;
        squares[mobile..].copy_from_slice(&exit.child.lineup.squares[mobile..]);
        let meeting = exit.victim.map_or(Meeting::Words(!0), |victim| {
            Meeting::of(victim, exit.mover, &squares)
        });
        if matches!(meeting, Meeting::Words(0)) {
            return;
        }
        let mut allowed = Cells::avoiding(simd, exit.passes);
        for square in Squares(exit.safe) {
            let mut crossing = *spot;
            crossing.lineup.squares[exit.mover] = square;
            allowed = allowed - crossing.attacked(simd, exit.mover, !self.turn, false);
        }
        let (words, allowed) = (words & allowed.words(), allowed.row());
        match meeting {
            Meeting::Words(met) => {
                for word in Squares(met & words) {
                    squares[WORD] = word;
                    let mut line = view.line(simd, &squares, BIT);
                    for reply in replies {
                        allow_en_passant(&mut line, &reply.line(simd, &squares, BIT), metric);
                    }
                    for cell in Squares(!allowed.0[usize::from(word)]) {
                        line[usize::from(cell)] = Score::ILLEGAL;
                    }
                    for (rank, score) in best[usize::from(word)]
                        .iter_mut()
                        .zip(zeroed(line, zeroing))
                    {
                        *rank = score.rank().min(*rank);
                    }
                }
            }
            Meeting::Bits(_) => {
                let line = zeroed(view.line(simd, &squares, WORD), zeroing);
                let cell = usize::from(squares[exit.mover] & 63);
                for word in Squares(words).map(usize::from) {
                    best[word][cell] = line[word].rank().min(best[word][cell]);
                }
            }
        }
    }
}

#[inline(always)]
fn zeroed(mut line: Line, metric: Metric) -> Line {
    if metric == Metric::Dtz {
        for score in &mut line {
            *score = score.zeroed(Metric::Dtz);
        }
    }
    line
}

/// Gives the positions after a double step the capture that their table lacks.
fn allow_en_passant(line: &mut Line, after_capture: &Line, metric: Metric) {
    for (score, after) in line.iter_mut().zip(after_capture) {
        let capture = after.zeroed(metric).one_ply_earlier(metric);
        if capture != Score::ILLEGAL
            && (*score == Score::STALEMATE || capture.rank() > score.rank())
        {
            *score = capture;
        }
    }
}
