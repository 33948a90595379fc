//! Runs one proof, within the tablebase's threads and its one budget of memory.

use std::time::Duration;

use web_time::Instant;

use super::effort::Effort;
use super::watch::Watch;
use crate::chess::{Bounds, Error, Position};
use crate::cpu::Cpu;
use crate::exact::probe;
use crate::job::{Context, OVERHEAD};
use crate::prove::{
    Findings, Handover, Lookup, Proof, ProofSearch, ProofStore, Runner, Shortfall, Source,
};
use crate::runtime::pool::on_pool;

/// The most that a proof takes, unless the options name another limit.
const DEFAULT_MEMORY: u64 = 4 << 30;
/// How long a proof waits for the subgames that another is using, before it starts from nothing.
const WAIT_FOR_SUBGAMES: Duration = Duration::from_millis(100);

/// The sources of bounds for one position.
pub(super) struct Proving<'a> {
    context: &'a Context,
    /// A handle that starts no work.
    known: Context,
    position: &'a Position,
    source: Source,
}

impl<'a> Proving<'a> {
    pub fn new(context: &'a Context, position: &'a Position) -> Proving<'a> {
        let store = &context.store;
        let is_in_files = store.syzygy.bounds(position, &store.notes).is_some();
        Proving {
            context,
            known: context.solving_up_to(0),
            position,
            source: if is_in_files {
                Source::Syzygy
            } else {
                Source::Proof
            },
        }
    }

    /// What is known with no solving, and whether that is all that a proof would be asked for.
    pub fn at_once(&self, every_move: bool) -> Result<(Proof, bool), Error> {
        self.with_subgames(Duration::ZERO, |store| {
            let findings = self.findings(store)?;
            if self.source == Source::Proof {
                self.handover(store).note(&findings);
            }
            Ok((findings.proof(), findings.is_complete(every_move)))
        })
    }

    /// When time, work or memory runs out, it gives the bounds so far.
    pub fn prove(&self, effort: &Effort, watch: &Watch) -> Result<Proof, Error> {
        let proof = self.with_subgames(WAIT_FOR_SUBGAMES.min(effort.time / 8), |store| {
            let mut prove = |threads| {
                on_pool(self.context.level, threads, |cpu| {
                    self.search(cpu, store, effort, watch)
                })
            };
            match prove(self.context.threads()) {
                // The system has refused the threads.
                Err(Error::System { .. }) => prove(1),
                proof => proof,
            }
        });
        watch.end_proof();
        proof
    }

    fn search(
        &self,
        cpu: Cpu,
        store: &mut ProofStore,
        effort: &Effort,
        watch: &Watch,
    ) -> Result<Proof, Error> {
        let start = Instant::now();
        let (allowed, is_system_limit) = self.memory(store);
        let turn = self.context.lanes.enter_for_proof();
        // An eighth is left for what the allocator holds back.
        let reserve = |bytes: u64| {
            let whole = |bytes: u64| bytes + bytes / 7 + OVERHEAD.min(allowed / 2);
            let left = turn.reserve_at_once(whole(bytes), allowed);
            self.context
                .store
                .make_room(left.saturating_sub(whole(bytes)));
            left.saturating_sub(whole(0)) / 8 * 7
        };
        let mut search = ProofSearch {
            findings: self.findings(store)?,
            runner: Runner {
                cpu,
                store,
                reserve: &reserve,
                tick: &|| watch.tick(effort.time),
                checked: effort.check.then_some(0),
                budget: effort.work,
                spent: 0,
                unfinished: None,
                refusal: None,
            },
            tables: &|position| self.by_tables(position),
            report: &|proof| watch.report(proof),
        };
        match search.settle(effort.every_move) {
            Ok(()) | Err(Error::Cancelled) => {}
            Err(error) => return Err(error),
        }
        let ProofSearch {
            findings, runner, ..
        } = search;
        self.handover(runner.store).note(&findings);
        // The costs are of one core of some machine, so they are scaled by the pace of this proof.
        let pace = match runner.spent {
            ..100_000_000 => 1e-9 / cpu.threads as f64,
            spent => start.elapsed().as_secs_f64() / spent as f64,
        };
        let shortfall = match (runner.unfinished, &runner.refusal) {
            _ if findings.is_complete(effort.every_move) => None,
            (Some(cost), _) => Some(Shortfall::Time {
                next_try: Duration::from_secs_f64(cost as f64 * pace),
            }),
            (None, Some(refusal)) => Some(Shortfall::Memory {
                allowed,
                is_system_limit: is_system_limit || matches!(refusal, Error::System { .. }),
            }),
            (None, None) => None,
        };
        Ok(Proof {
            shortfall,
            checked: runner.checked.unwrap_or(0),
            ..findings.proof()
        })
    }

    /// The bytes for all that the tablebase holds while the proof runs, and whether the system has lowered them.
    fn memory(&self, store: &ProofStore) -> (u64, bool) {
        let wanted = self.context.options.memory.unwrap_or(DEFAULT_MEMORY);
        let free = self.context.allowed(wanted).saturating_add(store.bytes());
        (wanted.min(free), free < wanted)
    }

    fn with_subgames<T>(&self, wait: Duration, work: impl FnOnce(&mut ProofStore) -> T) -> T {
        let subgames = &self.context.store.proofs.subgames;
        let waited = || {
            (!wait.is_zero())
                .then(|| subgames.try_lock_for(wait))
                .flatten()
        };
        match subgames.try_lock().or_else(waited) {
            Some(mut shared) => work(&mut shared),
            None => work(&mut ProofStore::default()),
        }
    }

    fn findings(&self, store: &ProofStore) -> Result<Findings<'a>, Error> {
        let lookup = Lookup {
            store,
            tables: &|position| self.by_tables(position),
        };
        Findings::new(
            self.position,
            &self.context.store.proofs.notebook,
            lookup,
            self.source,
        )
    }

    fn handover<'b>(&'b self, store: &'b ProofStore) -> Handover<'b> {
        let notebook = &self.context.store.proofs.notebook;
        Handover { notebook, store }
    }

    /// From our tables, from a slice that is solved already, or else from the Syzygy files.
    fn by_tables(&self, position: &Position) -> Result<Option<Bounds>, Error> {
        let store = &self.context.store;
        let value = Error::unless_out_of_reach(probe::value(&self.known, position))?;
        Ok(value
            .map(Bounds::from)
            .or_else(|| store.syzygy.bounds(position, &store.notes)))
    }
}

/// What the tables, the solved subgames and earlier answers say of a position. No move is looked at, and nothing noted.
pub(super) fn known_bounds(context: &Context, position: &Position) -> Result<Bounds, Error> {
    let proving = Proving::new(context, position);
    let tables = &|position: &Position| proving.by_tables(position);
    let look_up = |store: &mut ProofStore| Lookup { store, tables }.position(position);
    let bounds = proving.with_subgames(Duration::ZERO, look_up)?;
    Ok(bounds.and(context.store.proofs.notebook.bounds(position)))
}
