//! All that the page shows of a position. The page itself knows no rule of movement.

use anyhow::anyhow;
use matebase::{Error, Move, Position, Tablebase};
use matebase_coach::{Game, Judgement, ValueJson, Verdict, is_dead};
use serde::{Deserialize, Serialize};

use super::Refusal;
use crate::input::read_position;
use crate::server::Server;
use crate::server::origin::Trust;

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
    let judgement = Judgement::new(tablebase, &Game::new(position.clone()))?;
    let (value, moves) = (judgement.worth().value(), judged_moves(&judgement));
    let line = judgement.line()?;
    let passed = Position::from_men(position.men(), !position.turn())
        .ok()
        .filter(|_| !position.may_castle());
    let other = passed.map(|passed| tablebase.value(&passed)).transpose()?;
    let solved = Solved {
        value: value.into(),
        verdict: judgement.worth().to_string(),
        line: line.iter().map(MoveJson::from).collect(),
        // Loss, draw and win count 0, 1 and 2, so two draws make 2.
        mutual_zugzwang: other
            .is_some_and(|other| value.outcome() as u8 + (other.outcome() as u8) < 2),
        advice: judgement.advice(),
    };
    Ok((moves, solved))
}

fn judged_moves(judgement: &Judgement) -> Vec<MoveJson> {
    let moves = judgement.moves().iter().map(|judged| MoveJson {
        judged: Some(Judged {
            value: judged.worth.value().into(),
            verdict: judged.verdict,
            cost: judged.cost.unwrap_or(0),
        }),
        ..(&judged.legal).into()
    });
    moves.collect()
}
