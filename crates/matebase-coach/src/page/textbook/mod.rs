//! The set positions that endgame books teach.
//!
//! A drill may be mirrored, or have its colours swapped, so no sentence names a square, a wing or a colour.

use serde::Serialize;

use crate::drill::Goal::{self, Hold, Win};

#[derive(Debug, Serialize)]
pub(super) struct Chapter {
    title: &'static str,
    lessons: &'static [TextbookPosition],
}

#[derive(Debug, Serialize)]
pub(super) struct TextbookPosition {
    /// The name stands in shared addresses and in records, so it never changes.
    name: &'static str,
    title: &'static str,
    fen: &'static str,
    goal: Goal,
    idea: &'static str,
}

pub(super) const TEXTBOOK: &[Chapter] = &[
    Chapter {
        title: "Pawn endings",
        lessons: PAWNS,
    },
    Chapter {
        title: "Minor pieces",
        lessons: MINOR_PIECES,
    },
    Chapter {
        title: "Queen against pawn or rook",
        lessons: QUEEN,
    },
    Chapter {
        title: "Rook against pawn or piece",
        lessons: ROOK,
    },
    Chapter {
        title: "Rook and pawn against rook",
        lessons: ROOK_AND_PAWN,
    },
];

const PAWNS: &[TextbookPosition] = &[
    TextbookPosition {
        name: "Square",
        title: "The square of the pawn",
        fen: "8/8/8/8/1P6/6k1/8/7K b",
        goal: Hold,
        idea: "Step into the square whose side is the pawn's path to promotion, and the king catches it.",
    },
    TextbookPosition {
        name: "Key-squares",
        title: "Key squares",
        fen: "5k2/8/8/8/8/2P5/8/3K4 w",
        goal: Win,
        idea: "The pawn queens once your king reaches one of the three squares two ranks ahead of it, so head for the one farthest from the other king.",
    },
    TextbookPosition {
        name: "Opposition",
        title: "The opposition",
        fen: "4k3/8/8/4K3/4P3/8/8/8 b",
        goal: Hold,
        idea: "Face the other king with one square between you, and it cannot come forward.",
    },
    TextbookPosition {
        name: "Straight-back",
        title: "Straight back",
        fen: "8/4k3/4P3/4K3/8/8/8/8 b",
        goal: Hold,
        idea: "Retreat on the pawn's file, so that you can face the king on whichever side it comes up.",
    },
    TextbookPosition {
        name: "Sixth-rank",
        title: "King on the sixth rank",
        fen: "4k3/8/4K3/4P3/8/8/8/8 w",
        goal: Win,
        idea: "A king on the sixth rank in front of its pawn wins even without the opposition, unless that is a rook's pawn.",
    },
    TextbookPosition {
        name: "Knights-pawn",
        title: "The knight's pawn",
        fen: "7k/5K2/8/6P1/8/8/8/8 w",
        goal: Win,
        idea: "Pushing the pawn now is stalemate, so first bring your king round to the rook's file.",
    },
    TextbookPosition {
        name: "Rooks-pawn",
        title: "The rook's pawn",
        fen: "8/3k4/K7/P7/8/8/8/8 b",
        goal: Hold,
        idea: "Get to the nearer bishop's file, and you either reach the corner or shut the other king in front of its pawn.",
    },
    TextbookPosition {
        name: "Reti",
        title: "Réti's study",
        fen: "7K/8/k1P5/7p/8/8/8/8 w",
        goal: Hold,
        idea: "On the diagonal your king nears both pawns at once, and the other side cannot answer both threats.",
    },
    TextbookPosition {
        name: "Trebuchet",
        title: "The trébuchet",
        fen: "8/8/5K2/3p4/3P4/1k6/8/8 w",
        goal: Win,
        idea: "When each king guards its pawn and attacks the other, whoever must move loses, so attack from behind first and guard second.",
    },
    TextbookPosition {
        name: "Shoulder",
        title: "Shouldering",
        fen: "8/p4K2/P7/8/8/8/1k6/8 w",
        goal: Win,
        idea: "Walk to the pawn through the centre, which takes no longer and keeps the other king away.",
    },
];

const MINOR_PIECES: &[TextbookPosition] = &[
    TextbookPosition {
        name: "Wrong-bishop",
        title: "The wrong bishop",
        fen: "8/5k2/8/6KP/8/8/4B3/8 b",
        goal: Hold,
        idea: "A bishop that does not cover the queening square of a rook's pawn can never drive your king from that corner.",
    },
    TextbookPosition {
        name: "Knight-circuit",
        title: "Knight against a rook's pawn",
        fen: "8/n7/PK6/8/8/8/8/7k b",
        goal: Hold,
        idea: "While the rook's pawn is on the sixth rank, the knight holds it alone by circling with checks and forks.",
    },
    TextbookPosition {
        name: "Stamma",
        title: "Stamma's mate",
        fen: "8/8/8/8/8/p2N4/k1K5/8 w",
        goal: Win,
        idea: "Keep the king in the corner until its own pawn must wall it in, and a lone knight mates.",
    },
    TextbookPosition {
        name: "Centurini",
        title: "Centurini's position",
        fen: "2KB4/1P6/2k5/8/8/8/7b/8 w",
        goal: Win,
        idea: "Drive the defending bishop onto the short diagonal, which has too few squares for it.",
    },
];

const QUEEN: &[TextbookPosition] = &[
    TextbookPosition {
        name: "Centre-pawn",
        title: "Queen against a centre pawn",
        fen: "K7/1Q6/8/8/8/8/3pk3/8 w",
        goal: Win,
        idea: "Each time your queen forces the king in front of its pawn, your own king gains a step.",
    },
    TextbookPosition {
        name: "Bishops-pawn",
        title: "A bishop's pawn on the seventh",
        fen: "K7/8/8/8/8/1Q6/2p5/1k6 b",
        goal: Hold,
        idea: "Go into the corner instead of blocking your pawn, since taking it is then stalemate.",
    },
    TextbookPosition {
        name: "Corner-pawn",
        title: "A rook's pawn on the seventh",
        fen: "7K/8/8/8/8/1Q6/p7/1k6 b",
        goal: Hold,
        idea: "In front of your pawn you threaten to be stalemated, so the other king never has time to come closer.",
    },
    TextbookPosition {
        name: "Near-king",
        title: "Queen against a rook's pawn, with the king near",
        fen: "8/8/8/1K6/8/8/pk6/4Q3 w",
        goal: Win,
        idea: "With your king this close you can let the pawn queen, and mate all the same.",
    },
    TextbookPosition {
        name: "Philidor-queen",
        title: "Philidor's queen against rook",
        fen: "1k6/1r6/2K5/Q7/8/8/8/8 w",
        goal: Win,
        idea: "Bring this position back with the other side to move, and the rook must leave its king and fall to a fork.",
    },
];

const ROOK: &[TextbookPosition] = &[
    TextbookPosition {
        name: "Cut-off",
        title: "Cutting the king off",
        fen: "7K/6R1/1k6/p7/8/8/8/8 w",
        goal: Win,
        idea: "Hold the king back with your rook on the fifth rank, and collect the pawn when it runs ahead alone.",
    },
    TextbookPosition {
        name: "Knight-promotion",
        title: "Promoting to a knight",
        fen: "8/8/8/8/8/3K4/2p4R/3k4 b",
        goal: Hold,
        idea: "A new queen would be mated at once, but a knight comes with check, and then stays beside its king.",
    },
    TextbookPosition {
        name: "Saavedra",
        title: "Saavedra's position",
        fen: "8/8/1KP5/3r4/8/8/8/k7 w",
        goal: Win,
        idea: "Walk down the board to end the checks, and then promote to a rook, because a queen allows stalemate.",
    },
    TextbookPosition {
        name: "Safe-corner",
        title: "Bishop against rook",
        fen: "7k/R7/6K1/8/8/1b6/8/8 b",
        goal: Hold,
        idea: "Stay in the corner that your bishop does not cover, where it can block the check and a waiting move gives stalemate.",
    },
];

const ROOK_AND_PAWN: &[TextbookPosition] = &[
    TextbookPosition {
        name: "Lucena",
        title: "Lucena position",
        fen: "1K1k4/1P6/8/8/8/8/r7/2R5 w",
        goal: Win,
        idea: "Check the king away, and lift your rook to the fourth rank, where it will shield your king from the checks.",
    },
    TextbookPosition {
        name: "Philidor",
        title: "Philidor's defence",
        fen: "4k3/7R/r7/3KP3/8/8/8/8 b",
        goal: Hold,
        idea: "Keep your rook on your third rank until the pawn steps onto it, and then check from behind.",
    },
    TextbookPosition {
        name: "Back-rank",
        title: "The back-rank defence",
        fen: "1r4k1/R7/6K1/6P1/8/8/8/8 b",
        goal: Hold,
        idea: "Against a knight's pawn it is enough to wait with your rook on the back rank.",
    },
    TextbookPosition {
        name: "Short-side",
        title: "The short side",
        fen: "5k2/R7/5K2/5P2/8/8/8/5r2 b",
        goal: Hold,
        idea: "Take your king to the short side of the pawn, which leaves the long side to your rook for its checks.",
    },
    TextbookPosition {
        name: "Long-side",
        title: "Checks from the long side",
        fen: "4K3/4P1k1/8/8/8/8/r7/5R2 b",
        goal: Hold,
        idea: "With three files between your rook and the pawn, the king cannot both stop the checks and keep its pawn.",
    },
    TextbookPosition {
        name: "Vancura",
        title: "Vančura's defence",
        fen: "R7/6k1/P4r2/8/2K5/8/8/8 b",
        goal: Hold,
        idea: "Attack the rook's pawn from the side, and check whenever the king comes to guard it.",
    },
    TextbookPosition {
        name: "Skewer",
        title: "The skewer on the seventh",
        fen: "R7/P4k2/8/8/8/8/6K1/r7 w",
        goal: Win,
        idea: "Swing your rook to the far corner, since taking the pawn then loses the rook to a check along the seventh rank.",
    },
];

#[cfg(test)]
mod tests;
