//! Expands `*.pgn` on Windows, whose shells leave that to each program.

use std::path::{Path, PathBuf};

use glob::MatchOptions;
use same_file::Handle;

/// The paths, with each pattern replaced by its files. A pattern that matches nothing stays,
/// so that its reader names it.
pub fn expand(paths: &[PathBuf]) -> Vec<PathBuf> {
    let expanded = |path: &PathBuf| {
        pattern(path)
            .and_then(matches)
            .unwrap_or(vec![path.clone()])
    };
    paths.iter().flat_map(expanded).collect()
}

/// The path as a pattern, if it is one. No file's name can hold `*` or `?` on Windows.
pub fn pattern(path: &Path) -> Option<&str> {
    let text = path.to_str()?;
    (cfg!(windows) && text.contains(['*', '?'])).then_some(text)
}

/// The files in the order of their names, but for the one that is being written. Brackets are no wildcards on Windows.
fn matches(pattern: &str) -> Option<Vec<PathBuf>> {
    let options = MatchOptions {
        case_sensitive: false,
        ..MatchOptions::new()
    };
    let found = glob::glob_with(&pattern.replace('[', "[[]"), options).ok()?;
    let output = Handle::stdout().ok();
    let is_output = |path: &PathBuf| output.is_some() && Handle::from_path(path).ok() == output;
    let files = Vec::from_iter((found.flatten()).filter(|path| path.is_file() && !is_output(path)));
    (!files.is_empty()).then_some(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_ignores_case_and_folders_and_takes_brackets_as_they_are() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join("club [2024]");
        std::fs::create_dir_all(folder.join("folder.pgn")).unwrap();
        for name in ["b.PGN", "a.pgn", "c.txt"] {
            std::fs::write(folder.join(name), "").unwrap();
        }
        let found = |pattern| matches(folder.join(pattern).to_str().unwrap());
        let games = ["a.pgn", "b.PGN"].map(|name| folder.join(name));
        assert_eq!(found("*.pgn").unwrap(), games);
        assert_eq!(found("?.txt").unwrap(), [folder.join("c.txt")]);
        assert_eq!(found("*.fen"), None);
    }
}
