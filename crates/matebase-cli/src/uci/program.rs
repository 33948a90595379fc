//! The other engine's command line, as people type it into a GUI.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::process::Command;

/// The most bytes of a path that any system opens.
const LONGEST_PATH: usize = 4096;

/// A program and its arguments. A path with spaces needs no quotes.
pub fn command(text: &str) -> anyhow::Result<Command> {
    let is_file = |path: &str| {
        Path::new(path).is_file() || Path::new(&format!("{path}{EXE_SUFFIX}")).is_file()
    };
    let (program, arguments) = split(text.trim(), is_file);
    let mut command = Command::new(program);
    add_arguments(&mut command, arguments.trim())?;
    Ok(command)
}

/// The program is the longest run of words that names a file, or else what is quoted, or else the first word.
fn split(text: &str, is_file: impl Fn(&str) -> bool) -> (&str, &str) {
    let spaces = text.match_indices(' ').map(|(place, _)| place);
    let ends = spaces.chain([text.len()]).filter(|&end| end < LONGEST_PATH);
    let named = ends.rev().find(|&end| is_file(&text[..end]));
    let quoted = |quote| text.strip_prefix(quote)?.split_once(quote);
    (named.map(|end| text.split_at(end)))
        .or_else(|| quoted('"').or(quoted('\'')))
        .or_else(|| text.split_once(' '))
        .unwrap_or((text, ""))
}

/// On Windows each program splits its own command line, and a backslash is part of a path.
#[cfg(windows)]
fn add_arguments(command: &mut Command, arguments: &str) -> anyhow::Result<()> {
    std::os::windows::process::CommandExt::raw_arg(command, arguments);
    Ok(())
}

#[cfg(not(windows))]
fn add_arguments(command: &mut Command, arguments: &str) -> anyhow::Result<()> {
    let words = shlex::split(arguments);
    command.args(anyhow::Context::context(words, "a quote is not closed")?);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_keeps_its_spaces_and_backslashes() {
        let path = r"C:\Program Files\O'Brien\lc0.exe";
        let is_file = |text: &str| [path, r"C:\Program"].contains(&text);
        for (text, parts) in [
            (path.to_string(), (path, "")),
            (format!(r"{path} -w D:\a"), (path, r" -w D:\a")),
            (format!("\"{path}\" -v"), (path, " -v")),
            ("ssh host stockfish".into(), ("ssh", "host stockfish")),
        ] {
            assert_eq!(split(&text, is_file), parts);
        }
    }
}
