//! A position's answer, for people and for programs.

use std::io::{self, Write};

use anstyle::Style;
use matebase::{Analysis, Category, Color, Move, Outcome, Position, Value};
use serde::Serialize;

use crate::judge::{dtm_in_time, is_spoiled};
use crate::words::{numbered, verdict};

pub struct Answer {
    pub position: Position,
    pub analysis: Analysis,
    pub line: Option<Vec<Move>>,
}

#[derive(Serialize)]
pub struct ValueJson {
    result: String,
    dtm: Option<u32>,
    dtz: Option<u32>,
    category: String,
}

impl From<Value> for ValueJson {
    fn from(value: Value) -> ValueJson {
        ValueJson {
            result: value.outcome().to_string(),
            dtm: value.dtm(),
            dtz: value.dtz(),
            category: value.category().to_string(),
        }
    }
}

#[derive(Serialize)]
struct MoveJson<'a> {
    uci: String,
    san: &'a str,
    #[serde(flatten)]
    value: ValueJson,
}

#[derive(Serialize)]
struct AnswerJson<'a> {
    fen: String,
    #[serde(flatten)]
    value: ValueJson,
    best: Vec<&'a str>,
    moves: Vec<MoveJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<Vec<&'a str>>,
}

pub fn write_json(out: &mut impl Write, object: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, object)?;
    writeln!(out)
}

impl Answer {
    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        let moves = self.analysis.moves().iter().map(|(legal, value)| MoveJson {
            uci: legal.uci(),
            san: legal.san(),
            value: (*value).into(),
        });
        let json = AnswerJson {
            fen: self.position.to_string(),
            value: self.analysis.value().into(),
            best: self.best(),
            moves: moves.collect(),
            line: self
                .line
                .as_ref()
                .map(|line| line.iter().map(Move::san).collect()),
        };
        write_json(out, &json)
    }

    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let (turn, value, bold) = (
            self.position.turn(),
            self.analysis.value(),
            Style::new().bold(),
        );
        writeln!(out, "{}\n{}", diagram(&self.position), self.position)?;
        if self.analysis.moves().is_empty() {
            let end = if self.position.is_checkmate() {
                format!("Checkmate: {} has won", !turn)
            } else {
                "Draw by stalemate".into()
            };
            return writeln!(out, "{turn} to move. {bold}{end}{bold:#}.");
        }
        writeln!(
            out,
            "{turn} to move. {bold}{}{bold:#}.",
            verdict(turn, value.dtm())
        )?;
        for sentence in self.fifty_move_advice() {
            writeln!(out, "{sentence}")?;
        }
        writeln!(out, "Best: {bold}{}{bold:#}", self.best().join(" "))?;
        // Numbered from 1, so that the last number shows the length of the mate.
        if let Some(line) = self.line.as_deref().filter(|line| !line.is_empty()) {
            writeln!(out, "Line: {}", numbered(turn, 1, line))?;
        }
        writeln!(out)?;
        for (legal, value) in self.analysis.moves() {
            let (san, verdict) = (legal.san(), verdict(turn, value.dtm()));
            let rule = if is_spoiled(*value) {
                ", drawn by the fifty-move rule"
            } else {
                ""
            };
            match value.dtz() {
                None => writeln!(out, "  {san:8} {verdict}"),
                Some(dtz @ ..=100) => writeln!(out, "  {san:8} {verdict:19} DTZ {dtz}{rule}"),
                Some(_) => writeln!(out, "  {san:8} {verdict:19} DTZ over 100{rule}"),
            }?;
        }
        Ok(())
    }

    fn best(&self) -> Vec<&str> {
        self.analysis.best().into_iter().map(Move::san).collect()
    }

    /// What the rule does to the result, and which moves to play if the best ones mishandle the clock.
    pub fn fifty_move_advice(&self) -> Vec<String> {
        let (turn, value) = (self.position.turn(), self.analysis.value());
        let mut advice = Vec::new();
        if is_spoiled(value) {
            let loser = if value.outcome() == Outcome::Loss {
                turn
            } else {
                !turn
            };
            advice.push(format!(
                "But it is a draw by the fifty-move rule: {loser} can hold out until the clock has run out."
            ));
        }
        let quickest = dtm_in_time(&self.analysis);
        let safe: Vec<&str> = self
            .analysis
            .best_in_time()
            .into_iter()
            .map(Move::san)
            .collect();
        let moves = safe.join(" or ");
        match value.category() {
            Category::Win if quickest != value.dtm() => advice.push(format!(
                "The fastest mate would run out the fifty-move clock. To keep the win, play {moves}: {}.",
                verdict(turn, quickest)
            )),
            Category::Win if safe != self.best() => {
                advice.push(format!("Of the fastest moves, only {moves} also beats the fifty-move clock."))
            }
            Category::BlessedLoss if safe != self.best() => {
                advice.push(format!("To keep that draw, play {moves}."))
            }
            _ => {}
        }
        advice
    }
}

fn diagram(position: &Position) -> String {
    let mut squares = ['.'; 64];
    for man in position.men() {
        let letter = man.role().letter();
        squares[usize::from(man.square().index())] = if man.color() == Color::White {
            letter
        } else {
            letter.to_ascii_lowercase()
        };
    }
    let ranks = squares.chunks(8).enumerate().rev().map(|(rank, squares)| {
        format!(
            "{} {}\n",
            rank + 1,
            squares
                .iter()
                .flat_map(|&square| [' ', square])
                .collect::<String>()
        )
    });
    ranks.chain(["   a b c d e f g h\n".into()]).collect()
}
