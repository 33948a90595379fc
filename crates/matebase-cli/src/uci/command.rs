//! A line from the GUI.

use super::go::Go;
use super::options::Setting;

pub enum Command {
    Uci,
    IsReady,
    SetOption(anyhow::Result<Setting>),
    NewGame,
    /// Its arguments, whose meaning depends on the options that come before.
    Position(anyhow::Result<String>),
    Go(Go),
    Stop,
    PonderHit,
    Quit,
}

impl Command {
    /// `None` if there is nothing to do. The protocol asks that unknown words before a command be passed over.
    pub fn read(line: &str) -> Option<Command> {
        let mut rest = line;
        while !rest.is_empty() {
            let (word, arguments) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
            rest = arguments.trim();
            return Some(match word {
                "uci" => Command::Uci,
                "isready" => Command::IsReady,
                "setoption" => Command::SetOption(Setting::read(rest).transpose()?),
                "ucinewgame" => Command::NewGame,
                "position" => Command::Position(Ok(rest.into())),
                "go" => Command::Go(Go::read(rest)),
                "stop" => Command::Stop,
                "ponderhit" => Command::PonderHit,
                "quit" => Command::Quit,
                "debug" | "register" => return None,
                _ => continue,
            });
        }
        None
    }
}
