//! What the HTML files for printing share. They have no script, and users' words in them stay text.

use html_escape::encode_quoted_attribute;

use crate::diagram::empty_board;
use crate::words::printable;

const STYLE: &str = include_str!("printed.css");

/// A whole page around `body`, which is HTML. `pieces` is SVG with symbols named `k`, `q`, `r`, `b`, `n` and `p`.
pub(crate) fn page(title: &str, style: &str, pieces: &str, body: &str) -> String {
    let (title, board) = (text(title), empty_board());
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>
{STYLE}{style}</style>
</head>
<body>
<div id="shapes" aria-hidden="true">{pieces}<svg><defs>{board}</defs></svg></div>
<h1>{title}</h1>
{body}
</body>
</html>
"#
    )
}

/// Any words, as the content of an element.
pub(crate) fn text(words: &str) -> String {
    html_escape::encode_text(&printable(words)).into()
}

/// As [`text`], but a move stays on one line with its number.
pub(crate) fn moves(words: &str) -> String {
    let is_number = |word: &str| {
        let digits = word.trim_end_matches('.');
        digits.len() < word.len() && digits.parse::<u64>().is_ok()
    };
    let words = text(words);
    let spaced = words
        .split_inclusive(' ')
        .map(|word| match word.strip_suffix(' ') {
            Some(number) if is_number(number) => format!("{number}&nbsp;"),
            _ => word.into(),
        });
    spaced.collect()
}

/// A link to any address.
pub(crate) fn link(address: &str, label: &str) -> String {
    let address = printable(address);
    format!(
        "<a href=\"{}\">{label}</a>",
        encode_quoted_attribute(&address)
    )
}
