//! What `annotate`, `puzzles` and `report` share: which moves of a game are judged, and how the time for proofs is spent.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use matebase::{Error, Position, Tablebase};
use matebase_coach::hunt::{Aim, GameProofs, Hunt};
use matebase_coach::pgn::{PgnError, Replay};
use matebase_coach::puzzles::Player;
use matebase_coach::sizes::{ON_THE_SPOT, SMALL};
use matebase_coach::words::count;
use matebase_coach::{Advisor, Budget, Judge};

use crate::games::{Ahead, Reader};
use crate::interrupt;
use crate::players::Players;
use crate::progress::BudgetProgress;
use crate::status::{Status, note};
use crate::tables::parse_time;
use crate::uci::EngineArgs;

/// The time for each position if only an engine is named.
const PROOF_TIME_WITH_ENGINE: Duration = Duration::from_secs(10);
/// The time that a budget keeps for the writing is the budget divided by this, `WRITING_PER_POSITION` for each position
/// of the tables, and twice the time that the games took to play through.
const WRITING_DIVISOR: u32 = 200;
const WRITING_PER_POSITION: Duration = Duration::from_micros(400);

#[derive(clap::Args)]
pub struct EndingArgs {
    /// Judge from the first position with so few men; six need stored tables or Syzygy files, and seven the latter
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u8).range(2..=7))]
    men: u8,
    /// Also judge larger endings where that can be proved, in at most so much time for each position, such as 10s
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    prove: Option<Duration>,
    /// The time for the whole run, such as 5m; it goes to the proofs that are likeliest to show a mistake
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    budget: Option<Duration>,
    #[command(flatten)]
    engine: EngineArgs,
    /// Only the moves of this player: the name, or some of its words
    #[arg(long, value_name = "NAME")]
    player: Option<Player>,
}

impl EndingArgs {
    /// The most time for one position, if any may be proved.
    fn time(&self) -> Option<Duration> {
        let with_an_engine = self.engine.engine.as_ref().map(|_| PROOF_TIME_WITH_ENGINE);
        self.prove.or(self.budget).or(with_an_engine)
    }

    pub fn may_prove(&self) -> bool {
        self.time().is_some()
    }
}

/// Which positions of a game are judged.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// Every recorded position, also the one after a last move that may be an electronic board's signal.
    Recorded,
    /// The positions that surely stood on the board.
    Played,
}

pub struct Endings<'a> {
    args: &'a EndingArgs,
    scope: Scope,
    aim: Aim,
    pub players: Players<'a>,
    pub budget: Budget,
    /// The part of the budget in which five men may still be solved.
    working: Budget,
    advisor: Option<Arc<dyn Advisor>>,
    /// With a budget, the games that wait to be written, by number.
    hunted: BTreeMap<u64, GameProofs>,
    /// The games with moves that are not judged, and that a proof would try.
    unproved: u64,
}

impl<'a> Endings<'a> {
    /// Starts the engine, if one is named, and the budget's clock.
    pub fn new(args: &'a EndingArgs, scope: Scope, aim: Aim) -> anyhow::Result<Endings<'a>> {
        let budget = interrupt::budget(args.budget);
        Ok(Endings {
            args,
            scope,
            aim,
            players: Players::new(args.player.as_ref()),
            budget,
            working: budget,
            advisor: args.engine.start(budget)?,
            hunted: BTreeMap::new(),
            unproved: 0,
        })
    }

    /// Asks about the ending of the game at hand. After the budget or a Ctrl-C, the question gets what is known.
    pub fn ask<T>(
        &mut self,
        replay: &Replay,
        reader: &mut Reader,
        question: impl Fn(Judge, &mut GameProofs) -> Result<T, Error>,
    ) -> anyhow::Result<T> {
        let mut game = match self.hunted.remove(&reader.number()) {
            Some(game) => game,
            None => self.read(replay)?,
        };
        if !self.working.is_spent() {
            self.announce(&game, reader);
        }
        reader.oracle().answer(|tablebase| {
            if !self.working.is_spent() {
                match question(self.judge(tablebase), &mut game) {
                    Err(Error::Cancelled) if self.budget.is_spent() => {}
                    answer => return answer,
                }
            }
            // Four men take only a moment, so nothing stops them.
            let tablebase = tablebase.watched(|_| ControlFlow::Continue(()));
            let judge = self.judge(&tablebase).proving_for(Duration::ZERO);
            question(judge.proving_up_from(SMALL), &mut game)
        })
    }

    /// Tells of the games that had moves which only a proof could judge. `findings` is what the command looks for.
    pub fn note_unproved(&self, findings: &str) {
        if self.unproved > 0 {
            note(format_args!(
                "{} had moves beyond the tables, in which `--budget TIME` or `--prove TIME` may find more {findings}",
                count(self.unproved, "game")
            ));
        }
    }

    /// Ends the engine, and tells if `--player` fits nobody, or several.
    pub fn finish(self, status: &mut Status) {
        self.players.tell(status);
    }

    fn read(&mut self, replay: &Replay) -> Result<GameProofs, PgnError> {
        let sides = self.players.sides(replay.game());
        if sides.is_empty() {
            return Ok(GameProofs::new(Vec::new(), sides));
        }
        let mut positions = replay.recorded_ending(self.args.men.into())?;
        if self.args.may_prove() {
            positions = std::cmp::max_by_key(positions, replay.provable()?, Vec::len);
        } else if replay.has_provable_move_beyond(self.args.men.into()) {
            self.unproved += 1;
        }
        if self.scope == Scope::Played {
            positions = replay.surely_played(positions)?;
        }
        Ok(GameProofs::new(positions, sides))
    }

    /// The judge of the games. It never solves five men twice for the sake of a count, and after a hunt it proves no
    /// more.
    fn judge(&self, tablebase: &Tablebase) -> Judge {
        let time = match self.budget.is_limited() {
            true => Some(Duration::ZERO),
            false => self.args.time(),
        };
        let judge = Judge::new(tablebase).counting_up_to(SMALL);
        let judge = time.into_iter().fold(judge, Judge::proving_for);
        let judge = judge.proving_beyond(self.args.men.into());
        judge.within(self.budget).advised_by(self.advisor.clone())
    }

    fn announce(&self, game: &GameProofs, reader: &mut Reader) {
        let materials = || game.positions().iter().map(Position::material);
        let larger = materials().filter(|material| material.men() > self.args.men.into());
        if let Some(time) = self.args.time().filter(|_| !self.budget.is_limited())
            && let larger @ 1.. = larger.count()
        {
            note(format_args!(
                "game {} has {} to prove, in up to {} each",
                reader.number(),
                count(larger, "position"),
                humantime::format_duration(time)
            ));
        }
        let solved = usize::from(self.args.men).min(ON_THE_SPOT);
        if let Some(material) = materials().find(|material| material.men() <= solved) {
            reader.announce(material);
        }
    }
}

impl Ahead for Endings<'_> {
    fn see(&mut self, replay: &Replay, number: u64) {
        if let Ok(game) = self.read(replay) {
            self.hunted.insert(number, game);
        }
    }

    fn work(&mut self, tablebase: &Tablebase, seeing: Duration) {
        let (left, time) = (self.budget.left(), self.args.time().unwrap_or_default());
        let positions = self.hunted.values().flat_map(GameProofs::positions);
        let in_tables = positions.filter(|position| position.material().men() <= ON_THE_SPOT);
        let writing = left / WRITING_DIVISOR
            + WRITING_PER_POSITION.mul_f64(in_tables.count() as f64)
            + seeing * 2;
        self.working = self.budget.part(left.saturating_sub(writing));
        let progress = BudgetProgress::new(self.budget);
        let judge = self.judge(tablebase).proving_for(time);
        let hunt = Hunt {
            judge: &judge.within(self.working),
            aim: self.aim,
            watcher: &|tally| {
                progress.show(|| {
                    let blunders = count(tally.blunders, "blunder");
                    let positions = count(tally.positions, "position");
                    format!(
                        "{blunders} proved, and {} of {positions} settled",
                        tally.settled
                    )
                })
            },
        };
        hunt.run(self.hunted.values_mut());
    }
}
