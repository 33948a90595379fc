use std::io::{self, Write};

use matebase::Tablebase;
use matebase_coach::words::results_in_words;

use crate::status::{Status, note};
use crate::tables::{Tables, shown_path, shown_size};

/// List the stored tables and the kept proofs, with their sizes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  matebase list --tables /data/matebase")]
pub struct Args {
    #[command(flatten)]
    tables: Tables,
}

pub fn run(args: &Args, status: &mut Status) -> anyhow::Result<()> {
    let tablebase = Tablebase::new(args.tables.options()?);
    let (tables, proofs) = (tablebase.stored()?, tablebase.kept_proofs()?);
    if tables.is_empty() && proofs.is_empty() {
        note(args.tables.none_stored()?);
        return Ok(());
    }
    let (mut out, mut total) = (io::stdout(), 0);
    for (material, size) in tables {
        writeln!(out, "{material:8} {:>10}", shown_size(size))?;
        total += size;
    }
    for proof in proofs {
        let Some(proof) = proof.map_err(|error| status.fail(error)).ok() else {
            continue;
        };
        let turn = proof.position.turn();
        let result = proof.bounds.map_or("unfinished".into(), |bounds| {
            results_in_words(bounds.at_least(), bounds.at_most(), turn)
        });
        writeln!(
            out,
            "{:8} {:>10} {}: {result}",
            "proof",
            shown_size(proof.bytes),
            proof.position
        )?;
        total += proof.bytes;
    }
    Ok(writeln!(
        out,
        "{:8} {:>10} in {}",
        "total",
        shown_size(total),
        shown_path(&args.tables.folder()?)
    )?)
}
