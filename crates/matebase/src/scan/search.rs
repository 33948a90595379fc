//! Which cells of a row match a query.

use super::mask::{cells_of, mask_of, with_outcome};
use super::only_move::OnlyMoves;
use super::promotes::Promotes;
use super::query::Query;
use super::rows::Scan;
use crate::chess::{
    Bitboard, Color, Error, Man, Material, PieceList, Position, RowBits, Square, Symmetry,
};
use crate::exact::zugzwang::MUTUAL;
use crate::formats::mtb::{BIT_MAN, WORD_MAN};
use crate::job::Context;
use crate::slice::{Measure, Score};

pub(super) struct Matcher<'a> {
    pub scan: Scan<'a>,
    query: Query,
    /// The men on named squares, as the table sees them.
    men: Vec<Man>,
    /// One position stands for all its images.
    is_folded: bool,
    only_moves: Option<OnlyMoves<'a>>,
    promotes: Option<Promotes<'a>>,
}

/// Which of the positions that are each other's image are listed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Images {
    /// One of them is listed, unless the query names a square.
    One,
    All,
}

/// Some cells of a row, each of which stands for its image under one symmetry.
pub(super) struct Image {
    pub symmetry: Symmetry,
    pub cells: RowBits,
}

impl<'a> Matcher<'a> {
    pub fn new(
        context: &'a Context,
        material: Material,
        query: Query,
        images: Images,
    ) -> Result<Matcher<'a>, Error> {
        let men = query.men();
        Ok(Matcher {
            scan: Scan::new(context, material)?,
            query,
            is_folded: images == Images::One && men.is_empty(),
            men,
            only_moves: query.only_move.then(|| OnlyMoves::new(context)),
            promotes: query.promotions.map(|roles| Promotes::new(context, roles)),
        })
    }

    /// The rows that may hold a match, in ascending order.
    pub fn rows(&self) -> Vec<u64> {
        let once = self.query.mutual_zugzwang || self.is_folded && self.scan.material.is_even();
        let turn = self.query.turn.or(once.then_some(Color::White));
        let turn = turn.map(|turn| turn.flipped_if(self.query.colors_swapped));
        let turns = Color::BOTH
            .into_iter()
            .filter(|&side| turn.is_none_or(|turn| turn == side));
        let index = &self.scan.index;
        let may_match = |&row: &u64| {
            (self.promotes.is_none() || Promotes::may_match(&index.men(row), index.turn(row)))
                && (self.men.is_empty() || !self.images_with_men(row).is_empty())
        };
        turns
            .flat_map(|turn| self.scan.rows(turn))
            .filter(may_match)
            .collect()
    }

    /// The matches of a row that are listed: no position is in two rows' lists.
    pub fn listed(&self, row: u64) -> Result<Vec<Image>, Error> {
        let matches = self.matches(row)?;
        if self.is_folded {
            return Ok(vec![Image {
                symmetry: Symmetry::IDENTITY,
                cells: self.least_images(row, matches),
            }]);
        }
        let mut images = self.images_with_men(row);
        images
            .iter_mut()
            .for_each(|image| narrow(&mut image.cells, matches));
        Ok(images)
    }

    /// A cell's image, in the query's colours.
    pub fn position(
        &self,
        row: u64,
        symmetry: Symmetry,
        cell: [Square; 2],
    ) -> Result<Position, Error> {
        let swap = self.query.colors_swapped;
        let men = self.scan.men(row, cell).image(symmetry);
        let mut men = men.image(Symmetry::mirror(false, swap));
        men.men = men.men.map(|man| Some(man?.flipped_if(swap)));
        Position::from_list(&men, self.scan.index.turn(row).flipped_if(swap))
    }

    /// The matches of a row, with the named squares ignored.
    fn matches(&self, row: u64) -> Result<RowBits, Error> {
        let index = &self.scan.index;
        let sheet = self.scan.sheet(row)?;
        let mut cells = mask_of(&sheet, |score| score != Score::ILLEGAL);
        if let Some(plies) = self.query.dtm {
            let plies = plies.min(Measure::Mate.horizon().into()) as u16;
            let wanted = Score::mate_in(plies);
            narrow(&mut cells, mask_of(&sheet, |score| score == wanted));
        }
        if let Some(outcome) = self.query.outcome {
            narrow(&mut cells, with_outcome(&sheet, outcome));
        }
        if self.query.mutual_zugzwang {
            let passed = self.scan.sheet(row ^ (index.rows() / 2))?;
            let mut mutual = RowBits::EMPTY;
            for [own, other] in MUTUAL {
                let [own, other] = [with_outcome(&sheet, own), with_outcome(&passed, other)];
                Bitboard::ALL
                    .into_iter()
                    .for_each(|word| mutual.add(word, own.word(word) & other.word(word)));
            }
            narrow(&mut cells, mutual);
        }
        if let Some(promotes) = &self.promotes {
            cells = promotes.among(index.men(row), index.turn(row), &sheet, cells)?;
        }
        match &self.only_moves {
            Some(only_moves) => only_moves.among(index.men(row), index.turn(row), &sheet, cells),
            None => Ok(cells),
        }
    }

    /// Each different image of a row, with the cells that put the named men on their squares, if it has any.
    fn images_with_men(&self, row: u64) -> Vec<Image> {
        let men = self.scan.index.men(row);
        let mut seen = Vec::new();
        let mut images = Vec::new();
        for symmetry in Symmetry::all().take(self.scan.index.symmetries()) {
            let digits = men.iter().skip(WORD_MAN + 1);
            let mut digits: Vec<_> = digits
                .map(|(slot, piece)| (piece, symmetry.image(men.squares[slot])))
                .collect();
            digits.sort_unstable();
            let mut words = Bitboard::ALL;
            let mut bits = Bitboard::ALL;
            for man in self
                .men
                .iter()
                .filter(|man| !digits.contains(&(man.piece, man.square)))
            {
                if Some(man.piece) == men.men[BIT_MAN] {
                    bits &= man.square.into();
                } else {
                    words =
                        (words & man.square.into()).only_if(Some(man.piece) == men.men[WORD_MAN]);
                }
            }
            // A position is met once for each man who is like the word's own. Take it where he is the first of them.
            for &(_, square) in digits
                .iter()
                .filter(|(piece, _)| Some(*piece) == men.men[WORD_MAN])
            {
                words = words.before(square);
            }
            if words.any() && !seen.contains(&digits) {
                let mut cells = RowBits::EMPTY;
                symmetry
                    .preimage(words)
                    .into_iter()
                    .for_each(|word| cells.add(word, symmetry.preimage(bits)));
                images.push(Image { symmetry, cells });
                seen.push(digits);
            }
        }
        images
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

    /// The images of some men: on a turned or mirrored board, and with each man who is like the word's own in his
    /// place.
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

fn narrow(cells: &mut RowBits, other: RowBits) {
    for (word, other) in cells.0.iter_mut().zip(other.0) {
        *word &= other;
    }
}
