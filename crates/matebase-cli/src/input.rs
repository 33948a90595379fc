//! Opens the files that a command is given.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal};
use std::path::Path;

use anyhow::Context;
pub use matebase_coach::input::{
    Line, Lines, join_arguments, play_uci, quote, read_men, read_position,
};

use crate::status::note;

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
            reader: Box::new(io::stdin().lock()),
        });
    }
    let name = path.display().to_string();
    let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
    Ok(Source {
        prefix: format!("{name}, "),
        name,
        reader: Box::new(BufReader::new(file)),
    })
}
