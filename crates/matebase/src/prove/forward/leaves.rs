//! The positions at which a search stops, because something else has settled them.

use super::table::Limit;
use crate::chess::{Bounds, Color, Error, Position};
use crate::prove::alphabeta::AlphaBeta;
use crate::prove::claim::Claim;
use crate::prove::lookup::{Tables, by_the_rules, claimed};
use crate::prove::notebook::{Note, Tree};
use crate::prove::subgame::SubgameStore;

#[derive(Clone, Copy)]
pub(crate) struct Leaves<'a> {
    pub store: &'a SubgameStore,
    pub tree: &'a Tree,
    pub alphabeta: &'a AlphaBeta,
    pub tables: &'a Tables<'a>,
}

impl Leaves<'_> {
    /// The side that achieves his aim by the solved subgames. Their cells know nothing of en passant.
    pub(super) fn by_subgames(self, position: &Position, claim: Claim) -> Option<Color> {
        let mut subgames = self.store.sound_for(position).peekable();
        subgames
            .peek()
            .filter(|_| !position.may_take_en_passant())?;
        subgames.find_map(|proved| {
            let side = proved.subgame.rules.claim.decides(claim)?;
            proved.proves_position(position).then_some(side)
        })
    }

    /// The side that achieves his aim by an earlier search.
    pub(super) fn by_tree(self, position: &Position, claim: Claim) -> Option<Color> {
        claim.achiever(self.tree.get(&position.key())?.bounds, position.turn())
    }

    /// The note that makes the claim good with no further search, if there is one.
    pub(super) fn note(
        self,
        position: &Position,
        claim: Claim,
        limit: Limit,
    ) -> Result<Option<Note>, Error> {
        let suffices = |note: &Note| claim.follows_from(note.bounds, position.turn());
        let by_rules = Some(Note::of(by_the_rules(position))).filter(suffices);
        if by_rules.is_some() || limit != Limit::None {
            return Ok(by_rules);
        }
        if let Some(note) = self.tree.get(&position.key()).filter(|note| suffices(note)) {
            return Ok(Some(note.clone()));
        }
        let by_tables = (self.tables)(position)?.map(Note::of).filter(suffices);
        Ok(by_tables.or_else(|| self.note_by_subgames(position, claim)))
    }

    fn note_by_subgames(self, position: &Position, claim: Claim) -> Option<Note> {
        let proving = self
            .store
            .proving(position)
            .filter(|_| !position.may_take_en_passant());
        let sufficing = proving
            .filter(|proved| proved.subgame.rules.claim.decides(claim) == Some(claim.prover));
        let bounds = |proved| -> Bounds { claimed(proved, position) };
        let quickest = sufficing.min_by_key(|proved| bounds(proved).most_dtz())?;
        Some(Note {
            is_measured: false,
            subgames: vec![quickest.subgame],
            ..Note::of(bounds(quickest))
        })
    }
}
