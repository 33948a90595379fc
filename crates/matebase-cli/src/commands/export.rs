use std::io::{self, Write};
use std::path::PathBuf;

use matebase::{Material, SyzygyExport, Tablebase};
use matebase_coach::words::count;

use super::read_material;
use crate::progress::Bar;
use crate::status::{Status, note};
use crate::storing::estimate;
use crate::tables::{Limits, shown_path};

/// Write Syzygy files for other programs, with every file that they need
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase export --syzygy ./syzygy KRPvKR KBBvKN
  matebase export --syzygy ./syzygy --men 5 --dry-run
  matebase export --syzygy ./syzygy KRRvKRB --memory 16GiB")]
pub struct Args {
    /// Endings of three to five men, or of six without pawns, such as KQvKR
    #[arg(value_name = "MATERIAL", required_unless_present = "men")]
    materials: Vec<String>,
    /// The folder for the .rtbw and .rtbz files; none that is there is replaced
    #[arg(long, value_name = "DIR")]
    syzygy: PathBuf,
    /// Every such ending of up to N men
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(3..))]
    men: Option<u8>,
    /// Only list what would be written, and estimate memory and disk
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: &Args, status: &mut Status) -> anyhow::Result<()> {
    let bar = Bar::default();
    let tablebase = Tablebase::new(bar.watch(args.limits.options()));
    let mut endings = args.men.map_or(Ok(Vec::new()), up_to)?;
    for name in &args.materials {
        let supported = |material| Ok(SyzygyExport::supports(material).map(|()| material)?);
        match read_material(name).and_then(supported) {
            Ok(material) => endings.push(material),
            Err(error) => status.fail(error),
        }
    }
    if endings.is_empty() {
        return Ok(());
    }
    let export = SyzygyExport::plan(&tablebase, &args.syzygy, &endings)?;
    let missing = export.missing();
    let what = format!(
        "{} to {}",
        count(missing.len(), "ending"),
        shown_path(&args.syzygy)
    );
    let mut out = io::stdout();
    if args.dry_run {
        missing
            .iter()
            .try_for_each(|material| writeln!(out, "{material}"))?;
        let estimate = estimate(export.memory(), export.disk());
        return Ok(writeln!(out, "Would export {what}, {estimate}.")?);
    }
    export.run().inspect_err(|_| bar.clear())?;
    Ok(writeln!(out, "Exported {what}.")?)
}

fn up_to(men: u8) -> Result<Vec<Material>, matebase::Error> {
    let all = Material::up_to(men.into())?.into_iter();
    let (endings, others): (Vec<_>, Vec<_>) =
        all.partition(|&material| SyzygyExport::supports(material).is_ok());
    if !others.is_empty() {
        note(format!(
            "leaving out the {} of six men with pawns",
            count(others.len(), "ending")
        ));
    }
    Ok(endings)
}
