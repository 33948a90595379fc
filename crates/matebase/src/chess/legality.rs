//! Which cells of a row are positions, and which are checks.

use fearless_simd::Simd;

use super::bitboard::Bitboard;
use super::cells::{APART, Cells, RowBits};
use super::geometry::{attacks, between, betweens, pawn_attacks, reach, shadows};
use super::lineup::{BIT, Lineup, ROW, WORD};
use super::man::{Color, Piece, Role};
use super::piece_list::{PieceList, SLOTS};
use super::square::Square;

/// What all cells of a row have in common: where the men stand, but for the two inner ones.
#[derive(Clone, Copy)]
pub(crate) struct OuterMen {
    pub lineup: Lineup,
    pub occupied: Bitboard,
    /// Two of the men share a square.
    pub crowded: bool,
}

/// What stops an attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Attacks {
    Blocked,
    /// Nothing stops an attack. This is only meant for a lone king, whose attackers could only block each other.
    Xray,
}

impl OuterMen {
    /// The outer men with the pawns placed, and the men from slot `first` on.
    #[inline(always)]
    pub fn new(lineup: Lineup, first: usize) -> OuterMen {
        let mut outer = OuterMen {
            lineup,
            occupied: lineup.all_pawns(),
            crowded: false,
        };
        for slot in first..SLOTS {
            if lineup.pieces.men[slot].is_some() {
                outer.crowded |= outer.occupied.contains(lineup.pieces.squares[slot]);
                outer.occupied |= lineup.pieces.squares[slot].into();
            }
        }
        outer
    }

    /// These men with the `ROW` man, who was not yet placed, on `row`.
    #[inline(always)]
    pub fn at_row(&self, row: Square) -> OuterMen {
        let mut outer = OuterMen {
            occupied: self.occupied_at(row),
            crowded: self.crowded_at(row),
            ..*self
        };
        outer.lineup.pieces.squares[ROW] = row;
        outer
    }

    /// The occupied squares as after [`OuterMen::at_row`], but with nothing copied.
    #[inline(always)]
    pub fn occupied_at(&self, row: Square) -> Bitboard {
        self.occupied | self.row_man(row)
    }

    /// Writes the placements as after [`OuterMen::at_row`], but with nothing copied.
    #[inline(always)]
    pub fn place_at<S: Simd>(&self, simd: S, row: Square, placed: &mut RowBits) {
        let (words, bits, apart) = self.free(self.occupied_at(row), self.crowded_at(row));
        for rank in 0..8 {
            placed.set_rank(
                rank,
                Cells::rank_of_product(simd, words, bits, rank) & apart.rank(simd, rank),
            );
        }
    }

    /// The cells in which every man has a square of his own. An empty inner slot counts as being on a1.
    #[inline(always)]
    pub fn placements<S: Simd>(&self, simd: S) -> Cells<S> {
        let (words, bits, apart) = self.free(self.occupied, self.crowded);
        Cells::product(simd, words, bits) & apart.cells(simd)
    }

    #[inline(always)]
    fn row_man(&self, row: Square) -> Bitboard {
        Bitboard::from(row).only_if(self.lineup.pieces.men[ROW].is_some())
    }

    #[inline(always)]
    fn crowded_at(&self, row: Square) -> bool {
        self.crowded || (self.occupied & self.row_man(row)).any()
    }

    /// The squares that are left for the `WORD` man and for the `BIT` man, and the cells in which those two are apart.
    #[inline(always)]
    fn free(&self, occupied: Bitboard, crowded: bool) -> (Bitboard, Bitboard, &'static RowBits) {
        let free = (!occupied).only_if(!crowded);
        let a1 = Bitboard::from(Square::A1);
        match self.lineup.pieces.men {
            [_, Some(_), ..] => (free, free, &APART),
            [Some(_), ..] => (a1, free, &RowBits::FULL),
            _ => (a1, a1.only_if(!crowded), &RowBits::FULL),
        }
    }

    /// The legal positions with `turn` to move.
    #[inline(always)]
    pub fn legal<S: Simd>(&self, simd: S, turn: Color, rule: Attacks) -> Cells<S> {
        self.placements(simd) - self.checks(simd, !turn, rule)
    }

    /// The placements in which the king of `color` is in check.
    #[inline(always)]
    pub fn checks<S: Simd>(&self, simd: S, color: Color, rule: Attacks) -> Cells<S> {
        let Some(king) = self.lineup.pieces.slot_of(Piece::new(color, Role::King)) else {
            return Cells::none(simd);
        };
        let mut cells =
            self.standing_on(simd, king, pawn_attacks(!color, self.lineup.pawns[!color]));
        for slot in 0..SLOTS {
            if let Some(attacker) = self.lineup.pieces.men[slot]
                && attacker.color != color
            {
                cells = cells | self.attack(simd, attacker.role, [slot, king], rule);
            }
        }
        cells
    }

    /// The cells in which the man in `slot` stands on one of `squares`.
    #[inline(always)]
    pub fn standing_on<S: Simd>(&self, simd: S, slot: usize, squares: Bitboard) -> Cells<S> {
        match slot {
            BIT => Cells::product(simd, Bitboard::ALL, squares),
            WORD => Cells::product(simd, squares, Bitboard::ALL),
            _ if squares.contains(self.lineup.pieces.squares[slot]) => Cells::all(simd),
            _ => Cells::none(simd),
        }
    }

    /// The cells in which a `role` in one of two slots would attack the man in the other.
    #[inline(always)]
    pub fn attack<S: Simd>(
        &self,
        simd: S,
        role: Role,
        [a, b]: [usize; 2],
        rule: Attacks,
    ) -> Cells<S> {
        let blockers = self.occupied.only_if(rule == Attacks::Blocked);
        // Such an attack has no direction, so look from the outer of the two.
        let near = a.min(b);
        let far = a.max(b);
        if far == WORD {
            return Cells::load(simd, &inner_attacks(role, blockers).0);
        }
        let from = self.lineup.pieces.squares[far];
        let to = self.lineup.pieces.squares[near];
        let seen = attacks(role, from, blockers);
        // An empty inner slot blocks nothing, as it stands in a corner.
        let (aligned, blocked) = match near {
            BIT => (
                Cells::product(simd, Bitboard::ALL, seen),
                Cells::load(simd, shadows(from)),
            ),
            WORD => (
                Cells::product(simd, seen, Bitboard::ALL),
                Cells::load(simd, betweens(from)),
            ),
            _ if seen.contains(to) => (
                Cells::all(simd),
                Cells::all(simd) - Cells::avoiding(simd, between(from, to)),
            ),
            _ => return Cells::none(simd),
        };
        match rule {
            Attacks::Blocked => aligned - blocked,
            Attacks::Xray => aligned,
        }
    }
}

/// The cells in which one inner man, as a `role`, attacks the other.
#[inline(always)]
fn inner_attacks(role: Role, blockers: Bitboard) -> RowBits {
    let mut row = RowBits::EMPTY;
    for from in 0..64 {
        row.0[usize::from(from)] = reach(role, Square(from)).0;
    }
    if !matches!(role, Role::King | Role::Knight) {
        for blocker in blockers {
            for from in 0..64 {
                row.0[usize::from(from)] &= !shadows(Square(from))[blocker.to_usize()];
            }
        }
    }
    row
}

/// The legal positions with the men in slots `WORD` and `BIT` on any squares. The first may be a pawn.
#[inline(always)]
pub(crate) fn legal_cells<S: Simd>(simd: S, mut list: PieceList, turn: Color) -> RowBits {
    let pawn = list.men[WORD].take_if(|man| man.role == Role::Pawn);
    let others = Lineup::from_list(&list);
    let Some(pawn) = pawn else {
        return OuterMen::new(others, ROW)
            .legal(simd, turn, Attacks::Blocked)
            .bits();
    };
    // A pawn is never an inner man, so it is set on each of its squares in turn.
    let mut cells = RowBits::EMPTY;
    for square in !Bitboard::BACK_RANKS - others.all_pawns() {
        let mut lineup = others;
        lineup.pawns[pawn.color] |= square.into();
        let legal = OuterMen::new(lineup, ROW).legal(simd, turn, Attacks::Blocked);
        cells.add(square, legal.bits().word(Square::A1));
    }
    cells
}
