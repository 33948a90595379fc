//! Gives the writer the scores of an ending, all at once or a window at a time.

use std::sync::Arc;

use rayon::prelude::*;

use crate::bitboard::bit;
use crate::store::index::Index;
use crate::table::layout::{HEAD, ROW};
use crate::table::{Layout, Metric, Pages, Scores, Symmetry, Table};
use crate::{Error, Material, Role};

/// Both metrics of a solved ending.
pub(crate) enum Solved {
    InMemory([Arc<Table>; 2]),
    Paged(Material, Box<Pages>),
}

impl Solved {
    pub(super) fn material(&self) -> Material {
        match self {
            Solved::InMemory([dtm, _]) => dtm.layout.ending.material,
            Solved::Paged(material, _) => *material,
        }
    }

    pub(super) fn pages(&self) -> Option<&Pages> {
        match self {
            Solved::InMemory(_) => None,
            Solved::Paged(_, pages) => Some(pages),
        }
    }

    /// Rows share a window if they have the same side to move and the same highest digit.
    pub(super) fn window_of(&self, index: &Index, row: u64) -> u64 {
        self.pages()
            .map_or(0, |_| row / (index.rows() / 128).max(64))
    }

    /// Tables that hold at least the window of this row.
    pub(super) fn window(&self, index: &Index, row: u64) -> Result<[Arc<Table>; 2], Error> {
        let (material, pages) = match self {
            Solved::InMemory(tables) => return Ok(tables.clone()),
            Solved::Paged(material, pages) => (*material, pages),
        };
        let load = |metric: Metric| {
            let mut table = Table::new(Layout::new(material.into()));
            let (parts, blocks) = within(&table.layout, index, row);
            let turn = index.lineup(row).1;
            let scores = parts
                .par_iter()
                .map(|&part| pages.scores(&table.layout, metric, (part, turn), &blocks));
            for (&part, scores) in parts
                .iter()
                .zip(scores.collect::<Result<Vec<Scores>, _>>()?)
            {
                table.parts[part][turn as usize] = scores;
            }
            Ok(Arc::new(table))
        };
        Ok([load(Metric::Dtm)?, load(Metric::Dtz)?])
    }
}

/// The parts, and the blocks of each, in which the man of the row's highest digit is on an image of his square.
fn within(layout: &Layout, index: &Index, row: u64) -> (Vec<usize>, Vec<usize>) {
    let (mut parts, mut blocks) = (
        Vec::from_iter(0..layout.parts()),
        Vec::from_iter(0..layout.blocks()),
    );
    let (lineup, _) = index.lineup(row);
    // A lone digit changes within a group.
    let Some((slot, man)) = lineup.iter().last().filter(|&(slot, _)| slot > ROW) else {
        return (parts, blocks);
    };
    let images = Symmetry::all()
        .take(index.symmetries())
        .fold(0, |images, symmetry| {
            images | bit(symmetry.image(lineup.squares[slot]))
        });
    if man.role == Role::Pawn {
        parts.retain(|&part| layout.lineup(part).pawns()[man.color as usize] & images != 0);
    } else if let Some(slot) = layout
        .men()
        .iter()
        .rposition(|&other| other == Some(man))
        .filter(|&slot| slot >= HEAD)
    {
        // Like men keep their order, so the last of them in the file is the last in the layout.
        blocks.retain(|&block| {
            let mut squares = lineup.squares;
            layout.place_head(block, &mut squares);
            images & bit(squares[slot]) != 0
        });
    }
    (parts, blocks)
}
