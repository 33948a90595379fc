//! Runs one proof, within the tablebase's threads and its one budget of memory.

use std::time::Duration;

use parking_lot::RwLock;
use rustc_hash::FxHashMap;

use super::effort::Effort;
use super::keeper::Keeper;
use super::pace::Pace;
use super::watch::Watch;
use crate::chess::{Bounds, Error, Material, Position, Value};
use crate::cpu::Cpu;
use crate::exact::probe;
use crate::job::{Context, OVERHEAD};
use crate::prove::{
    Findings, Handover, Lookup, Proof, ProofCheck, Runner, Scheduler, Shortfall, Source,
    SubgameStore, Witnesses, check,
};
use crate::runtime::lanes::Turn;
use crate::runtime::pool::on_pool;

/// The most bytes that a proof takes, unless the options name another limit.
const DEFAULT_MEMORY: u64 = 4 << 30;
/// The proofs of forward searches are forgotten once they take more than the memory divided by this.
const NOTEBOOK_PART: u64 = 4;
/// How long a proof waits for the subgames that another is using, before it starts from nothing.
const WAIT_FOR_SUBGAMES: Duration = Duration::from_millis(100);

/// The sources of bounds for one position.
pub(super) struct Proving<'a> {
    context: &'a Context,
    /// A handle that starts no work.
    without_solving: Context,
    position: &'a Position,
    source: Source,
    /// For each ending that has lacked a value, whether it has none at all. The folder is then not asked again.
    is_unsolved: RwLock<FxHashMap<Material, bool>>,
}

impl<'a> Proving<'a> {
    pub fn new(context: &'a Context, position: &'a Position) -> Proving<'a> {
        let store = &context.store;
        let is_in_files = store.syzygy.bounds(position, &store.notes).is_some();
        Proving {
            context,
            without_solving: context.solving_up_to(0),
            position,
            is_unsolved: RwLock::default(),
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
            let mut known = self.known(store, every_move)?;
            if !known.1 && Keeper::recall_answer(&self.context.store, self.position) {
                known = self.known(store, every_move)?;
            }
            if !known.1 && self.recall_subgames(store)? {
                known = self.known(store, every_move)?;
            }
            Ok(known)
        })
    }

    fn known(&self, store: &SubgameStore, every_move: bool) -> Result<(Proof, bool), Error> {
        let findings = self.findings(store)?;
        if self.source == Source::Proof {
            if store.bytes() > 0 {
                Witnesses::new(self.position, store)?.note(&self.context.store.proofs.notebook);
            }
            self.handover(store).note(&findings);
        }
        Ok((findings.proof(), findings.is_complete(every_move)))
    }

    /// Reads what the kept proofs have of the position and its moves. Says whether any of them may hold those.
    fn recall_subgames(&self, store: &mut SubgameStore) -> Result<bool, Error> {
        let keeper = Keeper::new(&self.context.store, self.position);
        if keeper.shelves.is_empty() {
            return Ok(false);
        }
        if store.bytes() > self.memory(store).0 / 2 {
            *store = SubgameStore::default();
        }
        let cpu = Cpu::calling_thread(self.context.level);
        keeper.recall_subgames(cpu, store).map(|()| true)
    }

    /// Runs the proof. When time, work or memory runs out, it gives the bounds so far.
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
        if matches!(proof, Err(Error::Disproved { .. })) {
            self.context.store.proofs.withdraw();
        }
        proof
    }

    fn search(
        &self,
        cpu: Cpu,
        store: &mut SubgameStore,
        effort: &Effort,
        watch: &Watch,
    ) -> Result<Proof, Error> {
        let (allowed, is_system_limit) = self.memory(store);
        let notebook = &self.context.store.proofs.notebook;
        if notebook.bytes() > allowed / NOTEBOOK_PART {
            notebook.clear();
        }
        let (tick, untimed) = (|| watch.tick(effort.time), || watch.tick(Duration::MAX));
        let mut keeper = Keeper::new(&self.context.store, self.position);
        if effort.keep && self.source == Source::Proof {
            match keeper.begin(&tick, || {
                Ok(self.findings(store)?.is_complete(effort.every_move))
            }) {
                // Another process is still working on the position.
                Err(Error::Cancelled) => return Ok(watch.so_far()),
                begun => begun?,
            }
        }
        let (pace, turn) = (Pace::new(cpu), self.context.lanes.enter_for_proof());
        let tables = &|position: &Position| self.by_tables(position);
        let mut scheduler = Scheduler {
            findings: self.findings(store)?,
            witnesses: Witnesses::new(self.position, store)?,
            runner: Runner {
                cpu,
                store,
                shelf: &keeper.shelves,
                reserve: &|bytes| self.reserve(&turn, bytes, allowed),
                tick: &tick,
                work_in_time: &|spent| pace.work_in(watch.time_left(effort.time), spent),
                progress: &|done, whole| watch.set_rung(pace.rung(done, whole)),
                methods: effort.methods,
                other_bytes: notebook.bytes(),
                budget: effort.work,
                spent: 0,
                unfinished: None,
                refusal: None,
                goal: Vec::new(),
                is_shelving: false,
            },
            tables,
            hints: &effort.hints,
            report: &|proof| watch.report(proof),
            is_out_of_reach: false,
        };
        match keeper.settle(&mut scheduler, effort.every_move) {
            Ok(()) | Err(Error::Cancelled) => {}
            Err(error) => return Err(error),
        }
        let Scheduler {
            findings,
            witnesses,
            mut runner,
            is_out_of_reach,
            ..
        } = scheduler;
        witnesses.note(notebook);
        self.handover(runner.store).note(&findings);
        let is_complete = findings.is_complete(effort.every_move);
        let shortfall = match (
            runner.unfinished.or(tick().is_err().then_some(0)),
            &runner.refusal,
        ) {
            _ if is_complete => None,
            _ if is_out_of_reach => Some(Shortfall::Reach),
            (Some(cost), _) => Some(Shortfall::Time {
                next_try: pace.time_for(cost, runner.spent),
            }),
            (None, Some(refusal)) => Some(Shortfall::Memory {
                allowed,
                is_system_limit: is_system_limit || matches!(refusal, Error::System { .. }),
            }),
            (None, None) => None,
        };
        (runner.tick, runner.budget, runner.other_bytes) = (&untimed, u64::MAX, notebook.bytes());
        let check = match effort.check {
            true => (self.check(&findings, &mut runner, effort.every_move))
                .inspect_err(|error| keeper.shelves.withdraw_if_disproved(self.position, error))?,
            false => None,
        };
        let proof = findings.proof();
        // With nothing left to try, a win that the clock may spoil is as finished as it gets.
        let is_finished = proof.bounds().result().is_some() && shortfall.is_none();
        let keeping = keeper.finish(&findings, &mut runner, is_finished);
        Ok(Proof {
            shortfall,
            check,
            keeping,
            ..proof
        })
    }

    /// Plays the proof out. `None` if that is stopped, does not fit in the memory, or has no move for want of a table that the
    /// proof has used.
    fn check(
        &self,
        findings: &Findings,
        runner: &mut Runner,
        every_move: bool,
    ) -> Result<Option<ProofCheck>, Error> {
        let tables = &|position: &Position| self.by_tables(position);
        match check(findings, runner, tables, every_move) {
            Err(Error::Cancelled | Error::MemoryLimit { .. }) => Ok(None),
            Err(Error::Missing { material }) => {
                self.context.store.notes.add(format!(
                    "a proof rests on the table of {material}, which is not here; to check it, build that table or give its Syzygy files"
                ));
                Ok(None)
            }
            checked => checked.map(Some),
        }
    }

    /// Sets `bytes` aside if it can, and gives the most that the proof may take. An eighth is left for what the
    /// allocator holds back.
    fn reserve(&self, turn: &Turn, bytes: u64, allowed: u64) -> u64 {
        let whole = |bytes: u64| bytes + bytes / 7 + OVERHEAD.min(allowed / 2);
        let left = turn.reserve_at_once(whole(bytes), allowed);
        self.context
            .store
            .make_room(left.saturating_sub(whole(bytes)));
        left.saturating_sub(whole(0)) / 8 * 7
    }

    /// The bytes for all that the tablebase holds while the proof runs, and whether the system has lowered them.
    fn memory(&self, store: &SubgameStore) -> (u64, bool) {
        let wanted = self.context.options.memory.unwrap_or(DEFAULT_MEMORY);
        let free = self.context.allowed(wanted).saturating_add(store.bytes());
        (wanted.min(free), free < wanted)
    }

    fn with_subgames<T>(&self, wait: Duration, work: impl FnOnce(&mut SubgameStore) -> T) -> T {
        let subgames = &self.context.store.proofs.subgames;
        let waited = || {
            (!wait.is_zero())
                .then(|| subgames.try_lock_for(wait))
                .flatten()
        };
        match subgames.try_lock().or_else(waited) {
            Some(mut shared) => work(&mut shared),
            None => work(&mut SubgameStore::default()),
        }
    }

    fn findings(&self, store: &SubgameStore) -> Result<Findings<'a>, Error> {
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

    fn handover<'b>(&'b self, store: &'b SubgameStore) -> Handover<'b> {
        let notebook = &self.context.store.proofs.notebook;
        Handover { notebook, store }
    }

    /// A position's bounds from our tables, from a slice that is solved already, or else from the Syzygy files.
    fn by_tables(&self, position: &Position) -> Result<Option<Bounds>, Error> {
        let store = &self.context.store;
        let value = self.stored_value(position)?;
        let bounds = value
            .map(Bounds::from)
            .or_else(|| store.syzygy.bounds(position, &store.notes));
        Ok(bounds.inspect(|_| store.proofs.notebook.add_table(position.material())))
    }

    fn stored_value(&self, position: &Position) -> Result<Option<Value>, Error> {
        let material = position.material();
        let is_unsolved = self.is_unsolved.read().get(&material).copied();
        if is_unsolved == Some(true) {
            return Ok(None);
        }
        let value = probe::value(&self.without_solving, position);
        let is_missing =
            matches!(value, Err(Error::Missing { material: missing }) if missing == material);
        // With a castling right, a value is missing even if the ending has a file.
        if is_missing && is_unsolved.is_none() && !position.may_castle() {
            let has_slices = self.context.store.memory.has_any(material);
            self.is_unsolved.write().insert(material, !has_slices);
        }
        Error::unless_out_of_reach(value)
    }
}

/// What the tables, the solved subgames and earlier answers say of a position. No move is looked at, and nothing noted.
pub(super) fn known_bounds(context: &Context, position: &Position) -> Result<Bounds, Error> {
    let proving = Proving::new(context, position);
    let tables = &|position: &Position| proving.by_tables(position);
    let look_up = |store: &mut SubgameStore| Lookup { store, tables }.position(position);
    let bounds = proving.with_subgames(Duration::ZERO, look_up)?;
    Ok(bounds.and(context.store.proofs.notebook.bounds(position)))
}
