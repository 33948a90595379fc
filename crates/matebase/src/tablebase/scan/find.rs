//! Searches a whole ending for positions of some kind.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Scan;
use super::mask::{Mask, cells_of, lost_and_drawn, mask_of, with_outcome};
use super::only_move::OnlyMoves;
use crate::bitboard::bit;
use crate::table::layout::WORD;
use crate::table::{Decided, Lineup, Metric, Score, Symmetry};
use crate::{Color, Error, Material, Outcome, Position, Tablebase};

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

/// What [`Tablebase::find`] finds.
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

impl Tablebase {
    /// Counts the positions that match, and gives up to `limit` of them.
    ///
    /// Positions that are each other's image, on a turned or mirrored board or with the colours swapped, count as one.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::stats`].
    pub fn find(&self, material: Material, query: Query, limit: usize) -> Result<Found, Error> {
        let search = Search::new(self, material, query)?;
        let (mut cells, mut total) = (Vec::new(), 0);
        let look = |row: u64| Ok(search.least_images(row, search.matches(row)?));
        search.scan.visit(&search.rows(), look, |row, mask| {
            total += mask
                .iter()
                .map(|word| u64::from(word.count_ones()))
                .sum::<u64>();
            cells.extend(
                cells_of(&mask)
                    .take(limit - cells.len())
                    .map(|cell| search.scan.lineup(row, cell)),
            );
        })?;
        let positions = cells
            .iter()
            .map(|(lineup, turn)| Position::from_lineup(lineup, *turn));
        Ok(Found {
            positions: positions.collect::<Result<_, _>>()?,
            total,
        })
    }

    /// A random position that matches, if any does. The same seed picks the same one.
    ///
    /// # Errors
    ///
    /// As for [`Tablebase::stats`].
    pub fn pick(
        &self,
        material: Material,
        query: Query,
        seed: u64,
    ) -> Result<Option<Position>, Error> {
        let search = Search::new(self, material, query)?;
        let random = |number: u64| xxh3_64_with_seed(&number.to_le_bytes(), seed);
        let mut rows = search.rows();
        rows.sort_by_cached_key(|&row| random(row));
        for row in rows {
            let cell = cells_of(&search.matches(row)?).min_by_key(|&cell| random(!(cell as u64)));
            if let Some((lineup, turn)) = cell.map(|cell| search.scan.lineup(row, cell)) {
                let symmetry =
                    Symmetry::nth((random(!row) % search.scan.index.symmetries() as u64) as u8);
                return Position::from_lineup(&image(lineup, symmetry), turn).map(Some);
            }
        }
        Ok(None)
    }
}

struct Search<'a> {
    scan: Scan<'a>,
    query: Query,
    only_moves: Option<OnlyMoves<'a>>,
}

impl<'a> Search<'a> {
    fn new(
        tablebase: &'a Tablebase,
        material: Material,
        query: Query,
    ) -> Result<Search<'a>, Error> {
        let scan = Scan::new(tablebase, material)?;
        Ok(Search {
            scan,
            query,
            only_moves: query.only_move.then(|| OnlyMoves::new(tablebase)),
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

    fn matches(&self, row: u64) -> Result<Mask, Error> {
        let sheet = self.scan.sheet(row)?;
        let mut mask = mask_of(&sheet, |score| score != Score::ILLEGAL);
        let mut narrow = |other: Mask| {
            mask.iter_mut()
                .zip(other)
                .for_each(|(word, other)| *word &= other)
        };
        if let Some(plies) = self.query.dtm {
            let plies = plies.min(Metric::Dtm.horizon().into()) as u16;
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
            let other = self.scan.sheet(row ^ (self.scan.index.rows() / 2))?;
            let [[lost, drawn], [other_lost, other_drawn]] = [&sheet, &other].map(lost_and_drawn);
            narrow(std::array::from_fn(|i| {
                lost[i] & (other_lost[i] | other_drawn[i]) | drawn[i] & other_lost[i]
            }));
        }
        match &self.only_moves {
            Some(only_moves) => only_moves.among(self.scan.index.lineup(row), &sheet, mask),
            None => Ok(mask),
        }
    }

    /// Drops each cell that has an image at an earlier place in the file.
    fn least_images(&self, row: u64, mut mask: Mask) -> Mask {
        let index = &self.scan.index;
        // With even material, one zugzwang is met again with the colours swapped.
        let swaps = self.query.mutual_zugzwang && self.scan.material.is_even();
        if index.images(row) == index.symmetries() as u64 && index.copies() == 1 && !swaps {
            return mask;
        }
        for cell in cells_of(&mask.clone()) {
            let (lineup, turn) = self.scan.lineup(row, cell);
            let place = |lineup: Lineup, flip: bool| {
                let place = index.place(&lineup, flip, if flip { !turn } else { turn });
                (place.row, place.cell(&lineup.squares))
            };
            let twins = lineup
                .iter()
                .filter(|&(_, man)| Some(man) == lineup.men[WORD])
                .map(|(slot, _)| {
                    let mut twin = lineup;
                    twin.squares.swap(slot, WORD);
                    twin
                });
            let mut images = twins.flat_map(|twin| {
                Symmetry::all()
                    .take(index.symmetries())
                    .map(move |symmetry| image(twin, symmetry))
            });
            let own = (row, [cell / 64, cell % 64]);
            if images.any(|image| place(image, false) < own || swaps && place(image, true) < own) {
                mask[cell / 64] &= !bit((cell % 64) as u8);
            }
        }
        mask
    }
}

fn image(lineup: Lineup, symmetry: Symmetry) -> Lineup {
    Lineup {
        squares: lineup.squares.map(|square| symmetry.image(square)),
        ..lineup
    }
}
