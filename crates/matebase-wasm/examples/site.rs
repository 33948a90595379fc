//! `cargo site [DIR]`: writes the board as a static site, with the solver as WebAssembly.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";
/// The service worker must stand beside the page, as it only serves what lies below it.
const OFFLINE: &str = "offline.js";
/// How our service worker starts.
const VERSION: &str = "const VERSION = ";
const SOLVER: &str = "board/solver_bg.wasm";

/// The files' bytes, by path within the site.
type Files = BTreeMap<String, Vec<u8>>;

fn main() -> Result<()> {
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    let root = own.ancestors().nth(2).context("the crate has moved")?;
    let site = env::args_os()
        .nth(1)
        .map_or(root.join("target/site"), PathBuf::from);
    check_is_ours(&site)?;

    let mut files = Files::new();
    add_folder(&mut files, &root.join("crates/matebase-cli/web"))?;
    // This crate's `transport.js` replaces the one that asks a server.
    add_folder(&mut files, &own.join("web"))?;
    add_solver(&mut files, root)?;
    list_for_offline_use(&mut files)?;

    write(&site, &files)?;
    println!(
        "The site is in {}. Any static host can serve it.",
        site.display()
    );
    Ok(())
}

/// A folder is ours if it holds an earlier site, or nothing but hidden files such as `.git`.
fn check_is_ours(site: &Path) -> Result<()> {
    if !site.exists() {
        return Ok(());
    }
    let mut entries =
        fs::read_dir(site).with_context(|| format!("cannot read {}", site.display()))?;
    let is_empty = entries.all(|entry| {
        entry.is_ok_and(|entry| entry.file_name().as_encoded_bytes().starts_with(b"."))
    });
    let is_site = fs::read_to_string(site.join(OFFLINE))
        .is_ok_and(|script| script.starts_with(VERSION) && script.contains(SOLVER));
    ensure!(
        is_empty || is_site && !site.join("board").is_symlink(),
        "{} holds files that `cargo site` did not write; name a new or empty folder",
        site.display()
    );
    Ok(())
}

/// Writes the files. The service worker comes first, so that a site that was left unfinished is known as ours.
fn write(site: &Path, files: &Files) -> Result<()> {
    let mut files = Vec::from_iter(files);
    files.sort_by_key(|(name, _)| *name != OFFLINE);
    for (name, bytes) in files {
        let path = site.join(name);
        let write_anew = || {
            fs::create_dir_all(path.parent().unwrap_or(site))?;
            // Writing to what is there could go through a link.
            if path.symlink_metadata().is_ok() {
                fs::remove_file(&path)?;
            }
            fs::File::create_new(&path)?.write_all(bytes)
        };
        write_anew().with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

fn add_folder(files: &mut Files, folder: &Path) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = match entry.file_name().to_string_lossy().into_owned() {
            name if name.starts_with('.') || name.ends_with(".ts") => continue,
            name if name == "index.html" || name == OFFLINE => name,
            name => format!("board/{name}"),
        };
        let bytes = match path.ends_with(".js") {
            true => without_comments(&fs::read_to_string(entry.path())?).into(),
            false => fs::read(entry.path())?,
        };
        files.insert(path, bytes);
    }
    Ok(())
}

/// Drops the indentation, and the lines that hold only a comment: with their types, they are a third of the download of
/// the scripts. No string of ours spans lines, and Prettier starts no line of code with `*`.
fn without_comments(script: &str) -> String {
    let is_comment = |line: &str| {
        let ends_with_line = line.find("*/").is_none_or(|end| end + 2 == line.len());
        line.starts_with("//")
            || (line.starts_with("/*") || line.starts_with('*')) && ends_with_line
    };
    let code = script
        .lines()
        .map(str::trim)
        .filter(|line| !is_comment(line));
    Vec::from_iter(code).join("\n")
}

fn add_solver(files: &mut Files, root: &Path) -> Result<()> {
    let built = Command::new(env!("CARGO"))
        .args([
            "build",
            "--locked",
            "--package",
            "matebase-wasm",
            "--profile",
            "browser",
        ])
        .args(["--target", TARGET, "--target-dir", "target"])
        .current_dir(root)
        .status()?;
    ensure!(
        built.success(),
        "the solver was not built; if Rust lacks the target, run `rustup target add {TARGET}`"
    );
    let mut output = Bindgen::new()
        .input_path(
            root.join("target")
                .join(TARGET)
                .join("browser/matebase_wasm.wasm"),
        )
        .out_name("solver")
        .web(true)?
        .remove_name_section(true)
        .remove_producers_section(true)
        .omit_default_module_path(false)
        .generate_output()?;
    files.insert(
        "board/solver.js".into(),
        without_comments(output.js()).into(),
    );
    files.insert(SOLVER.into(), output.wasm_mut().emit_wasm());
    Ok(())
}

/// Heads the service worker with the files' names and hash. A browser fetches the site anew when that script changes.
fn list_for_offline_use(files: &mut Files) -> Result<()> {
    let mut hasher = DefaultHasher::new();
    files.hash(&mut hasher);
    let script = files
        .remove(OFFLINE)
        .context("the service worker is missing")?;
    let head = format!(
        "{VERSION}\"{:016x}\";\nconst FILES = {:?};\n",
        hasher.finish(),
        Vec::from_iter(files.keys())
    );
    files.insert(OFFLINE.into(), [head.into_bytes(), script].concat());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_loses_its_comments_and_no_code() {
        let script = "// One.\n/**\n * Two.\n */\n  /** Three. */\n  /** @type {T} */ (a).b = 2 * c; // Four.\n";
        assert_eq!(
            without_comments(script),
            "/** @type {T} */ (a).b = 2 * c; // Four."
        );
    }

    #[test]
    fn only_an_empty_folder_or_an_earlier_site_is_written_to() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let site = folder.path();
        check_is_ours(&site.join("new"))?;
        fs::create_dir(site.join(".git"))?;
        check_is_ours(site)?;
        for name in ["index.html", OFFLINE] {
            fs::write(site.join(name), "const VERSION = 'another site';")?;
            assert!(check_is_ours(site).is_err());
        }

        fs::hard_link(site.join("index.html"), site.join("linked"))?;
        let mut files =
            Files::from(["index.html", OFFLINE, SOLVER].map(|name| (name.into(), Vec::new())));
        list_for_offline_use(&mut files)?;
        write(site, &files)?;
        assert!(!fs::read(site.join("linked"))?.is_empty());
        check_is_ours(site)
    }
}
