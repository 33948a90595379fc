//! How many blunders a budget proves in real games, and what a report costs beside annotating.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use matebase::Position;
use serde_json::Value;

use crate::process::{Run, best_of, matebase, run};

const OUTCOMES: [&str; 3] = ["loss", "draw", "win"];
const GAMES: usize = 10_000;

/// With the engine suggesting, and then without. Each blunder is then proved afresh, with the check, untimed.
pub fn blunders(tables: &Path, games: &Path, engine: &str, budget: Duration) -> Result<()> {
    store_five_men(tables)?;
    println!(
        "\n| Suggestions | Blunders of six men or more | Most men | Suspected only | Moves open | Time | Memory |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let time = humantime::format_duration(budget).to_string();
    for (name, more) in [("Engine", &["--engine", engine][..]), ("None", &[])] {
        let arguments = ["annotate", "--json", "--prove", "20s", "--budget", &time];
        let ran = run(matebase(&arguments)
            .args(more)
            .arg("--tables")
            .args([tables, games]))?;
        let (mut sizes, mut suspects, mut open) = (Vec::new(), 0, 0);
        for line in ran.output.lines() {
            let game: Value = serde_json::from_str(line)?;
            for judged in game["moves"].as_array().into_iter().flatten() {
                let before: Position = judged["fen"].as_str().context("no FEN")?.parse()?;
                let men = before.material().men();
                if judged["verdict"] == "blunder" && men >= 6 {
                    confirm(&before, judged, tables)?;
                    sizes.push(men);
                }
                suspects += usize::from(judged["suspect"] == true);
                open += usize::from(judged["verdict"] == "open");
            }
        }
        println!(
            "| {name} | {} | {} | {suspects} | {open} | {:.1} s, {:.1}% of the budget | {} MB |",
            sizes.len(),
            sizes.iter().max().unwrap_or(&0),
            ran.seconds,
            100.0 * ran.seconds / budget.as_secs_f64(),
            ran.memory / 1_000_000
        );
    }
    Ok(())
}

/// A new process must prove the blunder again, with the check.
fn confirm(before: &Position, judged: &Value, tables: &Path) -> Result<()> {
    let mut moves = before.moves().into_iter();
    let played = moves
        .find(|legal| judged["san"] == legal.san())
        .context("no such move")?;
    let mut lower_bounds = 0;
    for position in [before, played.after()] {
        let arguments = [
            "prove",
            "--json",
            "--check",
            "--time",
            "1m",
            &position.to_string(),
            "--tables",
        ];
        let answer: Value = serde_json::from_str(&run(matebase(&arguments).arg(tables))?.output)?;
        let rank = OUTCOMES.iter().position(|&name| answer["at_least"] == name);
        lower_bounds += rank.context("no bound")?;
    }
    // A win and a draw, or two wins.
    ensure!(
        lower_bounds > 2,
        "`prove --check` does not bear out {judged}"
    );
    Ok(())
}

/// The games are repeated up to 10,000, and up to ten times that.
pub fn report(tables: &Path, games: &Path) -> Result<()> {
    store_five_men(tables)?;
    let text = fs::read_to_string(games)?;
    let in_file = text.matches("[Event ").count().max(1);
    println!(
        "\n| Games | `annotate --json` | `report` | Ratio | Memory of `report` |\n|--:|--:|--:|--:|--:|"
    );
    for wanted in [GAMES, 10 * GAMES] {
        let copies = wanted.div_ceil(in_file);
        let time = |command: &[&str]| -> Result<Run> {
            best_of(if wanted == GAMES { 3 } else { 1 }, || {
                let mut command = matebase(command);
                command
                    .arg("--tables")
                    .arg(tables)
                    .args(vec![games; copies]);
                // This process's memory would count towards the next child's.
                run(&mut command).map(|ran| Run {
                    output: String::new(),
                    ..ran
                })
            })
        };
        let (report, annotate) = (time(&["report"])?, time(&["annotate", "--json"])?);
        println!(
            "| {} | {:.1} s | {:.1} s | {:.2} | {} MB |",
            copies * in_file,
            annotate.seconds,
            report.seconds,
            report.seconds / annotate.seconds,
            report.memory / 1_000_000
        );
    }
    Ok(())
}

fn store_five_men(tables: &Path) -> Result<Run> {
    run(matebase(&["build", "--men", "5", "--tables"]).arg(tables))
}
