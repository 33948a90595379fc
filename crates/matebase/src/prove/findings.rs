//! What is known of one position and of its moves, which only gets sharper.

use std::cmp::Reverse;

use super::appeal::{Appeal, appeal};
use super::claim::Claim;
use super::lookup::Lookup;
use super::notebook::{Note, Notebook};
use super::proof::{ForcedMate, Proof, Source};
use crate::chess::value::{Category, dtz_of_move};
use crate::chess::{Bounds, Error, FIFTY_MOVES, Move, Outcome, Position};
use crate::sort;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Position,
    /// The position after the move with this index.
    After(usize),
}

pub(crate) struct Findings<'a> {
    pub(super) position: &'a Position,
    pub(super) notebook: &'a Notebook,
    pub(super) bounds: Bounds,
    /// The position's depth, as in a [`Note`].
    pub(super) depth: Option<u32>,
    /// The position's mate, as in a [`Note`], if the moves bear it out.
    pub(super) mate: Option<ForcedMate>,
    pub(super) moves: Vec<KnownMove>,
    /// Until this is set, a winner's zeroing move that gives a piece away gets no depth, so that other ways are tried.
    pub(super) may_sacrifice: bool,
    source: Source,
}

pub(super) struct KnownMove {
    pub legal: Move,
    pub bounds: Bounds,
    /// The depth, as in a [`Note`], but counting the move itself.
    pub depth: Option<u32>,
    /// The plies to mate, as in a [`Note`], but counting the move itself.
    mate: Option<u32>,
    appeal: Appeal,
}

impl<'a> Findings<'a> {
    /// All that is known with no solving. `source` is the one that the answer will name.
    pub fn new(
        position: &'a Position,
        notebook: &'a Notebook,
        lookup: Lookup,
        source: Source,
    ) -> Result<Findings<'a>, Error> {
        let unknown = Bounds::default().with_clock(position.clock());
        let unknown_move = |legal: Move| KnownMove {
            bounds: unknown,
            depth: None,
            mate: None,
            appeal: appeal(&legal, position.turn()),
            legal,
        };
        let mut findings = Findings {
            position,
            notebook,
            bounds: unknown,
            depth: None,
            mate: None,
            moves: position.moves().into_iter().map(unknown_move).collect(),
            may_sacrifice: source == Source::Syzygy,
            source,
        };
        findings.refresh(lookup)?;
        Ok(findings)
    }

    /// Whether the position is settled with a move to play, and if `every_move` is set, whether each move is settled.
    pub fn is_complete(&self, every_move: bool) -> bool {
        let is_settled = |known: &KnownMove| known.bounds.result().is_some();
        self.bounds.result().is_some()
            && Claim::all().all(|claim| !self.is_open(Target::Position, claim))
            && (!self.bounds.is_decisive() || self.has_timely_strategy())
            && (!every_move || self.moves.iter().all(is_settled))
    }

    pub fn proof(&self) -> Proof {
        let mut moves: Vec<&KnownMove> = self.moves.iter().collect();
        sort::by_key(&mut moves, |known| {
            let standing = (self.standing(known), known.bounds.categories().into_inner());
            // The moves that are not to be played stay in the order of their names.
            let appeal = standing.0.map(|_| known.appeal);
            (Reverse((standing, appeal)), known.legal.san())
        });
        let is_best = |known: &&&KnownMove| {
            self.standing(known).is_some() && self.standing(known) == self.standing(moves[0])
        };
        let with_bounds = |known: &&KnownMove| (known.legal.clone(), known.bounds);
        Proof {
            bounds: self.bounds,
            moves: moves.iter().map(with_bounds).collect(),
            best_count: moves.iter().take_while(is_best).count(),
            source: self.source,
            shortfall: None,
            mate: self.mate,
            check: None,
            keeping: None,
            rung: None,
        }
    }

    /// Adds what the subgames and the tables now say. They may forget, but a bound stays.
    pub(super) fn refresh(&mut self, lookup: Lookup) -> Result<(), Error> {
        let position = self.position;
        let note = self.read_notes();
        for known in &mut self.moves {
            let bounds = lookup.after_move(position, known.legal.bare())?;
            known.bounds = known.bounds.and(bounds);
        }
        let by_moves = Bounds::best_of(self.moves.iter().map(|known| known.bounds));
        self.bounds = by_moves.into_iter().fold(self.bounds, Bounds::and);
        self.bounds = self.bounds.and(lookup.position(position)?);
        for known in &mut self.moves {
            // No move is better than the position.
            known.bounds = known.bounds.and(self.bounds.or_worse());
            if known.bounds.at_least() > known.bounds.at_most() {
                return Err(Error::Disproved {
                    fen: position.to_string(),
                    cause: format!("the bounds of {} cross", known.legal.san()),
                });
            }
            // A zeroing move is progress in itself, and a DTZ from a table is a depth.
            let bounds = known.bounds;
            let is_sacrifice = known.legal.is_zeroing() && known.appeal.gives_a_piece_away();
            if is_sacrifice && bounds.at_least() == Outcome::Win && !self.may_sacrifice {
                continue;
            }
            if bounds.is_decisive() && known.legal.is_zeroing() {
                known.lower_depth(dtz_of_move(bounds.most_dtz(), true));
            } else if bounds.dtz().or(bounds.rounded_dtz()).is_some() {
                known.lower_depth(bounds.most_dtz());
            }
        }
        self.depth = self.depth.into_iter().chain(self.depth_by_moves()).min();
        self.mate = self.by_moves(|known| known.mate).map(|plies| ForcedMate {
            plies,
            is_shortest: note.is_shortest && note.mate == Some(plies) || plies <= 2,
        });
        Ok(())
    }

    /// Adds what the notebook says, and gives the position's own note.
    fn read_notes(&mut self) -> Note {
        for known in &mut self.moves {
            let (after, is_zeroing) = (
                self.notebook.get(known.legal.after()),
                known.legal.is_zeroing(),
            );
            known.bounds = known
                .bounds
                .and(after.bounds.for_mover(is_zeroing, self.position.clock()));
            let is_mate = known.legal.after().is_checkmate();
            known.mate = if is_mate {
                Some(1)
            } else {
                after.mate.map(|plies| plies + 1)
            };
            if let Some(depth) = after.depth.filter(|_| after.is_measured && !is_zeroing) {
                known.lower_depth(depth + 1);
            }
        }
        let note = self.notebook.get(self.position);
        self.bounds = self.bounds.and(note.bounds);
        self.depth = self.depth.into_iter().chain(note.depth).min();
        // An earlier answer, or a search, may have counted on a sacrifice.
        self.may_sacrifice |= note.depth.is_some_and(|depth| depth % FIFTY_MOVES == 1);
        note
    }

    /// The bounds of each move, and then those of the position.
    pub(super) fn all_bounds(&self) -> Vec<Bounds> {
        let of_moves = self.moves.iter().map(|known| known.bounds);
        of_moves.chain([self.bounds]).collect()
    }

    pub(super) fn position_of(&self, target: Target) -> &Position {
        match target {
            Target::Position => self.position,
            Target::After(index) => self.moves[index].legal.after(),
        }
    }

    /// The plies to a mate that comes before the clock runs out. Then they rank the moves, and the depths do not.
    pub(super) fn timely_mate(&self) -> Option<u32> {
        let plies = self.mate?.plies;
        (self.position.clock().saturating_add(plies) <= FIFTY_MOVES).then_some(plies)
    }

    /// Writes the position and those after its moves in the notebook.
    pub(super) fn note(&self) {
        let own = Note {
            bounds: self.bounds,
            depth: self.depth,
            is_measured: self.has_strategy(),
            ..Note::default()
        };
        self.notebook.add(self.position, own);
        for known in &self.moves {
            self.notebook.add(known.legal.after(), known.note());
        }
    }

    /// Whether it is worth trying to prove a claim. The mover's own claim is only made good by a move.
    pub(super) fn is_open(&self, target: Target, claim: Claim) -> bool {
        let mover = self.position.turn();
        if let Target::After(index) = target {
            return claim.is_open_in(self.moves[index].bounds, mover);
        }
        if claim.prover != mover || self.moves.is_empty() {
            return claim.is_open_in(self.bounds, mover);
        }
        let is_achieved = |known: &KnownMove| claim.follows_from(known.bounds, mover);
        claim.least_for_prover() >= self.bounds.at_least()
            && !claim.denial().follows_from(self.bounds, mover)
            && !self.moves.iter().any(is_achieved)
    }

    /// Whether the moves of a win or a loss have the depths that bear out the position's depth.
    pub(super) fn has_strategy(&self) -> bool {
        let by_moves = self.depth_by_moves();
        self.moves.is_empty() || by_moves.is_some() && by_moves == self.depth
    }

    /// Whether there is a strategy that beats the fifty-move rule, or any strategy where the rule is known to draw.
    pub(super) fn has_timely_strategy(&self) -> bool {
        let left = FIFTY_MOVES.saturating_sub(self.position.clock());
        let is_spoiled = self.bounds.category().is_some() && !self.bounds.is_in_time();
        // A rounded DTZ is as sharp as it gets.
        let is_rounded = self.bounds.rounded_dtz().is_some() && self.source == Source::Syzygy;
        self.timely_mate().is_some()
            || self.has_strategy() && (self.depth.unwrap_or(0) <= left || is_spoiled || is_rounded)
    }

    fn depth_by_moves(&self) -> Option<u32> {
        self.by_moves(|known| known.depth)
    }

    /// A distance of the position, from those of its moves: the winner takes the least, and the loser the most.
    fn by_moves(&self, distance: impl Fn(&KnownMove) -> Option<u32>) -> Option<u32> {
        let moves = self.moves.iter();
        match self.bounds.result()? {
            Outcome::Win => {
                let winning = moves.filter(|known| known.bounds.at_least() == Outcome::Win);
                winning.filter_map(distance).min()
            }
            Outcome::Loss => {
                let distances: Option<Vec<u32>> = moves.map(distance).collect();
                Some(distances?.into_iter().max().unwrap_or(0))
            }
            Outcome::Draw => None,
        }
    }

    /// How good a move is, if it may be offered as the one to play: greater is better.
    fn standing(&self, known: &KnownMove) -> Option<(Category, i64)> {
        let (worst, best) = known.bounds.categories().into_inner();
        if let Some(plies) = self.timely_mate() {
            let is_best = known.mate == Some(plies) && known.bounds == self.bounds;
            return is_best.then_some((worst, 0));
        }
        match (self.bounds.at_least(), self.bounds.at_most()) {
            (Outcome::Win, _) => {
                // Near the clock's end, a rounded DTZ may leave each move in doubt although the position is not.
                let keeps_time =
                    worst == *self.bounds.categories().start() || self.source == Source::Syzygy;
                let is_progress = known.bounds.at_least() == Outcome::Win
                    && known.depth == self.depth
                    && keeps_time;
                let depth = known.depth.filter(|_| is_progress)?;
                let is_mate = known.bounds.dtm() == Some(1);
                Some((worst, if is_mate { 0 } else { -i64::from(depth) }))
            }
            (_, Outcome::Loss) => Some((best, known.depth.map_or(0, resistance))),
            (Outcome::Draw, _) => (worst >= Category::Draw).then_some((Category::Draw, 0)),
            (Outcome::Loss, _) => None,
        }
    }
}

impl KnownMove {
    pub fn lower_depth(&mut self, depth: u32) {
        self.depth = Some(self.depth.map_or(depth, |known| known.min(depth)));
    }

    /// The note on the position after the move, with no subgames.
    pub fn note(&self) -> Note {
        let (is_zeroing, clock) = (self.legal.is_zeroing(), self.legal.after().clock());
        Note {
            bounds: self.bounds.after_move(is_zeroing, clock),
            depth: self.depth.filter(|_| !is_zeroing).map(|depth| depth - 1),
            is_measured: self.depth.is_some() && !is_zeroing,
            ..Note::default()
        }
    }
}

/// How long a loser's move resists. A zeroing move has depth 1, yet resists no worse than a move that lets the winner
/// make one at once.
fn resistance(depth: u32) -> i64 {
    i64::from(depth.max(2))
}
