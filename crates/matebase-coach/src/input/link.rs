//! Finds the FEN in a link. Nothing is fetched.

use percent_encoding::percent_decode_str;

use super::InputError;

/// The FEN of the first link in `text`; `None` if there is no link.
pub fn fen_in_link(text: &str) -> Result<Option<String>, InputError> {
    let is_link = |word: &str| {
        ["://", "lichess.org/", "chess.com/"]
            .iter()
            .any(|sign| word.contains(sign))
    };
    let first = text
        .split_whitespace()
        .find(|word| is_link(word) || word.matches('/').count() == 7);
    let Some(start) = first
        .filter(|word| is_link(word))
        .and_then(|word| text.find(word))
    else {
        return Ok(None);
    };
    // To the end of the line, as a pasted link may have its spaces in the clear.
    let link = text[start..]
        .trim_start_matches(['"', '<', '('])
        .split(['#', '"', '>', ')'])
        .next()
        .unwrap_or_default();
    let (path, query) = link.split_once('?').unwrap_or((link, ""));
    let decode = |part: &str| {
        percent_decode_str(&part.replace('+', " "))
            .decode_utf8_lossy()
            .into_owned()
    };
    if let Some(fen) = query.split('&').find_map(|pair| pair.strip_prefix("fen=")) {
        return Ok(Some(decode(fen)));
    }
    let path = decode(path);
    let segments: Vec<&str> = path.trim_end_matches('/').split('/').collect();
    match segments.len().checked_sub(8) {
        Some(first @ 1..) => Ok(Some(segments[first..].join("/"))),
        _ => Err(InputError::EmptyLink),
    }
}
