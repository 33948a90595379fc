//! A position as SVG or in letters, with White at the bottom as in books.

use matebase::{Color, Man, Position, Square};

use crate::words::color_name;

/// The side of a square, as the pieces are drawn.
pub(crate) const SQUARE: u32 = 100;

/// The squares and their names, which every diagram uses. The squares are drawn, as browsers print no backgrounds.
pub(crate) fn empty_board() -> String {
    let dark = (0..64).filter(|square| (square / 8 + square % 8) % 2 == 1);
    let dark: String = dark
        .map(|square| {
            let [x, y] = [square % 8, square / 8].map(|steps| steps * SQUARE);
            format!("M{x} {y}h{SQUARE}v{SQUARE}h-{SQUARE}z")
        })
        .collect();
    let names: String = ('a'..='h')
        .zip(0..)
        .map(|(file, steps)| {
            let middle = steps * SQUARE + SQUARE / 2;
            let (rank, baseline) = (8 - steps, middle + 12);
            format!(r#"<text x="{middle}" y="840">{file}</text><text x="-28" y="{baseline}">{rank}</text>"#)
        })
        .collect();
    format!(
        r##"<g id="board" font-size="34" text-anchor="middle"><path d="{dark}" fill="#ccc"/><rect width="800" height="800" fill="none" stroke="#000" stroke-width="4"/>{names}</g>"##
    )
}

/// A position as SVG. A disc on its own side of the board shows the side to move.
pub(crate) fn diagram(position: &Position) -> String {
    let men: String = position.men().map(man).collect();
    let turn = color_name(position.turn());
    let height = match position.turn() {
        Color::White => 775,
        Color::Black => 25,
    };
    format!(
        r##"<svg viewBox="-55 -5 910 860" role="img" aria-label="{position}"><use href="#board"/>{men}<circle class="{turn}" cx="830" cy="{height}" r="18"/></svg>"##
    )
}

/// The top left corner of a square.
pub(crate) fn corner(square: Square) -> [u32; 2] {
    [square.file(), 7 - square.rank()].map(|steps| u32::from(steps) * SQUARE)
}

pub(crate) fn man(man: Man) -> String {
    let [x, y] = corner(man.square());
    let role = man.role().letter().to_ascii_lowercase();
    let color = color_name(man.color());
    format!(
        r##"<use href="#{role}" class="{color}" x="{x}" y="{y}" width="{SQUARE}" height="{SQUARE}"/>"##
    )
}

/// A man's letter in a FEN: a capital for White's.
pub fn fen_letter(man: Man) -> char {
    match man.color() {
        Color::White => man.role().letter(),
        Color::Black => man.role().letter().to_ascii_lowercase(),
    }
}

/// Nine lines of text: the ranks, with White's men in capitals, and the names of the files.
pub fn in_letters(position: &Position) -> String {
    let mut squares = ['.'; 64];
    for man in position.men() {
        squares[usize::from(man.square().index())] = fen_letter(man);
    }
    let ranks = squares.chunks(8).enumerate().rev().map(|(rank, squares)| {
        let letters: String = squares.iter().flat_map(|&square| [' ', square]).collect();
        format!("{} {letters}\n", rank + 1)
    });
    String::from_iter(ranks) + "   a b c d e f g h\n"
}
