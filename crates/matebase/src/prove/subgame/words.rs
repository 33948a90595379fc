//! A subgame's men and rules as words, as kept proofs hold them. docs/format.md describes them.

use super::key::{MAX_PIECES, Range, Subgame};
use super::rules::{Horizon, Leash, Promotions, Rules};
use crate::chess::{Bitboard, ByColor, Color, Piece, Role, Square};
use crate::prove::claim::{Aim, Claim};

const AIMS: [Aim; 2] = [Aim::Win, Aim::Hold];
const HORIZONS: [Horizon; 3] = [Horizon::Quick, Horizon::Timely, Horizon::Endless];
const PROMOTIONS: [Promotions; 6] = [
    Promotions::Guessed,
    Promotions::Never,
    Promotions::Leashed(Leash::Square),
    Promotions::Leashed(Leash::File),
    Promotions::Queen,
    Promotions::Any,
];
const NO_PAWN_LEAD: u8 = 128;

impl Subgame {
    pub const WORDS: usize = 7;

    pub fn to_words(self) -> [u64; Subgame::WORDS] {
        let rules = self.rules;
        let pieces = (self.pieces().zip(0..))
            .map(|((piece, range), slot)| u64::from(piece_code(piece, range)) << (16 * slot));
        let limits = [
            rules.claim.prover as u8,
            place_in(&AIMS, rules.claim.aim),
            rules.movers,
            rules.rests_with_queen.into(),
            place_in(&PROMOTIONS, rules.promotions),
            rules.most_pieces,
            rules.followed,
            place_in(&HORIZONS, rules.horizon),
        ];
        let tightness = u64::from(rules.ranks) << 8
            | u64::from(rules.pawn_lead.map_or(NO_PAWN_LEAD, |lead| lead as u8));
        let [white, black] = Color::BOTH.map(|color| self.pawns[color].0);
        [
            white,
            black,
            pieces.sum(),
            rules.home.0,
            rules.frozen.0,
            u64::from_le_bytes(limits),
            tightness,
        ]
    }

    /// The subgame of some words, or `None` unless a proof could have made it.
    pub fn from_words(words: [u64; Subgame::WORDS]) -> Option<Subgame> {
        let [white, black, pieces, home, frozen, limits, tightness] = words;
        let [
            prover,
            aim,
            movers,
            rests,
            promotions,
            most_pieces,
            followed,
            horizon,
        ] = limits.to_le_bytes();
        let rules = Rules {
            claim: Claim {
                prover: *Color::BOTH.get(usize::from(prover))?,
                aim: *AIMS.get(usize::from(aim))?,
            },
            home: Bitboard(home),
            frozen: Bitboard(frozen),
            movers,
            rests_with_queen: rests != 0,
            promotions: *PROMOTIONS.get(usize::from(promotions))?,
            most_pieces,
            followed,
            horizon: *HORIZONS.get(usize::from(horizon))?,
            pawn_lead: Some(tightness as u8)
                .filter(|&lead| lead != NO_PAWN_LEAD)
                .map(|lead| lead as i8),
            ranks: (tightness >> 8) as u8,
        };
        let mut subgame = Subgame::of_pawns(ByColor::new(Bitboard(white), Bitboard(black)), rules);
        for code in (0..MAX_PIECES)
            .map(|slot| (pieces >> (16 * slot)) as u16)
            .filter(|&code| code != 0)
        {
            let (piece, range) = piece_of(code)?;
            subgame = subgame.with_piece(piece, range);
        }
        let pawns = subgame.all_pawns();
        let is_possible = white & black == 0
            && (pawns & Bitboard::BACK_RANKS).is_empty()
            && usize::from(most_pieces.max(followed)) <= MAX_PIECES
            && rules.pawn_lead.is_none_or(|lead| lead.unsigned_abs() <= 64)
            && subgame
                .pieces()
                .all(|(_, range)| (range.squares() - pawns).any());
        (is_possible && subgame.to_words() == words).then_some(subgame)
    }
}

fn place_in<T: PartialEq>(all: &[T], one: T) -> u8 {
    all.iter().take_while(|other| **other != one).count() as u8
}

fn piece_code(piece: Piece, range: Range) -> u16 {
    let (kind, square) = match range {
        Range::Anywhere => (0, 0),
        Range::Dark => (1, 0),
        Range::Light => (2, 0),
        Range::Leashed(Leash::Square, square) => (3, square.index()),
        Range::Leashed(Leash::File, square) => (4, square.index()),
    };
    u16::from_le_bytes([
        kind << 4 | (piece.color as u8) << 3 | piece.role as u8,
        square,
    ])
}

fn piece_of(code: u16) -> Option<(Piece, Range)> {
    let [low, square] = code.to_le_bytes();
    let role = *Role::PROMOTIONS.get(usize::from(low & 7).checked_sub(1)?)?;
    let range = match low >> 4 {
        0 => Range::Anywhere,
        1 => Range::Dark,
        2 => Range::Light,
        3 => Range::Leashed(Leash::Square, Square::new(square)?),
        4 => Range::Leashed(Leash::File, Square::new(square)?),
        _ => return None,
    };
    Some((
        Piece::new(Color::BOTH[usize::from(low >> 3 & 1)], role),
        range,
    ))
}
