use std::io::{self, Write};

use bytesize::ByteSize;
use matebase::{Material, Tablebase};

use super::read_material;
use crate::progress::Bar;
use crate::status::Status;
use crate::tables::Tables;

/// Solve and store endings, with every table that they need
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase build KRPvKR KBBvKN
  matebase build --men 4
  matebase build --men 5 --dry-run")]
pub struct Args {
    /// Endings, such as KQvKR or RRvK
    #[arg(value_name = "MATERIAL", required_unless_present = "men")]
    materials: Vec<String>,
    /// Every ending with two kings and up to N men
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..))]
    men: Option<u8>,
    /// Refuse a job that needs more memory than this, such as 12GiB [default: most of what is free]
    #[arg(long, value_name = "SIZE")]
    memory: Option<ByteSize>,
    /// Only list what would be built, and estimate memory and disk
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    tables: Tables,
}

pub fn run(args: &Args, status: &mut Status) -> anyhow::Result<()> {
    let bar = Bar::default();
    let options = bar.watch(args.tables.options()?);
    let tablebase = Tablebase::new(match args.memory {
        Some(size) => options.memory(size.as_u64()),
        None => options,
    });
    let mut endings = args.men.map_or(Ok(Vec::new()), |men| Material::up_to(men.into()))?;
    for name in &args.materials {
        // Planning each alone sets aside one that is too large, and lets the rest be built.
        match read_material(name).and_then(|material| Ok(tablebase.plan(&[material]).map(|_| material)?)) {
            Ok(material) => endings.push(material),
            Err(error) => status.fail(error),
        }
    }
    if endings.is_empty() && args.men.is_none() {
        return Ok(());
    }
    let plan = tablebase.plan(&endings)?;
    let (count, folder) = (plan.missing().len(), args.tables.folder()?);
    let tables = format!("{count} table{} in {}", if count == 1 { "" } else { "s" }, folder.display());
    let mut out = io::stdout();
    if args.dry_run {
        plan.missing().iter().try_for_each(|material| writeln!(out, "{material}"))?;
        let (memory, disk) = (ByteSize(plan.memory()), ByteSize(plan.disk()));
        return Ok(writeln!(out, "Would build {tables}, with about {memory} of memory and {disk} of disk.")?);
    }
    tablebase.build(&endings).inspect_err(|_| bar.clear())?;
    Ok(writeln!(out, "Built {tables}.")?)
}
