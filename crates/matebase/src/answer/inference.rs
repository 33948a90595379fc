//! What follows from several answers, for a caller that keeps more of them than the tablebase remembers.

use std::cmp::Reverse;

use crate::chess::value::Category;
use crate::chess::{Bounds, Move, Outcome, Position};
use crate::prove::{Proof, Source};
use crate::sort;

impl Proof {
    /// The answer that knows nothing.
    pub fn open(position: &Position) -> Proof {
        let bounds = Bounds::default().with_clock(position.clock());
        let mut moves = position.moves();
        sort::by(&mut moves, |a, b| a.san().cmp(b.san()));
        Proof {
            bounds,
            moves: moves.into_iter().map(|legal| (legal, bounds)).collect(),
            best_count: 0,
            source: Source::Proof,
            shortfall: None,
            mate: None,
            check: None,
            keeping: None,
            rung: None,
        }
    }

    /// The bounds that this answer and a `newer` one for the same position give together. The best moves, and the mate
    /// that they force, are those of the stronger answer.
    #[must_use]
    pub fn and(self, newer: Proof) -> Proof {
        let strength = |proof: &Proof| {
            let is_exact = proof.source == Source::Table;
            (is_exact, proof.best_count > 0, proof.worst())
        };
        let (shortfall, check) = (newer.shortfall, newer.check.or(self.check));
        let keeping = newer.keeping.or(self.keeping);
        let (mut both, other) = match strength(&self) > strength(&newer) {
            true => (self, newer),
            false => (newer, self),
        };
        for (legal, bounds) in &other.moves {
            both.learn_of_move(|own| own.san() == legal.san(), |_| *bounds);
        }
        both.learn(other.bounds);
        Proof {
            shortfall,
            check,
            keeping,
            ..both
        }
    }

    /// Lets this answer and the `later` one, for the position `after` one of its moves, learn from each other. It says
    /// whether the bounds of either position have narrowed.
    pub fn link(&mut self, after: &Position, later: &mut Proof) -> bool {
        let known = [self.bounds.categories(), later.bounds.categories()];
        let is_played = |legal: &Move| legal.after().repeats(after);
        self.learn_of_move(is_played, |legal| {
            later.bounds.for_mover(legal.is_zeroing(), 0)
        });
        self.learn(self.bounds);
        if let Some((legal, bounds)) = self.moves.iter().find(|(legal, _)| is_played(legal)) {
            later.learn(bounds.after_move(legal.is_zeroing(), 0));
        }
        known != [self.bounds.categories(), later.bounds.categories()]
    }

    fn worst(&self) -> Category {
        *self.bounds.categories().start()
    }

    fn learn_of_move(&mut self, is_meant: impl Fn(&Move) -> bool, news: impl Fn(&Move) -> Bounds) {
        if let Some((legal, bounds)) = self.moves.iter_mut().find(|(legal, _)| is_meant(legal)) {
            *bounds = bounds.and(news(legal));
        }
    }

    /// Narrows the position's bounds by `news` and by its moves, and theirs in turn.
    fn learn(&mut self, news: Bounds) {
        if self.source == Source::Table {
            return;
        }
        let by_moves = Bounds::best_of(self.moves.iter().map(|(_, bounds)| *bounds));
        let was = self.bounds.at_least();
        self.bounds = by_moves
            .into_iter()
            .fold(self.bounds.and(news), Bounds::and);
        for (_, bounds) in &mut self.moves {
            *bounds = bounds.and(self.bounds.or_worse());
        }
        // A move that is only known to win may lead in a circle, so it does not become best.
        if self.bounds.at_least() > was {
            self.best_count = 0;
        }
        sort::by_key(&mut self.moves[self.best_count..], |(_, bounds)| {
            Reverse(bounds.categories().into_inner())
        });
        if self.bounds.at_least() == Outcome::Draw {
            let holds = |(_, bounds): &&(Move, Bounds)| bounds.at_least() == Outcome::Draw;
            self.best_count = self.moves.iter().take_while(holds).count();
        }
    }
}
