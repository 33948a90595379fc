//! Keeps proofs that are out of reach from taking the other engine's time at every move.

use std::time::Duration;

use matebase::{Man, Material, Position, Role, Shortfall};

/// After a first failure one search goes without a proof, then three, then seven, and so on up to this.
const LONGEST_PAUSE: u32 = 15;
/// A proof is far out of reach if its next try needs this many times the time that it had.
const FAR: u32 = 8;

/// The last proof that was started, for as long as it has not succeeded.
#[derive(Default)]
pub struct Backoff(Option<OpenProof>);

struct OpenProof {
    material: Material,
    /// A proof's cost depends on the material and the pawns, and hardly on where the other men stand.
    pawns: Vec<Man>,
    time: Duration,
    /// The whole pause and what is left of it, in searches.
    pause: u32,
    left: u32,
}

impl Backoff {
    /// Whether a proof with this time is worth starting. If so, it counts as failed until [`Backoff::reset`].
    pub fn allows(&mut self, position: &Position, time: Duration) -> bool {
        let material = position.material();
        let pawns = Vec::from_iter(position.men().filter(|man| man.role() == Role::Pawn));
        let pause = match self.0.as_mut().filter(|open| open.material == material) {
            Some(open) if open.pawns == pawns && open.left > 0 && time <= 2 * open.time => {
                open.left -= 1;
                return false;
            }
            Some(open) => LONGEST_PAUSE.min(2 * open.pause + 1),
            None => 1,
        };
        self.0 = Some(OpenProof {
            material,
            pawns,
            time,
            pause,
            left: pause,
        });
        true
    }

    /// Takes what the last proof ran out of. `None` says that it had nothing left to try.
    pub fn hear_failure(&mut self, shortfall: Option<Shortfall>) {
        let Some(open) = &mut self.0 else { return };
        if !matches!(shortfall, Some(Shortfall::Time { next_try, .. }) if next_try < FAR * open.time)
        {
            (open.pause, open.left) = (LONGEST_PAUSE, LONGEST_PAUSE);
        }
    }

    pub fn reset(&mut self) {
        self.0 = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_grow_until_the_pawns_the_material_or_the_time_change() {
        let mut backoff = Backoff::default();
        let mut allows = |fen: &str, seconds| {
            backoff.allows(&fen.parse().unwrap(), Duration::from_secs(seconds))
        };
        let rooks = "8/5pk1/6p1/8/7P/r5P1/5PK1/1R6 w";
        let tries = Vec::from_iter((0..40).filter(|_| allows(rooks, 1)));
        assert_eq!(tries, [0, 2, 6, 14, 30]);
        assert!(!allows("8/5p2/6pk/8/7P/r5P1/5PK1/2R5 w", 2));
        assert!(allows(rooks, 3));
        assert!(allows("8/5pk1/6p1/7P/8/r5P1/5PK1/1R6 w", 1));
        assert!(allows("8/5pk1/6p1/7P/8/6P1/5PK1/8 w", 1));
    }
}
