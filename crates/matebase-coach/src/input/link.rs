//! Finds the FEN in a link. Nothing is fetched.

use percent_encoding::percent_decode_str;
use shakmaty::CastlingMode;

use super::InputError;
use super::board::{boards, starts_with_board};
use super::variant::{is_variant, read_variant};

/// The parameters of a link that lead from its FEN to another position.
const CHANGES: [&str; 10] = [
    "move", "movelist", "moves", "pgn", "play", "side", "stm", "tcn", "tomove", "turn",
];
/// On these sites, whatever stands between `analysis/` or `editor/` and the FEN is a variant.
const SITES_WITH_VARIANTS: [&str; 3] = ["lichess", "playstrategy", "pychess"];

/// What a link holds.
pub(super) struct Link {
    /// The FEN, with whatever follows it.
    pub fen: String,
    pub castling: CastlingMode,
}

/// The FEN in the text's link. `None` if the text has no link, or has its position outside the link.
pub(super) fn read_link(text: &str) -> Result<Option<Link>, InputError> {
    let mut words = text.split(|c: char| c.is_whitespace() || ",;|\"<(".contains(c));
    let first = words.find(|word| is_link(word) || boards(word).next().is_some());
    let Some(start) = first
        .filter(|word| is_link(word))
        .and_then(|word| text.find(word))
    else {
        return Ok(None);
    };
    // The link goes on past spaces, as a pasted one may have them in the clear.
    let link = text[start..]
        .split(['\t', '"', '>'])
        .next()
        .unwrap_or_default();
    let (path, query) = link.split_once(['?', '#']).unwrap_or((link, ""));
    let path = percent_decode_str(&path.replace('+', " "))
        .decode_utf8_lossy()
        .into_owned();
    let parameters = parameters(query);

    let board = path
        .match_indices('/')
        .map(|(slash, _)| slash + 1)
        .find(|&place| starts_with_board(&path[place..]));
    let (folders, in_path) = path.split_at(board.unwrap_or(path.len()));
    let fen = fen_among(&parameters).or(board.map(|_| in_path.trim_end_matches('/')));
    if folders.contains("/analysis/pgn/") {
        return Err(InputError::GameLink);
    }
    if let Some((key, _)) = parameters.iter().find(|parameter| is_change(parameter)) {
        return Err(InputError::LinkParameter(key.clone()));
    }
    let Some(fen) = fen else {
        return if boards(text).next().is_some() {
            Ok(None)
        } else {
            Err(InputError::EmptyLink)
        };
    };
    let mut castling = CastlingMode::Standard;
    for name in variants(folders, &parameters) {
        if read_variant(name)? == CastlingMode::Chess960 {
            castling = CastlingMode::Chess960;
        }
    }
    Ok(Some(Link {
        fen: fen.into(),
        castling,
    }))
}

/// Whether a word is a link. Browsers show, and people copy, links without their `https://`.
fn is_link(word: &str) -> bool {
    let after_host = word.split_once('/').filter(|(host, _)| host.contains('.'));
    ["://", "lichess.org/", "chess.com/"]
        .iter()
        .any(|sign| word.contains(sign))
        || after_host.is_some_and(|(_, rest)| {
            rest.contains('?') && rest.contains('=') || rest.matches('/').count() >= 7
        })
}

/// The parameters of the query and of the fragment, also if the link was copied from HTML.
fn parameters(query: &str) -> Vec<(String, String)> {
    let query = query.replace("&amp;", "&").replace(['?', '#'], "&");
    form_urlencoded::parse(query.as_bytes())
        .into_owned()
        .collect()
}

fn is_change((key, value): &(String, String)) -> bool {
    CHANGES.contains(&&*key.to_lowercase()) && !["", "0"].contains(&&**value)
}

/// The parameter that holds the FEN. Sites call it `fen`, or something else, or give the FEN as the whole query.
fn fen_among(parameters: &[(String, String)]) -> Option<&str> {
    let named = parameters
        .iter()
        .find(|(key, _)| key.eq_ignore_ascii_case("fen"));
    let mut texts = parameters.iter().flat_map(|(key, value)| [key, value]);
    named
        .map(|(_, fen)| fen)
        .or_else(|| texts.find(|text| starts_with_board(text)))
        .map(String::as_str)
}

/// The names of variants that a link gives, in its path or its parameters.
fn variants<'a>(folders: &'a str, parameters: &'a [(String, String)]) -> Vec<&'a str> {
    let has_variants = SITES_WITH_VARIANTS
        .iter()
        .any(|site| folders.contains(site));
    let folders: Vec<&str> = folders
        .split('/')
        .filter(|folder| !folder.is_empty())
        .collect();
    let mut names: Vec<&str> = folders
        .iter()
        .copied()
        .filter(|folder| is_variant(folder))
        .collect();
    match folders[..] {
        [.., "analysis" | "editor", name] if has_variants => names.push(name),
        [.., "variant" | "variants", name] | [.., "variant" | "variants", name, _] => {
            names.push(name)
        }
        _ => {}
    }
    for (key, value) in parameters {
        // The link's last value runs on into whatever follows the link.
        let name = value
            .split([',', ';', '|', ')'])
            .next()
            .unwrap_or_default()
            .trim();
        if !name.is_empty() && (key.eq_ignore_ascii_case("variant") || is_variant(name)) {
            names.push(name);
        } else if is_variant(key) && ["", "1", "true"].contains(&name) {
            names.push(key);
        }
    }
    names
}
