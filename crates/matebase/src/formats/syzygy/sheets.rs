//! Turns scores into cells, 64 by 64 at a time, and finds those that a zeroing move settles.

use fearless_simd::{Simd, mask8x64, prelude::*, u8x64};

use super::cell::{AT_MOST, DRAW, DtzMap, EXACTLY, FREE, NO_RESULT, RESULTS, WIN, result};
use super::index::CellSheet;
use super::stack::SheetStack;
use crate::chess::geometry::{between, pawn_attacks, pushes};
use crate::chess::legality::Attacks;
use crate::chess::{
    Bitboard, Cells, Color, FIFTY_MOVES, Lineup, OuterMen, ROW, Role, RowBits, SLOTS, Square, WORD,
};
use crate::slice::{Decided, Line, Location, Metric, Score, Sheet, SliceMap};

/// A slot that no man has. It holds the square of a pawn that is taken.
const SPARE: usize = SLOTS - 1;

/// What a part holds.
#[derive(Clone, Copy)]
pub(super) enum Content<'a> {
    Wdl,
    Dtz(&'a DtzMap),
}

impl Content<'_> {
    /// How many values there are.
    pub fn values(self) -> u8 {
        match self {
            Content::Wdl => RESULTS,
            Content::Dtz(map) => map.values(),
        }
    }
}

/// The solved positions with one side to move, and one content.
#[derive(Clone, Copy)]
pub(super) struct SheetSource<'a> {
    pub slices: &'a SliceMap,
    pub turn: Color,
    pub content: Content<'a>,
}

/// Reads the sheets of any lineup.
pub(super) struct SheetReader<'a> {
    source: SheetSource<'a>,
    /// The moves of the last sheet, which the next is likely to share.
    moves: Option<Moves<'a>>,
    scores: Sheet,
    child: Sheet,
    pub cells: CellSheet,
}

/// The scores of one slice, and of the zeroing moves that a reader will try there.
struct Moves<'a> {
    lineup: Lineup,
    own: SheetStack<'a>,
    zeroing: Vec<ZeroingMove<'a>>,
}

struct ZeroingMove<'a> {
    condition: Condition,
    /// The square of the `SPARE` slot.
    square: Square,
    child: SheetStack<'a>,
    has_word_man: bool,
}

/// When a move can be made, if it leaves the king safe.
#[derive(Clone, Copy)]
enum Condition {
    /// The man in the first slot attacks the square of the second.
    Attacks(Role, [usize; 2]),
    /// The man in this slot stands there.
    Stands(usize, Square),
    Empty(Bitboard),
}

impl<'a> SheetReader<'a> {
    pub fn new(source: SheetSource<'a>) -> Box<SheetReader<'a>> {
        Box::new(SheetReader {
            source,
            moves: None,
            scores: Score::BLANK,
            child: Score::BLANK,
            cells: [[FREE; 64]; 64],
        })
    }

    /// Fills `cells`, or only their first line if there is no `WORD` man. Each lineup must have the same slots.
    #[inline(always)]
    pub fn read<S: Simd>(&mut self, simd: S, lineup: &Lineup) {
        self.moves
            .take_if(|moves| moves.lineup.pawns != lineup.pawns);
        let moves = self
            .moves
            .get_or_insert_with(|| Moves::new(self.source, lineup));
        let words = if lineup.pieces.men[WORD].is_some() {
            64
        } else {
            1
        };
        moves
            .own
            .read(simd, lineup.pieces.squares, &mut self.scores);
        for word in 0..words {
            self.cells[word] = results(&self.scores[word]);
        }
        // In one loop with the above, each load of results would wait for their stores.
        let mut open = RowBits::EMPTY;
        for word in 0..words {
            open.0[word] = match self.source.content {
                Content::Wdl => {
                    let results = u8x64::load_array_ref(simd, &self.cells[word]);
                    (results.simd_gt(0) & results.simd_lt(NO_RESULT)).to_bitmask()
                }
                Content::Dtz(_) => wins_at_once(simd, &self.scores[word]),
            };
        }
        let settled = moves.settle(simd, lineup, open, &self.cells, &mut self.child);
        for word in 0..words {
            let results = u8x64::load_array_ref(simd, &self.cells[word]);
            let settled = mask8x64::from_bitmask(simd, settled.0[word]);
            let is_illegal = results.simd_eq(NO_RESULT);
            let free = u8x64::splat(simd, FREE);
            let cells = match self.source.content {
                Content::Wdl => {
                    is_illegal.select(free, settled.select(results + AT_MOST, results + EXACTLY))
                }
                Content::Dtz(_) if (is_illegal | results.simd_eq(DRAW) | settled).all_true() => {
                    free
                }
                Content::Dtz(map) => {
                    let mut cells = [FREE; 64];
                    for (cell, &score) in cells.iter_mut().zip(&self.scores[word]) {
                        *cell = map.cell(score);
                    }
                    settled.select(free, u8x64::load_array(simd, cells))
                }
            };
            cells.store_slice(&mut self.cells[word]);
        }
    }
}

impl<'a> Moves<'a> {
    fn new(source: SheetSource<'a>, lineup: &Lineup) -> Moves<'a> {
        let stack = |lineup: &Lineup, turn: Color| {
            let location = Location::of(lineup, turn);
            let scores = source.slices.get(&location.slice)?.get(Metric::Dtz)?;
            scores.view(lineup, &location).map(SheetStack::new)
        };
        let mut moves = captures_by_pieces(lineup, source.turn);
        for from in lineup.pawns[source.turn] {
            moves.extend(captures_by_pawn(lineup, source.turn, from));
            if matches!(source.content, Content::Dtz(_)) {
                moves.extend(steps(lineup, source.turn, from));
            }
        }
        // A move that is left out only costs some freedom.
        let with_scores = |(condition, child): (Condition, Lineup)| {
            Some(ZeroingMove {
                condition,
                square: child.pieces.squares[SPARE],
                child: stack(&child, !source.turn)?,
                has_word_man: child.pieces.men[WORD].is_some(),
            })
        };
        Moves {
            lineup: *lineup,
            own: stack(lineup, source.turn).expect("the side that is written is solved"),
            zeroing: moves.into_iter().filter_map(with_scores).collect(),
        }
    }

    /// The `open` cells in which a move keeps the result.
    #[inline(always)]
    fn settle<S: Simd>(
        &mut self,
        simd: S,
        lineup: &Lineup,
        open: RowBits,
        own: &CellSheet,
        child: &mut Sheet,
    ) -> RowBits {
        let mut outer = OuterMen::new(*lineup, ROW);
        let open = open.cells(simd);
        let mut settled = RowBits::EMPTY;
        for zeroing in &mut self.zeroing {
            outer.lineup.pieces.squares[SPARE] = zeroing.square;
            let possible = match zeroing.condition {
                Condition::Attacks(role, slots) => {
                    outer.attack(simd, role, slots, Attacks::Blocked)
                }
                Condition::Stands(slot, square) => outer.standing_on(simd, slot, square.into()),
                Condition::Empty(squares) if (squares & outer.occupied).any() => continue,
                Condition::Empty(squares) => Cells::avoiding(simd, squares),
            };
            let tried = (open & possible) - settled.cells(simd);
            if tried.is_empty() {
                continue;
            }
            zeroing.child.read(simd, outer.lineup.pieces.squares, child);
            let cells = tried.bits();
            for word in tried.words() {
                let line = &child[word.to_usize() * usize::from(zeroing.has_word_man)];
                let sums = u8x64::load_array(simd, results(line))
                    + u8x64::load_array_ref(simd, &own[word.to_usize()]);
                settled.add(
                    word,
                    cells.word(word) & Bitboard(sums.simd_eq(WIN).to_bitmask()),
                );
            }
        }
        settled
    }
}

#[inline(always)]
fn results(line: &Line) -> [u8; 64] {
    let mut results = [0; 64];
    for (found, &score) in results.iter_mut().zip(line) {
        *found = result(score);
    }
    results
}

/// The cells with the DTZ of a zeroing move that wins, or that keeps a cursed win.
#[inline(always)]
fn wins_at_once<S: Simd>(simd: S, line: &Line) -> u64 {
    let win_in = |plies| Score::new(Metric::Dtz, Decided { won: true, plies });
    let mut found = [0; 64];
    for (found, &score) in found.iter_mut().zip(line) {
        *found = u8::from((score == win_in(1)) | (score == win_in(FIFTY_MOVES as u16 + 1)));
    }
    u8x64::load_array(simd, found).simd_eq(1).to_bitmask()
}

/// The taker moves to his victim's slot, so that a child has the squares of its parent.
fn captures_by_pieces(lineup: &Lineup, turn: Color) -> Vec<(Condition, Lineup)> {
    let mut captures = Vec::new();
    for (from, taker) in lineup.pieces.iter().filter(|(_, man)| man.color == turn) {
        let mut add = |to: usize, square: Square, mut child: Lineup| {
            child.pieces.put(to, taker, square);
            captures.push((
                Condition::Attacks(taker.role, [from, to]),
                child.without_piece(from),
            ));
        };
        for to in victims(lineup, turn) {
            add(to, lineup.pieces.squares[to], *lineup);
        }
        for pawn in lineup.pawns[!turn] {
            add(SPARE, pawn, lineup.without_pawn(pawn));
        }
    }
    captures
}

fn captures_by_pawn(lineup: &Lineup, turn: Color, from: Square) -> Vec<(Condition, Lineup)> {
    let mut captures = Vec::new();
    for to in pawn_attacks(turn, from.into()) - lineup.pawns[turn] {
        let child = moved(lineup.without_pawn(to), turn, from, to);
        if lineup.pawns[!turn].contains(to) {
            captures.push((Condition::Empty(Bitboard::EMPTY), child));
        } else {
            let take = |slot| (Condition::Stands(slot, to), child.without_piece(slot));
            captures.extend(victims(lineup, turn).map(take));
        }
    }
    captures
}

/// A pawn's steps, but for a double step that allows en passant, of which its slice knows nothing.
fn steps(lineup: &Lineup, turn: Color, from: Square) -> impl Iterator<Item = (Condition, Lineup)> {
    let is_plain = move |&to: &Square| {
        between(from, to).is_empty()
            || (Bitboard::from(to).beside() & lineup.pawns[!turn]).is_empty()
    };
    let step = move |to| {
        (
            Condition::Empty(between(from, to).with(to)),
            moved(*lineup, turn, from, to),
        )
    };
    pushes(turn, from, lineup.all_pawns())
        .into_iter()
        .filter(is_plain)
        .map(step)
}

fn moved(mut lineup: Lineup, turn: Color, from: Square, to: Square) -> Lineup {
    lineup.pawns[turn] = lineup.pawns[turn].without(from).with(to);
    lineup
}

/// The slots of the pieces that `turn` may take.
fn victims(lineup: &Lineup, turn: Color) -> impl Iterator<Item = usize> {
    let men = lineup.pieces.iter();
    men.filter(move |(_, man)| man.color != turn && man.role != Role::King)
        .map(|(slot, _)| slot)
}
