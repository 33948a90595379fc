//! Plays a proof's moves, quickly enough for a check to follow every defence.

use rustc_hash::FxHashMap;

use super::alphabeta::worth;
use super::check::Strategy;
use super::claim::{Aim, Claim};
use super::lookup::{Tables, by_the_rules};
use super::notebook::Notebook;
use super::subgame::{Depths, Men, Runner, Subgame, for_each_child};
use crate::chess::position::BareMove;
use crate::chess::{Error, Position};
use crate::sort;

pub(super) struct Player<'a, 'r> {
    claim: Claim,
    runner: &'a mut Runner<'r>,
    notebook: &'a Notebook,
    tables: &'a Tables<'a>,
    subgames: Vec<Subgame>,
    places: FxHashMap<Subgame, u32>,
    /// The men and the places of the children of each subgame that the play has been in, by that subgame's place.
    children: FxHashMap<u32, Vec<(Men, u32)>>,
    /// The depths in the subgames of the stage in hand, each with its subgame's place.
    depths: Vec<(u32, Depths)>,
}

/// The subgames whose rules the play goes on under, by their places.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct State {
    /// The subgame that holds the position. Without one, the play goes by the notebook's tree.
    own: Option<u32>,
    /// The subgame before the last move, if only that knows what the next capture leads to: after a double step that
    /// can be taken, and after a promotion that was not followed.
    earlier: Option<u32>,
}

impl<'a, 'r> Player<'a, 'r> {
    pub fn new(
        claim: Claim,
        runner: &'a mut Runner<'r>,
        notebook: &'a Notebook,
        tables: &'a Tables<'a>,
    ) -> Self {
        Player {
            claim,
            runner,
            notebook,
            tables,
            subgames: Vec::new(),
            places: FxHashMap::default(),
            children: FxHashMap::default(),
            depths: Vec::new(),
        }
    }

    fn place_of(&mut self, subgame: Subgame) -> u32 {
        *self.places.entry(subgame).or_insert_with(|| {
            self.subgames.push(subgame);
            self.subgames.len() as u32 - 1
        })
    }

    /// Whether the subgame at this place proves the position. One that the store has dropped is solved again.
    fn proves(&mut self, place: u32, position: &Position) -> Result<bool, Error> {
        let subgame = &self.subgames[place as usize];
        match self.runner.store.get(subgame) {
            Some(proved) => Ok(proved.proves_position(position)),
            None => Ok(self.runner.solve_anew(*subgame)?.proves_position(position)),
        }
    }

    /// The first of some subgames with the position's men that proves the claim. Cells know nothing of en passant, so
    /// where that is possible, any subgame will do for now.
    fn first_proving(
        &mut self,
        places: Vec<u32>,
        position: &Position,
    ) -> Result<Option<u32>, Error> {
        for &place in &places {
            if self.proves(place, position)? {
                return Ok(Some(place));
            }
        }
        Ok(places
            .first()
            .copied()
            .filter(|_| position.may_take_en_passant()))
    }

    fn children_holding(&mut self, place: u32, men: Option<Men>) -> Vec<u32> {
        if !self.children.contains_key(&place) {
            let (subgame, mut children) = (self.subgames[place as usize], Vec::new());
            for_each_child(&subgame, |child| {
                children.push((child.men(), self.place_of(child)))
            });
            self.children.insert(place, children);
        }
        self.children[&place]
            .iter()
            .filter(|child| Some(child.0) == men)
            .map(|child| child.1)
            .collect()
    }

    /// The subgames that the notebook names for a position, or else those of the store, unless the tree has it.
    fn recalled(&mut self, position: &Position) -> Vec<u32> {
        let (claim, men) = (self.claim, Men::of(position));
        let serves = |subgame: &Subgame| {
            subgame.rules.claim.decides(claim) == Some(claim.prover) && Some(subgame.men()) == men
        };
        let in_tree = self.notebook.tree().get(&position.key()).cloned();
        let in_tree = in_tree.filter(|note| claim.follows_from(note.bounds, position.turn()));
        let subgames = in_tree.map(|note| note.subgames).unwrap_or_else(|| {
            let stored = self
                .runner
                .store
                .proving(position)
                .map(|proved| proved.subgame);
            self.notebook
                .get(position)
                .subgames
                .into_iter()
                .chain(stored)
                .collect()
        });
        subgames
            .into_iter()
            .filter(serves)
            .map(|subgame| self.place_of(subgame))
            .collect()
    }

    /// Whether the claim still stands after the prover's move has led to a position.
    fn stands(&mut self, position: &Position, state: State) -> Result<bool, Error> {
        let (claim, turn) = (self.claim, position.turn());
        if state.own.is_none() {
            let noted = self
                .notebook
                .tree()
                .get(&position.key())
                .map(|note| note.bounds);
            let known = [
                Some(by_the_rules(position)),
                noted,
                (self.tables)(position)?,
            ];
            return Ok(known
                .into_iter()
                .flatten()
                .any(|bounds| claim.follows_from(bounds, turn)));
        }
        for bare in position
            .bare_moves()
            .filter(|bare| position.may_take_en_passant() && bare.is_en_passant())
        {
            let taken = position.after_bare(bare);
            if self.after(&taken, &state)?.own.is_none() {
                return Ok(false);
            }
        }
        match state.own {
            Some(own)
                if !position.may_take_en_passant()
                    || !position.bare_moves().all(BareMove::is_en_passant) =>
            {
                self.proves(own, position)
            }
            _ => Ok(true),
        }
    }

    /// In a win, how far the position after a quiet move is from the next zeroing move.
    fn depth(&mut self, position: &Position, before: State) -> Result<Option<u32>, Error> {
        let Some(own) = before.own else {
            // A subgame is never left but by a zeroing move, so entering one is progress.
            let is_in_subgame = self.after(position, &before)?.own.is_some();
            let in_tree = self
                .notebook
                .tree()
                .get(&position.key())
                .and_then(|note| note.depth);
            return Ok(if is_in_subgame { Some(0) } else { in_tree });
        };
        if !self.depths.iter().any(|(place, _)| *place == own) {
            let subgame = self.subgames[own as usize];
            self.depths
                .retain(|(place, _)| self.subgames[*place as usize].men() == subgame.men());
            self.depths.push((own, self.runner.depths(subgame)?));
        }
        Ok(self
            .depths
            .iter()
            .find(|(place, _)| *place == own)
            .and_then(|(_, depths)| depths.get(position)))
    }
}

impl Strategy for Player<'_, '_> {
    type State = State;

    /// A mate comes first, and then the largest capture, as those end the play soonest.
    fn choose(
        &mut self,
        position: &Position,
        state: &State,
        is_known: &dyn Fn(&Position, &State) -> bool,
    ) -> Result<Option<BareMove>, Error> {
        let mut moves = Vec::new();
        position.for_each_move(|bare| moves.push((bare, position.after_bare(bare))));
        if let Some((mate, _)) = moves.iter().find(|(_, after)| after.is_checkmate()) {
            return Ok(Some(*mate));
        }
        let gain =
            |bare: BareMove| bare.capture().map_or(0, worth) + bare.promotion().map_or(0, worth);
        let (mut zeroing, quiet): (Vec<_>, Vec<_>) =
            moves.iter().partition(|(bare, _)| bare.is_zeroing());
        sort::by_key(&mut zeroing, |(bare, _)| -gain(*bare));
        let mut order = Vec::from_iter(zeroing.into_iter().map(|next| (0, false, next)));
        for next @ (_, after) in quiet {
            let depth = match self.claim.aim {
                Aim::Win => self.depth(after, *state)?,
                Aim::Hold => Some(0),
            };
            order.extend(depth.map(|depth| (depth + 1, !is_known(after, state), next)));
        }
        sort::by_key(&mut order, |&(depth, is_new, _)| (depth, is_new));
        for (.., (bare, after)) in order {
            let next = self.after(after, state)?;
            if self.stands(after, next)? {
                return Ok(Some(*bare));
            }
        }
        Ok(None)
    }

    fn after(&mut self, position: &Position, state: &State) -> Result<State, Error> {
        let men = Men::of(position);
        if let Some(own) = state
            .own
            .filter(|&own| Some(self.subgames[own as usize].men()) == men)
        {
            return Ok(State {
                own: Some(own),
                earlier: None,
            });
        }
        let parents = state.own.into_iter().chain(state.earlier);
        let children =
            Vec::from_iter(parents.flat_map(|parent| self.children_holding(parent, men)));
        let places = if children.is_empty() {
            self.recalled(position)
        } else {
            children
        };
        let own = self.first_proving(places, position)?;
        let earlier = state
            .own
            .filter(|_| own.is_none() || position.may_take_en_passant());
        Ok(State { own, earlier })
    }
}
