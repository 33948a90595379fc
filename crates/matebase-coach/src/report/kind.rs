//! The kinds of ending, as textbooks have their chapters.

use matebase::{Color, Position, Role};

use crate::game::shade;

/// The fewest plies that a kind of ending lasts. A shorter spell is only the middle of a trade.
const SHORTEST_SPELL: usize = 3;

/// A kind of ending goes by the pieces, with any number of pawns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum EndingKind {
    Pawn,
    Rook,
    Queen,
    Bishop,
    OppositeBishops,
    Knight,
    MinorPieces,
    RookAgainstMinor,
    RookAndMinor,
    QueenAndOthers,
    PiecesAgainstPawns,
    BareKing,
}

impl EndingKind {
    pub fn of(position: &Position) -> EndingKind {
        use Role::{Bishop, King, Knight, Pawn, Queen, Rook};

        let pieces = || (position.men()).filter(|man| ![King, Pawn].contains(&man.role()));
        let only = |roles: &[Role]| pieces().all(|man| roles.contains(&man.role()));
        let has = |side, role| pieces().any(|man| (man.color(), man.role()) == (side, role));
        let men = |side| position.men().filter(move |man| man.color() == side);
        let sides = [Color::White, Color::Black];
        let without = (sides.into_iter()).find(|&side| pieces().all(|man| man.color() != side));
        match without {
            _ if only(&[]) => EndingKind::Pawn,
            Some(side) if men(side).all(|man| man.role() == King) => EndingKind::BareKing,
            Some(_) => EndingKind::PiecesAgainstPawns,
            None if only(&[Rook]) => EndingKind::Rook,
            None if only(&[Queen]) => EndingKind::Queen,
            None if only(&[Knight]) => EndingKind::Knight,
            None if only(&[Bishop]) => match Vec::from_iter(pieces().map(shade))[..] {
                [one, other] if one != other => EndingKind::OppositeBishops,
                _ => EndingKind::Bishop,
            },
            None if only(&[Bishop, Knight]) => EndingKind::MinorPieces,
            None if !only(&[Rook, Bishop, Knight]) => EndingKind::QueenAndOthers,
            None if sides.iter().all(|&side| has(side, Rook)) => EndingKind::RookAndMinor,
            None => EndingKind::RookAgainstMinor,
        }
    }

    /// The kind of each of a game's last positions. The middle of a trade counts with the ending that it leaves.
    pub fn of_each(positions: &[Position]) -> Vec<EndingKind> {
        let alike = positions.chunk_by(|a, b| a.material() == b.material());
        let own =
            Vec::from_iter(alike.flat_map(|alike| vec![EndingKind::of(&alike[0]); alike.len()]));
        let spells = Vec::from_iter(own.chunk_by(|a, b| a == b));
        let lasts = |spell: &&[EndingKind]| spell.len() >= SHORTEST_SPELL;
        let first = spells.iter().copied().find(lasts);
        let Some(mut kind) = first.or(spells.first().copied()).map(|spell| spell[0]) else {
            return Vec::new();
        };
        let mut kinds = Vec::new();
        for spell in spells {
            if lasts(&spell) {
                kind = spell[0];
            }
            kinds.extend(std::iter::repeat_n(kind, spell.len()));
        }
        kinds
    }

    pub fn name(self) -> &'static str {
        match self {
            EndingKind::Pawn => "Pawns",
            EndingKind::Rook => "Rooks",
            EndingKind::Queen => "Queens",
            EndingKind::Bishop => "Bishops",
            EndingKind::OppositeBishops => "Opposite bishops",
            EndingKind::Knight => "Knights",
            EndingKind::MinorPieces => "Bishops and knights",
            EndingKind::RookAgainstMinor => "Rook against minor piece",
            EndingKind::RookAndMinor => "Rooks and minor pieces",
            EndingKind::QueenAndOthers => "Queen and other pieces",
            EndingKind::PiecesAgainstPawns => "Pieces against pawns",
            EndingKind::BareKing => "Pieces against a bare king",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_pieces(white: &str, black: &str) -> Position {
        let rank = |pieces: &str| format!("{pieces}{}", 8 - pieces.len());
        let fen = format!("{}/7p/7k/8/8/7K/7P/{} w", rank(black), rank(white));
        fen.parse().unwrap()
    }

    #[test]
    fn an_ending_goes_by_its_pieces() {
        for (white, black, kind) in [
            ("", "", EndingKind::Pawn),
            ("RR", "r", EndingKind::Rook),
            ("Q", "q", EndingKind::Queen),
            ("B", "b", EndingKind::OppositeBishops),
            ("BB", "b", EndingKind::Bishop),
            ("N", "n", EndingKind::Knight),
            ("N", "b", EndingKind::MinorPieces),
            ("BN", "r", EndingKind::RookAgainstMinor),
            ("RN", "r", EndingKind::RookAndMinor),
            ("Q", "r", EndingKind::QueenAndOthers),
            ("", "r", EndingKind::PiecesAgainstPawns),
        ] {
            assert_eq!(EndingKind::of(&with_pieces(white, black)), kind);
        }
        let bare = "k7/8/K7/8/8/8/P7/7R w".parse().unwrap();
        assert_eq!(EndingKind::of(&bare), EndingKind::BareKing);
    }

    #[test]
    fn the_middle_of_a_trade_is_no_ending_of_its_own() {
        let [rooks, one, pawns] = [("R", "r"), ("R", ""), ("", "")].map(|(w, b)| with_pieces(w, b));
        let positions = [vec![rooks; 3], vec![one], vec![pawns; 3]].concat();
        let kinds = [vec![EndingKind::Rook; 4], vec![EndingKind::Pawn; 3]].concat();
        assert_eq!(EndingKind::of_each(&positions), kinds);
    }
}
