//! Positions to drill, and the moves of the other side.

use anyhow::{Context, anyhow};
use matebase::{Category, Color, Error, Material, Move, Outcome, Position, Query, Tablebase};
use serde::Deserialize;

use super::Refusal;
use super::position::{MoveJson, ask};
use crate::input::read_position;
use crate::server::Server;
use crate::server::origin::Trust;
use crate::words::count;

/// So many positions are looked at in search of one that makes a good drill.
const TRIES: u64 = 40;

#[derive(Deserialize)]
pub struct Wish {
    material: String,
    goal: Goal,
    /// In moves for `Win`, and in plies for `White` and `Black`.
    depth: Option<u16>,
    seed: u64,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Goal {
    Win,
    Hold,
    /// Any position with this side to move.
    White,
    Black,
}

pub fn pick(server: &Server, _: Trust, wish: Wish) -> Result<String, Refusal> {
    let (material, depth): (Material, _) = (wish.material.parse()?, wish.depth.map(u32::from));
    let with_dtm = |query: Query, plies: Option<u32>| plies.map_or(query, |plies| query.dtm(plies));
    let [white, black] = [Color::White, Color::Black].map(|turn| Query::default().turn(turn));
    let [win, draw] = [Outcome::Win, Outcome::Draw];
    let queries = match wish.goal {
        Goal::Win => [white, black]
            .map(|side| with_dtm(side.outcome(win), depth.map(|moves| 2 * moves.max(1) - 1)))
            .to_vec(),
        // The weaker side holds, best from a position that one wrong move would lose.
        Goal::Hold => {
            vec![
                black.outcome(draw).only_move(),
                white.outcome(draw).only_move(),
                black.outcome(draw),
            ]
        }
        Goal::White => vec![with_dtm(white, depth)],
        Goal::Black => vec![with_dtm(black, depth)],
    };
    for query in queries {
        if let Some(position) = server
            .oracle
            .answer(|tablebase| best_pick(tablebase, material, query, &wish))?
        {
            return Ok(position.to_string());
        }
    }
    let longest = server
        .counts(material)?
        .iter()
        .map(|counts| counts.depths.len() / 2)
        .max()
        .unwrap_or(0);
    Err(anyhow!(
        "{material} has no such position within the fifty-move rule; its longest mate takes {}",
        count(longest, "move")
    )
    .into())
}

/// A win must stand under the fifty-move rule. A draw had better not be one capture away.
fn best_pick(
    tablebase: &Tablebase,
    material: Material,
    query: Query,
    wish: &Wish,
) -> Result<Option<Position>, Error> {
    let mut dull = None;
    for attempt in 0..TRIES {
        let Some(position) = tablebase.pick(
            material,
            query,
            wish.seed.wrapping_mul(TRIES).wrapping_add(attempt),
        )?
        else {
            break;
        };
        let analysis = tablebase.probe(&position)?;
        match wish.goal {
            Goal::Win if analysis.value().category() != Category::Win => {}
            Goal::Hold
                if analysis.moves().len() < 2
                    || analysis.best().iter().any(|best| best.capture().is_some()) =>
            {
                dull = Some(position)
            }
            _ => return Ok(Some(position)),
        }
    }
    Ok(dull)
}

#[derive(Deserialize)]
pub struct Turn {
    fen: String,
    seed: u64,
}

/// A perfect move. In a draw it sets a trap, and ties are broken by the seed.
pub fn defend(server: &Server, trust: Trust, turn: Turn) -> Result<MoveJson, Refusal> {
    let (position, _) = read_position(&turn.fen)?;
    let chosen = ask(server, trust, &position, |tablebase| {
        let analysis = tablebase.probe(&position)?;
        let mut moves = analysis.best_in_time();
        fastrand::Rng::with_seed(turn.seed).shuffle(&mut moves);
        let drawn = analysis.value().outcome() == Outcome::Draw;
        let ranked = moves
            .into_iter()
            .map(|legal| Ok((drawn.then(|| ease(tablebase, legal)).transpose()?, legal)));
        Ok(ranked
            .collect::<Result<Vec<_>, Error>>()?
            .into_iter()
            .min_by_key(|(ease, _)| *ease)
            .map(|(_, legal)| legal.into()))
    });
    Ok(chosen?.context("there is no legal move")?)
}

/// How easy the reply to a drawing move is. With no wrong reply it is no trap, and giving a man away is a poor one.
fn ease(tablebase: &Tablebase, legal: &Move) -> Result<(bool, bool, usize), Error> {
    let replies = tablebase.probe(legal.after())?;
    let right = replies.best();
    Ok((
        right.len() == replies.moves().len(),
        right.iter().all(|reply| reply.capture().is_some()),
        right.len(),
    ))
}
