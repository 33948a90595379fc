//! Goes through a study's lines, and holds each move to what is claimed of it.

use matebase::{Error, Position};

use super::duals::check_line;
use super::marks::Claim;
use super::report::{MainLine, Report};
use super::results::Results;
use crate::pgn::{Ply, Variation};

pub(super) fn check(results: Results, start: &Position, main: &Variation) -> Result<Report, Error> {
    let mut checker = Checker {
        results,
        start,
        path: Vec::new(),
        lines: Vec::new(),
        faults: Vec::new(),
        open: Vec::new(),
    };
    checker.follow(main, true)?;
    let span = checker.results.span(start)?;
    checker.open.extend(checker.results.refusal.take());
    let Checker {
        results,
        lines,
        faults,
        open,
        ..
    } = checker;
    Ok(Report::new(results.stipulation, span, lines, faults, open))
}

struct Checker<'a> {
    results: Results<'a>,
    start: &'a Position,
    /// The moves that lead to the position at hand.
    path: Vec<&'a Ply>,
    /// The game's own comes first.
    lines: Vec<MainLine>,
    faults: Vec<String>,
    open: Vec<String>,
}

impl<'a> Checker<'a> {
    /// A variation is followed to its first fault, as the rest stands on that.
    fn follow(&mut self, variation: &'a Variation, is_main: bool) -> Result<(), Error> {
        let depth = self.path.len();
        let is_variation = !self.lines.is_empty();
        let solution = if is_main { variation.solution() } else { &[] };
        if is_main {
            let plies: Vec<&Ply> = self.path.iter().copied().chain(solution).collect();
            self.lines.push(MainLine {
                first: solution.first().map(Ply::name).unwrap_or_default(),
                moves: check_line(&mut self.results, self.start, &plies, depth)?,
            });
        }
        for (place, ply) in variation.plies.iter().enumerate() {
            let is_solution = place < solution.len();
            for other in &ply.variations {
                self.follow(other, is_solution && other.is_main())?;
            }
            let claim = ply
                .claim(place == 0)
                .filter(|_| is_variation || !is_solution);
            if let Some(claim) = claim
                && self.is_fault(ply, claim)?
            {
                break;
            }
            self.path.push(ply);
        }
        self.faults
            .extend(variation.error.as_ref().map(ToString::to_string));
        self.path.truncate(depth);
        Ok(())
    }

    /// Also notes it, or that it is not settled.
    fn is_fault(&mut self, ply: &Ply, claim: Claim) -> Result<bool, Error> {
        let stipulation = self.results.stipulation;
        let before = self.path.last().map_or(self.start, |last| &last.after);
        let is_own = before.turn() == stipulation.side;
        let succeeds = |span| stipulation.is_met(span).map(|is_met| is_met == is_own);
        let after = self.results.span(&ply.after)?;
        let mut is_true = succeeds(after).map(|succeeds| succeeds != (claim == Claim::Mistake));
        if claim == Claim::Good && is_true != Some(true) {
            // Whoever has nothing to keep may still make the best attempt.
            is_true = match succeeds(self.results.span(before)?) {
                Some(true) => is_true,
                Some(false) => Some(true),
                None => None,
            };
        }
        let given = match (claim, is_own) {
            (Claim::Cook, _) => "a cook",
            (Claim::Good, true) => "good",
            (Claim::Good, false) => "a refutation",
            (Claim::Mistake, true) => "a try",
            (Claim::Mistake, false) => "a mistake",
        };
        let earlier = self
            .path
            .last()
            .map(|last| format!(" after {}", last.name()));
        let said = format!(
            "line {}: {}{}{} is given as {given}",
            ply.line,
            ply.name(),
            ply.sign(),
            earlier.unwrap_or_default()
        );
        match is_true {
            Some(true) => {}
            Some(false) => self
                .faults
                .push(format!("{said}, but {}", stipulation.describe(after))),
            None => self.open.push(said),
        }
        Ok(is_true == Some(false))
    }
}
