//! What is to be proved.

use crate::chess::{Bounds, Color, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Aim {
    /// To force mate.
    Win,
    /// Never to be mated.
    Hold,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Claim {
    pub prover: Color,
    pub aim: Aim,
}

impl Claim {
    pub fn all() -> impl Iterator<Item = Claim> {
        let of_both = |aim| Color::BOTH.map(|prover| Claim { prover, aim });
        [Aim::Hold, Aim::Win].into_iter().flat_map(of_both)
    }

    /// The claim that a prover gets at least this. A loss needs none.
    pub fn strongest(prover: Color, at_least: Outcome) -> Option<Claim> {
        let mut claims = Claim::all();
        claims.find(|claim| claim.prover == prover && claim.least_for_prover() == at_least)
    }

    pub fn least_for_prover(self) -> Outcome {
        match self.aim {
            Aim::Win => Outcome::Win,
            Aim::Hold => Outcome::Draw,
        }
    }

    /// What the claim says, as `side` sees it.
    pub fn bounds(self, side: Color, clock: u32) -> Bounds {
        let own = Bounds::between(self.least_for_prover(), Outcome::Win, clock);
        if self.prover == side { own } else { !own }
    }

    /// Whether some bounds, as `side` sees them, prove the claim.
    pub fn follows_from(self, bounds: Bounds, side: Color) -> bool {
        let own = if self.prover == side { bounds } else { !bounds };
        own.at_least() >= self.least_for_prover()
    }

    pub fn is_open_in(self, bounds: Bounds, side: Color) -> bool {
        !self.follows_from(bounds, side) && !self.denial().follows_from(bounds, side)
    }

    /// The side that achieves his aim in this claim, by some bounds as `side` sees them.
    pub fn achiever(self, bounds: Bounds, side: Color) -> Option<Color> {
        let mut both = [self, self.denial()].into_iter();
        Some(both.find(|claim| claim.follows_from(bounds, side))?.prover)
    }

    /// The side that achieves his aim in `other` wherever this claim is true.
    pub fn decides(self, other: Claim) -> Option<Color> {
        let is_enough = self.aim == Aim::Win || self.prover != other.attacker();
        is_enough.then_some(self.prover)
    }

    /// The side that tries to mate. The other is the defender.
    pub fn attacker(self) -> Color {
        self.prover.flipped_if(self.aim == Aim::Hold)
    }

    /// The claim that is true just if this one is false.
    pub fn denial(self) -> Claim {
        Claim {
            prover: !self.prover,
            aim: match self.aim {
                Aim::Win => Aim::Hold,
                Aim::Hold => Aim::Win,
            },
        }
    }
}
