//! One side's play in one ending: its counts, and the places where it gave something away.

use std::collections::BTreeMap;
use std::ops::Range;

use matebase::{Color, Outcome, Position, Role};
use serde::Serialize;

use super::kind::EndingKind;
use super::played::JudgedPly;
use super::record::{Chances, Points, Record};
use crate::words::{color_name, either};
use crate::{Verdict, is_dead};

/// A place where points went, or a mistake after which they came back.
#[derive(Serialize)]
pub(super) struct Case {
    pub game: u64,
    /// "White – Black, Event, Date", as far as the tags say.
    pub title: String,
    pub player: Option<String>,
    #[serde(serialize_with = "in_lower_case")]
    side: Color,
    pub ending: &'static str,
    #[serde(rename = "fen", serialize_with = "crate::words::as_text")]
    pub position: Position,
    cause: Cause,
    /// The least that the player is proved to have had.
    had: &'static str,
    pub points_lost: Points,
    #[serde(skip_serializing_if = "Option::is_none")]
    played: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    right: Vec<String>,
    /// What happened, in whole sentences.
    pub text: String,
    /// The address of the case's drill.
    pub drill: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Cause {
    Mistake,
    /// The game ended in a position that was worth more: by resignation, by agreement or on time.
    Result,
    /// The next move is not settled.
    Open,
}

pub(super) struct SidePlay<'a> {
    pub judged_plies: &'a [JudgedPly],
    pub kinds: &'a [EndingKind],
    pub side: Color,
    /// The game's result for the side, if it has one.
    pub score: Option<Outcome>,
    /// The last position is the one in which the game ended.
    pub is_whole: bool,
}

impl SidePlay<'_> {
    /// The counts for the whole ending. They leave out the games.
    pub fn record(&self) -> Record {
        self.record_of(0..self.judged_plies.len())
    }

    /// The counts for each kind of ending that the game went through.
    pub fn records(&self) -> impl Iterator<Item = (EndingKind, Record)> {
        let mut start = 0;
        self.kinds.chunk_by(|a, b| a == b).map(move |spell| {
            start += spell.len();
            (spell[0], self.record_of(start - spell.len()..start))
        })
    }

    /// The side's cases in the order of play, with no names yet. `board` is the address of the page.
    pub fn cases(&self, board: &str) -> Vec<Case> {
        let mut points: BTreeMap<usize, Points> = BTreeMap::new();
        for ply in self.own(0..self.judged_plies.len()) {
            if self.judged_plies[ply].mistake.is_some() {
                points.insert(ply, Points(0));
            }
        }
        for ply in self.losses() {
            points.entry(ply).or_default().0 += 1;
        }
        let cases = points.into_iter();
        Vec::from_iter(cases.map(|(ply, points)| self.case(ply, points, board)))
    }

    /// For each half point that the side had and did not get, the last position in which it was proved to be his.
    fn losses(&self) -> impl Iterator<Item = usize> {
        let lost = [Outcome::Draw, Outcome::Win].into_iter();
        let lost = lost.filter(|&level| self.score.is_some_and(|score| score < level));
        lost.filter_map(|level| {
            (self.judged_plies.iter()).rposition(|judged| judged.least(self.side) >= level)
        })
    }

    fn own(&self, plies: Range<usize>) -> impl Iterator<Item = usize> {
        plies.filter(|&ply| self.judged_plies[ply].position.turn() == self.side)
    }

    /// The counts for some plies. A win or a draw is kept if the game gave it, or if it was carried on into the next
    /// kind of ending.
    fn record_of(&self, plies: Range<usize>) -> Record {
        let mut record = Record::default();
        let judged_plies = &self.judged_plies[plies.clone()];
        if let Some(score) = self.score {
            let next = self
                .judged_plies
                .get(plies.end)
                .map(|next| next.least(self.side));
            let kept = score.max(next.unwrap_or(Outcome::Loss));
            let has = |judged: &JudgedPly, result| judged.least(self.side) == result;
            if judged_plies.iter().any(|judged| has(judged, Outcome::Win)) {
                record.wins = Chances::one(kept == Outcome::Win);
            } else if (judged_plies.iter())
                .any(|judged| has(judged, Outcome::Draw) && self.may_lose(judged))
            {
                record.draws = Chances::one(kept > Outcome::Loss);
            }
        }
        record.points_lost.0 = self.losses().filter(|ply| plies.contains(ply)).count() as u64;
        for judged in self.own(plies).map(|ply| &self.judged_plies[ply]) {
            match judged.verdict {
                Some(Verdict::Open) => record.moves_open += 1,
                Some(_) => record.moves_judged += 1,
                None => {}
            }
            record.moves_suspect += u64::from(judged.is_suspect);
            record.mistakes += u64::from(judged.mistake.is_some());
        }
        record
    }

    /// Whether a draw needs holding. It does not against a bare king, or once the game is over.
    fn may_lose(&self, JudgedPly { position, .. }: &JudgedPly) -> bool {
        let mut men = position.men();
        men.any(|man| man.color() != self.side && man.role() != Role::King)
            && !is_dead(position)
            && !position.is_stalemate()
    }

    fn case(&self, ply: usize, points: Points, board: &str) -> Case {
        let (judged, side) = (&self.judged_plies[ply], self.side);
        let had = judged.least(side);
        let mistake = judged
            .mistake
            .as_ref()
            .filter(|_| judged.position.turn() == side);
        let (cause, text) = match mistake {
            Some(mistake) => {
                let fault = match mistake.leaves {
                    Outcome::Loss => "loses",
                    _ => "lets the win go",
                };
                let right = match either(&mistake.right) {
                    moves if moves.is_empty() => moves,
                    moves => format!(" {moves} keeps the {had}."),
                };
                (
                    Cause::Mistake,
                    format!("{}?? {fault}.{right}", mistake.played),
                )
            }
            None if ply + 1 == self.judged_plies.len() && self.is_whole => {
                let end = if self.score == Some(Outcome::Draw) {
                    "drawn"
                } else {
                    "lost"
                };
                let text =
                    format!("The game was {end} in this position, in which {side} has a {had}.");
                (Cause::Result, text)
            }
            None => {
                let number = judged.position.move_number();
                let text = format!(
                    "At move {number}, {side} still has a {had}. Where it went is not settled."
                );
                (Cause::Open, text)
            }
        };
        let drilled = self
            .own(0..ply + 1)
            .last()
            .map(|ply| &self.judged_plies[ply]);
        Case {
            game: 0,
            title: String::new(),
            player: None,
            side,
            ending: self.kinds[ply].name(),
            position: judged.position.clone(),
            cause,
            had: had.name(),
            points_lost: points,
            played: mistake.map(|mistake| mistake.played.clone()),
            right: mistake.map_or(Vec::new(), |mistake| mistake.right.clone()),
            text,
            drill: drilled.and_then(|judged| drill(board, judged)),
        }
    }
}

/// The address of the drill of a position, if the side to move has anything to play for.
fn drill(board: &str, judged: &JudgedPly) -> Option<String> {
    let goal = match judged.least(judged.position.turn()) {
        Outcome::Win => "win",
        Outcome::Draw => "hold",
        Outcome::Loss => return None,
    };
    let fen = judged.position.to_string().replace(' ', "+");
    Some(format!("{board}?mode=drill&goal={goal}&fen={fen}"))
}

impl Case {
    /// The heading, as in "Game 7: Pupil – Coach".
    pub fn heading(&self) -> String {
        match &*self.title {
            "" => format!("Game {}", self.game),
            title => format!("Game {}: {title}", self.game),
        }
    }

    /// Who gave what away: "Pupil, with White: ½ point".
    pub fn cost(&self) -> String {
        let side = self.side;
        let who = match &self.player {
            Some(player) => format!("{player}, with {side}"),
            None => side.to_string(),
        };
        match self.points_lost {
            Points(0) => format!("{who}: it cost no point in the end"),
            points => format!("{who}: {points} point"),
        }
    }
}

fn in_lower_case<S: serde::Serializer>(side: &Color, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(color_name(*side))
}
