//! The forward searches of one proof, which take turns.

use rustc_hash::FxHashMap;

use super::alphabeta::AlphaBeta;
use super::claim::{Aim, Claim};
use super::forward::{Estimator, ForwardSearch, Leaves, Limit, Style, certify};
use super::hints::Hints;
use super::leaf_ladders::LeafLadders;
use super::lookup::Tables;
use super::notebook::{Note, Notebook};
use super::outlook::Outlook;
use super::subgame::{Men, Methods, Runner};
use crate::chess::{Error, Position, PositionKey};
use crate::sort;

/// So many searches run side by side. It is fixed, so that a budget of work gives one answer on every machine.
const SIDE_BY_SIDE: usize = 2;
/// The work of one turn grows from the least to the most, as the search goes on.
pub(super) const LEAST_TURN: u64 = 200_000;
const MOST_TURN: u64 = 10_000_000;
/// A forcing search finds most of its mates within this work, and gets ever less of a turn after it.
const FORCING_WORK: f32 = 1e8;
/// The bytes that the ladders of one slice take.
const BYTES_PER_SLICE: u64 = 4096;

pub(super) struct Searches<'a> {
    searches: Vec<ForwardSearch>,
    /// The ladders of the slices that the searches come to.
    ladders: FxHashMap<Men, LeafLadders>,
    pub alphabeta: AlphaBeta,
    notebook: &'a Notebook,
    tables: &'a Tables<'a>,
    /// The work spent on searching, and on the subgames of the searches' leaves.
    pub spent: u64,
}

/// What one search does next.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    search: usize,
    root: &'a Position,
    limit: Limit,
}

/// What one turn of a search cost, and the notes of the proof if it has found one.
type TurnResult = (u64, Vec<(PositionKey, Note)>);

impl<'a> Searches<'a> {
    pub fn new(notebook: &'a Notebook, tables: &'a Tables<'a>, hints: &Hints) -> Searches<'a> {
        let styles = [Style::Material, Style::Forcing];
        let estimators =
            Claim::all().flat_map(|claim| styles.map(|style| Estimator { claim, style }));
        Searches {
            searches: estimators
                .map(|estimator| ForwardSearch::new(estimator, &hints.lines))
                .collect(),
            ladders: FxHashMap::default(),
            alphabeta: AlphaBeta::default(),
            notebook,
            tables,
            spent: 0,
        }
    }

    /// The searches whose turn it is, each with the easiest of the positions that `roots` gives for its claim.
    pub fn next<'p>(
        &self,
        outlook: &Outlook,
        roots: impl Fn(Claim) -> Vec<&'p Position>,
    ) -> Vec<Task<'p>> {
        let mut ranked = Vec::new();
        for (index, search) in self.searches.iter().enumerate() {
            let numbered = |root| (search.numbers(root, Limit::None).0, root);
            let easiest = roots(search.claim())
                .into_iter()
                .map(numbered)
                .min_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((_, root)) = easiest.filter(|(proof_number, _)| proof_number.is_finite()) {
                let odds = odds(search, root) * outlook.odds(search.claim(), [].into_iter());
                let task = Task {
                    search: index,
                    root,
                    limit: Limit::None,
                };
                ranked.push(((search.spent + LEAST_TURN) as f32 * odds, task));
            }
        }
        sort::by(&mut ranked, |a, b| a.0.total_cmp(&b.0));
        ranked
            .into_iter()
            .take(SIDE_BY_SIDE)
            .map(|(_, task)| task)
            .collect()
    }

    /// Whether a search for a win finds the position easier to prove than to refute.
    pub fn is_closing_in(&self, root: &Position) -> bool {
        self.searches
            .iter()
            .filter(|search| search.claim().aim == Aim::Win)
            .any(|search| {
                let (proof_number, disproof_number) = search.numbers(root, Limit::None);
                proof_number < disproof_number
            })
    }

    /// Runs each task for one turn, and then solves the subgames that are due. Says whether a root was proved.
    pub fn take_turns(&mut self, runner: &mut Runner, tasks: &[Task]) -> Result<bool, Error> {
        (runner.tick)()?;
        let before = runner.spent;
        let mut is_proved = false;
        for (spent, proof) in self.run(runner, tasks)? {
            runner.spent += spent;
            is_proved |= !proof.is_empty();
            self.notebook.add_to_tree(proof);
        }
        runner.other_bytes = self.bytes();
        for task in tasks.iter().filter(|_| !is_proved) {
            let search = &mut self.searches[task.search];
            let claim = search.claim();
            while let Some((men, account)) = search.credit.next_due() {
                self.ladders.entry(men).or_default().spend(
                    runner,
                    &mut self.alphabeta,
                    claim,
                    account,
                )?;
            }
        }
        self.spent += runner.spent - before;
        Ok(is_proved)
    }

    /// Searches for a win within a limit, with at most so much work. Says whether there is one, if it could tell.
    pub fn win_within(
        &mut self,
        runner: &mut Runner,
        root: &Position,
        claim: Claim,
        limit: Limit,
        work: u64,
    ) -> Result<Option<bool>, Error> {
        let style = if matches!(limit, Limit::Mate(_)) {
            Style::Forcing
        } else {
            Style::Material
        };
        let is_wanted = |search: &ForwardSearch| search.estimator == Estimator { claim, style };
        let search = self.searches.iter().position(is_wanted).unwrap_or_default();
        let stop_at = self.spent + work;
        while self.spent < stop_at && self.may_go_on(runner) {
            self.take_turns(
                runner,
                &[Task {
                    search,
                    root,
                    limit,
                }],
            )?;
            match self.searches[search].numbers(root, limit) {
                (0.0, _) => return Ok(Some(true)),
                (_, 0.0) => return Ok(Some(false)),
                _ => {}
            }
        }
        Ok(None)
    }

    /// Whether there is work left for a turn, and memory: the searches may take a third of that.
    pub fn may_go_on(&self, runner: &mut Runner) -> bool {
        let (needed, allowed) = (
            3 * self.bytes(),
            runner.memory(runner.store.bytes()) + runner.other_bytes,
        );
        if needed > allowed {
            runner.refusal = Some(Error::MemoryLimit { needed, allowed });
        }
        runner.methods != Methods::Subgames && needed <= allowed && runner.can_afford(LEAST_TURN)
    }

    fn run(&mut self, runner: &Runner, tasks: &[Task]) -> Result<Vec<TurnResult>, Error> {
        let work = (self.spent / 32).clamp(LEAST_TURN, MOST_TURN);
        let tree = self.notebook.tree();
        let leaves = Leaves {
            store: runner.store,
            tree: &tree,
            alphabeta: &self.alphabeta,
            tables: self.tables,
        };
        let with_task =
            |(index, search)| Some((search, *tasks.iter().find(|task| task.search == index)?));
        let running = self.searches.iter_mut().enumerate().filter_map(with_task);
        runner.cpu.try_map(
            running.collect(),
            |(search, task): (&mut ForwardSearch, Task)| {
                let before = search.spent;
                search.run(task.root, task.limit, work, leaves)?;
                let proof = match search.numbers(task.root, task.limit) {
                    (0.0, _) => certify(search, task.root, task.limit, leaves)?,
                    _ => Vec::new(),
                };
                Ok((search.spent - before, proof))
            },
        )
    }

    fn bytes(&self) -> u64 {
        let of_searches: u64 = self.searches.iter().map(ForwardSearch::bytes).sum();
        of_searches
            + self.notebook.bytes()
            + self.alphabeta.bytes()
            + BYTES_PER_SLICE * self.ladders.len() as u64
    }
}

/// How many times less work a search deserves than a promising one.
fn odds(search: &ForwardSearch, root: &Position) -> f32 {
    let Estimator { claim, style } = search.estimator;
    let (proof_number, disproof_number) = search.numbers(root, Limit::None);
    let by_numbers = (proof_number / disproof_number)
        .sqrt()
        .sqrt()
        .clamp(1.0, 8.0);
    let by_kind = match (claim.aim, style) {
        (Aim::Win, Style::Material) => 1.0,
        (Aim::Win, Style::Forcing) => 1.0 + search.spent as f32 / FORCING_WORK,
        (Aim::Hold, Style::Material) => 1.5,
        (Aim::Hold, Style::Forcing) => 5.0,
    };
    let by_turn = if claim.prover == root.turn() {
        1.0
    } else {
        1.5
    };
    by_numbers * by_kind * by_turn
}
