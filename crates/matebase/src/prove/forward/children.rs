//! The proof numbers of a position from those of its children, and which child to search next.

use super::table::Node;
use crate::chess::position::BareMove;
use crate::chess::{ByColor, Color};

/// A number that is merely large stays below this, so that infinity keeps its meaning.
pub(super) const LARGEST: f32 = 1e30;
/// Children share much of their work, so all but the hardest count only by this part.
const SHARE_OF_OTHERS: f32 = 0.4;
/// The factor by which a prover's move raises his number. A line that circles so grows ever less attractive.
const STEP: f32 = 1.05;
/// A child keeps the turn until its number is so many times that of the next, which saves much going up and down.
const SLACK: f32 = 1.5;
/// The work after which a prover's move starts to look harder, as numbers can stay small in a line that never ends.
const PATIENCE: f32 = 2e7;
/// The factor by which an under-promotion looks harder, so that a proof has one only where a queen will not do.
const UNDER_PROMOTION: f32 = 64.0;

pub(super) struct Child {
    pub bare: BareMove,
    pub node: Node,
    /// The child stands on the path already, or lies too deep.
    is_barred: bool,
    /// The mover's number counts so many times less when a child is chosen.
    discount: f32,
}

impl Child {
    pub fn new(bare: BareMove, node: Node, is_barred: bool) -> Child {
        Child {
            bare,
            node,
            is_barred,
            discount: 1.0,
        }
    }
}

pub(super) struct Children {
    mover: Color,
    prover: Color,
    all: Vec<Child>,
}

impl Children {
    pub fn new(mover: Color, prover: Color) -> Children {
        Children {
            mover,
            prover,
            all: Vec::with_capacity(32),
        }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn push(&mut self, mut child: Child) {
        if self.mover == self.prover && child.node.work > 0.0 {
            child.discount /= (1.0 + child.node.work / PATIENCE).sqrt();
        }
        if self.mover == self.prover && child.bare.is_under_promotion() {
            child.discount /= UNDER_PROMOTION;
        }
        self.all.push(child);
    }

    pub fn favour(&mut self, is_favoured: impl Fn(BareMove) -> bool, discount: f32) {
        let favoured = self.all.iter_mut().filter(|child| is_favoured(child.bare));
        favoured.for_each(|child| child.discount *= discount);
    }

    /// The parent's node: the mover needs one child, and his opponent all. `None` if there is no move.
    pub fn combined(&self) -> Option<Node> {
        let (mover, prover) = (self.mover, self.prover);
        self.all.first()?;
        let (mut least, mut most, mut sum) = (f32::INFINITY, 0f32, 0f32);
        for child in &self.all {
            least = least.min(child.node.numbers[mover]);
            most = most.max(child.node.numbers[!mover]);
            sum += child.node.numbers[!mover];
        }
        if least == 0.0 || most == 0.0 {
            let achiever = if least == 0.0 { mover } else { !mover };
            let proved = self
                .all
                .iter()
                .filter(|child| child.node.is_achieved_by(prover));
            let heights = proved.map(|child| child.node.height.saturating_add(1));
            let height = if mover == prover {
                heights.min()
            } else {
                heights.max()
            };
            return Some(Node {
                height: height.unwrap_or(0),
                ..Node::achieved_by(achiever)
            });
        }
        let mut numbers = ByColor::default();
        numbers[mover] = (least * self.step()).min(LARGEST);
        numbers[!mover] = (most + SHARE_OF_OTHERS * (sum - most)).min(LARGEST);
        Some(Node::new(numbers))
    }

    /// The child that is best for the mover, and the thresholds at which another would be, or the parent's are reached.
    pub fn choose(
        &mut self,
        parent: Node,
        thresholds: ByColor<f32>,
    ) -> Option<(&mut Child, ByColor<f32>)> {
        let (mover, step) = (self.mover, self.step());
        let (mut best, mut least, mut second) = (None, f32::INFINITY, f32::INFINITY);
        for child in self.all.iter_mut().filter(|child| !child.is_barred) {
            let number = child.node.numbers[mover] / child.discount;
            if number < least {
                (best, least, second) = (Some(child), number, least);
            } else {
                second = second.min(number);
            }
        }
        let best = best?;
        let (own, headroom) = (
            best.node.numbers,
            thresholds[!mover] - parent.numbers[!mover],
        );
        let mut narrowed = ByColor::default();
        // Each visit must be able to raise a number.
        narrowed[mover] = (thresholds[mover] / step)
            .min(second * SLACK * best.discount)
            .max(own[mover] * 1.01);
        narrowed[!mover] = (own[!mover] + headroom / SHARE_OF_OTHERS.sqrt()).max(own[!mover] * 1.1);
        Some((best, narrowed))
    }

    fn step(&self) -> f32 {
        if self.mover == self.prover { STEP } else { 1.0 }
    }
}
