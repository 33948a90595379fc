//! What the tables would play, and the lines that bear it out.

use matebase::{Category, Error, Move, Outcome, Tablebase};
use matebase_coach::{Game, Judge, JudgedMove, Judgement, Mate, Worth};

use super::board::Board;
use super::info::{Line, Score};
use super::options::Preferences;

/// The score of a win whose mate is not shown, before its DTM is taken off.
const WON: i64 = 20_000;

/// What a `go` asks of the tables.
#[derive(Clone)]
pub struct Question {
    pub board: Board,
    pub game: Game,
    /// The moves to choose from, by their names.
    pub allowed: Vec<String>,
    pub preferences: Preferences,
}

/// What the tables answer.
pub struct Choice {
    /// The best comes first.
    pub lines: Vec<Line>,
    /// False if a score waits for DTM50.
    pub is_counted: bool,
    /// Whether a line that wins or loses ends before its mate.
    pub is_cut_short: bool,
}

impl Question {
    /// Lines of one move each. It solves the ending if the handle may, and never waits for DTM50.
    pub fn first_moves(&self, tablebase: &Tablebase) -> Result<Choice, Error> {
        let judgement = Judge::quick(tablebase).judge(&self.game)?;
        self.choose(&judgement, |first| Ok(vec![first.legal.clone()]))
    }

    /// Lines to mate, as far as the handle knows or may solve the endings on the way.
    pub fn whole_lines(&self, tablebase: &Tablebase) -> Result<Choice, Error> {
        let judgement = Judge::new(tablebase).judge(&self.game)?;
        self.choose(&judgement, |first| judgement.line_from(first))
    }

    /// Lines to mate, with DTM50 worked out for every move that may be shown.
    pub fn counted_lines(&self, tablebase: &Tablebase) -> Result<Choice, Error> {
        let is_narrowed = self.allowed.len() < self.game.now().moves().len();
        let shows_others = is_narrowed || self.preferences.lines > 1;
        let judgement = match Judge::new(tablebase) {
            judge if shows_others => judge.counting_every_move(),
            judge => judge,
        }
        .judge(&self.game)?;
        self.choose(&judgement, |first| judgement.line_from(first))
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
        let name = |legal: &Move| self.board.name_of_table_move(legal);
        let mut shown: Vec<&JudgedMove> = judgement.moves().iter().collect();
        shown.retain(|judged| self.allowed.contains(&name(&judged.legal)));
        shown
            .sort_by_key(|judged| Some(judged.legal.san()) != first.map(|first| first.legal.san()));
        shown.truncate(self.preferences.lines);
        let mut choice = Choice {
            lines: Vec::new(),
            is_counted: judgement.worth().is_counted(),
            is_cut_short: false,
        };
        for judged in shown {
            let line = line_from(judged)?;
            let result = judged.worth.at_least();
            choice.is_counted &= judged.worth.is_counted();
            choice.is_cut_short |= result != Outcome::Draw && !ends_in_mate(&line);
            choice.lines.push(Line {
                moves: line.iter().map(name).collect(),
                score: score(judgement.worth(), judged.worth, &line),
                wdl: self.preferences.show_wdl.then_some(result),
            });
        }
        Ok(choice)
    }
}

fn ends_in_mate(line: &[Move]) -> bool {
    line.last().is_some_and(|last| last.after().is_checkmate())
}

/// A mate is claimed only if it is proved, no other move may still turn out better, and the line shows all of it.
fn score(position: Worth, first: Worth, line: &[Move]) -> Score {
    let sign = match first.bounds().at_least() {
        Outcome::Loss => -1,
        Outcome::Win | Outcome::Draw => 1,
    };
    let is_shown = |plies| line.len() == plies as usize && ends_in_mate(line);
    match (*first.bounds().categories().start(), first.mate()) {
        (Category::Draw, _) | (_, Mate::Repetition) => Score::Centipawns(0),
        (Category::CursedWin | Category::BlessedLoss, _) => Score::Centipawns(sign),
        (_, Mate::In(plies)) if position.is_counted() && is_shown(plies) => {
            Score::Mate(sign * i64::from(plies.div_ceil(2)))
        }
        _ => Score::Centipawns(sign * (WON - i64::from(first.bounds().dtm().unwrap_or(0)))),
    }
}
