use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;

use matebase::Query;

use super::read_material;
use crate::oracle::{ON_THE_SPOT, Oracle};
use crate::status::note;
use crate::tables::Tables;
use crate::words::count;

/// List an ending's positions of some kind, one for each symmetry class
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase find KQvKR --mate-in 35
  matebase find KPvK --mutual-zugzwang --limit 80
  matebase find KRvKN --mate-in 20 --only-move")]
pub struct Args {
    /// The ending, such as KQvKR
    material: String,
    /// The side to move mates in exactly N moves
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    mate_in: Option<u32>,
    /// Each side would do better if the other had to move; listed with White to move
    #[arg(long)]
    mutual_zugzwang: bool,
    /// Exactly one move keeps the win or the draw
    #[arg(long)]
    only_move: bool,
    /// List at most N positions
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: u64,
    #[command(flatten)]
    tables: Tables,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let material = read_material(&args.material)?;
    let mut query = args.mate_in.map_or(Query::default(), |moves| {
        Query::default().dtm(2 * moves - 1)
    });
    if args.mutual_zugzwang {
        query = query.mutual_zugzwang();
    }
    if args.only_move {
        query = query.only_move();
    }
    let mut out = BufWriter::new(io::stdout());
    let mut written = Ok(());
    let total = Oracle::new(&args.tables, ON_THE_SPOT)?.answer(|tablebase| {
        tablebase.find_each(material, query, args.limit, |position| {
            written = writeln!(out, "{position}");
            if written.is_ok() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })
    });
    written?;
    out.flush()?;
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
