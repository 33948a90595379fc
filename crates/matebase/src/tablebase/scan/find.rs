//! Searches a whole ending for positions of some kind.

use std::ops::ControlFlow;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::mask::{Outcomes, cells_of, mask_of, with_outcome};
use super::only_move::OnlyMoves;
use super::rows::Scan;
use crate::chess::{
    Bitboard, Color, Error, Material, Outcome, PieceList, Position, RowBits, Square, Symmetry,
};
use crate::formats::mtb::WORD_MAN;
use crate::slice::{Decided, Measure, Metric, Score};
use crate::tablebase::context::Context;

/// The rows that `pick` looks at between two reports.
const ROWS_PER_REPORT: usize = 256;

/// Which positions to look for. The default is all, and each method narrows it.
///
/// The clock is ignored, and there are no en passant or castling rights.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Query {
    turn: Option<Color>,
    outcome: Option<Outcome>,
    dtm: Option<u32>,
    mutual_zugzwang: bool,
    only_move: bool,
}

impl Query {
    /// With this side to move. White is the side that the material names first.
    pub fn turn(self, turn: Color) -> Query {
        Query {
            turn: Some(turn),
            ..self
        }
    }

    /// With this outcome for the side to move.
    pub fn outcome(self, outcome: Outcome) -> Query {
        Query {
            outcome: Some(outcome),
            ..self
        }
    }

    /// So many plies from mate: odd if the side to move wins, even if it loses.
    pub fn dtm(self, plies: u32) -> Query {
        Query {
            dtm: Some(plies),
            ..self
        }
    }

    /// Each side would have a better outcome if the other had to move. White is to move, unless told.
    pub fn mutual_zugzwang(self) -> Query {
        Query {
            mutual_zugzwang: true,
            ..self
        }
    }

    /// Exactly one move keeps the win or the draw.
    pub fn only_move(self) -> Query {
        Query {
            only_move: true,
            ..self
        }
    }
}

/// What [`Tablebase::find`](crate::Tablebase::find) finds.
#[derive(Clone, Debug)]
pub struct Found {
    positions: Vec<Position>,
    total: u64,
}

impl Found {
    /// The first matches, up to the limit.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The number of all matches.
    pub fn total(&self) -> u64 {
        self.total
    }
}

pub(in crate::tablebase) fn find(
    context: &Context,
    material: Material,
    query: Query,
    limit: usize,
) -> Result<Found, Error> {
    let mut positions = Vec::new();
    let total = find_each(context, material, query, limit as u64, &mut |position| {
        positions.push(position);
        ControlFlow::Continue(())
    })?;
    Ok(Found { positions, total })
}

pub(in crate::tablebase) fn find_each(
    context: &Context,
    material: Material,
    query: Query,
    limit: u64,
    take: &mut (dyn FnMut(Position) -> ControlFlow<()> + Send),
) -> Result<u64, Error> {
    let search = Search::new(context, material, query)?;
    let mut total = 0;
    let look = |row: u64| Ok(search.least_images(row, search.matches(row)?));
    search.scan.visit(&search.rows(), look, |row, cells| {
        for (cell, _) in cells_of(&cells).zip(total..limit) {
            if take(search.scan.position(row, cell)?).is_break() {
                return Err(Error::Cancelled);
            }
        }
        total += cells.len() as u64;
        Ok(())
    })?;
    Ok(total)
}

pub(in crate::tablebase) fn pick(
    context: &Context,
    material: Material,
    query: Query,
    seed: u64,
) -> Result<Option<Position>, Error> {
    let search = Search::new(context, material, query)?;
    let index = &search.scan.index;
    let random = |number: u64| xxh3_64_with_seed(&number.to_le_bytes(), seed);
    let mut rows = search.rows();
    rows.sort_by_cached_key(|&row| random(row));
    let mut picked = None;
    let mut looked_at = 0;
    while picked.is_none() && looked_at < rows.len() {
        let row = rows[looked_at];
        let order = |[word, bit]: &[Square; 2]| {
            random(!(64 * u64::from(word.index()) + u64::from(bit.index())))
        };
        picked = cells_of(&search.matches(row)?)
            .min_by_key(order)
            .map(|cell| (row, cell));
        looked_at += 1;
        if looked_at.is_multiple_of(ROWS_PER_REPORT) {
            context.report(material, looked_at as f64 / (rows.len() + 1) as f64)?;
        }
    }
    if looked_at >= ROWS_PER_REPORT {
        context.report(material, 1.0)?;
    }
    let Some((row, cell)) = picked else {
        return Ok(None);
    };
    let symmetry = Symmetry::nth((random(!row) % index.symmetries() as u64) as u8);
    Position::from_list(&search.scan.men(row, cell).image(symmetry), index.turn(row)).map(Some)
}

struct Search<'a> {
    scan: Scan<'a>,
    query: Query,
    only_moves: Option<OnlyMoves<'a>>,
}

impl<'a> Search<'a> {
    fn new(context: &'a Context, material: Material, query: Query) -> Result<Search<'a>, Error> {
        let scan = Scan::new(context, material)?;
        Ok(Search {
            scan,
            query,
            only_moves: query.only_move.then(|| OnlyMoves::new(context)),
        })
    }

    fn rows(&self) -> Vec<u64> {
        let once = self.query.mutual_zugzwang || self.scan.material.is_even();
        let turn = self.query.turn.or(once.then_some(Color::White));
        let turns = Color::BOTH
            .into_iter()
            .filter(|&side| turn.is_none_or(|turn| turn == side));
        turns.flat_map(|turn| self.scan.rows(turn)).collect()
    }

    fn matches(&self, row: u64) -> Result<RowBits, Error> {
        let index = &self.scan.index;
        let sheet = self.scan.sheet(row)?;
        let mut cells = mask_of(&sheet, |score| score != Score::ILLEGAL);
        let mut narrow = |other: RowBits| {
            cells
                .0
                .iter_mut()
                .zip(other.0)
                .for_each(|(word, other)| *word &= other)
        };
        if let Some(plies) = self.query.dtm {
            let plies = plies.min(Measure::Mate.horizon().into()) as u16;
            let wanted = Score::new(
                Metric::Dtm,
                Decided {
                    won: plies % 2 == 1,
                    plies,
                },
            );
            narrow(mask_of(&sheet, |score| score == wanted));
        }
        if let Some(outcome) = self.query.outcome {
            narrow(with_outcome(&sheet, outcome));
        }
        if self.query.mutual_zugzwang {
            let own = Outcomes::of(&sheet);
            let other = Outcomes::of(&self.scan.sheet(row ^ (index.rows() / 2))?);
            narrow(RowBits(std::array::from_fn(|word| {
                own.lost.0[word] & (other.lost.0[word] | other.drawn.0[word])
                    | own.drawn.0[word] & other.lost.0[word]
            })));
        }
        match &self.only_moves {
            Some(only_moves) => only_moves.among(index.men(row), index.turn(row), &sheet, cells),
            None => Ok(cells),
        }
    }

    /// Drops each cell that has an image at an earlier place in the file.
    fn least_images(&self, row: u64, cells: RowBits) -> RowBits {
        let index = &self.scan.index;
        // With even material, one zugzwang is met again with the colours swapped.
        let swaps = self.query.mutual_zugzwang && self.scan.material.is_even();
        if index.images(row) == index.symmetries() as u64 && index.copies() == 1 && !swaps {
            return cells;
        }
        let place = |men: &PieceList, flip: bool| {
            let place = index.place(men, flip, index.turn(row).flipped_if(flip));
            (place.row, place.cell(&men.squares))
        };
        let mut least = RowBits::EMPTY;
        for cell @ [word, bit] in cells_of(&cells) {
            let is_earlier = |men: PieceList| {
                place(&men, false) < (row, cell) || swaps && place(&men, true) < (row, cell)
            };
            let has_earlier = self.images(&self.scan.men(row, cell)).any(is_earlier);
            least.add(word, Bitboard::from(bit).only_if(!has_earlier));
        }
        least
    }

    /// On a turned or mirrored board, and with each man who is like the word's own in his place.
    fn images(&self, men: &PieceList) -> impl Iterator<Item = PieceList> {
        let likes = men
            .iter()
            .filter(|&(_, man)| Some(man) == men.men[WORD_MAN]);
        likes.flat_map(|(slot, _)| {
            let mut swapped = *men;
            swapped.squares.swap(slot, WORD_MAN);
            Symmetry::all()
                .take(self.scan.index.symmetries())
                .map(move |symmetry| swapped.image(symmetry))
        })
    }
}
