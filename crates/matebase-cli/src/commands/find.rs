use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::Context;
use matebase::{Bounds, Color, Man, Material, Outcome, Position, Prover, Role};
use matebase_coach::ending::{FindRequest, Listed, read_man, read_pieces, read_result, read_turn};
use matebase_coach::placements::Placements;
use matebase_coach::sizes::ON_THE_SPOT;
use matebase_coach::words::count;

use super::map::note_open;
use super::read_material;
use crate::answer_text::write_json;
use crate::interrupt;
use crate::oracle::Oracle;
use crate::status::note;
use crate::tables::{Tables, parse_time};

/// The time for all proofs together, without `--prove`.
const DEFAULT_PROOF_TIME: Duration = Duration::from_secs(60);
/// How many lines are flushed one by one. A longer list is for a program, and is written in blocks.
const FLUSHED_LINES: u64 = 1_000;

/// List an ending's positions of some kind, one for each symmetry class
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase find KQvKR --mate-in 35
  matebase find KPvK --mutual-zugzwang --limit 80
  matebase find KRvKN --mate-in 20 --only-move
  matebase find KPvKR --at Pc7,ka1 --promotes R
  matebase find KPPvKPP --at Pb5,Pe3,pb6,pe4 --mutual-zugzwang
  matebase find KRPvKR --random 1 --limit 1000000 --json")]
pub struct Args {
    /// The ending, such as KQvKR. With --turn or --at, White is the side typed first
    material: String,
    /// The side to move
    #[arg(long, value_name = "w|b", value_parser = read_turn)]
    turn: Option<Color>,
    /// The result for the side to move
    #[arg(long, value_name = "win|draw|loss", value_parser = read_result)]
    result: Option<Outcome>,
    /// The side to move mates in exactly N moves
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    mate_in: Option<u16>,
    /// Men on their squares, White's in capitals, as in Pc7,ka1; no mirror image then stands in for a match
    #[arg(long, value_name = "MEN", value_delimiter = ',', value_parser = read_man)]
    at: Vec<Man>,
    /// Every best move is a promotion to one of these, as in RBN
    #[arg(long, value_name = "PIECES", value_parser = read_pieces)]
    promotes: Option<Box<[Role]>>,
    /// Each side would do better if the other had to move; listed with White to move
    #[arg(long)]
    mutual_zugzwang: bool,
    /// Exactly one move keeps the win or the draw
    #[arg(long)]
    only_move: bool,
    /// List at most N positions
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: u64,
    /// Draw them evenly from the whole board, mirror images too, none twice; the same seed gives the same ones
    #[arg(long, value_name = "SEED")]
    random: Option<u64>,
    /// Prove each placement around the pawns that --at gives, in this time for all [default: 60s, beyond five men]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    prove: Option<Duration>,
    /// Print one JSON object for each position, with its values
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    tables: Tables,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let material = read_material(&args.material)?;
    let search = args.search();
    search.check_men().context("--at")?;
    let oracle = Oracle::new(&args.tables.clone().into(), ON_THE_SPOT)?;
    let mut out = Listing::new(io::stdout(), args.limit);
    let mut failure = None;
    let mut go_on = |written: io::Result<()>| {
        failure = written.err();
        match failure {
            None => ControlFlow::Continue(()),
            Some(_) => ControlFlow::Break(()),
        }
    };
    let total = match args.placements(&search, material, &oracle)? {
        Some(placements) => args.by_proofs(&placements, &oracle, |position, bounds| {
            go_on(out.line(|out| match args.json {
                true => write_json(out, &Listed::proved(position, bounds)),
                false => writeln!(out, "{position}"),
            }))
        }),
        None => oracle.answer_whole(material, |tablebase| {
            if args.json {
                search.listed(tablebase, |listed| {
                    go_on(out.line(|out| write_json(out, &listed)))
                })
            } else {
                search.positions(tablebase, |position| {
                    go_on(out.line(|out| writeln!(out, "{position}")))
                })
            }
        }),
    };
    failure.map_or_else(|| out.buffer.flush(), Err)?;
    let total = total?;
    let all = format!("{} in all", count(total, "position"));
    if total <= args.limit {
        note(all);
    } else {
        note(format_args!(
            "{all}, of which {} listed; --limit takes more",
            args.limit
        ));
    }
    Ok(())
}

impl Args {
    /// The placements to prove, or `None` if the search is for a table. A table that is stored, or has up to five men,
    /// answers unless `--prove` is given.
    fn placements<'a>(
        &self,
        search: &'a FindRequest,
        material: Material,
        oracle: &Oracle,
    ) -> anyhow::Result<Option<Placements<'a>>> {
        let stored = oracle.answer(|tablebase| Ok(tablebase.stored().unwrap_or_default()))?;
        let is_stored = stored.iter().any(|&(ending, _)| ending == material);
        match Placements::new(search) {
            _ if self.prove.is_none() && (material.men() <= ON_THE_SPOT || is_stored) => Ok(None),
            // With no square given, the user may mean a table, whose own message says what it takes to build.
            _ if self.prove.is_none() && self.at.is_empty() => Ok(None),
            placements => Ok(Some(placements?)),
        }
    }

    /// Searches by proofs, and gives the number of matches.
    fn by_proofs(
        &self,
        placements: &Placements,
        oracle: &Oracle,
        take: impl FnMut(&Position, Bounds) -> ControlFlow<()>,
    ) -> anyhow::Result<u64> {
        interrupt::catch()?;
        let time = self.prove.unwrap_or(DEFAULT_PROOF_TIME);
        let is_wanted = || !interrupt::is_stopped();
        let tally = oracle.answer(|tablebase| {
            interrupt::stoppable(|| placements.find(&Prover::new(tablebase), time, is_wanted, take))
        })?;
        note_open(tally.open as usize, "position", tally.shortfall, "--prove");
        if tally.is_cut_short {
            note(
                "not every placement of the pieces was tried; give more time with --prove, or more squares with --at",
            );
        }
        Ok(tally.matches)
    }

    fn search(&self) -> FindRequest {
        FindRequest {
            material: self.material.clone(),
            turn: self.turn,
            result: self.result,
            mate_in: self.mate_in,
            at: self.at.clone(),
            promotes: self.promotes.clone(),
            mutual_zugzwang: self.mutual_zugzwang,
            only_move: self.only_move,
            limit: self.limit,
            random: self.random,
        }
    }
}

/// Output that never waits for the count of all matches, which goes on for seconds after the last line.
struct Listing<W: Write> {
    buffer: BufWriter<W>,
    lines: u64,
    limit: u64,
}

impl<W: Write> Listing<W> {
    fn new(out: W, limit: u64) -> Listing<W> {
        Listing {
            buffer: BufWriter::with_capacity(1 << 16, out),
            lines: 0,
            limit,
        }
    }

    fn line(&mut self, write: impl FnOnce(&mut BufWriter<W>) -> io::Result<()>) -> io::Result<()> {
        write(&mut self.buffer)?;
        self.lines += 1;
        if self.lines <= FLUSHED_LINES || self.lines == self.limit {
            self.buffer.flush()?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_lines_and_the_last_wait_for_nothing() {
        let mut listing = Listing::new(Vec::new(), 2_000);
        let mut shown_after = |lines| {
            (0..lines).for_each(|_| listing.line(|out| writeln!(out)).unwrap());
            listing.buffer.get_ref().len()
        };
        assert_eq!([1, 1_998, 1].map(&mut shown_after), [1, 1_000, 2_000]);
    }
}
