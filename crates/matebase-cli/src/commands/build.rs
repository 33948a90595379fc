use std::io::{self, Write};
use std::path::Path;

use matebase::{Material, Tablebase};
use matebase_coach::words::count;

use super::read_material;
use super::slurm::{DEFAULT_MEMORY, SbatchOptions, Submission};
use crate::progress::Bar;
use crate::status::Status;
use crate::storing::estimate;
use crate::tables::{Tables, shown_path};

/// Solve and store endings, with every table that they need
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase build KRPvKR KBBvKN
  matebase build --men 4
  matebase build --men 5 --dry-run
  matebase build KRNvKNN --memory 12GiB
  matebase build --men 6 --slurm --threads 16 --tables /shared/tables -- --time=4:00:00")]
pub struct Args {
    /// Endings, such as KQvKR or RRvK
    #[arg(value_name = "MATERIAL", required_unless_present = "men")]
    materials: Vec<String>,
    /// Every ending with two kings and up to N men
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..))]
    men: Option<u8>,
    /// Only list what would be built, and estimate memory and disk
    #[arg(long)]
    dry_run: bool,
    /// Submit one Slurm job for each missing table, each with --threads cores or else a whole node
    #[arg(long)]
    slurm: bool,
    /// Further options for sbatch
    #[arg(last = true, value_name = "SBATCH_OPTION", requires = "slurm")]
    sbatch: Vec<String>,
    #[command(flatten)]
    tables: Tables,
}

pub fn run(args: &Args, program: &Path, status: &mut Status) -> anyhow::Result<()> {
    let bar = Bar::default();
    let mut options = bar.watch(args.tables.options()?);
    if args.slurm && args.tables.limits.memory.is_none() {
        options = options.memory(DEFAULT_MEMORY);
    }
    let tablebase = Tablebase::new(options);
    let mut endings = args
        .men
        .map_or(Ok(Vec::new()), |men| Material::up_to(men.into()))?;
    for name in &args.materials {
        // Planning each alone sets aside one that is too large, and lets the rest be built.
        match read_material(name)
            .and_then(|material| Ok(tablebase.plan(&[material]).map(|_| material)?))
        {
            Ok(material) => endings.push(material),
            Err(error) => status.fail(error),
        }
    }
    if endings.is_empty() && args.men.is_none() {
        return Ok(());
    }
    let plan = tablebase.plan(&endings)?;
    let folder = args.tables.folder()?;
    if args.slurm {
        if !args.dry_run {
            tablebase.check(&plan)?;
        }
        let threads = args.tables.limits.threads;
        return Submission {
            program,
            plan: &plan,
            folder: &folder,
            threads,
            options: SbatchOptions::new(&args.sbatch)?,
            dry_run: args.dry_run,
        }
        .run();
    }
    let tables = format!(
        "{} in {}",
        count(plan.missing().len(), "table"),
        shown_path(&folder)
    );
    let mut out = io::stdout();
    if args.dry_run {
        plan.missing()
            .iter()
            .try_for_each(|material| writeln!(out, "{material}"))?;
        return Ok(writeln!(
            out,
            "Would build {tables}, {}.",
            estimate(plan.memory(), plan.disk())
        )?);
    }
    tablebase.build(&endings).inspect_err(|_| bar.clear())?;
    Ok(writeln!(out, "Built {tables}.")?)
}
