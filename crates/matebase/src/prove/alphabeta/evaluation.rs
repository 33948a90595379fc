//! What a position looks worth, in hundredths of a pawn for the side to move.

use crate::chess::{Bitboard, ByColor, Color, Piece, Position, Role, Square};

pub(crate) const PAWN: i32 = 100;
const CLEAR_LEAD: i32 = 3 * PAWN;

pub(crate) fn worth(role: Role) -> i32 {
    [10_000, 980, 520, 330, 310, PAWN][role as usize]
}

/// One side's men.
#[derive(Clone, Copy)]
struct Army {
    color: Color,
    king: Square,
    pawns: Bitboard,
    /// The worth of the pieces.
    pieces: i32,
}

impl Army {
    #[inline]
    fn of(position: &Position, color: Color) -> Army {
        let squares = |role| position.squares_of(Piece::new(color, role));
        let mut pieces = 0;
        for role in Role::PROMOTIONS {
            squares(role)
                .into_iter()
                .for_each(|_| pieces += worth(role));
        }
        Army {
            color,
            king: squares(Role::King).first().unwrap_or(Square::A1),
            pawns: squares(Role::Pawn),
            pieces,
        }
    }
}

pub(crate) fn evaluate(position: &Position) -> i32 {
    let mover = position.turn();
    let armies = ByColor::from_fn(|color| Army::of(position, color));
    let (own, other) = (armies[mover], armies[!mover]);
    let (own_score, own_race) = score(position, own, other);
    let (other_score, other_race) = score(position, other, own);
    let race = match (own_race, other_race) {
        (Some(own), Some(other)) if own < other => 450,
        (Some(own), Some(other)) if own > other + 1 => -450,
        (Some(steps), None) => 620 - 30 * steps,
        (None, Some(steps)) => 30 * steps - 620,
        _ => 0,
    };
    let score = own_score - other_score + race;
    let (leader, chaser) = if score > 0 {
        (own, other)
    } else {
        (other, own)
    };
    let score = score * chances(leader, chaser) / 16;
    if score.abs() <= CLEAR_LEAD {
        return score;
    }
    // Once a win is clear, it matters less how large the lead is than how little is left to prove it with.
    let surplus = score.abs() - CLEAR_LEAD;
    let pieces = |squares: Bitboard| (position.pieces() & squares).into_iter().count() as i32;
    let left = 170 * pieces(position.squares_of_side(chaser.color))
        + 110 * (pieces(Bitboard::ALL) - 1).max(0)
        + 30 * chaser.pawns.len() as i32;
    score.signum() * (CLEAR_LEAD + surplus / 2 + surplus.min((6 * PAWN - left).max(0)))
}

/// What the side to move gains by taking a piece, if each capture is answered at most once.
pub(crate) fn best_capture(position: &Position) -> i32 {
    let mover = position.turn();
    let mut best = 0;
    for victim in position.pieces() - position.squares_of_side(mover) {
        let takers = position.attackers(victim, mover);
        let least_worth = |squares: Bitboard| {
            position
                .men_on(squares)
                .map(|man| worth(man.role()))
                .min()
                .unwrap_or(0)
        };
        if takers.any() {
            let at_stake = takers.only_if(position.attackers(victim, !mover).any());
            best = best.max(least_worth(victim.into()) - least_worth(at_stake));
        }
    }
    best
}

/// One side's score, and the steps of his quickest pawn that a lone king cannot catch.
#[inline]
fn score(position: &Position, own: Army, other: Army) -> (i32, Option<i32>) {
    const PASSED: [i32; 7] = [0, 150, 90, 50, 25, 10, 10];
    const NEAR_KING: [i32; 7] = [0, 7, 5, 3, 1, 0, 0];
    let color = own.color;
    let stopped = other.pawns.ahead(!color);
    let (mut score, mut race) = (own.pieces - 6 * from_centre(own.king), None);
    for pawn in own.pawns {
        let last_rank = if color == Color::White { 7 } else { 0 };
        let steps = usize::from(pawn.rank().abs_diff(last_rank));
        score += PAWN + 3 * (6 - steps as i32);
        let Some(stop) = Bitboard::from(pawn)
            .forward(color)
            .first()
            .filter(|_| !(stopped | stopped.beside()).contains(pawn))
        else {
            continue;
        };
        let is_blocked = position.squares_of_side(!color).contains(stop);
        score += PASSED[steps] / (1 + i32::from(is_blocked));
        score += NEAR_KING[steps]
            * (3 * distance(other.king, stop).min(5) - 2 * distance(own.king, stop).min(5));
        let (goal, steps) = (Square(last_rank * 8 + pawn.file()), steps.min(5) as i32);
        if other.pieces == 0
            && distance(other.king, goal) > steps + i32::from(position.turn() != color)
        {
            race = Some(race.map_or(steps, |least: i32| least.min(steps)));
        }
    }
    let targets = if other.pawns.any() {
        other.pawns
    } else {
        own.pawns
    };
    let nearest = targets
        .into_iter()
        .map(|pawn| distance(own.king, pawn))
        .min();
    let is_hunting = own.pieces > other.pieces + 3 * PAWN;
    let hunt = if is_hunting {
        10 * from_centre(other.king) - 8 * distance(own.king, other.king)
    } else {
        0
    };
    (score + hunt - 8 * nearest.unwrap_or(0), race)
}

/// The part of a lead that counts towards a win, in sixteenths.
fn chances(leader: Army, chaser: Army) -> i32 {
    let lead = leader.pieces - chaser.pieces;
    let is_two_knights = leader.pieces == 2 * worth(Role::Knight);
    match leader.pawns.len() {
        0 if leader.pieces < worth(Role::Rook) => 0,
        0 if lead < 4 * PAWN || is_two_knights => 3,
        _ if leader.pieces + chaser.pieces == 0 => 22,
        1 if chaser.pieces > 0 && lead < 2 * PAWN => 10,
        _ if chaser.pieces > 0 && lead < 2 * PAWN => 13,
        _ => 16,
    }
}

fn distance(from: Square, to: Square) -> i32 {
    from.distance(to).into()
}

fn from_centre(square: Square) -> i32 {
    let off = |line: u8| (2 * line).abs_diff(7) / 2;
    (off(square.rank()) + off(square.file())).into()
}
