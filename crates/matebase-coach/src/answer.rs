//! A position's answer, as programs read it.

use std::cmp::Reverse;
use std::ops::Not;

use matebase::{Bounds, Category, Error, Outcome, Source, Tablebase, Value};
use serde::Serialize;

use crate::proof::ProofAnswer;
use crate::sizes::SMALL;
use crate::words::sans;
use crate::{Game, Judge, JudgedMove, Judgement, Mate, Worth};

/// The fields `result`, `dtm`, `dtz` and `category`. What is not known is `null`, or is left out.
#[derive(Clone, Debug, Serialize)]
pub struct ValueJson {
    result: Option<&'static str>,
    /// The outer `None` leaves the field out, as Syzygy files have no DTM.
    #[serde(skip_serializing_if = "Option::is_none")]
    dtm: Option<Option<u32>>,
    dtz: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rounded_dtz: Option<u32>,
    category: Option<&'static str>,
    /// The category is a draw by repetition.
    #[serde(skip_serializing_if = "Not::not")]
    repetition: bool,
}

impl ValueJson {
    pub(crate) fn without_history(bounds: Bounds, source: Source) -> ValueJson {
        ValueJson {
            result: bounds.result().map(Outcome::name),
            dtm: (source == Source::Table).then_some(bounds.dtm()),
            dtz: bounds.dtz(),
            rounded_dtz: bounds.rounded_dtz(),
            category: bounds.category().map(Category::name),
            repetition: false,
        }
    }

    /// The fields, with the game's history counted in `category`.
    fn in_game(worth: Worth, source: Source) -> ValueJson {
        ValueJson {
            category: worth.category().map(Category::name),
            repetition: worth.mate() == Mate::Repetition,
            ..ValueJson::without_history(worth.bounds(), source)
        }
    }
}

impl From<Value> for ValueJson {
    fn from(value: Value) -> ValueJson {
        ValueJson::without_history(value.into(), Source::Table)
    }
}

/// The object that `probe --json` prints.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Answer {
    /// An answer from our tables, or from Syzygy files.
    Stored(StoredAnswer),
    /// An answer from a proof, as `prove --moves` gives it.
    Proved(ProofAnswer),
}

/// The [`Answer`] for a position that our tables or the Syzygy files hold.
#[derive(Clone, Debug, Serialize)]
pub struct StoredAnswer {
    fen: String,
    #[serde(flatten)]
    value: ValueJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    dtm50: Option<Option<u32>>,
    best: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best50: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Not::not")]
    only_move: bool,
    #[serde(skip_serializing_if = "Not::not")]
    mutual_zugzwang: bool,
    moves: Vec<StoredMoveJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<Vec<String>>,
    source: &'static str,
}

#[derive(Clone, Debug, Serialize)]
struct StoredMoveJson {
    uci: String,
    san: String,
    #[serde(flatten)]
    value: ValueJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    dtm50: Option<Option<u32>>,
}

/// What an [`Answer`] has only on request.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extras {
    /// One best line to mate.
    pub line: bool,
    /// The fields `dtm50` and `best50`.
    pub dtm50: bool,
}

impl Extras {
    /// The judge for an answer. Unless it is asked to count, or has a repetition to avoid, it solves no five men twice.
    pub fn judge(self, tablebase: &Tablebase, game: &Game) -> Judge {
        let judge = match self.line {
            true => Judge::new(&tablebase.solving_in_full()),
            false => Judge::new(tablebase),
        };
        match judge {
            judge if self.dtm50 => judge.counting_every_move(),
            judge if game.has_repeated() => judge,
            judge => judge.counting_up_to(SMALL),
        }
    }
}

impl Answer {
    /// The answer for a judgement, which must come from [`Judge::judge_with_dtz`], by a judge that [`Extras::judge`]
    /// gives.
    pub fn new(judgement: &Judgement, extras: Extras) -> Result<Answer, Error> {
        if judgement.proof().source() != Source::Proof {
            return Ok(Answer::Stored(StoredAnswer::new(judgement, extras)?));
        }
        let line = extras.line.then(|| judgement.line()).transpose()?;
        Ok(Answer::Proved(
            ProofAnswer::new(judgement, true).with_line(line.as_deref()),
        ))
    }
}

impl StoredAnswer {
    fn new(judgement: &Judgement, extras: Extras) -> Result<StoredAnswer, Error> {
        let (position, source) = (judgement.game().now(), judgement.proof().source());
        // A count that is not known is left out, as `null` would say that there is no mate.
        let dtm50 = |worth: Worth| {
            (extras.dtm50 && worth.is_counted() && judgement.is_exact())
                .then(|| worth.mate().plies())
        };
        // The judge holds all moves equal that keep a draw by the fifty-move rule, but the tables' order tells them apart.
        let first_rate = match judgement.worth() {
            worth if worth.is_spoiled() => judgement.proof().best_moves().count(),
            _ => usize::MAX,
        };
        let is_best = |judged: &JudgedMove| judged.is_best && judged.place < first_rate;
        let mut moves = Vec::from_iter(judgement.moves());
        moves.sort_by_key(|judged| {
            (
                Reverse((is_best(judged), judged.worth.at_least())),
                judged.place,
            )
        });
        // Asked first, as a line may push the position's slices out of the cache.
        let mutual_zugzwang = judgement.is_mutual_zugzwang()?;
        let line = match moves.first() {
            _ if !extras.line => None,
            Some(first) if is_best(first) && judgement.worth().winner().is_some() => {
                Some(judgement.line_from(first)?)
            }
            _ => Some(Vec::new()),
        };
        let json = |judged: &&JudgedMove| StoredMoveJson {
            uci: judged.legal.uci(),
            san: judged.legal.san().into(),
            value: ValueJson::in_game(judged.worth, source),
            dtm50: dtm50(judged.worth),
        };
        let owned = |sans: Vec<&str>| Vec::from_iter(sans.into_iter().map(String::from));
        Ok(StoredAnswer {
            fen: position.to_string(),
            value: ValueJson::in_game(judgement.worth(), source),
            dtm50: dtm50(judgement.worth()),
            best: owned(judgement.sans(is_best)),
            best50: dtm50(judgement.worth()).map(|_| owned(judgement.best())),
            only_move: judgement.only_move().is_some(),
            mutual_zugzwang,
            moves: moves.iter().map(json).collect(),
            line: line.as_deref().map(sans),
            source: source.name(),
        })
    }
}
