//! A proof as a game of PGN: one line that bears the result out, with the natural tries refuted.

use matebase::{Color, Error, Move, Outcome};

use super::layout::{fill, moves_of, tag_line};
use crate::judge::MOVES_OF_A_REFUTATION;
use crate::proof::{sentence, verdict};
use crate::words::{numbered_from, numbered_move};
use crate::{JudgedMove, Judgement};

/// The most tries that are shown in one position.
const TRIES: usize = 3;
/// The plies of the line, from its start, whose tries are shown.
const PLIES_WITH_TRIES: usize = 2;

/// A proof as a game of PGN, which starts from the judgement's position. Each try is proved with the judge's effort,
/// and is left out if it cannot be shown to fail.
///
/// # Errors
///
/// As for [`Judge::judge`](crate::Judge::judge).
pub fn proof_pgn(judgement: &Judgement) -> Result<String, Error> {
    let start = judgement.game().now();
    let result = match judgement.worth().winner() {
        Some(Color::White) => "1-0",
        Some(Color::Black) => "0-1",
        None if judgement.worth().result().is_some() => "1/2-1/2",
        None => "*",
    };
    let line = judgement.right_line(None)?;
    let (opening, rest) = line.split_at(line.len().min(PLIES_WITH_TRIES));
    let mut words = vec![format!("{{ {}. }}", sentence(judgement))];
    let mut before = Some(judgement.clone());
    let mut position = start;
    for legal in opening {
        words.push(numbered_move(position, legal));
        position = legal.after();
        if let Some(judgement) = before {
            words.extend(tries(&judgement, legal)?);
            before = judgement.after(legal)?;
        }
    }
    if !rest.is_empty() {
        words.extend(moves_of(&numbered_from(position, rest)));
    }
    words.push(result.into());
    let tags = [
        ("Event", "?"),
        ("Site", "?"),
        ("Date", "????.??.??"),
        ("Round", "?"),
        ("White", "?"),
        ("Black", "?"),
        ("Result", result),
        ("SetUp", "1"),
        ("FEN", &start.to_string()),
    ];
    let header = String::from_iter(tags.map(|(name, value)| tag_line(name, value)));
    Ok(format!("{header}\n{}\n", fill(&words).trim_end()))
}

/// The variations of one position. A loser's other defences are tries too.
fn tries(judgement: &Judgement, played: &Move) -> Result<Vec<String>, Error> {
    let (position, bounds) = (judgement.game().now(), judgement.worth().bounds());
    let is_lost = bounds.at_most() == Outcome::Loss;
    let may_fail = |judged: &&JudgedMove| {
        judged.legal.san() != played.san()
            && (is_lost || judged.worth.bounds().at_least() < bounds.at_least())
    };
    let mut natural = Vec::from_iter(judgement.moves().iter().filter(may_fail));
    // Captures, checks and pawn moves catch the eye.
    natural.sort_by_key(|JudgedMove { legal, .. }| {
        (
            legal.capture().is_none(),
            !legal.after().is_check(),
            !legal.is_zeroing(),
        )
    });
    let mut words = Vec::new();
    for JudgedMove { legal, .. } in natural.into_iter().take(TRIES) {
        let Some(after) = judgement.after(legal)? else {
            continue;
        };
        let fails = !after.worth().bounds().at_least() < bounds.at_least();
        if !fails && !is_lost {
            continue;
        }
        let first = numbered_move(position, legal);
        words.push(format!("({first}{}", if fails { "?" } else { "" }));
        let refutation = after.right_line(Some(MOVES_OF_A_REFUTATION))?;
        if !refutation.is_empty() {
            words.extend(moves_of(&numbered_from(legal.after(), &refutation)));
        }
        words.push(format!("{{ {}. }})", verdict(after.worth())));
    }
    Ok(words)
}
