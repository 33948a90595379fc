//! Finds the board of a FEN among other text.

use super::men::is_piece_list;

pub(super) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '/')
}

/// Whether the word is eight ranks of men and empty squares, with perhaps more after them.
fn is_board(word: &str) -> bool {
    let is_rank = |rank: &&str| {
        (1..=8).contains(&rank.len()) && rank.chars().all(|c| "12345678KQRBNPkqrbnp".contains(c))
    };
    word.split('/').take(8).take_while(is_rank).count() == 8
}

pub(super) fn starts_with_board(text: &str) -> bool {
    let head = &text[..text.floor_char_boundary(8 * 9)];
    words(head).next().is_some_and(is_board)
}

/// The words that are surely boards.
pub(super) fn boards(text: &str) -> impl Iterator<Item = &str> {
    words(text).filter(|word| is_board(word))
}

/// Whether the text was meant as a position, however badly it is written. A date has fewer slashes.
pub(super) fn is_position_like(text: &str) -> bool {
    let is_fen = |word: &str| word.matches('/').count() > 3;
    let is_link = text.contains("://") && text.contains('=');
    words(text).any(is_fen) || is_link || is_piece_list(text)
}

/// Where the first board starts, or else what comes nearest to one, so that its fault can be named.
pub(super) fn find_board(text: &str) -> Option<usize> {
    let likeness = |word: &&str| {
        let slashes = word.matches('/').count();
        if slashes == 7 || is_board(word) {
            usize::MAX
        } else {
            slashes
        }
    };
    let board = words(text)
        .rev()
        .max_by_key(likeness)?
        .trim_start_matches('/');
    text.find(board).filter(|_| board.contains('/'))
}
