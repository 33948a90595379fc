//! What is found of one move of a study's main line: whether it keeps the result, and its duals.

use std::collections::BTreeMap;
use std::fmt;

use matebase::Bounds;
use serde::Serialize;

use super::results::clause;
use super::stipulation::Stipulation;
use crate::pgn::{Ply, Tree};

/// A move of a main line. The lists are of SAN, in ASCII order.
#[derive(Serialize)]
pub(super) struct MoveReport {
    /// The move's place in the line, from 1.
    pub ply: usize,
    san: String,
    pub duals: Vec<String>,
    pub wastes: Vec<String>,
    pub keeps: Option<bool>,
    /// The ply after which each dual is back in the line.
    rejoins: BTreeMap<String, usize>,
    /// The moves that the study's variations mark as duals or cooks.
    known: Vec<String>,
    pub duals_or_wastes: Vec<String>,
    pub open: Vec<String>,
    /// The move belongs to an elementary mate at the end of the line.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub final_mate: bool,
    /// The move keeps that mate, and its duals were not looked for.
    #[serde(skip)]
    pub is_left_out: bool,
    /// The position before the move has too many men, so that the open moves were never tried.
    #[serde(skip)]
    pub is_refused: bool,
    #[serde(skip)]
    pub name: String,
    /// What the position after the move is worth.
    #[serde(skip)]
    pub truth: String,
    /// The names of the plies in `rejoins`.
    #[serde(skip)]
    names: BTreeMap<usize, String>,
}

impl MoveReport {
    pub fn new(
        number: usize,
        ply: &Ply,
        tree: &Tree,
        stipulation: Stipulation,
        after: Bounds,
    ) -> MoveReport {
        let others = ply
            .alternatives
            .iter()
            .filter_map(|&other| tree.lines[other].plies.first());
        let known = others.filter(|other| other.is_known_dual());
        let mut known: Vec<String> = known.map(|other| other.san.clone()).collect();
        known.sort_unstable();
        MoveReport {
            ply: number,
            san: ply.san.clone(),
            duals: Vec::new(),
            wastes: Vec::new(),
            keeps: stipulation.is_met(after),
            rejoins: BTreeMap::new(),
            known,
            duals_or_wastes: Vec::new(),
            open: Vec::new(),
            final_mate: false,
            is_left_out: false,
            is_refused: false,
            name: ply.name(),
            truth: clause(after, stipulation.side),
            names: BTreeMap::new(),
        }
    }

    pub fn rejoin(&mut self, dual: &str, number: usize, ply: &Ply) {
        self.rejoins.insert(dual.into(), number);
        self.names.insert(number, ply.name());
    }

    pub fn is_open(&self) -> bool {
        self.keeps.is_none() || self.has_open_duals()
    }

    /// Whether some other move is not settled, or is not known to be a dual rather than a waste of time.
    pub fn has_open_duals(&self) -> bool {
        !self.open.is_empty() || !self.duals_or_wastes.is_empty()
    }

    /// The duals in words. Those of which the same is said stand together.
    fn duals_in_words(&self) -> Vec<String> {
        let mut groups: BTreeMap<_, Vec<&str>> = BTreeMap::new();
        for dual in &self.duals {
            let key = (self.known.contains(dual), self.rejoins.get(dual));
            groups.entry(key).or_default().push(dual);
        }
        let words = |((is_known, ply), duals): ((bool, Option<&usize>), Vec<&str>)| {
            let kind = if is_known { "known dual" } else { "dual" };
            let rejoins = ply.map(|ply| format!(", back in the line after {}", self.names[ply]));
            format!("{kind}: {}{}", duals.join(" "), rejoins.unwrap_or_default())
        };
        groups.into_iter().map(words).collect()
    }
}

impl fmt::Display for MoveReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = match self.keeps {
            Some(true) => Vec::new(),
            Some(false) => vec![format!("fails: {}", self.truth)],
            None => vec!["not settled".into()],
        };
        if self.keeps != Some(false) {
            parts.extend(self.duals_in_words());
        } else if !self.duals.is_empty() {
            parts.push(format!("right: {}", self.duals.join(" ")));
        }
        for (kind, moves) in [
            ("waste of time", &self.wastes),
            ("dual or waste of time", &self.duals_or_wastes),
        ] {
            parts.extend((!moves.is_empty()).then(|| format!("{kind}: {}", moves.join(" "))));
        }
        match (self.open.is_empty(), self.is_refused) {
            (true, _) => {}
            (false, true) => parts.push("other moves not checked".into()),
            (false, false) => parts.push(format!("open: {}", self.open.join(" "))),
        }
        if parts.is_empty() {
            parts.push("only move".into());
        }
        write!(f, "  {:12} {}", self.name, parts.join("; "))
    }
}
