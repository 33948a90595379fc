//! A position's answer as text, and JSON in lines.

use std::io::{self, Write};

use anstyle::Style;
use matebase::{Color, Position};
use matebase_coach::words::{numbered, verdict};
use matebase_coach::{Answer, is_spoiled};
use serde::Serialize;

pub fn write_json(out: &mut impl Write, object: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, object)?;
    writeln!(out)
}

pub fn write_text(answer: &Answer, out: &mut impl Write) -> io::Result<()> {
    let (turn, value, bold) = (
        answer.position.turn(),
        answer.analysis.value(),
        Style::new().bold(),
    );
    writeln!(out, "{}\n{}", diagram(&answer.position), answer.position)?;
    if answer.analysis.moves().is_empty() {
        let end = if answer.position.is_checkmate() {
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
    for sentence in answer.fifty_move_advice() {
        writeln!(out, "{sentence}")?;
    }
    writeln!(out, "Best: {bold}{}{bold:#}", answer.best().join(" "))?;
    // Numbered from 1, so that the last number shows the length of the mate.
    if let Some(line) = answer.line.as_deref().filter(|line| !line.is_empty()) {
        writeln!(out, "Line: {}", numbered(turn, 1, line))?;
    }
    writeln!(out)?;
    for (legal, value) in answer.analysis.moves() {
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
