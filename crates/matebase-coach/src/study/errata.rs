//! Checks a book or a course: each move, each `!` and `?`, and each verdict, for both sides and in every variation.

use matebase::{Bounds, Color, Error, Move, Outcome, Position};

use super::erratum::{Errata, Erratum, ErratumKind};
use super::results::{Results, clause};
use super::verdicts::BookVerdict;
use crate::pgn::{Correction, Ply, SignKind, Tree, WrittenSign};
use crate::reasons::reason;
use crate::words::{either_before, numbered_from};
use crate::{Game, Judgement};

/// The most moves that the right line of a wrong move shows.
const MOVES_OF_A_LINE: usize = 4;

/// Finds the errata of a game. `goal` is what the start is to be worth to White, if the user says so.
pub(super) fn check(results: Results, tree: &Tree, goal: Option<Outcome>) -> Result<Errata, Error> {
    let mut checker = ErrataChecker {
        results,
        errata: Errata::default(),
        line_errs: false,
    };
    let stipulation = goal.map(|goal| WrittenSign::stipulated(BookVerdict::of(goal).sign()));
    for sign in tree.signs.iter().chain(&stipulation) {
        checker.check_verdict(sign, &tree.start, None)?;
    }
    for (index, line) in tree.lines.iter().enumerate() {
        checker.line_errs = false;
        for ply in &line.plies {
            checker.check_move(ply)?;
            for sign in &ply.signs {
                checker.check_verdict(sign, &ply.after, Some(ply))?;
            }
        }
        match &line.error {
            Some(error) if index == 0 => checker.errata.break_off(error),
            Some(error) => (checker.errata.errata).push(Erratum::unplayable(error, &line.end)),
            None => {}
        }
    }
    let ErrataChecker {
        results,
        mut errata,
        ..
    } = checker;
    errata
        .errata
        .sort_by_key(|erratum| (erratum.line, erratum.place));
    errata.open.splice(0..0, results.obstacles());
    Ok(errata)
}

struct ErrataChecker<'a> {
    results: Results<'a>,
    errata: Errata,
    /// The line at hand has had a wrong move.
    line_errs: bool,
}

impl ErrataChecker<'_> {
    fn check_move(&mut self, ply: &Ply) -> Result<(), Error> {
        if ply.is_null {
            return Ok(());
        }
        let mover = ply.before.turn();
        let after = self.results.bounds(&ply.after, mover)?;
        let before = self.results.bounds(&ply.before, mover)?;
        let changes = after.at_most() < before.at_least();
        let keeps = after.at_least() >= before.at_most();
        let name = format!("{}{}", ply.name(), ply.assessment());
        match (ply.is_queried(), changes, keeps) {
            (false, true, _) => {
                let erratum = self.wrong_move(ply, before, after)?;
                self.line_errs = true;
                self.errata.errata.push(erratum);
            }
            (true, _, true) => {
                let truth = clause(after, mover);
                let correction = Correction::Unmark {
                    written: ply.written.clone(),
                    sentence: format!("This changes nothing: {truth}."),
                };
                let text = format!("{name} is given as a mistake, but it changes nothing: {truth}");
                let erratum = Erratum::of_move(ErratumKind::Mark, ply, [before, after], text);
                self.errata.errata.push(erratum.corrected_by(correction));
            }
            (is_queried, false, false) => {
                let claim = if is_queried { "changes" } else { "keeps" };
                let question = format!("whether {name} {claim} the result");
                self.leave_open(ply.line, &question, &ply.after);
            }
            (true, ..) => self.errata.proved.mistakes += 1,
            (false, ..) => self.errata.proved.moves += 1,
        }
        Ok(())
    }

    fn wrong_move(&mut self, ply: &Ply, before: Bounds, after: Bounds) -> Result<Erratum, Error> {
        let (position, mover) = (&ply.before, ply.before.turn());
        let proof = self.results.with_best_move(position)?;
        let keeping =
            (proof.moves().iter()).filter(|(_, bounds)| bounds.at_least() >= before.at_least());
        let mut right = Vec::from_iter(keeping.map(|(legal, _)| legal.san().to_owned()));
        right.sort_unstable();
        let lines = self.results.in_time(|results| {
            // As in composition, the clock is ignored.
            let game = Game::new(position.clone().with_clock(0)?);
            let judge = results.judge().proving_up_from(0).counting_up_to(0);
            let proof = judge.recall(game.now())?;
            let judgement = judge.judge_proof(&game, proof)?;
            let played = judgement.move_to(&ply.after);
            let why = played.and_then(|played| reason(&judgement, played));
            Ok((lines(&judgement, &ply.after)?, why))
        })?;
        let ((mut line, refutation), why) = lines.unwrap_or_default();
        if line
            .first()
            .is_none_or(|first| !right.iter().any(|san| san == first.san()))
        {
            line = Vec::from_iter(proof.best().cloned());
        }
        let fault = match after.at_most() {
            Outcome::Loss => "loses".into(),
            _ => format!("lets the win go: {}", clause(after, mover)),
        };
        let verb = match before.result() {
            Some(Outcome::Win) => "wins",
            Some(_) => "draws",
            None => "does not lose",
        };
        let cure = match either_before(&right, &line) {
            moves if moves.is_empty() => format!("Before it, {}", clause(before, mover)),
            moves => format!("{moves} {verb}"),
        };
        let why = why.map(|why| format!(". {}", why.trim_end_matches('.')));
        let text = format!(
            "{}{} {fault}. {cure}{}",
            ply.name(),
            ply.assessment(),
            why.unwrap_or_default()
        );
        let in_numbers = |start: &Position, line: &[Move]| {
            (!line.is_empty()).then(|| numbered_from(start, line))
        };
        let mut erratum = Erratum::of_move(ErratumKind::Move, ply, [before, after], text);
        erratum.right = right;
        erratum.right_line = in_numbers(position, &line);
        erratum.refutation = in_numbers(&ply.after, &refutation);
        let correction = Correction::Blunder {
            written: ply.written.clone(),
            sentence: format!("This {fault}. {cure}."),
            line: erratum.right_line.clone(),
        };
        Ok(erratum.corrected_by(correction))
    }

    /// Checks a sign that stands at a position, which is the start or the one `after` a move.
    fn check_verdict(
        &mut self,
        sign: &WrittenSign,
        position: &Position,
        after: Option<&Ply>,
    ) -> Result<(), Error> {
        let Some(verdict) = BookVerdict::read(&sign.text) else {
            return Ok(());
        };
        if let Some(place) = sign.place.filter(|_| sign.kind == SignKind::Glyph) {
            self.errata.glyphs.push((place, verdict.glyph));
        }
        let bounds = self.results.bounds(position, Color::White)?;
        let place = after.map_or("at the start".into(), |ply| format!("after {}", ply.name()));
        let noun = if sign.kind == SignKind::Result {
            "result"
        } else {
            "verdict"
        };
        let named = format!("the {noun} \"{}\" {place}", sign.as_verdict());
        match verdict.holds(bounds) {
            Some(true) => self.errata.proved.verdicts += 1,
            // A result is often only carried over from the start, and the move that spoilt it is reported.
            Some(false) if sign.kind == SignKind::Result && self.line_errs => {}
            Some(false) => {
                let truth = clause(bounds, Color::White);
                let correction = Correction::Verdict {
                    sign: sign.clone(),
                    glyph: bounds.result().map(|result| BookVerdict::of(result).glyph),
                    sentence: format!("The {noun} \"{}\" was false: {truth}.", sign.as_verdict()),
                };
                let text = format!("{named} is false: {truth}");
                let erratum = Erratum::of_verdict(sign, position, bounds, text);
                self.errata.errata.push(erratum.corrected_by(correction));
            }
            None => self.leave_open(sign.line, &format!("whether {named} is true"), position),
        }
        Ok(())
    }

    fn leave_open(&mut self, line: usize, question: &str, position: &Position) {
        let opinion = self.results.proofs.opinion(position);
        let opinion = opinion.map(|opinion| format!(". {opinion}"));
        let text = format!("line {line}: {question}{}", opinion.unwrap_or_default());
        self.errata.open.push(text);
    }
}

/// The right line, and the refutation of the move to `after`.
fn lines(judgement: &Judgement, after: &Position) -> Result<(Vec<Move>, Vec<Move>), Error> {
    let line = judgement.right_line(Some(MOVES_OF_A_LINE))?;
    Ok((line, judgement.refutation(after, None)?))
}
