//! Imports run one way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The layers that only compute, each with those that it may import.
const PURE_LAYERS: [(&str, &[&str]); 7] = [
    ("cpu", &[]),
    ("sort", &[]),
    ("chess", &["sort"]),
    ("slice", &["cpu", "chess"]),
    ("solve", &["cpu", "chess", "slice"]),
    ("formats", &["cpu", "sort", "chess", "slice"]),
    ("prove", &["cpu", "sort", "chess", "slice"]),
];

/// The layers that have files, threads and clocks. Each may import the pure ones, and those before it.
const UPPER_LAYERS: [&str; 10] = [
    "runtime",
    "store",
    "job",
    "build",
    "exact",
    "scan",
    "tablebase",
    "export",
    "answer",
    "inside",
];

/// A module, by its path from the crate's root.
type Module = Vec<String>;

/// Each module's code, without its comments and its unit tests.
fn modules(source: &Path, path: &Path, found: &mut BTreeMap<Module, String>) {
    if path.extension().is_some_and(|extension| extension != "rs") {
        return;
    }
    if path.is_dir() {
        return fs::read_dir(path)
            .unwrap()
            .for_each(|entry| modules(source, &entry.unwrap().path(), found));
    }
    let name = path.strip_prefix(source).unwrap().with_extension("");
    let module = name
        .iter()
        .map(|part| part.to_str().unwrap().to_string())
        .filter(|part| part != "mod");
    let text = fs::read_to_string(path).unwrap();
    let lines = text
        .lines()
        .take_while(|line| !line.starts_with("mod tests {"));
    found.insert(
        module.collect(),
        lines
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect(),
    );
}

fn all_modules(package: &str) -> BTreeMap<Module, String> {
    let mut found = BTreeMap::new();
    let source = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("..")
        .join(package)
        .join("src");
    modules(&source, &source, &mut found);
    found.retain(|module, _| {
        module != &["lib"] && module.last().is_some_and(|name| name != "tests")
    });
    found
}

/// The paths that a module names, from the crate's root.
fn imports(module: &Module, code: &str) -> Vec<Module> {
    let mut paths = Vec::new();
    for (prefix, base) in [
        ("crate::", &[][..]),
        ("super::", &module[..module.len() - 1]),
    ] {
        for rest in code.split(prefix).skip(1) {
            let end = rest
                .find(|c: char| !c.is_alphanumeric() && !"_:".contains(c))
                .unwrap_or(rest.len());
            let path: Module = base
                .iter()
                .map(String::as_str)
                .chain(rest[..end].split_terminator("::"))
                .map(String::from)
                .collect();
            match rest[end..]
                .strip_prefix('{')
                .and_then(|list| list.split('}').next())
            {
                Some(list) => paths.extend(
                    list.split(',')
                        .map(|name| [path.clone(), vec![name.trim().into()]].concat()),
                ),
                None => paths.push(path),
            }
        }
    }
    paths
}

#[test]
fn each_layer_imports_only_those_below_it() {
    for (module, code) in all_modules("matebase") {
        let layer = &*module[0];
        let pure = PURE_LAYERS.iter().find(|(name, _)| *name == layer);
        let below = pure.map_or_else(
            || {
                let place = UPPER_LAYERS.iter().position(|name| *name == layer);
                let pure = PURE_LAYERS.map(|(name, _)| name);
                [&pure[..], &UPPER_LAYERS[..place.unwrap()]].concat()
            },
            |(_, below)| below.to_vec(),
        );
        for path in imports(&module, &code) {
            assert!(
                path[0] == layer || below.contains(&&*path[0]),
                "{module:?} imports {path:?}"
            );
        }
        if pure.is_some() {
            assert!(
                !code.contains("std::fs") && !code.contains("std::thread"),
                "{module:?}"
            );
            assert!(layer == "cpu" || !code.contains("rayon"), "{module:?}");
        }
    }
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    assert_no_circle(all_modules("matebase"));
    assert_no_circle(all_modules("matebase-coach"));
}

fn assert_no_circle(modules: BTreeMap<Module, String>) {
    // Between the two children of their last common parent.
    let mut arrows = BTreeSet::new();
    for (module, code) in &modules {
        for path in imports(module, code) {
            let Some(shared) = module.iter().zip(&path).position(|(a, b)| a != b) else {
                continue;
            };
            if modules.contains_key(&path[..=shared]) {
                arrows.insert((module[..=shared].to_vec(), path[..=shared].to_vec()));
            }
        }
    }
    assert!(arrows.len() > 100);
    // Whatever imports nothing is in no circle.
    loop {
        let importers: BTreeSet<Module> = arrows.iter().map(|(from, _)| from.clone()).collect();
        let before = arrows.len();
        arrows.retain(|(_, to)| importers.contains(to));
        if arrows.len() == before {
            break assert!(arrows.is_empty(), "these lead into a circle: {arrows:?}");
        }
    }
}
