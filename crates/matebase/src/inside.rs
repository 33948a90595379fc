//! What our own tests need to see inside a tablebase. It is no part of the API.

#![allow(missing_docs, clippy::unwrap_used, reason = "only tests call it")]

use std::sync::Arc;

use fearless_simd::Level;

use crate::answer::Effort;
use crate::build::{Paging, build_one, solve_table};
use crate::chess::{Error, Material, Move, Outcome, Position};
use crate::cpu::levels;
use crate::formats::mtb;
use crate::job::Context;
use crate::job::Goal;
use crate::prove::Methods;
use crate::runtime::options::Options;
use crate::slice::{Decided, Location, Metric, Score, Table};
use crate::store::Scoring;
use crate::tablebase::Tablebase;

/// One tablebase for each instruction set that the processor has, each on another number of threads.
pub fn at_every_level(options: &Options) -> Vec<Tablebase> {
    let levels = levels().chain([Level::new()]);
    let on = |(level, threads): (Level, usize)| Context {
        most_threads: Some(threads),
        ..Context::new(options.clone(), level)
    };
    levels.zip([2, 1, 3, 5]).map(on).map(Tablebase).collect()
}

/// A tablebase whose solver reads promotions and lost castling rights from the files of small endings too.
pub fn always_reading(options: Options) -> Tablebase {
    let mut context = Context::new(options, Level::new());
    Arc::get_mut(&mut context.store).unwrap().always_reads = true;
    Tablebase(context)
}

/// Whether the position's slice is in memory with its true scores, and not only with those of biased games.
pub fn has_exact_slice(Tablebase(context): &Tablebase, position: &Position) -> bool {
    let slice = Location::from(position).slice;
    context.store.memory.get(Scoring::Chess, slice).is_some()
}

/// The fingerprint of a table in memory, which is solved if it is not there.
pub fn fingerprint(tablebase: &Tablebase, material: Material) -> u64 {
    let table = tablebase.0.store.memory.table(material);
    mtb::fingerprint(&table.unwrap_or_else(|| solve(tablebase, material)))
}

/// Makes the position's table anew, with the position won in `plies` plies.
pub fn alter(tablebase: &Tablebase, position: &Position, metric: Metric, plies: u16) {
    let Tablebase(context) = tablebase;
    let lineup = position.lineup();
    let location = Location::of(&lineup, position.turn());
    let mut table = solve(&Tablebase::default(), position.material());
    let view = table.view(metric, &lineup, position.turn()).unwrap();
    let (block, cell) = view.cell(&lineup.pieces.squares).unwrap();

    let slice = Arc::get_mut(&mut table)
        .unwrap()
        .slices
        .get_mut(&location.slice)
        .unwrap();
    let scores = Arc::get_mut(slice).unwrap().scores[metric]
        .get_mut()
        .unwrap();
    let mut block = scores.sides[location.turn]
        .as_mut()
        .unwrap()
        .block_mut(block);
    let mut line = block.word(cell / 64 * 64);
    line[cell % 64] = Score::new(metric, Decided { won: true, plies });
    block.set_word(cell / 64 * 64, &line);

    let Some(folder) = context.store.folder() else {
        return context.store.memory.put_table(table);
    };
    let file = folder.begin(table.material, &|| Ok(())).unwrap().unwrap();
    context
        .on_pool(|cpu| file.finish(cpu, &table, &|_| Ok(())))
        .unwrap();
}

/// An effort that proves by subgames alone.
pub fn without_search(mut effort: Effort) -> Effort {
    effort.methods = Methods::Subgames;
    effort
}

/// An effort that proves by searching forward alone.
pub fn without_subgames(mut effort: Effort) -> Effort {
    effort.methods = Methods::Search;
    effort
}

/// Checks that the side to move gets at least a result by the moves that `choose` names, with no table. Says whether
/// the check was complete.
pub fn check_strategy(
    position: &Position,
    at_least: Outcome,
    most_positions: u64,
    lost_table: Option<Material>,
    choose: impl FnMut(&Position) -> Option<Move>,
) -> Result<bool, Error> {
    crate::prove::check_moves(position, at_least, most_positions, lost_table, choose)
        .map(|check| check.is_complete)
}

/// Makes the rows of all subgames that hold a position read as zeros.
pub fn zero_subgames(Tablebase(context): &Tablebase, position: &Position) {
    context.store.proofs.subgames.lock().zero_rows(position);
}

/// Keeps only the subgames with the position's men, and no notes, as a prover that is short of memory may.
pub fn forget_all_but_own_subgames(Tablebase(context): &Tablebase, position: &Position) {
    context.store.proofs.notebook.clear();
    context
        .store
        .proofs
        .subgames
        .lock()
        .forget_all_but(position);
}

/// Builds one table through pages, `slices` slices at a time, and with `spool` through a spool that leaves so many bytes
/// of seeds in memory. `tick` hears the share that is done.
pub fn build_paged(
    Tablebase(context): &Tablebase,
    material: Material,
    (slices, spool): (usize, Option<u64>),
    tick: &(dyn Fn(f64) -> Result<(), Error> + Sync),
) -> Result<(), Error> {
    context.on_pool(|cpu| {
        build_one(
            cpu,
            &context.store,
            material,
            Some(Paging { slices, spool }),
            tick,
        )
    })
}

fn solve(Tablebase(context): &Tablebase, material: Material) -> Arc<Table> {
    context
        .on_pool(|cpu| solve_table(cpu, &context.store, material, Goal::Both, &|_| Ok(())))
        .unwrap()
}
