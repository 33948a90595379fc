//! All that the page shows of a position. The page itself knows no rule of movement.

use anyhow::anyhow;
use matebase::{Analysis, Error, Move, Position, Tablebase};
use matebase_coach::{Answer, ValueJson, Verdict, is_dead, is_spoiled, judge, line_in_time};
use serde::{Deserialize, Serialize};

use super::Refusal;
use crate::input::read_position;
use crate::server::Server;
use crate::server::origin::Trust;
use crate::words::verdict;

#[derive(Deserialize)]
pub struct Question {
    /// In any form that `probe` reads.
    fen: String,
}

#[derive(Serialize)]
pub struct PositionJson {
    fen: String,
    material: String,
    check: bool,
    /// No series of moves can mate.
    dead: bool,
    notes: Vec<String>,
    moves: Vec<MoveJson>,
    solved: Option<Solved>,
    unsolved: Option<Refusal>,
}

#[derive(Serialize)]
struct Solved {
    #[serde(flatten)]
    value: ValueJson,
    verdict: String,
    advice: Vec<String>,
    line: Vec<MoveJson>,
    mutual_zugzwang: bool,
}

#[derive(Serialize)]
pub struct MoveJson {
    uci: String,
    san: String,
    fen: String,
    judged: Option<Judged>,
}

#[derive(Serialize)]
struct Judged {
    #[serde(flatten)]
    value: ValueJson,
    verdict: Verdict,
    cost: u32,
}

impl From<&Move> for MoveJson {
    fn from(legal: &Move) -> MoveJson {
        MoveJson {
            uci: legal.uci(),
            san: legal.san().into(),
            fen: legal.after().to_string(),
            judged: None,
        }
    }
}

/// The clean FEN, or why there is none. No table is touched.
pub fn check(_: &Server, _: Trust, question: Question) -> Result<String, Refusal> {
    Ok(read_position(&question.fen)?.0.to_string())
}

pub fn describe(
    server: &Server,
    trust: Trust,
    question: Question,
) -> Result<PositionJson, Refusal> {
    let (position, notes) = read_position(&question.fen)?;
    let (moves, solved, unsolved) = match ask(server, trust, &position, |tablebase| {
        solve(tablebase, &position)
    }) {
        Ok((moves, solved)) => (moves, Some(solved), None),
        Err(refusal) => (
            position.moves().iter().map(MoveJson::from).collect(),
            None,
            Some(refusal),
        ),
    };
    let (fen, material) = (position.to_string(), position.material().to_string());
    Ok(PositionJson {
        fen,
        material,
        check: position.is_check(),
        dead: is_dead(&position),
        notes,
        moves,
        solved,
        unsolved,
    })
}

pub fn ask<T>(
    server: &Server,
    trust: Trust,
    position: &Position,
    question: impl Fn(&Tablebase) -> Result<T, Error>,
) -> Result<T, Refusal> {
    if !Server::may_solve(position, trust) {
        return Err(anyhow!("castling with so many men is not solved for another site").into());
    }
    Ok(server.oracle.answer(question)?)
}

fn solve(tablebase: &Tablebase, position: &Position) -> Result<(Vec<MoveJson>, Solved), Error> {
    let analysis = tablebase.probe(position)?;
    let (value, moves) = (analysis.value(), judged_moves(&analysis));
    let line = if is_spoiled(value) {
        tablebase.line(position)?
    } else {
        line_in_time(tablebase, position)?
    };
    let passed = Position::from_men(position.men(), !position.turn())
        .ok()
        .filter(|_| !position.may_castle());
    let other = passed.map(|passed| tablebase.value(&passed)).transpose()?;
    let solved = Solved {
        value: value.into(),
        verdict: verdict(position.turn(), value.dtm()),
        line: line.iter().map(MoveJson::from).collect(),
        // Loss, draw and win count 0, 1 and 2, so two draws make 2.
        mutual_zugzwang: other
            .is_some_and(|other| value.outcome() as u8 + (other.outcome() as u8) < 2),
        advice: Answer {
            position: position.clone(),
            analysis,
            line: None,
        }
        .fifty_move_advice(),
    };
    Ok((moves, solved))
}

fn judged_moves(analysis: &Analysis) -> Vec<MoveJson> {
    let moves = analysis.moves().iter().map(|(legal, value)| {
        let (verdict, cost) = judge(analysis, *value);
        MoveJson {
            judged: Some(Judged {
                value: (*value).into(),
                verdict,
                cost,
            }),
            ..legal.into()
        }
    });
    moves.collect()
}
