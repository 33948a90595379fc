//! The moves of the two men within a row, for all its cells at once.
//!
//! These men move the same way back as forth, so the cells from which a move leads into a set are those that it
//! reaches. Only the squares passed over must be empty; the set says which ends are legal.

use fearless_simd::{Simd, prelude::*, u64x8};

use crate::chess::{Bitboard, Role, RowBits};

const A_FILE: u64 = Bitboard::A_FILE.0;
const H_FILE: u64 = Bitboard::H_FILE.0;

/// Adds the cells from which the `BIT` or the `WORD` man, if he has a role, has a move into `targets`.
///
/// A man can pass through the `placed` cells.
#[inline(always)]
pub(super) fn add_origins<S: Simd>(
    simd: S,
    [bit, word]: [Option<Role>; 2],
    targets: &RowBits,
    placed: &RowBits,
    origins: &mut RowBits,
) {
    if let Some(role) = word {
        add_word_moves(simd, role, targets, placed, origins);
    }
    if bit == Some(Role::King) {
        for rank in 0..8 {
            let to = targets.rank(simd, rank);
            let beside = (to << 1) & !A_FILE | (to >> 1) & !H_FILE;
            origins.add_rank(rank, beside | (beside | to) << 8 | (beside | to) >> 8);
        }
    }
    if bit == Some(Role::Knight) {
        for rank in 0..8 {
            let to = targets.rank(simd, rank);
            let one = (to << 1) & !A_FILE | (to >> 1) & !H_FILE;
            let two = (to << 2) & !(A_FILE * 3) | (to >> 2) & !(H_FILE | H_FILE >> 1);
            origins.add_rank(rank, one << 16 | one >> 16 | two << 8 | two >> 8);
        }
    }
    let word_is_straight = matches!(word, Some(Role::Rook | Role::Queen));
    let is_straight = matches!(bit, Some(Role::Rook | Role::Queen));
    let is_diagonal = matches!(bit, Some(Role::Bishop | Role::Queen));
    if !(word_is_straight || is_straight || is_diagonal) {
        return;
    }
    // The costliest rays keep to one rank of the `WORD` man, so those with nothing to find are skipped.
    let mut ranks = 0;
    for rank in 0..8 {
        let is_idle = targets.rank(simd, rank).simd_eq(0).all_true()
            | origins.rank(simd, rank).simd_eq(!0).all_true();
        ranks |= u64::from(!is_idle) << rank;
    }
    for rank in Bitboard(ranks) {
        let rank = rank.to_usize() % 8;
        let (to, empty) = (targets.rank(simd, rank), placed.rank(simd, rank));
        let mut from = origins.rank(simd, rank);
        if word_is_straight {
            from |= slide_lanes::<S, 1, 2, 4>(to, empty) | slide_lanes::<S, -1, -2, -4>(to, empty);
        }
        if is_straight {
            from |= slide_bits::<S, 1>(to, empty, !A_FILE)
                | slide_bits::<S, -1>(to, empty, !H_FILE)
                | slide_bits::<S, 8>(to, empty, !0)
                | slide_bits::<S, -8>(to, empty, !0);
        }
        if is_diagonal {
            from |= slide_bits::<S, 9>(to, empty, !A_FILE)
                | slide_bits::<S, -9>(to, empty, !H_FILE)
                | slide_bits::<S, 7>(to, empty, !H_FILE)
                | slide_bits::<S, -7>(to, empty, !A_FILE);
        }
        origins.set_rank(rank, from);
    }
}

/// A ray by doubling (Kogge and Stone). `landing` leaves out the file that a step would wrap onto.
#[inline(always)]
fn slide_bits<S: Simd, const STEP: i32>(
    mut ray: u64x8<S>,
    empty: u64x8<S>,
    landing: u64,
) -> u64x8<S> {
    let mut open = empty & landing;
    ray |= open & shift(ray, STEP);
    open &= shift(open, STEP);
    ray |= open & shift(ray, 2 * STEP);
    open &= shift(open, 2 * STEP);
    ray |= open & shift(ray, 4 * STEP);
    shift(ray, STEP) & landing
}

#[inline(always)]
fn shift<S: Simd>(words: u64x8<S>, by: i32) -> u64x8<S> {
    if by > 0 {
        words << by.unsigned_abs()
    } else {
        words >> by.unsigned_abs()
    }
}

/// Moves of the `WORD` man, but for rays along a rank: across lanes, and from vector to vector.
#[inline(always)]
fn add_word_moves<S: Simd>(
    simd: S,
    role: Role,
    targets: &RowBits,
    placed: &RowBits,
    origins: &mut RowBits,
) {
    if role == Role::King {
        for rank in 0..8 {
            let to = targets.rank(simd, rank);
            let beside = across::<S, 1>(to) | across::<S, -1>(to);
            origins.add_rank(rank, beside);
            spread(origins, rank, 1, beside | to);
        }
    }
    if role == Role::Knight {
        for rank in 0..8 {
            let to = targets.rank(simd, rank);
            spread(origins, rank, 2, across::<S, 1>(to) | across::<S, -1>(to));
            spread(origins, rank, 1, across::<S, 2>(to) | across::<S, -2>(to));
        }
    }
    if matches!(role, Role::Rook | Role::Queen) {
        slide_ranks::<S, 0>(simd, targets, placed, origins);
    }
    if matches!(role, Role::Bishop | Role::Queen) {
        slide_ranks::<S, 1>(simd, targets, placed, origins);
        slide_ranks::<S, -1>(simd, targets, placed, origins);
    }
}

/// Adds `words` to the ranks that lie `distance` above and below.
#[inline(always)]
fn spread<S: Simd>(cells: &mut RowBits, rank: usize, distance: usize, words: u64x8<S>) {
    if rank >= distance {
        cells.add_rank(rank - distance, words);
    }
    if rank + distance < 8 {
        cells.add_rank(rank + distance, words);
    }
}

/// The rays up and down the board that go `FILES` aside with each rank, as running ORs.
#[inline(always)]
fn slide_ranks<S: Simd, const FILES: i32>(
    simd: S,
    targets: &RowBits,
    empty: &RowBits,
    origins: &mut RowBits,
) {
    let mut up = u64x8::splat(simd, 0);
    let mut down = up;
    for rank in 0..7 {
        up = across::<S, FILES>(up & empty.rank(simd, rank) | targets.rank(simd, rank));
        origins.add_rank(rank + 1, up);
        down = across::<S, FILES>(down & empty.rank(simd, 7 - rank) | targets.rank(simd, 7 - rank));
        origins.add_rank(6 - rank, down);
    }
}

/// A ray along the rank, by doubling.
#[inline(always)]
fn slide_lanes<S: Simd, const ONE: i32, const TWO: i32, const FOUR: i32>(
    mut ray: u64x8<S>,
    mut open: u64x8<S>,
) -> u64x8<S> {
    ray |= open & across::<S, ONE>(ray);
    open &= across::<S, ONE>(open);
    ray |= open & across::<S, TWO>(ray);
    open &= across::<S, TWO>(open);
    ray |= open & across::<S, FOUR>(ray);
    across::<S, ONE>(ray)
}

/// Moves each word by `FILES` files; those that leave the board are lost.
#[inline(always)]
fn across<S: Simd, const FILES: i32>(words: u64x8<S>) -> u64x8<S> {
    let zero = u64x8::splat(words.simd, 0);
    match FILES {
        -4 => words.slide::<4>(zero),
        -2 => words.slide::<2>(zero),
        -1 => words.slide::<1>(zero),
        1 => zero.slide::<7>(words),
        2 => zero.slide::<6>(words),
        4 => zero.slide::<4>(words),
        _ => words,
    }
}
