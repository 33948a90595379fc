use std::io::{self, Write};

use bytesize::ByteSize;
use matebase::Tablebase;

use crate::status::note;
use crate::tables::{Tables, shown};

/// List the stored tables and their sizes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  matebase list --tables /data/matebase")]
pub struct Args {
    #[command(flatten)]
    tables: Tables,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let tables = Tablebase::new(args.tables.options()?).stored()?;
    if tables.is_empty() {
        note(args.tables.none_stored()?);
        return Ok(());
    }
    let mut out = io::stdout();
    for &(material, size) in &tables {
        writeln!(out, "{material:8} {:>10}", ByteSize(size))?;
    }
    let total = ByteSize(tables.iter().map(|(_, size)| size).sum());
    Ok(writeln!(
        out,
        "{:8} {total:>10} in {}",
        "total",
        shown(&args.tables.folder()?)
    )?)
}
