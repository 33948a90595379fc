use std::io::{self, Write};
use std::path::PathBuf;

use matebase::{Metric, Tablebase};
use serde::Serialize;

use super::read_material;
use crate::answer_text::write_json;
use crate::progress::Bar;
use crate::tables::Limits;

/// Time the solver on an ending and all that it needs, in memory
#[derive(clap::Args)]
#[command(after_help = "Examples:
  matebase bench KRBvKR
  matebase bench KRPvKR --metric dtz --threads 2 --json")]
pub struct Args {
    /// The ending, such as KQvKR
    material: String,
    /// Depth to mate, or distance to zeroing
    #[arg(long, default_value = "dtm", value_parser = ["dtm", "dtz"])]
    metric: String,
    /// Print one JSON object for each ending
    #[arg(long)]
    json: bool,
    /// Let six men without pawns pass through scratch files in this folder, if they do not fit in memory
    #[arg(long, value_name = "DIR")]
    scratch: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Serialize)]
struct Timing<'a> {
    material: String,
    metric: &'a str,
    seconds: f64,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let metric = if args.metric == "dtz" {
        Metric::Dtz
    } else {
        Metric::Dtm
    };
    let mut options = Bar::default().watch(args.limits.options());
    if let Some(folder) = &args.scratch {
        options = options.folder(folder);
    }
    let tablebase = Tablebase::new(options);
    let mut out = io::stdout();
    let mut total = 0.0;
    for (material, time) in tablebase.bench(read_material(&args.material)?, metric)? {
        let seconds = time.as_secs_f64();
        total += seconds;
        if args.json {
            write_json(
                &mut out,
                &Timing {
                    material: material.to_string(),
                    metric: &args.metric,
                    seconds,
                },
            )?;
        } else {
            writeln!(out, "{material:8} {seconds:8.3} s")?;
        }
    }
    if !args.json {
        writeln!(out, "{:8} {total:8.3} s", "total")?;
    }
    Ok(())
}
