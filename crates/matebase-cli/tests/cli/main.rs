//! The binary, run as users run it.

mod advice;
mod annotate;
mod best;
mod board;
mod budget;
mod contest;
mod errata;
mod export;
mod find;
mod input;
mod judge;
mod map;
mod output;
mod paths;
mod probe;
mod prove;
mod puzzles;
mod report;
mod serve;
mod sources;
mod study;
mod tables;
mod uci;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

const MATEBASE: &str = env!("CARGO_BIN_EXE_matebase");
/// Fine's study with nine men. White wins, by Kb1 alone.
const FINE: &str = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w";
/// [`FINE`] with every field of a FEN, as an answer gives it.
const FINE_IN_FULL: &str = "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1";
/// No proof of this position ends while a test looks on. With more men, it might be given up at once.
const ENDLESS: &str = "r5k1/p4ppp/8/8/8/8/P4PPP/R5K1 w";

#[derive(Debug)]
struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Ran {
    fn json(&self) -> Vec<serde_json::Value> {
        self.out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    #[track_caller]
    fn refused(&self, words: &[&str]) {
        assert!(
            self.status == 1 && words.iter().all(|word| self.err.contains(word)),
            "{words:?} in {self:?}"
        );
    }
}

fn command(tables: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(MATEBASE);
    command
        .args(arguments)
        .env("MATEBASE_TABLES", tables)
        .env("NO_COLOR", "1");
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

fn finish(command: &mut Command, input: &[u8]) -> Ran {
    let mut child = command.spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_vec());
    std::thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

fn run_in(tables: &Path, arguments: &[&str], input: &[u8]) -> Ran {
    finish(&mut command(tables, arguments), input)
}

/// Runs the command with a table folder that can never be made, as it would lie within a file.
fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
    run_in(
        &Path::new(MATEBASE).join("tables"),
        arguments,
        input.as_ref(),
    )
}

/// A folder that the tests share, so that each table is built once. It starts empty in each run.
fn tables() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tables");
        // With a process for each test, the folder would be emptied under the others.
        if std::env::var_os("NEXTEST").is_none() {
            let _ = std::fs::remove_dir_all(&folder);
        }
        folder
    });
    &FOLDER
}

/// The output in one line, with single spaces.
fn words(ran: &Ran) -> String {
    Vec::from_iter(ran.out.split_whitespace()).join(" ")
}

fn pgn(fen: &str, moves: &str) -> String {
    format!("[FEN \"{fen}\"]\n\n{moves}\n\n")
}

fn testdata(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../testdata")
        .join(name)
}

#[test]
fn the_manual_shows_what_really_happens() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let cases = trycmd::TestCases::new();
    cases.env("MATEBASE_TABLES", tables().to_str().unwrap());
    cases
        .case(root.join("README.md"))
        .case(root.join("docs/*.md"));
}
