//! Solves a subgame once more, to see how soon its cells are won. The store keeps only whether they are.

use super::depths::Depths;
use super::exits::for_each_child;
use super::key::Subgame;
use super::plan::{SubgamePlan, Tier, bytes_to_solve, cost};
use super::proved::{Cell, cells_of};
use super::rows::Rows;
use super::runner::Runner;
use super::solver::{AfterPly, Won, Workspace};
use crate::chess::{Color, Error, Position, RowBits};
use crate::slice::Buffer;

impl Runner<'_> {
    /// The ply of a subgame at which the attacker wins each of `afters`, if that is before he wins `position`.
    pub fn plies_to_win(
        &mut self,
        subgame: Subgame,
        position: &Position,
        afters: &[&Position],
    ) -> Result<Vec<Option<u32>>, Error> {
        let work = cost(&subgame, Rows::count(&subgame)) / 2;
        if !self.solve_children(&subgame, 0)? || !self.can_afford(work) {
            return Ok(Vec::new());
        }
        self.spent += work;
        let cells = |position: &Position| {
            let rows = Rows::new(&subgame, position.turn());
            (
                position.turn(),
                Vec::from_iter(cells_of(&subgame, &rows, position)),
            )
        };
        let goal = cells(position);
        let watched = Vec::from_iter(afters.iter().map(|after| cells(after)));
        let mut plies = vec![None; afters.len()];
        let mut watch = |ply: u32, won: Won| {
            let is_won = |(turn, cells): &(Color, Vec<Cell>)| match *turn
                == subgame.rules.claim.attacker()
            {
                true => cells.iter().any(|cell| !cell.is_in(won.escapes)),
                false => cells.iter().any(|cell| cell.is_in(won.lost)),
            };
            for (_, plies) in watched
                .iter()
                .zip(&mut plies)
                .filter(|(cells, _)| is_won(cells))
            {
                plies.get_or_insert(ply);
            }
            is_won(&goal)
        };
        self.solve_again(subgame, &mut watch)?;
        Ok(plies)
    }

    /// Solves a subgame once more, to see how soon each cell is won.
    pub fn depths(&mut self, subgame: Subgame) -> Result<Depths, Error> {
        let plane = Buffer::<RowBits>::bytes(Rows::count(&subgame));
        if !self.solve_children(&subgame, plane * Depths::USUAL_DIGITS as u64)? {
            return Err(Error::Cancelled);
        }
        let (mut depths, mut recorded) = (Depths::new(subgame), Ok(()));
        self.solve_again(subgame, &mut |ply, won| {
            if ply % 2 == 0 {
                recorded = depths.record(ply / 2, won.lost);
            }
            recorded.is_err()
        })?;
        recorded.map(|()| depths)
    }

    /// Solves a subgame's children, and makes room to solve it and for some more bytes. Says whether all that was done.
    fn solve_children(&mut self, subgame: &Subgame, bytes: u64) -> Result<bool, Error> {
        let mut children = Vec::new();
        for_each_child(subgame, |child| children.push(child));
        if self.solve_within(&children, u64::MAX)?.is_err() {
            return Ok(false);
        }
        let mut plan = SubgamePlan::default();
        self.plan(&mut plan, &children, u64::MAX)?;
        self.make_room(
            &plan,
            Tier::MAX,
            bytes + bytes_to_solve(subgame, Rows::count(subgame)),
            || children.into_iter().collect(),
        )
    }

    fn solve_again(&self, subgame: Subgame, after_ply: &mut AfterPly) -> Result<(), Error> {
        let solver = self.solver(self.cpu_for(Rows::count(&subgame)), subgame);
        solver
            .solve(
                &mut Workspace::default(),
                &|child| self.solved(child),
                Some(after_ply),
            )
            .map(drop)
    }
}
