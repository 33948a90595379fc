//! What some likely lines of play say of the pawns that a proof will need.

use crate::chess::position::BareMove;
use crate::chess::{Bitboard, Color, Position, Role, Square};
use crate::prove::subgame::pawns_of;
use crate::sort;

/// A step that comes later in a line than this may only be one of many ways.
const TRUSTED_PLIES: usize = 12;

#[derive(Default)]
pub(super) struct PawnPlay {
    /// The prover's pawns, the most useful first.
    pub pawns: Vec<Square>,
    /// The prover's pawns that step early in the first line.
    pub stepping: Bitboard,
    pub is_opponent_promoting: bool,
}

impl PawnPlay {
    /// Reads some lines of play from the position, the best first.
    pub fn new(position: &Position, prover: Color, lines: &[Vec<BareMove>]) -> PawnPlay {
        let pawns = pawns_of(position);
        let mut merits = Vec::from_iter(
            pawns[prover]
                .into_iter()
                .map(|pawn| (pawn, merit(pawn, prover, pawns[!prover]))),
        );
        let mut play = PawnPlay::default();
        for (number, line) in lines.iter().enumerate() {
            let mut squares = Vec::from_iter(pawns[prover]);
            for (ply, bare) in line
                .iter()
                .enumerate()
                .filter(|(_, bare)| bare.role() == Role::Pawn)
            {
                let is_own = (ply % 2 == 0) == (position.turn() == prover);
                play.is_opponent_promoting |= number == 0 && !is_own && bare.is_promotion();
                let Some(index) = squares
                    .iter()
                    .position(|&square| is_own && square == bare.from())
                else {
                    continue;
                };
                squares[index] = bare.to();
                if bare.capture().is_none() {
                    let (pawn, merit) = &mut merits[index];
                    *merit +=
                        (200 / (4 + ply) + 20 * usize::from(bare.is_promotion())) / (1 + number);
                    play.stepping |=
                        Bitboard::from(*pawn).only_if(number == 0 && ply < TRUSTED_PLIES);
                }
            }
        }
        sort::by_key(&mut merits, |&(_, merit)| std::cmp::Reverse(merit));
        play.pawns = merits.into_iter().map(|(pawn, _)| pawn).collect();
        play
    }
}

/// How useful a pawn's steps look: the more so if it is passed, and far advanced.
fn merit(pawn: Square, color: Color, opposing: Bitboard) -> usize {
    let ahead = Bitboard::from(pawn).ahead(color);
    let is_free = |squares: Bitboard| usize::from((squares & opposing).is_empty());
    8 - ahead.len() + 10 * is_free(ahead) + 20 * is_free(ahead | ahead.beside())
}
