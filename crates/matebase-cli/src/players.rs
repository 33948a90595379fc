//! `--player`: whose moves count, and which names that has fitted.

use std::collections::BTreeSet;

use matebase::Color;
use matebase_coach::input::quote;
use matebase_coach::pgn::WrittenGame;
use matebase_coach::puzzles::Player;

use crate::status::{Status, note};

/// The most names that a message lists.
const MOST_NAMES: usize = 6;

pub struct Players<'a> {
    player: Option<&'a Player>,
    /// The names that `--player` fits, and those that it does not.
    fitting: BTreeSet<String>,
    others: BTreeSet<String>,
}

impl<'a> Players<'a> {
    pub fn new(player: Option<&'a Player>) -> Players<'a> {
        Players {
            player,
            fitting: BTreeSet::new(),
            others: BTreeSet::new(),
        }
    }

    /// The sides whose moves count.
    pub fn sides(&mut self, game: &WrittenGame) -> Vec<Color> {
        let both = [Color::White, Color::Black];
        let Some(player) = self.player else {
            return both.into();
        };
        let sides = player.sides(game);
        for side in both {
            let name = game.tag_text(&side.to_string());
            if sides.contains(&side) {
                self.fitting.extend(name);
            } else {
                self.others.extend(name);
            }
        }
        sides
    }

    /// Reports an error if `--player` fits nobody, and a note if it fits several.
    pub fn tell(&self, status: &mut Status) {
        match (self.fitting.len(), self.others.len()) {
            _ if self.player.is_none() => {}
            (0, 0) => status.fail("--player fits nobody, as no game names its players"),
            (0, _) => status.fail(format_args!(
                "--player fits nobody; the players are {}",
                list(&self.others)
            )),
            (1, _) => {}
            _ => note(format_args!("--player fits {}", list(&self.fitting))),
        }
    }
}

fn list(names: &BTreeSet<String>) -> String {
    let mut shown: Vec<String> = names
        .iter()
        .take(MOST_NAMES)
        .map(|name| quote(name))
        .collect();
    if names.len() > MOST_NAMES {
        shown.push(format!("and {} more", names.len() - MOST_NAMES));
    }
    shown.join(", ")
}
