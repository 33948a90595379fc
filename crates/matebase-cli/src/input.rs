//! Opens the files that a command is given.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal};
use std::path::Path;

use anyhow::Context;
use matebase_coach::input::Encoding;

use crate::status::note;
use crate::unpack::unpack;
use crate::wildcards;

#[derive(clap::Args)]
pub struct TextArgs {
    /// The encoding of the files, as in windows-1251 [default: UTF-8, or what a byte-order mark says]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
}

pub struct Input {
    pub name: String,
    /// What a message about one of the input's lines starts with.
    pub prefix: String,
    pub reader: Box<dyn BufRead>,
}

/// Opens a file, or for `-` standard input. `what` is what a user at a terminal is asked for.
pub fn open(path: &Path, what: &str) -> anyhow::Result<Input> {
    if path.as_os_str() == "-" {
        if io::stdin().is_terminal() {
            note(format_args!("reading {what} from standard input"));
        }
        return Ok(Input {
            name: "standard input".into(),
            prefix: String::new(),
            reader: unpack(BufReader::new(io::stdin())).context("cannot read standard input")?,
        });
    }
    let name = path.display().to_string().replace('\n', "\\n");
    let file = File::open(path).map_err(|cause| match wildcards::pattern(path) {
        Some(_) => io::Error::other("no file matches"),
        None => cause,
    });
    let reader = file.map(BufReader::new).and_then(unpack);
    Ok(Input {
        reader: reader.with_context(|| format!("cannot read {name}"))?,
        prefix: format!("{name}, "),
        name,
    })
}

pub fn note_not_utf8(name: &str) {
    note(format_args!(
        "{name} is not UTF-8; annotated PGN keeps its bytes, but other output may lose letters unless `--encoding` names its encoding"
    ));
}
