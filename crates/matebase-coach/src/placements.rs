//! `find` beyond the tables: tries each placement of the kings and pieces around pawns that are given.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::Duration;

use matebase::{
    Bounds, Color, Correspondence, Effort, Error, Man, Outcome, Position, Prover, Role, Shortfall,
    Square,
};

use crate::budget::Budget;
use crate::ending::{FindError, FindRequest, sides};

/// What a search by proofs has found, beside the positions that it lists.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlacementCounts {
    /// The positions that are proved to match.
    pub matches: u64,
    /// The positions that are proved neither to match nor not to.
    pub open: u64,
    /// The search ended before it had come to every placement of the pieces.
    pub is_cut_short: bool,
    /// What ran out, if a position is open.
    pub shortfall: Option<Shortfall>,
}

/// A search whose pawns all have their squares.
#[derive(Clone, Debug)]
pub struct Placements<'a> {
    request: &'a FindRequest,
    /// The men with no square given, but for the kings. Like men are next to each other.
    pieces: Vec<(Color, Role)>,
    kings: Vec<(Color, Role)>,
}

/// One call of [`Placements::find`].
struct Finder<'a> {
    request: &'a FindRequest,
    prover: &'a Prover,
    budget: Budget,
    counts: PlacementCounts,
}

impl Placements<'_> {
    /// The placements that a request asks for. Its men must have passed [`FindRequest::check_men`].
    pub fn new(request: &FindRequest) -> Result<Placements<'_>, FindError> {
        if request.mate_in.is_some() || request.promotes.is_some() {
            return Err(FindError::NeedsDistances);
        }
        let mut free = Vec::new();
        for (color, roles) in [Color::White, Color::Black]
            .into_iter()
            .zip(sides(&request.material))
        {
            free.extend(roles.into_iter().map(|role| (color, role)));
        }
        for man in &request.at {
            if let Some(place) = free
                .iter()
                .position(|&one| one == (man.color(), man.role()))
            {
                free.remove(place);
            }
            if man.role() == Role::Pawn && [0, 7].contains(&man.square().rank()) {
                return Err(FindError::PawnOnLastRank(man.square()));
            }
        }
        if let Some(&(color, _)) = free.iter().find(|(_, role)| *role == Role::Pawn) {
            return Err(FindError::FreePawn(color));
        }
        let (kings, pieces) = free.into_iter().partition(|(_, role)| *role == Role::King);
        Ok(Placements {
            request,
            pieces,
            kings,
        })
    }

    /// Hands on each match that is listed, with its bounds. `is_wanted` is asked between two placements of the pieces.
    ///
    /// # Errors
    ///
    /// As for [`Prover::survey`], and [`Error::Cancelled`] if `take` breaks.
    pub fn find(
        &self,
        prover: &Prover,
        time: Duration,
        is_wanted: impl Fn() -> bool,
        mut take: impl FnMut(&Position, Bounds) -> ControlFlow<()>,
    ) -> Result<PlacementCounts, Error> {
        let request = self.request;
        let mut finder = Finder {
            request,
            prover,
            budget: Budget::default().part(time),
            counts: PlacementCounts::default(),
        };
        let mut take = |(position, bounds): (Position, Bounds)| match take(&position, bounds) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::Cancelled),
        };
        // Each match draws a lot, and the lowest are listed.
        let mut lots = request.random.map(fastrand::Rng::with_seed);
        let mut drawn = BTreeMap::new();
        let mut settings = placed(request.at.clone(), &self.pieces).peekable();
        while let Some(others) = settings.next() {
            // One hard placement of the pieces must leave time for the others.
            let shares = if settings.peek().is_some() { 4 } else { 1 };
            for found in finder.matches(placed(others, &self.kings), shares)? {
                finder.counts.matches += 1;
                if let Some(lots) = &mut lots {
                    drawn.insert(lots.u128(..), found);
                    if drawn.len() as u64 > request.limit {
                        drawn.pop_last();
                    }
                } else if finder.counts.matches <= request.limit {
                    take(found)?;
                }
            }
            if settings.peek().is_some() && (finder.budget.is_spent() || !is_wanted()) {
                finder.counts.is_cut_short = true;
                break;
            }
        }
        drawn.into_values().try_for_each(take)?;
        Ok(finder.counts)
    }
}

/// Each way to add some men to others, on free squares. Like men are not told apart.
fn placed(men: Vec<Man>, free: &[(Color, Role)]) -> Box<dyn Iterator<Item = Vec<Man>> + '_> {
    let Some((&(color, role), rest)) = free.split_first() else {
        return Box::new(std::iter::once(men));
    };
    let has_twin = rest.first() == Some(&(color, role));
    Box::new(placed(men, rest).flat_map(move |men| {
        let twin = men.last().map(|man| man.square()).filter(|_| has_twin);
        Square::all().filter_map(move |square| {
            let is_free = men.iter().all(|man| man.square() != square);
            let man = Man::new(color, role, square);
            (is_free && Some(square) > twin).then(|| [&men[..], &[man]].concat())
        })
    }))
}

impl Finder<'_> {
    /// The matches among some placements. They may take the time that is left divided by `shares`.
    fn matches(
        &mut self,
        placements: impl Iterator<Item = Vec<Man>>,
        shares: u32,
    ) -> Result<Vec<(Position, Bounds)>, Error> {
        let request = self.request;
        let turns = match request
            .turn
            .or(request.mutual_zugzwang.then_some(Color::White))
        {
            Some(turn) => vec![turn],
            None => vec![Color::White, Color::Black],
        };
        let mut positions = Vec::new();
        for men in placements {
            let legal = |&turn| Position::from_men(men.iter().copied(), turn).ok();
            positions.extend(turns.iter().filter_map(legal));
        }
        positions.retain(|position| !(request.mutual_zugzwang && position.is_check()));
        let bounds = self.survey(&positions, shares)?;
        let mut candidates = Vec::from_iter(positions.into_iter().zip(bounds).map(Candidate::new));
        if let Some(result) = request.result {
            candidates.retain_mut(|candidate| candidate.may_match(is(candidate.bounds, result)));
        }
        if request.mutual_zugzwang {
            self.keep_zugzwangs(&mut candidates, shares)?;
        }
        if request.only_move {
            self.keep_only_moves(&mut candidates, shares)?;
        }
        let all = candidates.len();
        candidates.retain(|candidate| candidate.is_sure);
        self.counts.open += (all - candidates.len()) as u64;
        let found = candidates.into_iter();
        Ok(found.map(|found| (found.position, found.bounds)).collect())
    }

    fn keep_zugzwangs(
        &mut self,
        candidates: &mut Vec<Candidate>,
        shares: u32,
    ) -> Result<(), Error> {
        candidates.retain(|candidate| candidate.bounds.at_least() < Outcome::Win);
        let passes = candidates.iter().map(|one| one.position.after_null_move());
        let passes: Vec<Position> = passes.collect::<Result<_, _>>()?;
        let mut passed = self.survey(&passes, shares)?.into_iter();
        candidates.retain_mut(|candidate| {
            let other = passed.next().unwrap_or_default();
            candidate.may_match(Correspondence::is_mutual(candidate.bounds, other))
        });
        Ok(())
    }

    fn keep_only_moves(
        &mut self,
        candidates: &mut Vec<Candidate>,
        shares: u32,
    ) -> Result<(), Error> {
        candidates.retain(|candidate| candidate.bounds.at_most() > Outcome::Loss);
        let (mut children, mut counts) = (Vec::new(), Vec::new());
        for candidate in &*candidates {
            let moves = candidate.position.moves();
            counts.push(moves.len());
            children.extend(moves.iter().map(|legal| legal.after().clone()));
        }
        let mut children = self.survey(&children, shares)?.into_iter();
        let mut counts = counts.into_iter();
        candidates.retain_mut(|candidate| {
            let moves = Vec::from_iter(children.by_ref().take(counts.next().unwrap_or(0)));
            candidate.may_match(has_only_move(candidate.bounds, &moves))
        });
        Ok(())
    }

    fn survey(&mut self, positions: &[Position], shares: u32) -> Result<Vec<Bounds>, Error> {
        // A test that comes later needs some of the time too.
        let tests = 1 + u32::from(self.request.mutual_zugzwang) + u32::from(self.request.only_move);
        let effort = Effort::default().time(self.budget.left() / (shares * tests));
        let survey = self.prover.survey(positions, &effort)?;
        self.counts.shortfall = survey.shortfall().or(self.counts.shortfall);
        Ok(survey.bounds().to_vec())
    }
}

/// A position that is not known to fail any test.
struct Candidate {
    position: Position,
    bounds: Bounds,
    /// The position is proved to pass each test so far.
    is_sure: bool,
}

impl Candidate {
    fn new((position, bounds): (Position, Bounds)) -> Candidate {
        Candidate {
            position,
            bounds,
            is_sure: true,
        }
    }

    /// Takes the outcome of a test, which is `None` if the bounds leave it open.
    fn may_match(&mut self, passes: Option<bool>) -> bool {
        self.is_sure &= passes.is_some();
        passes != Some(false)
    }
}

/// Whether the bounds give this result. `None` if they leave that open.
fn is(bounds: Bounds, result: Outcome) -> Option<bool> {
    let is_possible = (bounds.at_least()..=bounds.at_most()).contains(&result);
    (bounds.result().is_some() || !is_possible).then_some(is_possible)
}

/// Whether exactly one move keeps the result, from the bounds of a position that is not known to be lost and of its
/// children. `None` if they leave that open.
fn has_only_move(bounds: Bounds, children: &[Bounds]) -> Option<bool> {
    let result = bounds.result()?;
    let moves = || children.iter().map(|&child| !child);
    let sure = moves().filter(|one| one.at_least() >= result).count();
    match moves().filter(|one| one.at_most() >= result).count() {
        possible @ ..=1 => Some(possible == 1),
        _ => (sure > 1).then_some(false),
    }
}
