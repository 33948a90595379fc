//! A search that no table or proof answers: the other engine's move, or else the best that is at hand.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use matebase::{Error, Outcome};
use matebase_coach::proof::shortfall_in_words;
use matebase_coach::{Game, JudgedMove};
use shakmaty::{Move, Position as _};

use super::{GoSearch, MoveFinders, Stage};
use crate::uci::engine::Engine;
use crate::uci::guess::guesses;
use crate::uci::info::{Pv, field};
use crate::uci::process::EngineOutput;
use crate::uci::{inform, say};

const UNPROVED: &str = "no proof has settled the position";

impl GoSearch {
    pub fn hear_engine(&mut self, said: EngineOutput, finders: &mut MoveFinders) {
        match said {
            EngineOutput::Info(line) => {
                self.best = self.leading_move(&line).or(self.best.take());
                self.depth.hear(&line);
                say(line);
            }
            EngineOutput::BestMove(words) => match self.legal_bestmove(&words) {
                Some(best) => {
                    self.best = Some(best);
                    self.stage = Stage::EngineDone;
                    if !self.pending.proof {
                        self.weigh_engine_move(finders);
                    }
                }
                None => {
                    let cause = format!("the other engine's move {words:?} is not allowed");
                    self.make_do(&cause, finders);
                }
            },
        }
    }

    /// Plays the other engine's move, unless what is proved by now knows better.
    pub(super) fn weigh_engine_move(&mut self, finders: &mut MoveFinders) {
        if !self.take_proof(finders) {
            self.stage = Stage::Decided;
            self.overrule_if_proved_worse(finders);
        }
    }

    /// Goes on after the other engine has died or hung.
    pub fn lose_engine(&mut self, finders: &mut MoveFinders) {
        let cause = "the other engine has stopped";
        let is_first_failure = !std::mem::replace(&mut self.engine_has_failed, true);
        if self.stage == Stage::Engine && is_first_failure && self.ask_engine(finders) {
            inform(format_args!("{cause}, and is started again"));
        } else if matches!(self.stage, Stage::Engine | Stage::EngineStopping) {
            self.make_do(cause, finders);
        }
    }

    pub(super) fn do_without_answer(&mut self, finders: &mut MoveFinders) {
        let cause = match (&self.obstacle, &self.setup.game) {
            (_, Some(game)) if self.pending.solver => {
                format!("{} is still being solved", game.now().material())
            }
            (Some(error), _) => error.to_string(),
            (None, _) => match self.shortfall {
                Some(shortfall) => format!(
                    "{UNPROVED}: {}",
                    shortfall_in_words(shortfall, "time", "Memory")
                ),
                None => UNPROVED.into(),
            },
        };
        // Most of a game is beyond any table or proof, which is no news.
        let is_news =
            self.pending.solver || !matches!(self.obstacle, None | Some(Error::TooManyMen { .. }));
        if !self.ask_engine(finders) {
            self.make_do(&cause, finders);
        } else if is_news {
            inform(cause);
        }
    }

    /// Starts the other engine's search. False if there is no engine to ask.
    pub(super) fn ask_engine(&mut self, finders: &mut MoveFinders) -> bool {
        // Engines crash on a board with one king.
        if !self.setup.board.rules().board().kings().more_than_one() {
            return false;
        }
        let Some(process) = finders.engine.revive() else {
            return false;
        };
        // While pondering, the clock stands.
        let spent = if self.is_held() {
            Duration::ZERO
        } else {
            self.started.elapsed()
        };
        process.search(
            &self.setup.command,
            &self.go.command(&self.setup.board, spent),
        );
        self.stage = Stage::Engine;
        if self.stopped.is_some() {
            self.stop_engine(&mut finders.engine);
        }
        true
    }

    pub(super) fn stop_engine(&mut self, engine: &mut Engine) {
        engine.send("stop");
        self.stopped = Some(Instant::now());
        self.stage = Stage::EngineStopping;
    }

    /// Drops the other engine's search, if it has one.
    pub(super) fn dismiss_engine(&self, finders: &mut MoveFinders) {
        if matches!(self.stage, Stage::Engine | Stage::EngineStopping) {
            finders.engine.abandon_search();
        }
    }

    /// Ends the search with the best that is at hand.
    pub(super) fn make_do(&mut self, cause: &str, finders: &MoveFinders) {
        self.stage = Stage::Decided;
        if self.best.is_some() {
            inform(format_args!("{cause}; this is the best that it had found"));
            return self.overrule_if_proved_worse(finders);
        }
        let mut lines = guesses(&self.setup.board, &self.allowed);
        let what = if self.apply_bounds(&mut lines, finders) > Outcome::Loss {
            "this move is proved not to lose"
        } else if let Some(best) = self.best_without_castling(finders) {
            lines.sort_by_key(|line| line.moves != best.moves);
            "this is the best with castling left aside, and a cp only counts the material"
        } else {
            "this is just a legal move, and a cp only counts the material"
        };
        lines.truncate(self.preferences.lines);
        inform(format_args!("{cause}; {what}"));
        self.show(&lines);
    }

    /// Orders guesses by what is proved of them, with those bounds as their scores. Gives what the first is sure of.
    ///
    /// Beside a move that is proved not to lose, a count of the material would mislead, so it is dropped.
    fn apply_bounds(&self, guesses: &mut Vec<Pv>, finders: &MoveFinders) -> Outcome {
        let Some((request, known)) = self.request().zip(self.recall(finders)) else {
            return Outcome::Loss;
        };
        let judged = |guess: &Pv| {
            let mut moves = known.moves().iter();
            moves.find(|judged| request.name(&judged.legal) == guess.moves[0])
        };
        let bounds = |judged: &JudgedMove| (judged.worth.at_least(), judged.worth.at_most());
        guesses.sort_by_cached_key(|guess| Reverse(judged(guess).map(bounds)));
        let first = guesses.first().and_then(judged);
        let sure = first.map_or(Outcome::Loss, |first| first.worth.at_least());
        let bounded = |guess: Pv| {
            let first = judged(&guess)?;
            let proved = request.pv(&known, first, std::slice::from_ref(&first.legal));
            proved.or((sure == Outcome::Loss).then_some(guess))
        };
        *guesses = guesses.drain(..).filter_map(bounded).collect();
        sure
    }

    /// A proof that has settled too little to choose the move may still know a better one than the other engine's.
    fn overrule_if_proved_worse(&mut self, finders: &MoveFinders) {
        let safer = || {
            let (request, known) = self.request().zip(self.recall(finders))?;
            let chosen = self.best.as_deref()?.split(' ').next()?;
            let safer = request.safer_than(chosen, &known)?;
            request.pv(&known, safer, std::slice::from_ref(&safer.legal))
        };
        if let Some(line) = safer() {
            inform("a proof knows a safer move than the other engine's");
            self.show(&[line]);
        }
    }

    /// What the stored table would play, had nobody the right to castle.
    fn best_without_castling(&self, finders: &MoveFinders) -> Option<Pv> {
        let request = self.request_for(Game::new(self.setup.board.without_castling()?));
        let choice = request.first_moves(&finders.background.known).ok()?;
        choice.lines.into_iter().next()
    }

    fn allowed_move(&self, name: &str) -> Option<Move> {
        let legal = self.setup.board.find(name);
        legal.filter(|legal| self.allowed.contains(legal))
    }

    /// The first move of an `info` with the other engine's best line.
    fn leading_move(&self, info: &str) -> Option<String> {
        let is_best = field(info, "multipv").is_none_or(|number| number == "1");
        let first = self.allowed_move(field(info, "pv").filter(|_| is_best)?)?;
        Some(self.setup.board.name(first))
    }

    /// What the other engine said after `bestmove`, as far as it is legal.
    fn legal_bestmove(&self, words: &str) -> Option<String> {
        let board = &self.setup.board;
        let best = self.allowed_move(words.split_whitespace().next()?)?;
        let reply = field(words, "ponder").and_then(|name| board.after(best).find(name));
        Some(match reply {
            Some(reply) => format!("{} ponder {}", board.name(best), board.name(reply)),
            None => board.name(best),
        })
    }
}
