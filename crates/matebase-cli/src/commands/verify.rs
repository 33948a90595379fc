use std::io::{self, Write};

use matebase::{Check, Tablebase};

use super::read_material;
use crate::progress::Bar;
use crate::status::{Status, note};
use crate::tables::Tables;

/// Check stored tables: their checksums, or each value against its moves
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase verify
  matebase verify KQvKR --deep
  matebase verify KRPvKR --sample 1000000")]
pub struct Args {
    /// Endings, such as KQvKR [default: every stored one]
    #[arg(value_name = "MATERIAL")]
    materials: Vec<String>,
    /// Also check every position against its moves; this takes minutes for five men
    #[arg(long)]
    deep: bool,
    /// Like --deep, but on N random positions of each ending
    #[arg(long, value_name = "N")]
    sample: Option<u64>,
    /// Pick another sample
    #[arg(long, default_value_t = 0, requires = "sample")]
    seed: u64,
    #[command(flatten)]
    tables: Tables,
}

pub fn run(args: &Args, status: &mut Status) -> anyhow::Result<()> {
    let bar = Bar::default();
    let tablebase = Tablebase::new(bar.watch(args.tables.options()?).build_on_demand(0));
    let check = match args.sample {
        Some(positions) => Check::Sample {
            positions,
            seed: args.seed,
        },
        None if args.deep => Check::Whole,
        None => Check::Checksums,
    };
    let mut endings: Vec<_> = args
        .materials
        .iter()
        .map(|name| read_material(name))
        .collect();
    if args.materials.is_empty() {
        endings.extend(
            tablebase
                .stored()?
                .into_iter()
                .map(|(material, _)| Ok(material)),
        );
    }
    if endings.is_empty() {
        note(args.tables.none_stored()?);
    }
    for material in endings {
        let checked =
            material.and_then(|material| Ok((material, tablebase.verify(material, check)?)));
        bar.clear();
        match checked {
            Ok((material, 0)) => writeln!(io::stdout(), "{material:8} ok")?,
            Ok((material, positions)) => {
                writeln!(io::stdout(), "{material:8} ok, {positions} positions")?
            }
            Err(error) => status.fail(error),
        }
    }
    Ok(())
}
