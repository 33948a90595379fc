//! A forward check: where a subgame proves its claim, the position's moves must prove it too.
//!
//! The moves, and what is legal, come from shakmaty. The solver uses none of that.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::lookup::Lookup;
use super::placement::Placement;
use super::proved::{Cell, Proved};
use super::rows::{Placements, Rows};
use super::solver::Tick;
use super::store::ProofStore;
use crate::chess::{ByColor, Color, Error, Man, Position, Role, Square};

/// One cell is drawn for so many rows, and a few for even the smallest subgame.
const ROWS_PER_DRAW: usize = 16;
const FEWEST_DRAWS: usize = 2;

/// Says how many cells were checked. The subgame's children must be in the store.
pub(super) fn check(store: &ProofStore, proved: &Proved, tick: &Tick) -> Result<u64, Error> {
    let draws = FEWEST_DRAWS + proved.bits.len() / 2 / ROWS_PER_DRAW;
    check_sample(store, proved, draws, tick)
}

fn check_sample(
    store: &ProofStore,
    proved: &Proved,
    draws: usize,
    tick: &Tick,
) -> Result<u64, Error> {
    let subgame = &proved.subgame;
    // A guess proves nothing, and a bare king cannot mate.
    if !subgame.is_sound() || subgame.is_harmless() {
        return Ok(0);
    }
    let placements = ByColor::from_fn(|turn| Placements::new(subgame, turn));
    let seed = FxBuildHasher.hash_one(subgame);
    let mut checked = 0;
    for draw in 0..draws as u64 {
        tick()?;
        let random = xxh3_64_with_seed(&draw.to_le_bytes(), seed);
        let cell = Cell {
            turn: Color::BOTH[(random >> 12) as usize % 2],
            row: (random >> 32) as usize % Rows::count(subgame),
            kings: ByColor::from_fn(|color| Square::digit(random as usize, color as usize)),
        };
        if proved.proves(cell)
            && let Some(placement) = placements[cell.turn].get(cell.row)
            && let Ok(position) = position_of(&placement, cell)
        {
            check_position(store, proved, &position)?;
            checked += 1;
        }
    }
    Ok(checked)
}

fn check_position(store: &ProofStore, proved: &Proved, position: &Position) -> Result<(), Error> {
    let lookup = Lookup {
        store,
        tables: &|_| Ok(None),
    };
    let claim = proved.subgame.rules.claim;
    let bounds = lookup.by_moves(position)?;
    if claim.follows_from(bounds, position.turn()) {
        return Ok(());
    }
    Err(Error::Disproved {
        fen: position.to_string(),
        cause: format!(
            "it holds {claim:?}, but the moves give {} to {}",
            bounds.at_least(),
            bounds.at_most()
        ),
    })
}

fn position_of(placement: &Placement, cell: Cell) -> Result<Position, Error> {
    let of_side = |color| {
        let pawns = placement.pawns[color].into_iter();
        let pawns = pawns.map(move |pawn| Man::new(color, Role::Pawn, pawn));
        pawns.chain([Man::new(color, Role::King, cell.kings[color])])
    };
    let others = Color::BOTH.into_iter().flat_map(of_side);
    Position::from_men(others.chain(placement.pieces.iter().copied()), cell.turn)
}

/// Makes a subgame that does not prove its claim for the position do so, and then checks a large sample of it.
#[cfg(feature = "__inside")]
pub(crate) fn check_altered(store: &mut ProofStore, position: &Position) -> Result<u64, Error> {
    let lookup = Lookup {
        store,
        tables: &|_| Ok(None),
    };
    let bounds = lookup.position(position)?;
    let subgame = (store.sound_for(position).map(|proved| proved.subgame))
        .find(|subgame| {
            subgame
                .rules
                .claim
                .denial()
                .follows_from(bounds, position.turn())
        })
        .expect("a false claim was tried");
    let sample = |store: &ProofStore| {
        let proved = store.get(&subgame).expect("it is there");
        check_sample(store, proved, 8 * 64 * 64 * proved.bits.len(), &|| Ok(()))
    };
    sample(store).expect("the unaltered subgame passes");
    let proved = store.get_mut(&subgame).expect("it is there");
    let cell = super::proved::cells_of(&subgame, position)
        .next()
        .expect("it has a cell");
    let half = proved.bits.len() / 2 * cell.turn as usize;
    let mut bits = crate::slice::Buffer::zeroed(proved.bits.len())?;
    bits.copy_from_slice(&proved.bits);
    let word = &mut bits[half + cell.row].0[cell.kings[Color::White].to_usize()];
    *word ^= 1 << cell.kings[Color::Black].index();
    proved.bits = bits.into();
    sample(store)
}
