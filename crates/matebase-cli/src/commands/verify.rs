use std::ffi::OsString;
use std::io::{self, Write};

use anyhow::ensure;
use matebase::{Check, Effort, KeptProof, Prover, Tablebase};
use matebase_coach::proof::check_in_words;

use super::read_material;
use crate::progress::Bar;
use crate::status::{Status, note};
use crate::tables::{Sources, Tables, shown_path};

/// Check stored tables and kept proofs: their checksums, or each value against its moves
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase verify
  matebase verify KQvKR --deep
  matebase verify KRPvKR --sample 1000000
  matebase verify --syzygy /data/syzygy")]
pub struct Args {
    /// Endings, such as KQvKR [default: every stored one, and every kept proof]
    #[arg(value_name = "MATERIAL")]
    materials: Vec<String>,
    /// Also check every position against its moves, and play each proof out; this takes minutes for five men
    #[arg(long)]
    deep: bool,
    /// Like --deep, but on N random positions of each ending
    #[arg(long, value_name = "N")]
    sample: Option<u64>,
    /// Pick another sample
    #[arg(long, default_value_t = 0, requires = "sample")]
    seed: u64,
    /// Check the checksums of the Syzygy files in this folder, or list of folders, instead; may be repeated
    #[arg(long, value_name = "DIR", conflicts_with_all = ["materials", "deep", "sample"])]
    syzygy: Vec<OsString>,
    #[command(flatten)]
    tables: Tables,
}

pub fn run(args: &Args, status: &mut Status) -> anyhow::Result<()> {
    if !args.syzygy.is_empty() {
        return check_syzygy_files(args, status);
    }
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
    let proofs = if args.materials.is_empty() {
        tablebase.kept_proofs()?
    } else {
        Vec::new()
    };
    if endings.is_empty() && proofs.is_empty() {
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
    for proof in proofs
        .into_iter()
        .filter(|proof| !proof.as_ref().is_ok_and(|proof| proof.bounds.is_none()))
    {
        let checked = proof
            .map_err(Into::into)
            .and_then(|proof| check_proof(&tablebase, &proof, check));
        bar.clear();
        tablebase.take_notes().into_iter().for_each(note);
        match checked {
            Ok(line) => writeln!(io::stdout(), "{line}")?,
            Err(error) => status.fail(error),
        }
    }
    Ok(())
}

fn check_syzygy_files(args: &Args, status: &mut Status) -> anyhow::Result<()> {
    let sources = Sources {
        syzygy: args.syzygy.clone(),
        tables: args.tables.clone(),
    };
    for checked in Tablebase::new(sources.options()?).verify_syzygy() {
        match checked {
            Ok(path) => writeln!(io::stdout(), "{} ok", shown_path(&path))?,
            Err(error) => status.fail(error),
        }
    }
    Ok(())
}

/// Checks a kept proof, and gives the line to print.
fn check_proof(tablebase: &Tablebase, kept: &KeptProof, check: Check) -> anyhow::Result<String> {
    tablebase.verify_proof(kept)?;
    let ok = format!("{:8} ok, {}", "proof", kept.position);
    if matches!(check, Check::Checksums) {
        return Ok(ok);
    }
    let proof = Prover::new(tablebase).prove(&kept.position, &Effort::default().check())?;
    ensure!(
        proof.is_check_complete().is_some(),
        "{}: {}",
        kept.position,
        check_in_words(&proof)
    );
    Ok(format!("{ok}: {}", check_in_words(&proof)))
}
