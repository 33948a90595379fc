//! Goes through a study's lines, and holds each side's moves to what is claimed of them.

use matebase::{Error, Outcome, Position};

use super::duals::{Duals, check_line};
use super::marks::MoveMark;
use super::report::{Findings, MainLine, StudyReport};
use super::results::{Results, clause, reaches};
use super::stipulation::Stipulation;
use crate::pgn::{Ply, Tree, Variation};

pub(super) fn check<'a>(
    results: Results<'a>,
    stipulation: Stipulation,
    tree: &'a Tree,
    duals: Duals,
) -> Result<StudyReport, Error> {
    let mut checker = StudyChecker {
        results,
        stipulation,
        tree,
        duals,
        path: Vec::new(),
        visits: vec![Visit::Enter(tree.main(), LineKind::Game)],
        findings: Findings::default(),
    };
    while let Some(visit) = checker.visits.pop() {
        match visit {
            Visit::Enter(line, kind) => checker.enter(line, kind)?,
            Visit::Play(cursor) => checker.play(cursor)?,
            Visit::Leave(line) => {
                let error = line.error.as_ref().map(ToString::to_string);
                checker.findings.faults.extend(error);
            }
        }
    }
    let start = checker.results.bounds(&tree.start, stipulation.side)?;
    checker.findings.opinion = checker.results.proofs.opinion(&tree.start);
    checker.findings.obstacles = checker.results.obstacles();
    Ok(StudyReport::new(stipulation, start, checker.findings))
}

struct StudyChecker<'a> {
    results: Results<'a>,
    stipulation: Stipulation,
    tree: &'a Tree,
    duals: Duals,
    /// The moves that lead to the position at hand.
    path: Vec<&'a Ply>,
    /// What is yet to be visited, with the next last. Variations nest too deep for the call stack.
    visits: Vec<Visit<'a>>,
    findings: Findings,
}

enum Visit<'a> {
    Enter(&'a Variation, LineKind),
    Play(Cursor<'a>),
    Leave(&'a Variation),
}

#[derive(Clone, Copy, PartialEq)]
enum LineKind {
    /// The game's own main line.
    Game,
    /// A variation that is marked as another main line.
    Main,
    Side,
}

/// A ply of a line, or its end.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    line: &'a Variation,
    kind: LineKind,
    /// How many of the line's first plies are a solution.
    solution: usize,
    place: usize,
}

impl<'a> StudyChecker<'a> {
    fn enter(&mut self, line: &'a Variation, kind: LineKind) -> Result<(), Error> {
        self.path.truncate(line.depth);
        let solution = if kind == LineKind::Side {
            &[]
        } else {
            line.solution()
        };
        if kind != LineKind::Side {
            let plies: Vec<&Ply> = self.path.iter().copied().chain(solution).collect();
            let moves = check_line(
                &mut self.results,
                self.stipulation,
                self.tree,
                &plies,
                line.depth,
                self.duals,
            )?;
            self.findings.breaks_off |= line.error.is_some();
            self.findings.lines.push(MainLine {
                first: solution.first().map(Ply::name).unwrap_or_default(),
                moves,
            });
        }
        self.approach(Cursor {
            line,
            kind,
            solution: solution.len(),
            place: 0,
        });
        Ok(())
    }

    /// Queues the ply at the cursor, to be visited after the lines that could be played instead.
    fn approach(&mut self, cursor: Cursor<'a>) {
        match cursor.line.plies.get(cursor.place) {
            Some(ply) => {
                self.visits.push(Visit::Play(cursor));
                self.branch(&ply.alternatives, cursor);
            }
            None => self.visits.push(Visit::Leave(cursor.line)),
        }
    }

    fn branch(&mut self, lines: &[usize], from: Cursor) {
        for &place in lines.iter().rev() {
            let line = &self.tree.lines[place];
            let is_main = from.place < from.solution && line.is_main();
            let kind = if is_main {
                LineKind::Main
            } else {
                LineKind::Side
            };
            self.visits.push(Visit::Enter(line, kind));
        }
    }

    /// Checks the ply at the cursor, and queues what follows. A variation is followed only to its first fault, as the
    /// rest stands on that.
    fn play(&mut self, cursor: Cursor<'a>) -> Result<(), Error> {
        let Cursor { line, place, .. } = cursor;
        let ply = &line.plies[place];
        self.path.truncate(line.depth + place);
        if place < cursor.solution {
            self.check_solution(ply, cursor.kind)?;
        } else if let Some(mark) = ply.mark(place == 0)
            && self.check_mark(ply, mark)? == Some(false)
        {
            self.visits.push(Visit::Leave(line));
            return Ok(());
        }
        self.path.push(ply);
        self.approach(Cursor {
            place: place + 1,
            ..cursor
        });
        self.branch(&ply.continuations, cursor);
        Ok(())
    }

    /// Checks a defence in a solution, or the mark on a move of another main line. The moves of the stipulation's side
    /// have been checked with their duals.
    fn check_solution(&mut self, ply: &Ply, kind: LineKind) -> Result<(), Error> {
        let before = self.position();
        let is_defence = before.turn() != self.stipulation.side;
        let mark = ply.mark(false);
        if is_defence && !ply.is_null && !matches!(mark, Some(MoveMark::Mistake | MoveMark::Cook)) {
            // A defender who is to lose has nothing to keep, until the solution has failed.
            let bounds = self.results.bounds(before, self.stipulation.side)?;
            let has_failed = self.stipulation.is_met(bounds) == Some(false);
            if self.stipulation.goal == Outcome::Draw || has_failed {
                let holds = self.check_mark(ply, MoveMark::Good)?;
                self.findings.defences.push(holds);
            }
        } else if let Some(mark) = mark.filter(|_| is_defence || kind == LineKind::Main) {
            self.check_mark(ply, mark)?;
        }
        Ok(())
    }

    /// Whether a move is what its mark says. A mark that is false, or not settled, is noted.
    fn check_mark(&mut self, ply: &Ply, mark: MoveMark) -> Result<Option<bool>, Error> {
        let before = self.position();
        let mover = before.turn();
        let aim = self.stipulation.aim_of(mover);
        let after = self.results.bounds(&ply.after, mover)?;
        let succeeds = reaches(after, aim);
        // The mover's aim, and short of that a draw, must each be kept if he has it.
        let mut keeps = |outcome| match reaches(after, outcome) {
            Some(true) => Ok(Some(true)),
            has => Ok::<_, Error>(
                match reaches(self.results.bounds(before, mover)?, outcome) {
                    Some(true) => has,
                    Some(false) => Some(true),
                    None => None,
                },
            ),
        };
        let (is_true, given) = match mark {
            MoveMark::Cook => (succeeds, "a cook"),
            MoveMark::Good => match keeps(aim)? {
                Some(false) if mover != self.stipulation.side => (Some(false), "a refutation"),
                keeps_aim => (both(keeps_aim, keeps(Outcome::Draw)?), "good"),
            },
            MoveMark::Mistake => {
                let is_harmless = match succeeds {
                    Some(true) => keeps(Outcome::Win)?,
                    fails_or_open => fails_or_open,
                };
                let is_own = mover == self.stipulation.side;
                let given = if is_own { "a try" } else { "a mistake" };
                (is_harmless.map(|is_harmless| !is_harmless), given)
            }
        };
        match is_true {
            Some(true) => self.findings.true_claims += 1,
            _ => self.note(ply, given, is_true.map(|_| clause(after, mover))),
        }
        Ok(is_true)
    }

    /// Notes a mark as a fault if the `truth` is known, and else as open.
    fn note(&mut self, ply: &Ply, given: &str, truth: Option<String>) {
        let earlier = self
            .path
            .last()
            .map(|last| format!(" after {}", last.name()));
        let said = format!(
            "line {}: {}{}{} is given as {given}",
            ply.line,
            ply.name(),
            ply.assessment(),
            earlier.unwrap_or_default()
        );
        match truth {
            Some(truth) => self.findings.faults.push(format!("{said}, but {truth}")),
            None => self
                .findings
                .open
                .push(match self.results.proofs.opinion(&ply.after) {
                    Some(opinion) => format!("{said}. {opinion}"),
                    None => said,
                }),
        }
    }

    fn position(&self) -> &'a Position {
        self.path
            .last()
            .map_or(&self.tree.start, |last| &last.after)
    }
}

/// Whether both are true, where `None` is not settled.
fn both(first: Option<bool>, second: Option<bool>) -> Option<bool> {
    match (first, second) {
        (Some(false), _) | (_, Some(false)) => Some(false),
        _ => first.and(second),
    }
}
