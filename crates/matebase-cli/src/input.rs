//! Opens the files that a command is given.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal};
use std::path::Path;

use anyhow::Context;
use matebase_coach::input::Encoding;

use crate::status::note;

/// So much of a file is at hand when its code page is guessed.
const BUFFER: usize = 256 << 10;

#[derive(clap::Args)]
pub struct TextArgs {
    /// The encoding of the files, as in windows-1251 [default: detected]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
}

pub struct Source {
    pub name: String,
    /// What a message about one of its lines starts with.
    pub prefix: String,
    pub reader: Box<dyn BufRead>,
}

/// `-` is standard input. `what` is what a user at a terminal is asked for.
pub fn open(path: &Path, what: &str) -> anyhow::Result<Source> {
    if path.as_os_str() == "-" {
        if io::stdin().is_terminal() {
            note(format_args!("reading {what} from standard input"));
        }
        return Ok(Source {
            name: "standard input".into(),
            prefix: String::new(),
            reader: Box::new(BufReader::with_capacity(BUFFER, io::stdin())),
        });
    }
    let name = path.display().to_string();
    let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
    Ok(Source {
        prefix: format!("{name}, "),
        name,
        reader: Box::new(BufReader::with_capacity(BUFFER, file)),
    })
}

/// Says which code page was guessed for a file, if any was.
pub fn note_guess(name: &str, guessed: Option<Encoding>) {
    if let Some(encoding) = guessed {
        note(format_args!(
            "{name} is not UTF-8, and was read as {encoding}; `--encoding` names another encoding"
        ));
    }
}
