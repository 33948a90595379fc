//! The move to play, and what to say of it.

use std::time::Instant;

use matebase::{Category, Error, Move, Outcome, Position, Tablebase};
use matebase_coach::sizes::SMALL;
use matebase_coach::{Game, JudgedMove, Judgement, Mate, Worth};

use super::options::Preferences;

/// The score of a win whose mate is not counted, before its DTM is taken off.
const WON: u32 = 20_000;

/// What a `go` asks of the tables.
#[derive(Clone)]
pub struct Question {
    pub game: Game,
    pub allowed: Vec<Move>,
    pub preferences: Preferences,
    /// From then on, a line is only its first move.
    pub hurry_from: Option<Instant>,
}

/// What the tables answer.
pub struct Choice {
    pub best: Option<String>,
    pub infos: Vec<String>,
    /// False if a score waits for DTM50, or a line for an ending that it leads to.
    pub is_complete: bool,
}

impl Question {
    /// Solves the ending if the handle may, and never waits for DTM50.
    pub fn answer(&self, tablebase: &Tablebase) -> Result<Choice, Error> {
        self.choose(&Judgement::quick(tablebase, &self.game)?)
    }

    /// The same, but if there is time it also solves the endings on the way to mate, so that the line is whole.
    pub fn answer_with_line(&self, tablebase: &Tablebase) -> Result<Choice, Error> {
        let now = self.game.now();
        if now.material().men() <= SMALL || self.hurry_from.is_none() {
            // A failure that bears on the move comes again below.
            let _ = tablebase.line(now);
        }
        self.answer(tablebase)
    }

    /// The same, with DTM50 worked out.
    pub fn answer_with_counts(&self, tablebase: &Tablebase) -> Result<Choice, Error> {
        let is_narrowed = self.allowed.len() < self.game.now().moves().len();
        let shows_others = is_narrowed || self.preferences.lines > 1;
        self.choose(&Judgement::counting(tablebase, &self.game, |_| {
            shows_others
        })?)
    }

    fn choose(&self, judgement: &Judgement) -> Result<Choice, Error> {
        let first = match judgement.worth().result() {
            Outcome::Draw => judgement.choose(self.game.now().move_number().into())?,
            Outcome::Win | Outcome::Loss => judgement.hint(),
        };
        let mut shown: Vec<&JudgedMove> = judgement.moves().iter().collect();
        shown.retain(|judged| self.allows(&judged.legal));
        shown
            .sort_by_key(|judged| Some(judged.legal.san()) != first.map(|first| first.legal.san()));
        shown.truncate(self.preferences.lines);
        let mut choice = Choice {
            best: shown.first().map(|best| best.legal.uci()),
            infos: Vec::new(),
            is_complete: judgement.worth().is_counted(),
        };
        for (judged, number) in shown.into_iter().zip(1..) {
            let is_hurried = self.hurry_from.is_some_and(|time| time <= Instant::now());
            let line = if is_hurried {
                vec![judged.legal.clone()]
            } else {
                judgement.line_from(judged)?
            };
            let is_cut_short = judged.worth.mate().plies() > Some(line.len() as u32) && !is_hurried;
            choice.is_complete &= judged.worth.is_counted() && !is_cut_short;
            choice
                .infos
                .push(self.info(judgement.worth(), judged.worth, number, &line));
        }
        Ok(choice)
    }

    fn allows(&self, legal: &Move) -> bool {
        self.allowed.iter().any(|other| other.san() == legal.san())
    }

    fn info(&self, position: Worth, first: Worth, number: usize, line: &[Move]) -> String {
        let line: Vec<String> = line.iter().map(Move::uci).collect();
        let wdl = match first.result() {
            _ if !self.preferences.show_wdl => "",
            Outcome::Win => " wdl 1000 0 0",
            Outcome::Draw => " wdl 0 1000 0",
            Outcome::Loss => " wdl 0 0 1000",
        };
        format!(
            "info depth {} multipv {number} score {}{wdl} pv {}",
            line.len(),
            score(position, first),
            line.join(" ")
        )
    }

    /// For a position that nothing answers: a mate if there is one, else a capture, else any move.
    pub fn guess(&self) -> Option<String> {
        let best = self.allowed.iter().max_by_key(|legal| {
            (
                legal.after().is_checkmate(),
                !legal.after().is_stalemate(),
                legal.capture().is_some(),
            )
        });
        best.map(Move::uci)
    }

    /// What the stored table would play, had nobody the right to castle.
    pub fn best_without_castling(&self, known: &Tablebase) -> Option<String> {
        let now = Some(self.game.now()).filter(|now| now.may_castle())?;
        let plain = Position::from_men(now.men(), now.turn()).ok()?;
        let question = Question {
            game: Game::new(plain.with_clock(now.clock()).ok()?),
            hurry_from: Some(Instant::now()),
            ..self.clone()
        };
        question.answer(known).ok()?.best
    }
}

/// A mate is claimed only if it is proved, and no other move may still turn out better.
fn score(position: Worth, first: Worth) -> String {
    let sign = if first.value().outcome() == Outcome::Loss {
        "-"
    } else {
        ""
    };
    match (first.value().category(), first.mate()) {
        (Category::Draw, _) | (_, Mate::Repetition) => "cp 0".into(),
        (Category::CursedWin | Category::BlessedLoss, _) => format!("cp {sign}1"),
        (_, Mate::In(plies)) if position.is_counted() => {
            format!("mate {sign}{}", plies.div_ceil(2))
        }
        _ => format!("cp {sign}{}", WON - first.value().dtm().unwrap_or(0)),
    }
}
