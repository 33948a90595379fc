//! The kinds of ending, as textbooks have their chapters.

use matebase::{Color, Position, Role};

use crate::game::shade;

/// A kind lasts so many plies, or it is only the middle of a trade.
const SHORTEST_SPELL: usize = 3;

/// It goes by the pieces, with any number of pawns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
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

impl Kind {
    pub fn of(position: &Position) -> Kind {
        use Role::{Bishop, King, Knight, Pawn, Queen, Rook};

        let pieces = || (position.men()).filter(|man| ![King, Pawn].contains(&man.role()));
        let only = |roles: &[Role]| pieces().all(|man| roles.contains(&man.role()));
        let has = |side, role| pieces().any(|man| (man.color(), man.role()) == (side, role));
        let men = |side| position.men().filter(move |man| man.color() == side);
        let sides = [Color::White, Color::Black];
        let without = (sides.into_iter()).find(|&side| pieces().all(|man| man.color() != side));
        match without {
            _ if only(&[]) => Kind::Pawn,
            Some(side) if men(side).all(|man| man.role() == King) => Kind::BareKing,
            Some(_) => Kind::PiecesAgainstPawns,
            None if only(&[Rook]) => Kind::Rook,
            None if only(&[Queen]) => Kind::Queen,
            None if only(&[Knight]) => Kind::Knight,
            None if only(&[Bishop]) => match Vec::from_iter(pieces().map(shade))[..] {
                [one, other] if one != other => Kind::OppositeBishops,
                _ => Kind::Bishop,
            },
            None if only(&[Bishop, Knight]) => Kind::MinorPieces,
            None if !only(&[Rook, Bishop, Knight]) => Kind::QueenAndOthers,
            None if sides.iter().all(|&side| has(side, Rook)) => Kind::RookAndMinor,
            None => Kind::RookAgainstMinor,
        }
    }

    /// The kind of each of a game's last positions. The middle of a trade counts with the ending that it leaves.
    pub fn of_each(positions: &[Position]) -> Vec<Kind> {
        let alike = positions.chunk_by(|a, b| a.material() == b.material());
        let own = Vec::from_iter(alike.flat_map(|alike| vec![Kind::of(&alike[0]); alike.len()]));
        let spells = Vec::from_iter(own.chunk_by(|a, b| a == b));
        let lasts = |spell: &&[Kind]| spell.len() >= SHORTEST_SPELL;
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
            Kind::Pawn => "Pawns",
            Kind::Rook => "Rooks",
            Kind::Queen => "Queens",
            Kind::Bishop => "Bishops",
            Kind::OppositeBishops => "Opposite bishops",
            Kind::Knight => "Knights",
            Kind::MinorPieces => "Bishops and knights",
            Kind::RookAgainstMinor => "Rook against minor piece",
            Kind::RookAndMinor => "Rooks and minor pieces",
            Kind::QueenAndOthers => "Queen and other pieces",
            Kind::PiecesAgainstPawns => "Pieces against pawns",
            Kind::BareKing => "Pieces against a bare king",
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
            ("", "", Kind::Pawn),
            ("RR", "r", Kind::Rook),
            ("Q", "q", Kind::Queen),
            ("B", "b", Kind::OppositeBishops),
            ("BB", "b", Kind::Bishop),
            ("N", "n", Kind::Knight),
            ("N", "b", Kind::MinorPieces),
            ("BN", "r", Kind::RookAgainstMinor),
            ("RN", "r", Kind::RookAndMinor),
            ("Q", "r", Kind::QueenAndOthers),
            ("", "r", Kind::PiecesAgainstPawns),
        ] {
            assert_eq!(Kind::of(&with_pieces(white, black)), kind);
        }
        let bare = "k7/8/K7/8/8/8/P7/7R w".parse().unwrap();
        assert_eq!(Kind::of(&bare), Kind::BareKing);
    }

    #[test]
    fn the_middle_of_a_trade_is_no_ending_of_its_own() {
        let [rooks, one, pawns] = [("R", "r"), ("R", ""), ("", "")].map(|(w, b)| with_pieces(w, b));
        let positions = [vec![rooks; 3], vec![one], vec![pawns; 3]].concat();
        let kinds = [vec![Kind::Rook; 4], vec![Kind::Pawn; 3]].concat();
        assert_eq!(Kind::of_each(&positions), kinds);
    }
}
