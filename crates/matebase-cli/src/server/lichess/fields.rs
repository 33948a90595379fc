//! What the API says of any position, always for its side to move.

use matebase::{Outcome, Position, Value};
use serde::Serialize;

use matebase_coach::is_dead;

/// In the API's order of rank. Our DTZ is never rounded, so its four doubtful categories do not occur.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Category {
    Loss,
    Unknown,
    BlessedLoss,
    Draw,
    CursedWin,
    Win,
}

impl Category {
    pub fn reversed(self) -> Category {
        use Category::*;
        [Win, Unknown, CursedWin, Draw, BlessedLoss, Loss][self as usize]
    }
}

/// Positive if the side to move wins, 0 in a draw, and -1 if it is mated.
#[derive(Clone, Copy, Serialize)]
pub struct Dtz {
    pub dtz: Option<i64>,
    precise_dtz: Option<i64>,
}

impl Dtz {
    pub fn of(value: Option<Value>) -> Dtz {
        let dtz = value.map(|value| signed(value, value.dtz().map(|plies| plies.max(1))));
        Dtz {
            dtz,
            precise_dtz: dtz.filter(|dtz| dtz.abs() <= 100),
        }
    }
}

fn signed(value: Value, plies: Option<u32>) -> i64 {
    i64::from(plies.unwrap_or(0))
        * if value.outcome() == Outcome::Win {
            1
        } else {
            -1
        }
}

/// The order of the fields is part of the API: some clients search the text.
#[derive(Serialize)]
pub struct Fields {
    pub checkmate: bool,
    pub stalemate: bool,
    variant_win: bool,
    variant_loss: bool,
    pub insufficient_material: bool,
    #[serde(flatten)]
    pub dtz: Dtz,
    pub dtm: Option<i64>,
    dtw: Option<i64>,
    dtc: Option<i64>,
    pub category: Category,
}

impl Fields {
    pub fn new(position: &Position, value: Option<Value>, clock_a_ply_ago: u32) -> Fields {
        let (checkmate, stalemate, insufficient_material) = (
            position.is_checkmate(),
            position.is_stalemate(),
            is_dead(position),
        );
        let (dtz, too_late) = (Dtz::of(value), clock_a_ply_ago >= 100);
        let loss = |late: bool| {
            if late {
                Category::BlessedLoss
            } else {
                Category::Loss
            }
        };
        let category = match dtz.dtz {
            _ if stalemate || insufficient_material => Category::Draw,
            _ if checkmate => loss(too_late),
            Some(0) => Category::Draw,
            Some(dtz) => {
                let loss = loss(too_late || dtz.abs() + i64::from(position.clock()) > 100);
                if dtz < 0 { loss } else { loss.reversed() }
            }
            None => Category::Unknown,
        };
        let dtm = value
            .filter(|_| !checkmate)
            .map(|value| signed(value, value.dtm()));
        Fields {
            checkmate,
            stalemate,
            variant_win: false,
            variant_loss: false,
            insufficient_material,
            dtz,
            dtm,
            dtw: None,
            dtc: None,
            category,
        }
    }
}
