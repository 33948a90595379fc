//! The diagrams that a notebook shows, and the words below them, which are those of the command.

use matebase::Position;
use matebase_coach::Judgement;
use matebase_coach::ending::read_result;
use matebase_coach::maps::position_svg;
use matebase_coach::words::{mates_in, results_in_words};
use pyo3::prelude::*;

use crate::errors::{bad_input, exception};

/// A position as SVG, with a title and some lines below it.
#[pyfunction]
pub fn diagram(fen: &str, title: &str, lines: Vec<String>) -> PyResult<String> {
    let position = fen.parse().map_err(exception)?;
    Ok(position_svg(&position, title, &lines, matebase_cli::PIECES))
}

/// The bounds of a position's side to move in words, or its mate if `dtm` is given.
#[pyfunction]
pub fn verdict(fen: &str, at_least: &str, at_most: &str, dtm: Option<u32>) -> PyResult<String> {
    let turn = fen.parse::<Position>().map_err(exception)?.turn();
    let result = |name| read_result(name).map_err(bad_input);
    Ok(match dtm {
        Some(1..) => mates_in(turn, dtm),
        _ => results_in_words(result(at_least)?, result(at_most)?, turn),
    })
}

/// An answer's verdict, what the clock and the history do to it, and the moves to play.
pub fn caption(judgement: &Judgement) -> Vec<String> {
    let mut caption = vec![judgement.headline()];
    caption.extend(judgement.advice());
    let best = judgement.best().join(" ");
    if !best.is_empty() {
        caption.push(format!("{}: {best}", judgement.best_label()));
    }
    caption
}
