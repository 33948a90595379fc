//! How many positions beyond the tables are proved, beside the release; and how many of those proofs are checked in full.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use matebase::Position;
use serde_json::Value;

use crate::process::{on_two_threads, ours, run};

const OUTCOMES: [&str; 3] = ["loss", "draw", "win"];
/// Each file, with the seconds for each of its positions, and whether its results are certain.
const SETS: [(&str, f64, bool); 6] = [
    ("real-endings", 30.0, true),
    ("larger-endings", 30.0, false),
    ("textbook", 10.0, false),
    ("mates", 5.0, true),
    ("puzzles", 5.0, false),
    ("studies", 5.0, false),
];

#[derive(clap::Args)]
pub struct ProofArgs {
    /// The folder of the public positions; without it, only the real endings are proved
    #[arg(long)]
    public: Option<PathBuf>,
    /// Only these files of positions, by their names without `.tsv`
    #[arg(long, value_delimiter = ',')]
    sets: Vec<String>,
    /// Gives each position so many times its usual time, for a slower machine
    #[arg(long, default_value_t = 1.0)]
    slower: f64,
    /// Also checks each proof, untimed; a check that fails ends the benchmark
    #[arg(long)]
    pub check: bool,
}

#[derive(Clone)]
struct Row {
    fen: String,
    seconds: f64,
    /// As places in [`OUTCOMES`], the least and the most that it is known to be.
    known: Option<(usize, usize)>,
}

struct Answer {
    json: Value,
    /// The time, if it was settled.
    seconds: Option<f64>,
    memory: u64,
}

impl ProofArgs {
    /// The even rows of each file are those that the prover was tuned on, counting from 0.
    pub fn reach(&self, release: Option<&Path>, engine: Option<&str>) -> Result<()> {
        let engine = engine.map(|engine| format!("--engine={engine}"));
        let mut by_men: BTreeMap<usize, [usize; 2]> = BTreeMap::new();
        let (mut gains, mut memory) = (Vec::new(), 0);
        println!(
            "\n| Positions | Rows | Release | Settled | Even rows | Odd rows | Checked in full |\n|---|--:|--:|--:|--:|--:|--:|"
        );
        for (name, rows) in self.read()? {
            let (mut by_release, mut by_half, mut complete) = (0, [0, 0], 0);
            for (number, row) in rows.iter().enumerate() {
                let then = release
                    .map(|release| row.prove(release, None))
                    .transpose()?
                    .and_then(|then| then.seconds);
                let now = row.prove(ours(), engine.as_deref())?;
                by_release += usize::from(then.is_some());
                by_half[number % 2] += usize::from(now.seconds.is_some());
                memory = memory.max(now.memory);
                if self.check && now.seconds.is_some() {
                    complete += usize::from(row.is_checked_in_full()?);
                }
                gains.extend(
                    then.filter(|&then| then > 1.0)
                        .map(|then| then / now.seconds.unwrap_or(row.seconds)),
                );
                if name.ends_with("endings") {
                    let counts = by_men
                        .entry(row.fen.parse::<Position>()?.material().men())
                        .or_default();
                    *counts = [
                        counts[0] + 1,
                        counts[1] + usize::from(now.seconds.is_some()),
                    ];
                }
            }
            let [even, odd] = by_half;
            let complete = if self.check {
                complete.to_string()
            } else {
                String::new()
            };
            println!(
                "| {name} | {} | {by_release} | {} | {even} | {odd} | {complete} |",
                rows.len(),
                even + odd
            );
        }
        println!("\n| Men | Endings | Settled |\n|---|--:|--:|");
        by_men
            .into_iter()
            .for_each(|(men, [all, settled])| println!("| {men} | {all} | {settled} |"));
        let mean = (gains.iter().map(|gain| gain.ln()).sum::<f64>() / gains.len() as f64).exp();
        println!("\nAt most {} MB", memory / 1_000_000);
        if !gains.is_empty() {
            let count = gains.len();
            println!(
                "The {count} that take the release over a second are {mean:.1} times as quick"
            );
        }
        Ok(())
    }

    fn read(&self) -> Result<Vec<(&str, Vec<Row>)>> {
        let answers = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata/answers");
        let mut sets = Vec::new();
        for (name, seconds, is_certain) in SETS {
            let folder = if name == SETS[0].0 {
                Some(&answers)
            } else {
                self.public.as_ref()
            };
            let Some(folder) =
                folder.filter(|_| self.sets.is_empty() || self.sets.iter().any(|set| set == name))
            else {
                continue;
            };
            let row = |line: &str| {
                let ranks =
                    Vec::from_iter(line.split('\t').filter_map(|column| rank(Some(column))));
                Row {
                    fen: line.split('\t').next().unwrap_or(line).into(),
                    seconds: seconds * self.slower,
                    known: ranks
                        .first()
                        .copied()
                        .zip(ranks.last().copied())
                        .filter(|_| is_certain),
                }
            };
            sets.push((
                name,
                fs::read_to_string(folder.join(format!("{name}.tsv")))?
                    .lines()
                    .skip(1)
                    .map(row)
                    .collect(),
            ));
        }
        Ok(sets)
    }
}

impl Row {
    /// Whether the check of a position that was settled follows every defence. It gets time to spare.
    fn is_checked_in_full(&self) -> Result<bool> {
        let patient = Row {
            seconds: 4.0 * self.seconds,
            ..self.clone()
        };
        let answer = patient.prove(ours(), Some("--check"))?;
        let is_complete = answer
            .seconds
            .and(answer.json["check"]["complete"].as_bool());
        is_complete.with_context(|| format!("{} was not settled and checked", self.fen))
    }

    /// In a process and an empty folder of its own.
    fn prove(&self, program: &Path, option: Option<&str>) -> Result<Answer> {
        let folder = tempfile::tempdir()?;
        let time = format!("{}ms", (self.seconds * 1e3) as u64);
        let mut command = on_two_threads(
            program,
            &["prove", "--json", "--time", &time, &self.fen, "--tables"],
        );
        let proof = match run(command.arg(folder.path()).args(option)) {
            // The release refuses a fourth piece.
            Err(_) if program != ours() => {
                return Ok(Answer {
                    json: Value::Null,
                    seconds: None,
                    memory: 0,
                });
            }
            proof => proof?,
        };
        let json: Value = serde_json::from_str(&proof.output)?;
        let bounds = rank(json["at_least"].as_str()).zip(rank(json["at_most"].as_str()));
        let (at_least, at_most) = bounds.with_context(|| format!("{json} has no bounds"))?;
        let agrees = self
            .known
            .is_none_or(|(least, most)| at_least <= most && at_most >= least);
        ensure!(agrees, "{json} contradicts what is known");
        eprintln!(
            "{:.2} s, {}: {json}",
            proof.seconds,
            if program == ours() { "now" } else { "release" }
        );
        Ok(Answer {
            json,
            seconds: (at_least == at_most).then_some(proof.seconds),
            memory: proof.memory,
        })
    }
}

fn rank(outcome: Option<&str>) -> Option<usize> {
    OUTCOMES.iter().position(|&name| Some(name) == outcome)
}
