//! All that the page shows of a position. The page itself knows no rule of chess.

use matebase::{Category, Error, Material, Move, Outcome, Prover, Tablebase};
use serde::Serialize;

use super::PageError;
use super::proofs::ProofJson;
use crate::{End, Game, Judge, JudgedMove, Verdict, Worth};

#[derive(Debug, Serialize)]
pub struct PositionJson {
    fen: String,
    material: String,
    check: bool,
    /// No series of moves can mate.
    dead: bool,
    /// "checkmate", or the cause of a draw.
    end: Option<&'static str>,
    notes: Vec<String>,
    moves: Vec<MoveJson>,
    solved: Option<Solved>,
    pub unsolved: Option<PageError>,
    /// It is beyond the tables, and the prover takes it.
    provable: bool,
    /// Why the prover does not take a position that is beyond the tables.
    unprovable: Option<String>,
    proof: Option<ProofJson>,
    /// The ending on which more work would give what was asked for.
    #[serde(skip)]
    pub lacks: Option<Material>,
}

#[derive(Debug, Serialize)]
struct Solved {
    #[serde(flatten)]
    worth: WorthJson,
    verdict: String,
    advice: Vec<String>,
    /// To mate; or in a draw, one move that keeps it.
    line: Vec<MoveJson>,
    /// Some mate is not counted yet, or the line does not reach its own.
    counting: bool,
    mutual_zugzwang: bool,
}

#[derive(Debug, Serialize)]
pub struct MoveJson {
    uci: String,
    san: String,
    fen: String,
    judged: Option<Judged>,
}

#[derive(Debug, Serialize)]
struct Judged {
    #[serde(flatten)]
    worth: WorthJson,
    verdict: Verdict,
    cost: u32,
    /// It keeps the result that the rules give.
    keeps: bool,
}

/// `result`, `dtm` and `dtz` ignore the clock and the history. The others count both.
#[derive(Debug, Serialize)]
struct WorthJson {
    result: Option<&'static str>,
    dtm: Option<u32>,
    dtz: Option<u32>,
    category: Option<&'static str>,
    dtm50: Option<u32>,
}

impl PositionJson {
    /// Without values it still has the legal moves. Only with `count` does it work for a DTM50.
    pub fn new(tablebase: &Tablebase, game: &Game, notes: &[String], count: bool) -> PositionJson {
        let position = game.now();
        let mut json = PositionJson {
            fen: position.to_string(),
            material: position.material().to_string(),
            check: position.is_check(),
            dead: crate::is_dead(position),
            end: game.end().map(end_name),
            notes: notes.into(),
            moves: Vec::new(),
            solved: None,
            unsolved: None,
            provable: false,
            unprovable: None,
            proof: None,
            lacks: None,
        };
        match solve(tablebase, game, count).map_err(PageError::from) {
            Ok((moves, solved)) => {
                json.lacks = (count && solved.counting).then(|| position.material());
                json.moves = moves;
                json.solved = Some(solved);
            }
            Err(error) => {
                json.lacks = error.lacks();
                json.moves = position.moves().iter().map(MoveJson::from).collect();
                json.unsolved = Some(error);
            }
        }
        json
    }

    /// Adds what is proved of the position, if it is beyond the tables.
    pub(super) fn with_proof(mut self, tablebase: &Tablebase, game: &Game) -> PositionJson {
        let position = game.now();
        if let Some(PageError::Tables(
            Error::TooManyMen { .. } | Error::Missing { .. } | Error::Castling { .. },
        )) = self.unsolved
            && self.lacks.is_none()
        {
            self.unprovable = Prover::accepts(position)
                .err()
                .map(|cause| cause.to_string());
            self.provable = self.unprovable.is_none();
            self.proof = ProofJson::known(tablebase, game);
        }
        self
    }
}

fn solve(
    tablebase: &Tablebase,
    game: &Game,
    count: bool,
) -> Result<(Vec<MoveJson>, Solved), Error> {
    let judgement = if count {
        Judge::new(tablebase).counting_every_move().judge(game)?
    } else {
        Judge::quick(tablebase).judge(game)?
    };
    // Only the tables' error says what is lacking.
    if !judgement.is_exact() {
        tablebase.value(game.now())?;
    }
    let worth = judgement.worth();
    let mut line = judgement.line()?;
    let is_cut_short = line.last().is_some_and(|last| !last.after().is_checkmate());
    if line.is_empty() {
        line.extend(judgement.hint().map(|hint| hint.legal.clone()));
    }
    let solved = Solved {
        worth: worth.into(),
        verdict: worth.to_string(),
        advice: judgement.advice(),
        line: line.iter().map(MoveJson::from).collect(),
        counting: is_cut_short || !judgement.is_counted(),
        mutual_zugzwang: tablebase.is_mutual_zugzwang(game.now())?,
    };
    let moves = judgement.moves().iter();
    let moves = moves.map(|judged| MoveJson::judged(judged, worth));
    Ok((moves.collect(), solved))
}

pub fn end_name(end: End) -> &'static str {
    match end {
        End::Checkmate => "checkmate",
        End::Stalemate => "stalemate",
        End::Dead => "insufficient material",
        End::FiftyMoves => "the fifty-move rule",
        End::Threefold => "threefold repetition",
    }
}

impl MoveJson {
    fn judged(judged: &JudgedMove, position: Worth) -> MoveJson {
        MoveJson {
            judged: Some(Judged {
                worth: judged.worth.into(),
                verdict: judged.verdict,
                cost: judged.cost.unwrap_or(0),
                keeps: judged.worth.at_least() >= position.at_most(),
            }),
            ..MoveJson::from(&judged.legal)
        }
    }
}

impl From<&Move> for MoveJson {
    fn from(legal: &Move) -> MoveJson {
        MoveJson {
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
            result: bounds.result().map(Outcome::name),
            dtm: bounds.dtm(),
            dtz: bounds.dtz(),
            category: worth.category().map(Category::name),
            dtm50: worth.mate().plies(),
        }
    }
}
