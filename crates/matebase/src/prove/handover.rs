//! Hands the rules of a proof on to the positions that can follow from its answer.

use super::claim::Claim;
use super::findings::Findings;
use super::lookup::subgames_proving;
use super::notebook::{Note, Notebook};
use super::subgame::{Men, Subgame, SubgameStore, for_each_child};
use crate::chess::Position;

#[derive(Clone, Copy)]
pub(crate) struct Handover<'a> {
    pub notebook: &'a Notebook,
    pub store: &'a SubgameStore,
}

impl Handover<'_> {
    /// Notes what is found, and how each proved claim goes on up to the positions in which its prover is next to move.
    pub fn note(self, findings: &Findings) {
        findings.note();
        let (position, bounds) = (findings.position, findings.bounds);
        let mover = position.turn();
        if let Some(claim) = Claim::strongest(!mover, !bounds.at_most()) {
            self.note_replies(position, claim, None);
        }
        let proof = findings.proof();
        if let Some((claim, best)) = Claim::strongest(mover, bounds.at_least()).zip(proof.best()) {
            let own = self.subgames_for(position, claim).first().copied();
            self.note_replies(best.after(), claim, own);
        }
    }

    /// The subgames that prove a claim for a position: the noted ones, and then the store's, the quickest first.
    pub(super) fn subgames_for(self, position: &Position, claim: Claim) -> Vec<Subgame> {
        let mut noted = self.notebook.get(position).subgames;
        noted.retain(|subgame| {
            let proved = self.store.get(subgame);
            subgame.rules.claim == claim
                && Some(subgame.men()) == Men::of(position)
                && proved.is_none_or(|proved| proved.proves_position(position))
        });
        noted.extend(subgames_proving(self.store, position, claim));
        noted
    }

    /// Notes the positions after each move of the prover's opponent, who is to move. `earlier` is the subgame of the
    /// move before, which knows what taking that move en passant leads to.
    fn note_replies(self, position: &Position, claim: Claim, earlier: Option<Subgame>) {
        let Some(&own) = self.subgames_for(position, claim).first() else {
            return;
        };
        let known = Note {
            subgames: vec![own],
            ..self.notebook.get(position)
        };
        let mut children = Vec::new();
        for parent in earlier.iter().chain([&own]) {
            for_each_child(parent, |child| children.push(child));
        }
        for bare in position.bare_moves() {
            let (after, is_zeroing) = (position.after_bare(bare), bare.is_zeroing());
            let depth = known.depth.filter(|_| !is_zeroing);
            let note = Note {
                bounds: known
                    .bounds
                    .or_worse()
                    .after_move(is_zeroing, after.clock()),
                depth: depth.map(|depth| depth.saturating_sub(1)),
                subgames: if is_zeroing {
                    holding(&children, &after)
                } else {
                    vec![own]
                },
                ..Note::default()
            };
            self.notebook.add(&after, note);
        }
        self.notebook.add(position, known);
    }
}

/// The subgames with a position's men. After a promotion that was not followed there is none, and then they are the
/// subgames that taking the new piece leads to.
fn holding(subgames: &[Subgame], position: &Position) -> Vec<Subgame> {
    let with_men_of = |position: &Position| {
        let men = Men::of(position);
        (subgames.iter().copied()).filter(move |subgame| Some(subgame.men()) == men)
    };
    let mut found: Vec<Subgame> = with_men_of(position).collect();
    let is_unfollowed = found.is_empty();
    for bare in position.bare_moves() {
        if bare.is_en_passant() || is_unfollowed && bare.capture().is_some() {
            found.extend(with_men_of(&position.after_bare(bare)));
        }
    }
    found.dedup();
    found
}
