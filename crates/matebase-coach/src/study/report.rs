//! What is found in a study, for programs and for people.

use std::fmt;

use matebase::{Bounds, Outcome};
use serde::Serialize;

use super::lists::write_lists;
use super::move_report::MoveReport;
use super::results::clause;
use super::stipulation::{StipulatedBy, Stipulation};
use crate::words::{color_name, count};

/// The object that `study --json` prints after the game's number. It is displayed as the text for people.
#[derive(Serialize)]
pub struct StudyReport {
    stipulation: String,
    side: String,
    stipulated_by: StipulatedBy,
    sound: Option<bool>,
    moves: Vec<MoveReport>,
    faults: Vec<String>,
    main_lines: Vec<MainLine>,
    open: Vec<String>,
    result: Option<String>,
    proved: Vec<String>,
    /// What the start is worth, unless that is as stipulated and a solution shows it.
    #[serde(skip)]
    truth: Option<String>,
    #[serde(skip)]
    task: String,
    /// Whether the start has the stipulated result.
    #[serde(skip)]
    holds: Option<bool>,
    /// The engine's opinion of a start that is not settled.
    #[serde(skip_serializing_if = "Option::is_none")]
    opinion: Option<String>,
    /// How many of the first entries of `open` are no claims, but say why work was left undone.
    #[serde(skip)]
    obstacles: usize,
}

/// What a walk through a study's lines has found.
#[derive(Default)]
pub(super) struct Findings {
    /// The main lines, with the game's own first.
    pub lines: Vec<MainLine>,
    /// Whether each of the defender's moves in the main lines holds, if he has something to hold.
    pub defences: Vec<Option<bool>>,
    /// A main line has a move that cannot be played.
    pub breaks_off: bool,
    /// How many of the claims of the variations, and of the defender's moves, are true.
    pub true_claims: usize,
    /// The engine's opinion of the start.
    pub opinion: Option<String>,
    pub faults: Vec<String>,
    pub open: Vec<String>,
    /// Why work was left undone.
    pub obstacles: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct MainLine {
    /// The move with which the line branches off.
    pub first: String,
    pub moves: Vec<MoveReport>,
}

impl StudyReport {
    pub(super) fn new(stipulation: Stipulation, start: Bounds, findings: Findings) -> StudyReport {
        let Stipulation { side, goal, by } = stipulation;
        let Findings {
            mut lines,
            defences,
            breaks_off,
            true_claims,
            opinion,
            faults,
            mut open,
            obstacles,
        } = findings;
        let result = start.result();
        // A study to draw in which White wins is unsound too.
        let holds = match (start.at_least()..=start.at_most()).contains(&goal) {
            true => result.map(|_| true),
            false => Some(false),
        };
        let has_solution = lines.iter().any(|line| !line.moves.is_empty());
        if !has_solution {
            open.push(format!(
                "it has no moves by {side}, so there is no solution to check"
            ));
        }
        let keeps = lines
            .iter()
            .flat_map(|line| &line.moves)
            .map(|checked| checked.keeps);
        let claims: Vec<Option<bool>> = keeps
            .chain(defences)
            .chain([holds, (has_solution && !breaks_off).then_some(true)])
            .collect();
        let is_unsound = claims.contains(&Some(false));
        let mut proved = Vec::new();
        proved.extend(
            (holds == Some(true)).then(|| format!("at the start, {}", clause(start, side))),
        );
        let keeping = lines.iter().flat_map(|line| &line.moves);
        for (number, noun, what) in [
            (
                keeping
                    .filter(|checked| checked.keeps == Some(true))
                    .count(),
                "move",
                format!("of the solution, by which {side} keeps the {goal}"),
            ),
            (
                true_claims,
                "claim",
                "of the defence and the variations".into(),
            ),
        ] {
            proved.extend((number > 0).then(|| format!("{} {what}", count(number, noun))));
        }
        StudyReport {
            proved,
            holds,
            opinion,
            stipulation: goal.to_string(),
            side: color_name(side).into(),
            stipulated_by: by,
            sound: (is_unsound || !claims.contains(&None)).then_some(!is_unsound),
            moves: lines.remove(0).moves,
            faults,
            main_lines: lines,
            obstacles: obstacles.len(),
            open: [obstacles, open].concat(),
            result: result.as_ref().map(Outcome::to_string),
            truth: (holds != Some(true) || !has_solution).then(|| clause(start, side)),
            task: format!("{side} to {goal}"),
        }
    }

    /// Whether the stipulation holds, and both sides' moves in the main lines keep that result.
    ///
    /// `None` if that is not settled, if there are no moves, or if a main line breaks off at a bad move.
    pub fn sound(&self) -> Option<bool> {
        self.sound
    }

    /// What is wrong in the variations, and in the defence.
    pub fn faults(&self) -> &[String] {
        &self.faults
    }

    fn all_moves(&self) -> impl Iterator<Item = &MoveReport> {
        let others = self.main_lines.iter().flat_map(|line| &line.moves);
        self.moves.iter().chain(others)
    }

    /// The number of duals. The alternatives to a move that fails are none to a reader, but what should be played.
    pub(super) fn duals(&self) -> usize {
        let keeping = self
            .all_moves()
            .filter(|checked| checked.keeps != Some(false));
        keeping.map(|checked| checked.duals.len()).sum()
    }

    /// Whether the study is unsound, or has a fault.
    pub fn is_false(&self) -> bool {
        self.sound == Some(false) || !self.faults.is_empty()
    }

    fn false_list(&self) -> Vec<String> {
        let start = self.truth.iter().filter(|_| self.holds == Some(false));
        let start = start.map(|truth| format!("\"{}\": at the start, {truth}", self.task));
        // The moves after one that fails have nothing left to keep.
        let moves = Vec::from_iter(self.all_moves());
        let runs = moves.chunk_by(|a, b| a.keeps == b.keeps && a.ply + 2 == b.ply);
        let failing = runs
            .map(|run| run[0])
            .filter(|first| first.keeps == Some(false));
        let failing = failing.map(|checked| format!("{} fails: {}", checked.name, checked.truth));
        Vec::from_iter(start.chain(failing).chain(self.faults.iter().cloned()))
    }

    fn open_list(&self) -> Vec<String> {
        let (obstacles, claims) = self.open.split_at(self.obstacles);
        let mut list = obstacles.to_vec();
        if self.holds.is_none() {
            let sentences = ["the result at the start"]
                .into_iter()
                .chain(self.opinion.as_deref());
            list.push(Vec::from_iter(sentences).join(". "));
        }
        let mut add = |what: &str, is_open: fn(&MoveReport) -> bool| {
            let open = self.all_moves().filter(|checked| is_open(checked));
            let names = Vec::from_iter(open.map(|checked| &*checked.name));
            list.extend((!names.is_empty()).then(|| format!("{what} {}", names.join(", "))));
        };
        add("the result after", |checked| checked.keeps.is_none());
        add("the duals of", MoveReport::has_open_duals);
        [&list, claims].concat()
    }

    /// Whether anything is not settled.
    pub fn is_open(&self) -> bool {
        self.sound.is_none() || !self.open.is_empty() || self.all_moves().any(MoveReport::is_open)
    }
}

impl fmt::Display for StudyReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = match self.sound {
            Some(true) => "sound",
            Some(false) => "unsound",
            None => "not settled",
        };
        write!(f, "{}: {verdict}", self.task)?;
        for (number, noun) in [(self.duals(), "dual"), (self.faults.len(), "fault")] {
            if number > 0 {
                write!(f, ", {}", count(number, noun))?;
            }
        }
        if let Some(truth) = &self.truth {
            write!(f, ". At the start, {truth}")?;
        }
        if self.stipulated_by == StipulatedBy::Start {
            write!(
                f,
                ". It has no stipulation, so the start's true result is taken"
            )?;
        }
        writeln!(f, ".")?;
        write_moves(f, &self.moves)?;
        for line in &self.main_lines {
            writeln!(f, "Main line {}", line.first)?;
            write_moves(f, &line.moves)?;
        }
        write_lists(f, [&self.false_list(), &self.proved, &self.open_list()])
    }
}

fn write_moves(f: &mut fmt::Formatter<'_>, moves: &[MoveReport]) -> fmt::Result {
    for moves in moves.chunk_by(|a, b| a.is_left_out && b.is_left_out) {
        match &moves[0] {
            first if first.is_left_out => writeln!(
                f,
                "  {:12} from here the mate is elementary; `--all-duals` lists its duals",
                first.name
            ),
            checked => writeln!(f, "{checked}"),
        }?;
    }
    Ok(())
}
