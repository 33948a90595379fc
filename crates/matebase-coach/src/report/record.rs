//! The counts of a report: for all games, for a kind of ending, or for a player.

use std::fmt;
use std::ops::AddAssign;

use serde::Serialize;

/// The fewest cases from which a share is given, or a conclusion drawn.
pub(super) const HANDFUL: u64 = 10;

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Record {
    /// The games that reached the ending.
    pub games: u64,
    pub wins: Chances,
    pub draws: Chances,
    pub points_lost: Points,
    /// The games in which any points were lost.
    pub games_with_points_lost: u64,
    /// The moves that are proved to change the result.
    pub mistakes: u64,
    pub moves_judged: u64,
    pub moves_open: u64,
    /// How many of the open moves the engine takes for mistakes.
    pub moves_suspect: u64,
}

/// Wins to convert, or draws to hold. It is displayed as "3 of 4", or with enough of them as "30 of 40 (75%)".
#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Chances {
    pub had: u64,
    pub kept: u64,
}

/// A number of half points. It is displayed as "1½", and is a number of whole points in JSON.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Points(pub u64);

impl Chances {
    /// One chance.
    pub fn one(is_kept: bool) -> Chances {
        Chances {
            had: 1,
            kept: is_kept.into(),
        }
    }

    /// The share that was kept, from 0 to 1. `None` for fewer than [`HANDFUL`] chances.
    pub fn share(self) -> Option<f64> {
        (self.had >= HANDFUL).then(|| self.kept as f64 / self.had as f64)
    }
}

impl AddAssign for Record {
    fn add_assign(&mut self, other: Record) {
        for (own, other) in [
            (&mut self.games, other.games),
            (&mut self.wins.had, other.wins.had),
            (&mut self.wins.kept, other.wins.kept),
            (&mut self.draws.had, other.draws.had),
            (&mut self.draws.kept, other.draws.kept),
            (&mut self.points_lost.0, other.points_lost.0),
            (
                &mut self.games_with_points_lost,
                other.games_with_points_lost,
            ),
            (&mut self.mistakes, other.mistakes),
            (&mut self.moves_judged, other.moves_judged),
            (&mut self.moves_open, other.moves_open),
            (&mut self.moves_suspect, other.moves_suspect),
        ] {
            *own += other;
        }
    }
}

impl fmt::Display for Chances {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Chances { had, kept } = self;
        f.pad(&match self.share() {
            _ if *had == 0 => "-".into(),
            Some(share) => format!("{kept} of {had} ({:.0}%)", 100.0 * share),
            None => format!("{kept} of {had}"),
        })
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match (self.0 / 2, self.0 % 2) {
            (whole, 0) => whole.to_string(),
            (0, _) => "½".into(),
            (whole, _) => format!("{whole}½"),
        })
    }
}

impl Serialize for Points {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.0 as f64 / 2.0)
    }
}

/// The headings of [`Record::cells`].
pub(super) const COLUMNS: [&str; 6] = [
    "Games",
    "Wins converted",
    "Draws held",
    "Points lost",
    "Mistakes",
    "Open moves",
];

impl Record {
    /// The record's row of a table.
    pub fn cells(&self) -> [String; 6] {
        let cells: [&dyn fmt::Display; 6] = [
            &self.games,
            &self.wins,
            &self.draws,
            &self.points_lost,
            &self.mistakes,
            &self.moves_open,
        ];
        cells.map(ToString::to_string)
    }
}
