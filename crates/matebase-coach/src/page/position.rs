//! All that the page shows of a position, in one shape for every source. The page itself knows no rule of chess.

use std::ops::ControlFlow;
use std::time::Duration;

use matebase::{
    Bounds, Category, Effort, Error, Material, Move, Outcome, Proof, Prover, Shortfall, Tablebase,
};
use serde::Serialize;

use super::PageError;
use super::error::end_name;
use crate::drill::recalling;
use crate::proof::shortfall_in_words;
use crate::sizes::SMALL;
use crate::{Game, Judge, JudgedMove, Judgement, Verdict, Worth};

/// The longest proof that the page may ask for, as a proof holds up other large work and its client's connection.
pub(super) const LONGEST_PROOF: Duration = Duration::from_secs(240);
/// The page does not offer a next try that would take this long, as it gives a proof a few minutes at most.
const HOPELESS: Duration = Duration::from_secs(3600);

/// A request for the position that a game has reached.
#[derive(Clone, Debug)]
pub(super) struct PositionRequest {
    pub game: Game,
    pub notes: Vec<String>,
    pub work: Work,
}

/// What is worked for. How many men may be solved is up to the tablebase.
#[derive(Clone, Debug)]
pub(super) enum Work {
    Values,
    /// The values, and also the DTM50 of every move.
    Counts,
    /// A proof, unless the ending is small enough to solve.
    Proof {
        time: Duration,
        every_move: bool,
    },
    /// A proof of the position after one move, in this time.
    Move(Box<Move>, Duration),
}

#[derive(Debug, Serialize)]
pub(super) struct PositionJson {
    fen: String,
    material: String,
    check: bool,
    /// "checkmate", or the cause of a draw.
    end: Option<&'static str>,
    notes: Vec<String>,
    moves: Vec<PageMoveJson>,
    /// `None` while nothing is known of the position, nor of any move.
    solved: Option<SolvedJson>,
    /// Why our tables give no values, unless the ending is merely too large for them and another source takes over.
    pub unsolved: Option<PageError>,
    /// Our tables give no values, and a proof may be tried.
    provable: bool,
    /// What the proof of one move has found.
    #[serde(skip_serializing_if = "Option::is_none")]
    named: Option<NamedJson>,
    /// What ran out before the result and the way to play were proved, and the moves if they were asked for.
    shortfall: Option<ShortfallJson>,
    /// The ending on which more work would give what was asked for.
    #[serde(skip)]
    pub lacks: Option<Material>,
    #[serde(skip)]
    pub is_exact: bool,
}

#[derive(Debug, Serialize)]
struct SolvedJson {
    #[serde(flatten)]
    worth: WorthJson,
    source: &'static str,
    verdict: String,
    advice: Vec<String>,
    /// The line to show: best play to mate, if the tables give it. In a draw and from other sources it is only the
    /// judge's hint, if there is one.
    line: Vec<PageMoveJson>,
    /// The tables could count a mate that is not counted yet, or the line does not reach its own.
    counting: bool,
    mutual_zugzwang: bool,
    /// The one move of several that keeps the result, in UCI's notation, unless the clock or a repetition bears on it.
    only_move: Option<String>,
}

#[derive(Debug, Serialize)]
struct NamedJson {
    san: String,
    sentences: Vec<String>,
}

#[derive(Debug, Serialize)]
pub(super) struct PageMoveJson {
    uci: String,
    san: String,
    fen: String,
    judged: Option<JudgedJson>,
}

#[derive(Debug, Serialize)]
struct JudgedJson {
    #[serde(flatten)]
    worth: WorthJson,
    verdict: Verdict,
    cost: u32,
    /// The judge offers the move as the way to play.
    best: bool,
    /// The move is known to worsen the result that the rules give.
    spoils: bool,
}

/// A worth. `result` and the distances but `dtm50` ignore the clock and the history. The other fields count both.
#[derive(Debug, Serialize)]
struct WorthJson {
    at_least: &'static str,
    at_most: &'static str,
    category: Option<&'static str>,
    dtm50: Option<u32>,
    result: Option<&'static str>,
    dtm: Option<u32>,
    dtz: Option<u32>,
    /// A DTZ that may be one ply short.
    rounded_dtz: Option<u32>,
    dtz_over_100: bool,
}

#[derive(Debug, Serialize)]
pub(super) struct ShortfallJson {
    /// More time may settle the position.
    time: bool,
    /// About the least that the next try needs, in seconds.
    next_try: u64,
    words: String,
}

impl PositionRequest {
    /// The answer, which has the legal moves even if no source has values. The watcher hears what is proved meanwhile.
    pub fn answer(
        &self,
        tablebase: &Tablebase,
        watcher: impl Fn(PositionJson) + Send + Sync + 'static,
    ) -> PositionJson {
        let (position, mut named) = (self.game.now(), None);
        let (judgement, obstacle) = match self.judge(tablebase, watcher, &mut named) {
            Ok(judgement) if judgement.is_exact() => (Ok(judgement), None),
            Ok(judgement) => (
                Ok(judgement),
                tablebase.solving_up_to(0).value(position).err(),
            ),
            Err(error) if error.is_out_of_reach() => {
                (recalling(tablebase).judge(&self.game), Some(error))
            }
            Err(error) => (Err(error), None),
        };
        let is_worth_telling = |cause: &PageError| cause.lacks().is_some() || cause.is_memory();
        let obstacle = obstacle.map(PageError::from).filter(is_worth_telling);
        let mut json = match judgement.and_then(|judgement| self.judged(&judgement)) {
            Ok(json) => PositionJson {
                unsolved: obstacle,
                named,
                ..json
            },
            Err(error) => PositionJson {
                unsolved: obstacle.or(Some(error.into())),
                ..self.bare()
            },
        };
        json.lacks = json.lacks.or_else(|| json.unsolved.as_ref()?.lacks());
        json
    }

    fn judge(
        &self,
        tablebase: &Tablebase,
        watcher: impl Fn(PositionJson) + Send + Sync + 'static,
        named: &mut Option<NamedJson>,
    ) -> Result<Judgement, Error> {
        let quick = Judge::quick(tablebase);
        let judge = match self.work {
            Work::Values => quick.clone(),
            Work::Counts => Judge::new(tablebase).counting_every_move(),
            Work::Move(ref legal, time) => {
                let judge = quick.proving_for(time).proving_beyond(SMALL);
                let (judgement, moves) =
                    judge.prove_moves(&self.game, std::slice::from_ref(legal))?;
                *named = moves.first().map(|proved| NamedJson {
                    san: legal.san().into(),
                    sentences: proved.sentences(),
                });
                return Ok(judgement);
            }
            Work::Proof { time, every_move } => {
                let effort = Effort::default().time(time);
                let effort = if every_move {
                    effort.every_move()
                } else {
                    effort
                };
                quick.clone().proving(effort).proving_beyond(SMALL)
            }
        };
        let request = self.clone();
        let tell = move |so_far: &Proof| {
            let judgement = quick.judge_proof(&request.game, so_far.clone());
            if let Ok(json) = judgement.and_then(|judgement| request.judged(&judgement)) {
                watcher(json);
            }
            ControlFlow::Continue(())
        };
        let position = self.game.now();
        let effort = judge.effort_for(position).on_progress(tell);
        judge.judge_proof(&self.game, Prover::new(tablebase).prove(position, &effort)?)
    }

    fn bare(&self) -> PositionJson {
        let position = self.game.now();
        PositionJson {
            fen: position.to_string(),
            material: position.material().to_string(),
            check: position.is_check(),
            end: self.game.end().map(end_name),
            notes: self.notes.clone(),
            moves: position.moves().iter().map(PageMoveJson::from).collect(),
            solved: None,
            unsolved: None,
            provable: false,
            named: None,
            shortfall: None,
            lacks: None,
            is_exact: false,
        }
    }

    fn judged(&self, judgement: &Judgement) -> Result<PositionJson, Error> {
        let (position, worth) = (self.game.now(), judgement.worth());
        let mut json = PositionJson {
            provable: !judgement.is_exact(),
            shortfall: judgement.proof().shortfall().map(ShortfallJson::from),
            is_exact: judgement.is_exact(),
            ..self.bare()
        };
        let is_known = |worth: Worth| worth.bounds() != Bounds::default();
        let moves = judgement.moves().iter();
        if is_known(worth) || moves.clone().any(|judged| is_known(judged.worth)) {
            let solved = SolvedJson::new(judgement)?;
            let lacks_counts = solved.counting && matches!(self.work, Work::Counts);
            json.lacks = lacks_counts.then(|| position.material());
            json.moves = moves.map(|one| PageMoveJson::judged(one, worth)).collect();
            json.solved = Some(solved);
        }
        Ok(json)
    }
}

impl SolvedJson {
    fn new(judgement: &Judgement) -> Result<SolvedJson, Error> {
        let worth = judgement.worth();
        // Asked first, as a line may push the position's slices out of the cache.
        let mutual_zugzwang = judgement.is_mutual_zugzwang()?;
        // Each move of a proof's line takes time, which the page spends when it gets there.
        let mut line = match judgement.is_exact() {
            true => judgement.line()?,
            false => Vec::new(),
        };
        let is_cut_short = line.last().is_some_and(|last| !last.after().is_checkmate());
        if line.is_empty() {
            line.extend(judgement.hint().map(|hint| hint.legal.clone()));
        }
        let is_plain = !worth.is_spoiled() && !judgement.game().has_repeated();
        let only_move = judgement
            .only_move()
            .filter(|_| is_plain && judgement.moves().len() > 1);
        Ok(SolvedJson {
            only_move: only_move.map(Move::uci),
            worth: worth.into(),
            source: judgement.proof().source().name(),
            verdict: worth.to_string(),
            advice: judgement.advice(),
            line: line.iter().map(PageMoveJson::from).collect(),
            counting: judgement.is_exact() && (is_cut_short || !judgement.is_counted()),
            mutual_zugzwang,
        })
    }
}

impl PageMoveJson {
    fn judged(judged: &JudgedMove, position: Worth) -> PageMoveJson {
        PageMoveJson {
            judged: Some(JudgedJson {
                worth: judged.worth.into(),
                verdict: judged.verdict,
                cost: judged.cost.unwrap_or(0),
                best: judged.is_best,
                spoils: judged.worth.is_worse_than(position),
            }),
            ..PageMoveJson::from(&judged.legal)
        }
    }
}

impl From<&Move> for PageMoveJson {
    fn from(legal: &Move) -> PageMoveJson {
        PageMoveJson {
            uci: legal.uci(),
            san: legal.san().into(),
            fen: legal.after().to_string(),
            judged: None,
        }
    }
}

impl From<Worth> for WorthJson {
    fn from(worth: Worth) -> WorthJson {
        let bounds = worth.bounds();
        WorthJson {
            at_least: worth.at_least().name(),
            at_most: worth.at_most().name(),
            category: worth.category().map(Category::name),
            dtm50: worth.mate().plies(),
            result: bounds.result().map(Outcome::name),
            dtm: bounds.dtm(),
            dtz: bounds.dtz(),
            rounded_dtz: bounds.rounded_dtz(),
            dtz_over_100: bounds.is_dtz_over_100(),
        }
    }
}

impl From<Shortfall> for ShortfallJson {
    fn from(shortfall: Shortfall) -> ShortfallJson {
        let next_try = match shortfall {
            Shortfall::Time { next_try, .. } => Some(next_try.as_secs()),
            _ => None,
        };
        ShortfallJson {
            time: next_try.is_some_and(|seconds| seconds < HOPELESS.as_secs()),
            next_try: next_try.unwrap_or(0),
            words: shortfall_in_words(shortfall, "time", "memory"),
        }
    }
}
