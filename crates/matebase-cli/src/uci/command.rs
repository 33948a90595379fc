//! A line from the GUI.

use super::go::Go;
use super::options::Setting;

pub enum GuiCommand {
    Uci,
    IsReady,
    SetOption(anyhow::Result<Setting>),
    NewGame,
    /// The arguments of `position`, whose meaning depends on the options that come before.
    Position(anyhow::Result<String>),
    Go(Go),
    Stop,
    PonderHit,
    Quit,
}

impl GuiCommand {
    /// Reads a line. `None` if there is nothing to do. The protocol asks that unknown words before a command be passed
    /// over.
    pub fn read(line: &str) -> Option<GuiCommand> {
        let mut rest = line;
        while !rest.is_empty() {
            let (word, arguments) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
            rest = arguments.trim();
            return Some(match word {
                "uci" => GuiCommand::Uci,
                "isready" => GuiCommand::IsReady,
                "setoption" => GuiCommand::SetOption(Setting::read(rest).transpose()?),
                "ucinewgame" => GuiCommand::NewGame,
                "position" => GuiCommand::Position(Ok(rest.into())),
                "go" => GuiCommand::Go(Go::read(rest)),
                "stop" => GuiCommand::Stop,
                "ponderhit" => GuiCommand::PonderHit,
                "quit" => GuiCommand::Quit,
                "debug" | "register" => return None,
                _ => continue,
            });
        }
        None
    }
}
