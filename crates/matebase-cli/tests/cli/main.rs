//! The binary, run as users run it.

mod contest;
mod probe;
mod tables;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const MATEBASE: &str = env!("CARGO_BIN_EXE_matebase");

#[derive(Debug)]
struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Ran {
    fn json(&self) -> Vec<serde_json::Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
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
    command.args(arguments).env("MATEBASE_TABLES", tables).env("NO_COLOR", "1");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn finish(command: &mut Command, input: &[u8]) -> Ran {
    let mut child = command.spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_vec());
    std::thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

fn run_in(tables: &Path, arguments: &[&str], input: &[u8]) -> Ran {
    finish(&mut command(tables, arguments), input)
}

/// With a folder that can never be made, as it would lie within a file.
fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
    run_in(&Path::new(MATEBASE).join("tables"), arguments, input.as_ref())
}

fn testdata(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata").join(name)
}
