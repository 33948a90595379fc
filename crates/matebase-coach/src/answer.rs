//! A position's answer, as programs read it.

use std::ops::Not;

use matebase::{Analysis, Error, Move, Outcome, Position, Tablebase, Value};
use serde::Serialize;

use crate::{Game, Judgement, Worth};

/// The fields `result`, `dtm`, `dtz` and `category`.
#[derive(Clone, Debug, Serialize)]
pub struct ValueJson {
    result: String,
    dtm: Option<u32>,
    dtz: Option<u32>,
    category: String,
}

impl From<Value> for ValueJson {
    fn from(value: Value) -> ValueJson {
        ValueJson {
            result: value.outcome().to_string(),
            dtm: value.dtm(),
            dtz: value.dtz(),
            category: value.category().to_string(),
        }
    }
}

/// The object that `probe --json` prints.
#[derive(Clone, Debug, Serialize)]
pub struct Answer {
    fen: String,
    #[serde(flatten)]
    value: ValueJson,
    #[serde(flatten)]
    count: Option<Count>,
    best: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best50: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Not::not")]
    only_move: bool,
    #[serde(skip_serializing_if = "Not::not")]
    mutual_zugzwang: bool,
    moves: Vec<MoveJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize)]
struct MoveJson {
    uci: String,
    san: String,
    #[serde(flatten)]
    value: ValueJson,
    #[serde(flatten)]
    count: Option<Count>,
}

#[derive(Clone, Debug, Serialize)]
struct Count {
    dtm50: Option<u32>,
}

impl Count {
    /// There is none for a mate that is not counted, as `null` would say that there is no mate.
    fn of(worth: Worth) -> Option<Count> {
        worth.is_counted().then(|| Count {
            dtm50: worth.mate().plies(),
        })
    }
}

/// What an [`Answer`] has only on request.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extras {
    /// One best line to mate.
    pub line: bool,
    /// `dtm50` and `best50`. The line then keeps to the fifty-move rule too.
    pub dtm50: bool,
}

impl Answer {
    /// Solves as much as the tablebase may.
    pub fn probe(
        tablebase: &Tablebase,
        position: &Position,
        extras: Extras,
    ) -> Result<Answer, Error> {
        let (answer, line) = if extras.dtm50 {
            let judgement = Judgement::counting(tablebase, &Game::new(position.clone()), |_| true)?;
            (
                Answer::with_dtm50(&judgement),
                extras.line.then(|| judgement.line()),
            )
        } else {
            let answer = Answer::new(position, &tablebase.probe(position)?);
            (answer, extras.line.then(|| tablebase.line(position)))
        };
        Ok(Answer {
            line: line.transpose()?.map(|line| sans(&line)),
            mutual_zugzwang: tablebase.is_mutual_zugzwang(position)?,
            ..answer
        })
    }

    /// Whether the position and each move have their `dtm50`. With too little memory, some may not.
    pub fn is_counted(&self) -> bool {
        self.count.is_some() && self.moves.iter().all(|legal| legal.count.is_some())
    }

    fn new(position: &Position, analysis: &Analysis) -> Answer {
        let moves = analysis.moves().iter().map(|(legal, value)| MoveJson {
            uci: legal.uci(),
            san: legal.san().into(),
            value: (*value).into(),
            count: None,
        });
        Answer {
            fen: position.to_string(),
            value: analysis.value().into(),
            count: None,
            best: sans(analysis.best()),
            best50: None,
            only_move: only_move(analysis).is_some(),
            mutual_zugzwang: false,
            moves: moves.collect(),
            line: None,
        }
    }

    /// The same, with `dtm50` and `best50` wherever the judgement has counted them.
    fn with_dtm50(judgement: &Judgement) -> Answer {
        let mut answer = Answer::new(judgement.game().now(), judgement.analysis());
        answer.count = Count::of(judgement.worth());
        if answer.count.is_some() {
            answer.best50 = Some(judgement.best().into_iter().map(String::from).collect());
        }
        for json in &mut answer.moves {
            let mut moves = judgement.moves().iter();
            json.count = moves
                .find(|judged| judged.legal.san() == json.san)
                .and_then(|judged| Count::of(judged.worth));
        }
        answer
    }
}

/// The move that keeps the win or the draw, if just one does. The clock is ignored.
pub fn only_move(analysis: &Analysis) -> Option<&Move> {
    let outcome = analysis.value().outcome();
    let moves = analysis.moves().iter();
    let mut keeping = moves.filter(|(_, value)| value.outcome() == outcome);
    let (only, _) = keeping.next()?;
    (outcome != Outcome::Loss && keeping.next().is_none()).then_some(only)
}

fn sans<'a>(moves: impl IntoIterator<Item = &'a Move>) -> Vec<String> {
    moves.into_iter().map(|legal| legal.san().into()).collect()
}
