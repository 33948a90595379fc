//! `cargo site [DIR]`: writes the board as a static site, with the solver as WebAssembly.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";
/// It must stand beside the page, as it only serves what lies below it.
const OFFLINE: &str = "offline.js";

/// By path within the site.
type Files = BTreeMap<String, Vec<u8>>;

fn main() -> Result<()> {
    let own = Path::new(env!("CARGO_MANIFEST_DIR"));
    let root = own.ancestors().nth(2).context("the crate has moved")?;
    let site = env::args_os()
        .nth(1)
        .map_or(root.join("target/site"), PathBuf::from);

    let mut files = Files::new();
    add_folder(&mut files, &root.join("crates/matebase-cli/web"))?;
    // Its `transport.js` replaces the one that asks a server.
    add_folder(&mut files, &own.join("web"))?;
    add_solver(&mut files, root)?;
    list_for_offline_use(&mut files)?;

    fs::create_dir_all(site.join("board"))?;
    for (path, bytes) in &files {
        let path = site.join(path);
        fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
    }
    println!(
        "The site is in {}. Any static host can serve it.",
        site.display()
    );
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
        files.insert(path, fs::read(entry.path())?);
    }
    Ok(())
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
        .omit_default_module_path(false)
        .generate_output()?;
    files.insert("board/solver.js".into(), output.js().into());
    files.insert("board/solver_bg.wasm".into(), output.wasm_mut().emit_wasm());
    Ok(())
}

/// A browser fetches the site anew when its service worker's bytes have changed.
fn list_for_offline_use(files: &mut Files) -> Result<()> {
    let mut hasher = DefaultHasher::new();
    files.hash(&mut hasher);
    let script = files
        .remove(OFFLINE)
        .context("the service worker is missing")?;
    let head = format!(
        "const VERSION = \"{:016x}\";\nconst FILES = {:?};\n",
        hasher.finish(),
        Vec::from_iter(files.keys())
    );
    files.insert(OFFLINE.into(), [head.into_bytes(), script].concat());
    Ok(())
}
