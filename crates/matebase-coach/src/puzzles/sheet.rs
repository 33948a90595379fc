//! Puzzles as one HTML file to print: pages of diagrams, and then the answers.

use html_escape::encode_text;

use super::Puzzle;
use crate::Game;
use crate::diagram::diagram;
use crate::maps::map_figure;
use crate::printed::page;
use crate::words::listed;

const STYLE: &str = include_str!("sheet.css");

/// A whole page, with no script and no link. `pieces` is SVG with symbols named `k`, `q`, `r`, `b`, `n` and `p`.
pub fn sheet(title: &str, puzzles: &[Puzzle], pieces: &str) -> String {
    let body = if puzzles.is_empty() {
        "<p>These games give no exercises.</p>".into()
    } else {
        let figures: String = puzzles.iter().zip(1..).map(figure).collect();
        let answers: String = puzzles.iter().zip(1..).map(answer).collect();
        format!(
            "<main>\n{figures}</main>\n<section id=\"answers\">\n<h2>Answers</h2>\n{answers}</section>"
        )
    };
    page(title, STYLE, pieces, &body)
}

fn figure((puzzle, number): (&Puzzle, usize)) -> String {
    format!(
        "<figure>{}<figcaption><b>{number}. {}</b> <span>{}</span> <cite>{}</cite></figcaption></figure>\n",
        diagram(puzzle.exercise.position()),
        puzzle.exercise.task(),
        puzzle.conditions().join(" "),
        encode_text(&source(puzzle)),
    )
}

/// "White – Black, Event 2020", with what is known of each.
fn source(puzzle: &Puzzle) -> String {
    let [event, _site, date, _round, white, black] = puzzle.tags.each_ref().map(Option::as_deref);
    let year = date.and_then(|date| date.split(['.', '-', '/']).find(|part| part.len() == 4));
    let known = |parts: [Option<&str>; 2], joint: &str| {
        let mut parts: Vec<&str> = parts.into_iter().flatten().collect();
        parts.retain(|part| !part.chars().all(|c| "?-".contains(c)));
        parts.join(joint)
    };
    let players = known([white, black], " – ");
    let occasion = known([event, year], " ");
    known([Some(&players), Some(&occasion)], ", ")
}

fn answer((puzzle, number): (&Puzzle, usize)) -> String {
    // A move stays on one line with its number.
    let unbroken = |moves: String| moves.replace(". ", ".&nbsp;");
    let first = puzzle.numbered(&puzzle.line[..1]);
    let line = puzzle.numbered(&puzzle.line);
    let last = puzzle.line[puzzle.line.len() - 1].after();
    let more = match Game::new(last.clone()).end() {
        Some(_) => ".",
        None => "&nbsp;…",
    };
    let verb = puzzle.verb();
    let doubt = puzzle.doubt();
    let right = match &puzzle.alternatives()[..] {
        [] => doubt.is_none().then(|| format!("No other move {verb}.")),
        others => Some(format!("{} {verb} too.", listed(others, "or"))),
    };
    let others = Vec::from_iter(
        right
            .into_iter()
            .chain(doubt)
            .chain(puzzle.answer_reason.clone()),
    )
    .join(" ");
    let refutation = (puzzle.refutation())
        .map(|line| format!(" The refutation is {}.", unbroken(line)))
        .unwrap_or_default();
    let comment = match &*puzzle.comment {
        "" => String::new(),
        comment => format!(" <q>{}</q>", encode_text(comment)),
    };
    let map = puzzle.map.as_ref().map(map_figure).unwrap_or_default();
    format!(
        "<div class=\"answer\"><b>{number}</b><p><b>{}</b>{}{more} {} {others}<br>In the game: {} {}{refutation}{comment}</p>{map}</div>\n",
        unbroken(first.clone()),
        unbroken(line[first.len()..].into()),
        puzzle.worth().unwrap_or_default(),
        unbroken(puzzle.played()),
        puzzle.fault(),
    )
}
