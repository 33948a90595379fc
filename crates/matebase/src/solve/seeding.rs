//! The first look at each row: which cells are legal, and what leaving the slice is worth.
//!
//! A cell in which two enemies share a square is no position, so it stands for the capture that has
//! just happened there. Seeded from the smaller slice, it lets the ordinary sweep take captures back.

use fearless_simd::Simd;

use super::exits::{Capture, Child, FixedMove, Victim, captured, fixed_moves, mobile_men};
use super::seeds::{SeedCollector, Strip};
use crate::chess::legality::Attacks;
use crate::chess::{
    BIT, Bitboard, Cells, Color, Lineup, OuterMen, Piece, ROW, Role, RowBits, Square, Squares, WORD,
};
use crate::slice::{Layout, Line, Measure, Metric, Score, View};

/// Gives the scores of a child, which a move leads to that is zeroing or not.
pub(crate) type Children<'a, 'view> = dyn Fn(&Child, bool) -> View<'view> + Sync + 'a;

/// The ways out of one slice for one side to move, each with the scores that it leads to.
pub(super) struct Seeder<'a> {
    layout: &'a Layout,
    measure: Measure,
    attacks: Attacks,
    turn: Color,
    takers: Vec<usize>,
    captures: Vec<(Victim, View<'a>)>,
    exits: Vec<Exit<'a>>,
}

struct Exit<'a> {
    step: FixedMove,
    child: View<'a>,
    replies: Vec<View<'a>>,
}

pub(super) struct SeededRow<S: Simd> {
    /// Legal positions.
    pub legal: Cells<S>,
    /// Legal captures that have just happened.
    pub captured: Cells<S>,
    /// Legal positions in which a fixed man has a legal move.
    pub leaving: Cells<S>,
}

/// For each cell of a row, the lowest rank among its children so far.
type Ranks = [[u16; 64]; 64];

/// The cells of a row in which two men share a square.
enum Meeting {
    /// Every cell of these words.
    Words(Bitboard),
    /// In each word, the cell with this bit.
    Bit(Square),
    /// The cells in which the two inner men share a square.
    Diagonal,
}

impl Meeting {
    #[inline(always)]
    fn of(slot: usize, other: Victim, squares: &Squares) -> Meeting {
        let (near, square) = match other {
            Victim::Fixed(square) => (slot, square),
            Victim::Mobile { slot: other } if slot.max(other) == WORD => return Meeting::Diagonal,
            Victim::Mobile { slot: other } => (slot.min(other), squares[slot.max(other)]),
        };
        match near {
            BIT => Meeting::Bit(square),
            WORD => Meeting::Words(square.into()),
            _ => Meeting::Words(Bitboard::ALL.only_if(squares[near] == square)),
        }
    }
}

impl<'a> Seeder<'a> {
    pub fn new<'view: 'a>(
        layout: &'a Layout,
        lineup: &Lineup,
        turn: Color,
        measure: Measure,
        attacks: Attacks,
        children: &Children<'_, 'view>,
    ) -> Seeder<'a> {
        let capture = |Capture { victim, child }: Capture| (victim, children(&child, true));
        let exit = |step: FixedMove| Exit {
            child: children(&step.child, step.zeroing),
            replies: step
                .replies
                .iter()
                .map(|reply| children(reply, true))
                .collect(),
            step,
        };
        Seeder {
            layout,
            measure,
            attacks,
            turn,
            takers: mobile_men(layout, !turn).collect(),
            captures: captured(layout, lineup, turn)
                .into_iter()
                .map(capture)
                .collect(),
            exits: fixed_moves(layout, lineup, turn)
                .into_iter()
                .map(exit)
                .collect(),
        }
    }

    #[inline(always)]
    pub fn row<S: Simd>(
        &self,
        simd: S,
        outer: &OuterMen,
        seeds: &mut SeedCollector,
    ) -> SeededRow<S> {
        let legal = outer.legal(simd, self.turn, self.attacks);
        let mut captured = RowBits::EMPTY;
        for (victim, child) in &self.captures {
            for &taker in &self.takers {
                self.seed_capture(simd, outer, (taker, *victim), child, seeds, &mut captured);
            }
        }
        let leaving = if self.exits.is_empty() || legal.is_empty() {
            RowBits::EMPTY
        } else {
            self.seed_exits(simd, outer, legal, seeds)
        };
        SeededRow {
            legal,
            captured: captured.cells(simd),
            leaving: leaving.cells(simd),
        }
    }

    #[inline(always)]
    fn seed_capture<S: Simd>(
        &self,
        simd: S,
        outer: &OuterMen,
        (taker, victim): (usize, Victim),
        child: &View,
        seeds: &mut SeedCollector,
        captured: &mut RowBits,
    ) {
        let mut squares = outer.lineup.pieces.squares;
        let row = squares[ROW];
        let (strip, along) = match Meeting::of(taker, victim, &squares) {
            Meeting::Words(words) => {
                for word in words & self.layout.span(WORD) {
                    squares[WORD] = word;
                    let line = zeroed(child.line(simd, &squares, BIT), self.measure);
                    let place = (row, Strip::Word(word));
                    captured.add(word, seeds.add(simd, place, &line, self.layout.span(BIT)));
                }
                return;
            }
            Meeting::Bit(square) => {
                squares[BIT] = square;
                (Strip::Bit(square), WORD)
            }
            Meeting::Diagonal => (Strip::Diagonal, taker),
        };
        let line = zeroed(child.line(simd, &squares, along), self.measure);
        strip.add_to(
            captured,
            seeds.add(simd, (row, strip), &line, self.layout.span(WORD)),
        );
    }

    /// Seeds each position with its best exit. A win is then only a bound, and a loss the earliest possible.
    #[inline(always)]
    fn seed_exits<S: Simd>(
        &self,
        simd: S,
        outer: &OuterMen,
        legal: Cells<S>,
        seeds: &mut SeedCollector,
    ) -> RowBits {
        let words = legal.words();
        let legal = legal.bits();
        let mut best: Ranks = [[Score::ILLEGAL.rank(); 64]; 64];
        for exit in &self.exits {
            if (exit.step.passes & outer.occupied).is_empty() {
                self.try_exit(simd, outer, words, exit, &mut best);
            }
        }
        let metric = self.measure.metric();
        let mut leaving = RowBits::EMPTY;
        for word in words {
            let mut line = [Score::ILLEGAL; 64];
            for (score, &rank) in line.iter_mut().zip(&best[word.to_usize()]) {
                *score = Score::from_rank(rank).one_ply_earlier(metric);
            }
            let place = (outer.lineup.pieces.squares[ROW], Strip::Word(word));
            leaving.add(word, seeds.add(simd, place, &line, legal.word(word)));
        }
        leaving
    }

    /// Lowers each cell's rank in `best` to that of the child which this exit leads to.
    #[inline(always)]
    fn try_exit<S: Simd>(
        &self,
        simd: S,
        outer: &OuterMen,
        words: Bitboard,
        exit: &Exit,
        best: &mut Ranks,
    ) {
        let Exit {
            step,
            child,
            replies,
        } = exit;
        // A move that does not zero leaves every score as it is, as any move does a DTM.
        let measure = if step.zeroing {
            self.measure
        } else {
            Measure::Mate
        };
        let mobile = self.layout.mobile;
        let mut squares = outer.lineup.pieces.squares;
        squares[mobile..].copy_from_slice(&step.child.lineup.pieces.squares[mobile..]);
        let meeting = match step.victim {
            Some(slot) => Meeting::of(slot, Victim::Fixed(step.to), &squares),
            None => Meeting::Words(Bitboard::ALL),
        };
        if matches!(meeting, Meeting::Words(Bitboard::EMPTY)) {
            return;
        }
        let allowed = self.unhindered(simd, outer, step);
        let words = words & allowed.words();
        let allowed = allowed.bits();
        let Meeting::Words(met) = meeting else {
            let line = zeroed(child.line(simd, &squares, WORD), measure);
            for word in words {
                let rank = &mut best[word.to_usize()][step.to.to_usize()];
                *rank = line[word.to_usize()].rank().min(*rank);
            }
            return;
        };
        let mut lines = child.lines(squares, [WORD, BIT]);
        let mut next_row = squares;
        next_row[ROW] = Square((squares[ROW].index() + 1) % 64);
        let mut next_lines = child.lines(next_row, [WORD, BIT]);
        for word in met & words {
            next_lines.prefetch(simd, word);
            let mut line = lines.at(simd, word);
            for reply in replies {
                squares[WORD] = word;
                allow_en_passant(&mut line, &reply.line(simd, &squares, BIT));
            }
            for cell in !allowed.word(word) {
                line[cell.to_usize()] = Score::ILLEGAL;
            }
            for (rank, score) in best[word.to_usize()].iter_mut().zip(zeroed(line, measure)) {
                *rank = score.rank().min(*rank);
            }
        }
    }

    /// The cells in which no inner man is in the way of a move, and no check prevents it if it is castling.
    #[inline(always)]
    fn unhindered<S: Simd>(&self, simd: S, outer: &OuterMen, step: &FixedMove) -> Cells<S> {
        let mut allowed = Cells::avoiding(simd, step.passes);
        for square in step.safe {
            let mut crossing = *outer;
            if let Some(king) = crossing
                .lineup
                .pieces
                .slot_of(Piece::new(self.turn, Role::King))
            {
                crossing.lineup.pieces.squares[king] = square;
            }
            allowed = allowed - crossing.checks(simd, self.turn, Attacks::Blocked);
        }
        allowed
    }
}

#[inline(always)]
fn zeroed(mut line: Line, measure: Measure) -> Line {
    if let Measure::Zeroing { slack, horizon } = measure {
        for score in &mut line {
            *score = score.zeroed(Measure::Zeroing { slack, horizon });
        }
    }
    line
}

/// Gives the positions after a double step the capture that their slice lacks.
///
/// Both lines lie behind a zeroing move. So each is a DTM, or else only says who wins, which this keeps.
fn allow_en_passant(line: &mut Line, after_capture: &Line) {
    for (score, after) in line.iter_mut().zip(after_capture) {
        let capture = after.one_ply_earlier(Metric::Dtm);
        if capture != Score::ILLEGAL
            && (*score == Score::STALEMATE || capture.rank() > score.rank())
        {
            *score = capture;
        }
    }
}
