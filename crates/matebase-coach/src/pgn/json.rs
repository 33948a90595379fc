//! An annotated game as JSON.

use matebase::Move;
use serde::Serialize;

use super::Replay;
use super::signal::is_excused;
use crate::proof::BoundsJson;
use crate::{OpinionJson, Remark, ValueJson, Verdict};

/// An annotated game, as `annotate --json` prints it after the game's number.
#[derive(Serialize)]
pub struct GameJson<'a> {
    white: Option<String>,
    black: Option<String>,
    final_fen: String,
    final_value: Option<ValueJson>,
    moves: Vec<AnnotatedMoveJson<'a>>,
    /// The move at which the game breaks off.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

#[derive(Serialize)]
struct AnnotatedMoveJson<'a> {
    /// The move's place in the game, from 1.
    ply: usize,
    fen: String,
    san: &'a str,
    best: &'a [String],
    keeps_result: &'a [String],
    verdict: Verdict,
    threefold_repetition: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    line: Vec<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    by_proof: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<BoundsJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<BoundsJson>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    may_be_signal: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    suspect: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    opinion: Option<&'a OpinionJson>,
}

impl Replay<'_> {
    /// The judged moves, given one remark for each of the game's last positions.
    pub fn to_json<'a>(&'a self, remarks: &'a [Remark]) -> GameJson<'a> {
        let plies = self.sans.iter().zip(&self.boards).enumerate().rev();
        let judged =
            plies
                .zip(remarks.iter().rev())
                .filter_map(|((ply, (san, before)), remark)| {
                    let judged = remark.judged.as_ref()?;
                    Some(AnnotatedMoveJson {
                        ply: ply + 1,
                        fen: before.fen(),
                        san,
                        best: &judged.best,
                        keeps_result: &judged.keeping,
                        verdict: judged.verdict,
                        threefold_repetition: remark.threefold,
                        line: remark.line.iter().map(Move::san).collect(),
                        by_proof: judged.bounds.is_some(),
                        before: judged.bounds.map(|[before, _]| before.into()),
                        after: judged.bounds.map(|[_, after]| after.into()),
                        may_be_signal: is_excused(remark),
                        suspect: judged.is_suspect,
                        opinion: judged.opinion.as_ref(),
                    })
                });
        let mut moves: Vec<AnnotatedMoveJson> = judged.collect();
        moves.reverse();
        GameJson {
            white: self.game.tag_text("White"),
            black: self.game.tag_text("Black"),
            final_fen: self.boards[self.sans.len()].fen(),
            final_value: remarks.last().and_then(|last| last.value.clone()),
            moves,
            error: self.bad_move().map(|error| error.to_string()),
        }
    }
}
