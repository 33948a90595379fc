//! What a subgame and all after it are likely to cost, by counting the pawns' placements and not listing them.

use super::key::Subgame;
use super::plan::cost;
use super::rows::Rows;
use super::rules::{Leash, Promotions};
use crate::chess::{Bitboard, Color};

/// A new piece multiplies the rows by about this.
const SQUARES: f64 = 56.0;

/// The [`cost`] of a subgame and all after it, as if nothing were solved yet. It is seldom out by more than a factor of
/// three.
pub(crate) fn estimate(subgame: &Subgame) -> u64 {
    let rules = &subgame.rules;
    let (prover, rows) = (rules.claim.prover, Rows::count(subgame));
    let opposing: f64 = steps(subgame, !prover, Bitboard::EMPTY)
        .map(|steps| steps + 2.0)
        .product();
    let own = own_placements(subgame, rules.movers);
    let pieces = subgame.pieces().count() as u8;
    let mut subgames = own;
    let with_queen = match rules.promotions {
        Promotions::Never | Promotions::Guessed => 0.0,
        _ if pieces >= rules.most_pieces => 0.0,
        Promotions::Leashed(Leash::Square) if pieces + 1 == rules.most_pieces => 3.0,
        Promotions::Leashed(Leash::File) if pieces + 1 == rules.most_pieces => 10.0,
        Promotions::Leashed(_) | Promotions::Queen => SQUARES,
        Promotions::Any => 8.0 * SQUARES,
    };
    let promoters = (subgame.pawns[prover] - rules.frozen).len() as f64;
    // Without a piece, most of the cost is not that of the one row.
    let per_row = if rows == 1 { 0.4 } else { 1.0 };
    subgames += per_row
        * with_queen
        * promoters.sqrt()
        * own_placements(subgame, rules.movers.saturating_sub(1))
        / 2.0;
    if rules.followed > pieces {
        subgames += per_row
            * 2.0
            * SQUARES
                .powi((rules.followed - pieces).into())
                .min(SQUARES * SQUARES)
            * own;
    }
    let saved = match rules.pawn_lead {
        Some(_) => 1.25f64.powi(subgame.pawns[prover].len() as i32),
        None => 1.0,
    };
    // A pawn that takes another goes on along a second file.
    let own_files = Color::BOTH
        .into_iter()
        .fold(subgame.pawns[prover], |files, way| files | files.ahead(way));
    let takers = (own_files.beside() & subgame.pawns[!prover]).len();
    (1.25f64.powi(1 + takers as i32) * opposing * subgames / saved * cost(subgame, rows) as f64)
        as u64
}

/// Counts the placements of the prover's pawns. Each is at home, or taken, or one of up to `movers` that have stepped.
fn own_placements(subgame: &Subgame, movers: u8) -> f64 {
    let rules = &subgame.rules;
    let mut by_movers = vec![0.0; usize::from(movers) + 1];
    by_movers[0] = 1.0;
    for steps in steps(subgame, rules.claim.prover, rules.frozen) {
        for moved in (0..by_movers.len()).rev() {
            by_movers[moved] = 2.0 * by_movers[moved]
                + moved
                    .checked_sub(1)
                    .map_or(0.0, |fewer| steps * by_movers[fewer]);
        }
    }
    by_movers.into_iter().sum()
}

/// The steps that each pawn has before it promotes. Steps beyond a pawn in its way count half.
fn steps(subgame: &Subgame, color: Color, frozen: Bitboard) -> impl Iterator<Item = f64> {
    subgame.pawns[color].into_iter().map(move |pawn| {
        let path = (Bitboard::from(pawn).ahead(color) - Bitboard::BACK_RANKS)
            .only_if(!frozen.contains(pawn));
        let blockers = path & subgame.all_pawns();
        (path.len() + (path - blockers - blockers.ahead(color)).len()) as f64 / 2.0
    })
}
