//! What the judge would play, and the lines that bear it out.

use matebase::{Category, Error, Move, Outcome, Tablebase};
use matebase_coach::{Game, Judge, JudgedMove, Judgement, Mate};

use super::board::GuiBoard;
use super::info::{Pv, UciScore};
use super::options::Preferences;

/// The score of a win whose mate is not shown, before a table's DTM is taken off.
const WON: i64 = 20_000;

/// What a `go` asks of the judge.
#[derive(Clone)]
pub struct MoveRequest {
    pub board: GuiBoard,
    pub game: Game,
    /// The moves to choose from, by their names.
    pub allowed: Vec<String>,
    pub preferences: Preferences,
}

/// What the judge answers.
pub struct Choice {
    /// The lines, with the best first. A move of which nothing is known has no line.
    pub lines: Vec<Pv>,
    /// The answer is from our tables, and not from a proof or a Syzygy file.
    pub is_exact: bool,
    /// False if a score waits for DTM50, or for the way around a repetition.
    pub is_counted: bool,
    /// Whether a line that wins or loses ends before its mate.
    pub is_cut_short: bool,
}

impl MoveRequest {
    /// Lines of one move each. The ending is solved if the handle may, but DTM50 is never waited for.
    pub fn first_moves(&self, tablebase: &Tablebase) -> Result<Choice, Error> {
        self.first_moves_of(&Judge::quick(tablebase).judge(&self.game)?)
    }

    pub fn first_moves_of(&self, judgement: &Judgement) -> Result<Choice, Error> {
        self.choose(judgement, |first| Ok(vec![first.legal.clone()]))
    }

    /// Lines to mate, as far as the handle knows or may solve the endings on the way.
    pub fn whole_lines(&self, tablebase: &Tablebase) -> Result<Choice, Error> {
        self.lines_of(&Judge::new(tablebase).judge(&self.game)?)
    }

    /// Lines to mate, with DTM50 worked out for every move that may be shown.
    pub fn counted_lines(&self, tablebase: &Tablebase) -> Result<Choice, Error> {
        let shows_others = self.is_narrowed() || self.preferences.lines > 1;
        let judge = match Judge::new(tablebase) {
            judge if shows_others => judge.counting_every_move(),
            judge => judge,
        };
        self.lines_of(&judge.judge(&self.game)?)
    }

    pub fn lines_of(&self, judgement: &Judgement) -> Result<Choice, Error> {
        self.choose(judgement, |first| judgement.line_from(first))
    }

    /// Whether `searchmoves` leaves out a legal move.
    pub fn is_narrowed(&self) -> bool {
        self.allowed.len() < self.game.now().moves().len()
    }

    /// The moves to choose from, best first.
    pub fn allowed_of<'a>(&self, judgement: &'a Judgement) -> Vec<&'a JudgedMove> {
        let is_allowed = |judged: &&JudgedMove| self.allowed.contains(&self.name(&judged.legal));
        judgement.moves().iter().filter(is_allowed).collect()
    }

    pub fn name(&self, legal: &Move) -> String {
        self.board.name_of_table_move(legal)
    }

    /// The line as the GUI is shown it. `None` if nothing is known of its first move.
    pub fn pv(&self, judgement: &Judgement, first: &JudgedMove, line: &[Move]) -> Option<Pv> {
        Some(Pv {
            moves: line.iter().map(|legal| self.name(legal)).collect(),
            score: score(judgement, first, line)?,
            wdl: first.worth.result().filter(|_| self.preferences.show_wdl),
        })
    }

    fn choose(
        &self,
        judgement: &Judgement,
        line_from: impl Fn(&JudgedMove) -> Result<Vec<Move>, Error>,
    ) -> Result<Choice, Error> {
        let first = match judgement.worth().at_least() {
            Outcome::Draw => judgement.choose(self.game.now().move_number().into())?,
            Outcome::Win | Outcome::Loss => judgement.hint(),
        };
        let mut shown = self.allowed_of(judgement);
        shown
            .sort_by_key(|judged| Some(judged.legal.san()) != first.map(|first| first.legal.san()));
        shown.truncate(self.preferences.lines);
        let mut choice = Choice {
            lines: Vec::new(),
            is_exact: judgement.is_exact(),
            is_counted: judgement.worth().is_counted(),
            is_cut_short: false,
        };
        for judged in shown {
            let line = line_from(judged)?;
            choice.is_counted &= judged.worth.is_counted();
            choice.is_cut_short |= judged.worth.winner().is_some() && !ends_in_mate(&line);
            choice.lines.extend(self.pv(judgement, judged, &line));
        }
        Ok(choice)
    }
}

fn ends_in_mate(line: &[Move]) -> bool {
    line.last().is_some_and(|last| last.after().is_checkmate())
}

/// The score of a line. A mate is claimed only if it is counted, no other move may still turn out better, and the line
/// shows all of it.
fn score(judgement: &Judgement, first: &JudgedMove, line: &[Move]) -> Option<UciScore> {
    let worth = first.worth;
    // What only the fifty-move rule draws is a trifle better, or worse, than a draw.
    let edge = |category| match category {
        Some(Category::CursedWin) => 1,
        Some(Category::BlessedLoss) => -1,
        _ => 0,
    };
    let sign = match (worth.at_least(), worth.at_most()) {
        (Outcome::Win, _) => 1,
        (_, Outcome::Loss) => -1,
        (Outcome::Draw, Outcome::Draw) => {
            return Some(UciScore::Centipawns(edge(worth.category())));
        }
        (Outcome::Draw, Outcome::Win) => return Some(UciScore::AtLeastDraw),
        (Outcome::Loss, Outcome::Draw) => return Some(UciScore::AtMostDraw),
        (Outcome::Loss, Outcome::Win) => return None,
    };
    let is_counted = judgement.is_exact() && judgement.worth().is_counted();
    let is_shown = |plies| line.len() == plies as usize && ends_in_mate(line);
    let dtm = worth.bounds().dtm().filter(|_| judgement.is_exact());
    Some(match worth.mate() {
        _ if first.legal.after().is_checkmate() => UciScore::Mate(1),
        Mate::In(plies) if is_counted && is_shown(plies) => {
            UciScore::Mate(sign * i64::from(plies.div_ceil(2)))
        }
        _ => UciScore::Centipawns(sign * (WON - i64::from(dtm.unwrap_or(0)))),
    })
}
