//! What the API says of any position, always for its side to move.

use matebase::{Bounds, Category, Outcome, Position};
use matebase_coach::is_dead;
use serde::Serialize;

use super::lookup::Probed;

/// The categories, in the API's order of rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ApiCategory {
    Loss,
    Unknown,
    /// A loss or a blessed loss: the DTZ is rounded, and that ply decides.
    SyzygyLoss,
    /// A loss or a blessed loss: there is no DTZ.
    MaybeLoss,
    BlessedLoss,
    Draw,
    CursedWin,
    MaybeWin,
    SyzygyWin,
    Win,
}

impl ApiCategory {
    pub fn reversed(self) -> ApiCategory {
        use ApiCategory::*;
        match self {
            Loss => Win,
            SyzygyLoss => SyzygyWin,
            MaybeLoss => MaybeWin,
            BlessedLoss => CursedWin,
            Unknown | Draw => self,
            CursedWin => BlessedLoss,
            MaybeWin => MaybeLoss,
            SyzygyWin => SyzygyLoss,
            Win => Loss,
        }
    }

    /// The category of these bounds. `is_too_late` says that the clock had run out before the last move.
    fn of(bounds: Bounds, is_too_late: bool) -> ApiCategory {
        let as_loss = match bounds.category() {
            Some(Category::Draw) => ApiCategory::Draw,
            _ if is_too_late => ApiCategory::BlessedLoss,
            Some(Category::Win | Category::Loss) => ApiCategory::Loss,
            Some(Category::CursedWin | Category::BlessedLoss) => ApiCategory::BlessedLoss,
            None if bounds.rounded_dtz().is_some() => ApiCategory::SyzygyLoss,
            None => ApiCategory::MaybeLoss,
        };
        match bounds.at_least() {
            Outcome::Win => as_loss.reversed(),
            Outcome::Draw | Outcome::Loss => as_loss,
        }
    }
}

/// A DTZ in plies: positive if the side to move wins, 0 in a draw, -1 if it is mated, and `None` if it is not known.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Dtz {
    /// The DTZ, which may be a ply short if a Syzygy file has rounded it.
    pub dtz: Option<i64>,
    precise_dtz: Option<i64>,
    /// Stands in for `dtz` in the order of moves, where an unknown one over 100 is the longest.
    #[serde(skip)]
    pub for_order: Option<i64>,
}

impl Dtz {
    pub fn of(probed: Option<Probed>) -> Dtz {
        let Some(Probed { bounds, .. }) = probed else {
            return Dtz::default();
        };
        let precise_dtz = signed(bounds, bounds.dtz().map(|plies| plies.max(1)));
        let dtz = precise_dtz.or(signed(bounds, bounds.rounded_dtz()));
        let longest = bounds.is_dtz_over_100().then_some(u32::MAX);
        Dtz {
            dtz,
            precise_dtz,
            for_order: dtz.or(signed(bounds, longest)),
        }
    }
}

fn signed(bounds: Bounds, plies: Option<u32>) -> Option<i64> {
    match bounds.at_least() {
        Outcome::Win => plies.map(i64::from),
        Outcome::Draw => Some(0),
        Outcome::Loss => plies.map(|plies| -i64::from(plies)),
    }
}

/// One position's fields. Their order is part of the API: some clients search the text.
#[derive(Serialize)]
pub struct PositionFields {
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
    pub category: ApiCategory,
}

impl PositionFields {
    pub fn new(
        position: &Position,
        probed: Option<Probed>,
        clock_a_ply_ago: u32,
    ) -> PositionFields {
        let (checkmate, stalemate, insufficient_material) = (
            position.is_checkmate(),
            position.is_stalemate(),
            is_dead(position),
        );
        let is_too_late = clock_a_ply_ago >= 100;
        let category = match probed {
            _ if stalemate || insufficient_material => ApiCategory::Draw,
            _ if checkmate && is_too_late => ApiCategory::BlessedLoss,
            _ if checkmate => ApiCategory::Loss,
            Some(probed) => ApiCategory::of(probed.bounds, is_too_late),
            None => ApiCategory::Unknown,
        };
        let dtm = probed
            .filter(|probed| probed.has_dtm && !checkmate)
            .and_then(|Probed { bounds, .. }| signed(bounds, bounds.dtm()));
        PositionFields {
            checkmate,
            stalemate,
            variant_win: false,
            variant_loss: false,
            insufficient_material,
            dtz: Dtz::of(probed),
            dtm,
            dtw: None,
            dtc: None,
            category,
        }
    }
}
