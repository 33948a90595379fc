//! The options that the engine declares.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use matebase_coach::sizes::ON_THE_SPOT;

const MOST_LINES: usize = 256;
const MOST_OVERHEAD: usize = 5_000;
const DEFAULT_OVERHEAD: Duration = Duration::from_millis(10);

/// Those that only the other engine uses.
///
/// A client sends nothing for a value that equals the default, so the defaults are the usual ones.
const PASSED_ON: [(&str, &str); 4] = [
    ("Threads", "spin default 1 min 1 max 1024"),
    ("Hash", "spin default 16 min 1 max 33554432"),
    ("Ponder", "check default false"),
    ("SyzygyPath", "string default <empty>"),
];

/// The lines that answer `uci`.
pub fn declarations() -> Vec<String> {
    let overhead = DEFAULT_OVERHEAD.as_millis();
    let own = [
        format!("MultiPV type spin default 1 min 1 max {MOST_LINES}"),
        "Engine type string default <empty>".into(),
        "EngineOptions type string default <empty>".into(),
        "Tables type string default <empty>".into(),
        format!("BuildMen type spin default {ON_THE_SPOT} min 0 max {ON_THE_SPOT}"),
        format!("Move Overhead type spin default {overhead} min 0 max {MOST_OVERHEAD}"),
        "UCI_ShowWDL type check default false".into(),
    ];
    let passed_on = PASSED_ON.map(|(name, kind)| format!("{name} type {kind}"));
    let all = own.iter().chain(&passed_on);
    all.map(|option| format!("option name {option}")).collect()
}

/// The options that bear on a search.
#[derive(Clone, Copy)]
pub struct Preferences {
    pub lines: usize,
    pub show_wdl: bool,
    /// What each move loses on its way to the clock.
    pub overhead: Duration,
}

impl Default for Preferences {
    fn default() -> Preferences {
        Preferences {
            lines: 1,
            show_wdl: false,
            overhead: DEFAULT_OVERHEAD,
        }
    }
}

/// One `setoption`.
pub enum Setting {
    MultiPv(usize),
    ShowWdl(bool),
    MoveOverhead(Duration),
    Engine(PathBuf),
    /// Names and values for the other engine.
    EngineOptions(Vec<(String, String)>),
    Tables(PathBuf),
    BuildMen(usize),
}

impl Setting {
    /// `None` for an unknown name. So it is for an empty value, which must not undo the command line.
    pub fn read(arguments: &str) -> anyhow::Result<Option<Setting>> {
        let arguments = arguments.trim_start_matches("name");
        let (name, value) = arguments.split_once(" value").unwrap_or_default();
        let name = name.trim();
        let value = value.trim();
        if ["", "<empty>"].contains(&value) {
            return Ok(None);
        }
        let number = |most: usize| {
            let number = value.parse().ok().map(|number| most.min(number));
            number.with_context(|| format!("{name} needs a number"))
        };
        Ok(Some(match &*name.to_lowercase() {
            "multipv" => Setting::MultiPv(number(MOST_LINES)?.max(1)),
            "uci_showwdl" => Setting::ShowWdl(value.eq_ignore_ascii_case("true")),
            "move overhead" => {
                Setting::MoveOverhead(Duration::from_millis(number(MOST_OVERHEAD)? as u64))
            }
            "engine" => Setting::Engine(value.into()),
            "engineoptions" => Setting::EngineOptions(pairs(value)),
            "tables" => Setting::Tables(value.into()),
            "buildmen" => Setting::BuildMen(number(ON_THE_SPOT)?),
            _ => return Ok(passed_on(name, value)),
        }))
    }
}

fn passed_on(name: &str, value: &str) -> Option<Setting> {
    let mut names = PASSED_ON.iter().map(|(name, _)| *name);
    let name = names.find(|known| known.eq_ignore_ascii_case(name))?;
    Some(Setting::EngineOptions(vec![(name.into(), value.into())]))
}

/// From `Threads=2;Hash=256`.
fn pairs(text: &str) -> Vec<(String, String)> {
    text.split(';')
        .filter_map(|pair| pair.split_once('='))
        .map(|(name, value)| (name.trim().into(), value.trim().into()))
        .collect()
}
