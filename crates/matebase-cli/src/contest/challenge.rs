//! What both roles of "Frankenstein's Monster" share: the board, the claim and the way to write a move.

use anyhow::{Context, bail, ensure};
use matebase::{Color, Man, Role, Square, Tablebase};
use matebase_coach::input::quote;

use super::board::{Board, BoardMove};

/// Adds the men of one line of the board; `rank` counts from 0.
pub fn read_rank(text: &str, rank: u8, men: &mut Vec<Man>) -> anyhow::Result<()> {
    let letters: Vec<char> = text
        .chars()
        .filter(|letter| !letter.is_whitespace())
        .collect();
    ensure!(
        letters.len() == 8,
        "a row of the board needs 8 squares, and {} has {}",
        quote(text),
        letters.len()
    );
    for (letter, square) in letters.into_iter().zip((rank * 8..).map_while(Square::new)) {
        match letter {
            '.' => {}
            'k' => men.push(Man::new(Color::Black, Role::King, square)),
            'K' | 'Q' | 'R' | 'B' | 'N' => men
                .extend(Role::from_letter(letter).map(|role| Man::new(Color::White, role, square))),
            _ => bail!("{letter:?} is not one of . k K Q R B N"),
        }
    }
    Ok(())
}

pub fn start(men: Vec<Man>, xray: bool) -> anyhow::Result<Board> {
    let white = men.iter().filter(|man| man.color() == Color::White).count();
    let black = men.len() - white;
    ensure!(
        (white, black) == (2, 1),
        "the board needs two white pieces and one black king, and has {white} and {black}"
    );
    Ok(Board {
        men,
        turn: Color::White,
        xray,
    })
}

/// The moves that White needs to mate, if it can.
pub fn moves_to_win(board: &Board, tablebase: &Tablebase) -> anyhow::Result<Option<u32>> {
    // Two kings can never give check.
    if board.men.iter().all(|man| man.role() == Role::King) {
        return Ok(None);
    }
    // From an illegal start White may have no move at all, which is no win.
    Ok(board
        .solve(tablebase)?
        .0
        .filter(|plies| plies % 2 == 1)
        .map(|plies| plies.div_ceil(2)))
}

pub fn best_move(board: &Board, tablebase: &Tablebase) -> anyhow::Result<BoardMove> {
    board
        .solve(tablebase)?
        .1
        .into_iter()
        .next()
        .context("there is no legal move")
}

pub fn write_move(played: &BoardMove) -> String {
    format!(
        "{} {} {}",
        played.man.role().letter(),
        played.man.square(),
        played.to
    )
}

pub fn read_move(board: &Board, text: &str) -> Option<BoardMove> {
    let written = text.split_whitespace().collect::<Vec<_>>().join(" ");
    board
        .moves()
        .into_iter()
        .find(|played| write_move(played) == written)
}
