//! The page's maps, corresponding squares and reasons.

use std::time::Duration;

use matebase::{Color, Effort, Error, Move, Position, Prover, Square, Tablebase};
use serde::Serialize;

use super::position::ShortfallJson;
use crate::drill::recalling;
use crate::maps::{Numbering, Sign, caption, legend, marks};
use crate::reasons::{reason, square_to_map};
use crate::sizes::SMALL;
use crate::{Game, Judge};

/// A request for a map, or for the corresponding squares.
#[derive(Debug)]
pub(super) struct MapRequest {
    pub position: Position,
    /// The time for proofs, beyond the small endings.
    pub time: Duration,
}

#[derive(Debug, Serialize)]
pub(super) struct PageMapJson {
    caption: String,
    marks: Vec<MarkJson>,
    legend: Vec<SignJson>,
    /// How many squares are not settled.
    open: usize,
    shortfall: Option<ShortfallJson>,
}

#[derive(Debug, Serialize)]
struct MarkJson {
    square: String,
    sign: Sign,
    mate_in: Option<u32>,
    /// The position with the man on this square.
    fen: String,
}

#[derive(Debug, Serialize)]
struct SignJson {
    sign: Sign,
    symbol: &'static str,
    meaning: String,
}

#[derive(Debug, Serialize)]
pub(super) struct NumberedSquaresJson {
    /// The squares of each number, from 1.
    groups: Vec<GroupJson>,
    /// How many placements of the kings are not settled.
    open: usize,
    shortfall: Option<ShortfallJson>,
}

#[derive(Debug, Serialize)]
struct GroupJson {
    white: Vec<String>,
    black: Vec<String>,
}

#[derive(Debug, Serialize)]
pub(super) struct ReasonJson {
    reason: Option<String>,
    /// The square of the man whose map after the move tells most.
    square: String,
}

impl MapRequest {
    /// The map of the man on a square, with either side to move.
    pub fn map(
        &self,
        tablebase: &Tablebase,
        from: Square,
        turn: Color,
    ) -> Result<PageMapJson, Error> {
        let placed = |to| self.position.with_man_moved(from, to, turn);
        // With the other side to move, the man's own square may be illegal although others are not.
        let is_legal = |&to: &Square| placed(to).is_ok();
        let start = [from].into_iter().chain(Square::all()).find(is_legal);
        let start = start.unwrap_or(from);
        let position = match self.position.man_on(from) {
            Some(_) => placed(start)?,
            None => self.position.clone(),
        };
        let map = Prover::new(tablebase).map(&position, start, &self.effort())?;
        let marks = marks(&map);
        let explained = |sign: Sign| SignJson {
            sign,
            symbol: sign.symbol(),
            meaning: sign.meaning(map.man().color()),
        };
        let mut json = PageMapJson {
            caption: caption(&map),
            marks: Vec::new(),
            legend: legend(&marks).into_iter().map(explained).collect(),
            open: map.open(),
            shortfall: map.shortfall().map(ShortfallJson::from),
        };
        for mark in marks {
            json.marks.push(MarkJson {
                square: mark.square.to_string(),
                sign: mark.sign,
                mate_in: mark.mate_in,
                fen: placed(mark.square)?.to_string(),
            });
        }
        Ok(json)
    }

    pub fn corresponding(&self, tablebase: &Tablebase) -> Result<NumberedSquaresJson, Error> {
        let found = Prover::new(tablebase).corresponding(&self.position, &self.effort())?;
        let names = |squares: &[Square]| squares.iter().map(Square::to_string).collect();
        let numbering = Numbering::new(found.pairs());
        let groups = numbering.groups().iter().map(|[white, black]| GroupJson {
            white: names(white),
            black: names(black),
        });
        Ok(NumberedSquaresJson {
            groups: groups.collect(),
            open: found.open().len(),
            shortfall: found.shortfall().map(ShortfallJson::from),
        })
    }

    /// The effort for a map. A small ending is never proved, so that a handle which may not solve it says that it lacks
    /// it.
    fn effort(&self) -> Effort {
        let is_small = self.position.material().men() <= SMALL;
        let time = if is_small { Duration::ZERO } else { self.time };
        Effort::default().time(time).distances()
    }
}

/// The reason for a move. Beyond the small endings, the position is judged by what is known of it already.
pub(super) fn explain(
    tablebase: &Tablebase,
    game: &Game,
    played: &Move,
) -> Result<ReasonJson, Error> {
    let judge = match game.now().material().men() {
        ..=SMALL => Judge::quick(tablebase),
        _ => recalling(tablebase),
    };
    let judgement = judge.judge(game)?;
    let judged = judgement.move_to(played.after());
    Ok(ReasonJson {
        reason: judged.and_then(|judged| reason(&judgement, judged)),
        square: square_to_map(played).to_string(),
    })
}
