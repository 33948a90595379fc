//! The options that the engine declares.

use std::env::split_paths;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use matebase_coach::input::quote;
use matebase_coach::sizes::ON_THE_SPOT;
use shakmaty::CastlingMode;

/// How UCI writes a text that is empty.
pub const EMPTY: &str = "<empty>";
const MOST_LINES: usize = 256;
const MOST_OVERHEAD: usize = 5_000;
const MOST_THREADS: usize = 1024;
const MOST_MEBIBYTES: usize = 1 << 25;
const DEFAULT_OVERHEAD: Duration = Duration::from_millis(10);

/// The options that only the other engine uses.
///
/// A client sends nothing for a value that equals the default, so the defaults are the usual ones.
const PASSED_ON: [(&str, &str); 2] = [
    ("Hash", "spin default 16 min 1 max 33554432"),
    ("Ponder", "check default false"),
];

/// The lines that answer `uci`.
pub fn declarations() -> Vec<String> {
    let overhead = DEFAULT_OVERHEAD.as_millis();
    let own = [
        format!("MultiPV type spin default 1 min 1 max {MOST_LINES}"),
        format!("Engine type string default {EMPTY}"),
        format!("EngineOptions type string default {EMPTY}"),
        format!("Tables type string default {EMPTY}"),
        format!("SyzygyPath type string default {EMPTY}"),
        format!("BuildMen type spin default {ON_THE_SPOT} min 0 max {ON_THE_SPOT}"),
        // With a default of 1, a client that wants one thread would not say so.
        format!("Threads type spin default 0 min 0 max {MOST_THREADS}"),
        format!("Memory type spin default 0 min 0 max {MOST_MEBIBYTES}"),
        format!("Move Overhead type spin default {overhead} min 0 max {MOST_OVERHEAD}"),
        "UCI_ShowWDL type check default false".into(),
        "UCI_Chess960 type check default false".into(),
    ];
    let passed_on = PASSED_ON.map(|(name, rest)| format!("{name} type {rest}"));
    let all = own.iter().chain(&passed_on);
    all.map(|option| format!("option name {option}")).collect()
}

/// The options that bear on a search.
#[derive(Clone, Copy)]
pub struct Preferences {
    pub lines: usize,
    pub show_wdl: bool,
    pub castling: CastlingMode,
    /// What each move loses on its way to the clock.
    pub overhead: Duration,
}

impl Default for Preferences {
    fn default() -> Preferences {
        Preferences {
            lines: 1,
            show_wdl: false,
            castling: CastlingMode::Standard,
            overhead: DEFAULT_OVERHEAD,
        }
    }
}

/// One `setoption`. A value of `None` leaves the matter to the command line, as GUIs send every default.
pub enum Setting {
    MultiPv(usize),
    ShowWdl(bool),
    Chess960(bool),
    MoveOverhead(Duration),
    Engine(Option<String>),
    /// Names and values for the other engine.
    EngineOptions(Vec<(String, String)>),
    PassedOn(&'static str, Option<String>),
    Tables(Option<PathBuf>),
    SyzygyPath(Vec<PathBuf>),
    BuildMen(usize),
    Threads(Option<u16>),
    /// The limit on memory, in MiB.
    Memory(Option<u64>),
}

impl Setting {
    /// Reads the arguments of `setoption`. `None` for an unknown name.
    pub fn read(arguments: &str) -> anyhow::Result<Option<Setting>> {
        let arguments = arguments.trim_start_matches("name");
        let (name, value) = arguments.split_once(" value").unwrap_or((arguments, ""));
        let (name, value) = (name.trim(), value.trim());
        let text = Some(value).filter(|value| !["", EMPTY].contains(value));
        let is_on = value.eq_ignore_ascii_case("true");
        let number = |most: usize| {
            let number = value.parse().ok().map(|number| most.min(number));
            number.with_context(|| format!("{name} needs a number"))
        };
        let limit = |most| anyhow::Ok(Some(number(most)?).filter(|&limit| limit > 0));
        Ok(Some(match &*name.to_lowercase() {
            "multipv" => Setting::MultiPv(number(MOST_LINES)?.max(1)),
            "uci_showwdl" => Setting::ShowWdl(is_on),
            "uci_chess960" => Setting::Chess960(is_on),
            "move overhead" => {
                Setting::MoveOverhead(Duration::from_millis(number(MOST_OVERHEAD)? as u64))
            }
            "engine" => Setting::Engine(text.map(String::from)),
            "engineoptions" => Setting::EngineOptions(pairs(text.unwrap_or_default())?),
            "tables" => Setting::Tables(text.map(PathBuf::from)),
            "syzygypath" => Setting::SyzygyPath(text.iter().flat_map(split_paths).collect()),
            "buildmen" => Setting::BuildMen(number(ON_THE_SPOT)?),
            "threads" => Setting::Threads(limit(MOST_THREADS)?.map(|threads| threads as u16)),
            "memory" => Setting::Memory(limit(MOST_MEBIBYTES)?.map(|size| size as u64)),
            _ => {
                let mut names = PASSED_ON.iter().map(|(name, _)| *name);
                let known = names.find(|known| known.eq_ignore_ascii_case(name));
                return Ok(known.map(|name| Setting::PassedOn(name, text.map(String::from))));
            }
        }))
    }
}

/// Reads names and values, as in `Hash=256;SyzygyPath=C:\tb5;D:\tb6`. A semicolon that no name follows is part of a
/// list of paths.
fn pairs(text: &str) -> anyhow::Result<Vec<(String, String)>> {
    let mut pairs: Vec<(String, String)> = Vec::new();
    for part in text.split(';').filter(|part| !part.trim().is_empty()) {
        let pair = part.split_once('=');
        if let Some((name, value)) = pair.filter(|(name, _)| !name.contains(['/', '\\', ':'])) {
            pairs.push((name.trim().into(), value.trim().into()));
            continue;
        }
        let fault = || format!("EngineOptions needs NAME=VALUE, not {}", quote(part));
        let (_, paths) = pairs.last_mut().with_context(fault)?;
        ensure!(
            paths.parse::<i64>().is_err() && paths.parse::<bool>().is_err(),
            fault()
        );
        paths.extend([";", part.trim()]);
    }
    Ok(pairs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_paths_stays_whole() {
        let read = pairs(r"Skill Level = 3; SyzygyPath=C:\tb5;D:\a=b;tb 7;Hash=8;").unwrap();
        let read = Vec::from_iter(read.iter().map(|(name, value)| format!("{name}: {value}")));
        let paths = r"SyzygyPath: C:\tb5;D:\a=b;tb 7";
        assert_eq!(read, ["Skill Level: 3", paths, "Hash: 8"]);
        assert!(pairs("Hash 8").is_err() && pairs("Hash=8;Threads 2").is_err());
    }
}
