//! A position's answer as text, and JSON in lines.

use std::io::{self, Write};

use anstyle::Style;
use matebase::{Move, Position};
use matebase_coach::diagram::in_letters;
use matebase_coach::reasons::reason;
use matebase_coach::words::numbered;
use matebase_coach::{JudgedMove, Judgement};
use serde::Serialize;

pub const BOLD: Style = Style::new().bold();

pub fn write_json(out: &mut impl Write, object: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, object)?;
    writeln!(out)
}

/// The diagram and the FEN.
pub fn write_heading(out: &mut impl Write, position: &Position) -> io::Result<()> {
    out.write_all(in_letters(position).as_bytes())?;
    writeln!(out, "\n{position}")
}

pub fn write_judgement(
    out: &mut impl Write,
    judgement: &Judgement,
    line: &[Move],
    is_zugzwang: bool,
) -> io::Result<()> {
    let turn = judgement.game().now().turn();
    writeln!(
        out,
        "{turn} to move. {BOLD}{}{BOLD:#}.",
        judgement.headline()
    )?;
    if judgement.moves().is_empty() {
        return Ok(());
    }
    for sentence in judgement.advice() {
        writeln!(out, "{sentence}")?;
    }
    let best = judgement.best().join(" ");
    if !best.is_empty() {
        writeln!(out, "{}: {BOLD}{best}{BOLD:#}", judgement.best_label())?;
    }
    write_marks(out, judgement, is_zugzwang)?;
    if !line.is_empty() {
        // The line is numbered from 1, so that its last number shows the length of the mate.
        writeln!(out, "Line: {}", numbered(turn, 1, line))?;
    }
    writeln!(out)?;
    let mut moves = judgement.moves().iter();
    moves.try_for_each(|judged| write_move(out, judged))
}

/// Tells of an only move and a mutual zugzwang. Both ignore the clock, which is said where the rule draws.
fn write_marks(out: &mut impl Write, judgement: &Judgement, is_zugzwang: bool) -> io::Result<()> {
    let worth = judgement.worth();
    let proviso = if worth.is_spoiled() {
        ", with the clock ignored"
    } else {
        ""
    };
    if let Some(only) = judgement.only_move() {
        let outcome = worth.bounds().at_least();
        writeln!(
            out,
            "Only move: {} alone keeps the {outcome}{proviso}.",
            only.san()
        )?;
        let why = judgement.hint().and_then(|only| reason(judgement, only));
        why.iter().try_for_each(|why| writeln!(out, "{why}"))?;
    }
    if is_zugzwang {
        writeln!(
            out,
            "Mutual zugzwang: each side would do better if the other had to move{proviso}."
        )?;
    }
    Ok(())
}

fn write_move(
    out: &mut impl Write,
    JudgedMove { legal, worth, .. }: &JudgedMove,
) -> io::Result<()> {
    let san = legal.san();
    let bounds = worth.bounds();
    let dtz = match (bounds.dtz(), bounds.rounded_dtz()) {
        (Some(dtz), _) => format!("DTZ {dtz}"),
        (_, Some(dtz)) => format!("DTZ {dtz} or {}", dtz + 1),
        _ if bounds.is_dtz_over_100() => "DTZ over 100".into(),
        _ => return writeln!(out, "  {san:8} {worth}"),
    };
    if worth.is_spoiled() {
        let outcome = bounds.at_least();
        writeln!(out, "  {san:8} {worth}, else a {outcome}; {dtz}")
    } else {
        writeln!(out, "  {san:8} {worth:19} {dtz}")
    }
}
