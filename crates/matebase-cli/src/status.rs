//! Notes and errors on standard error, and the exit status that they add up to.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use matebase_coach::words::printable;

#[derive(Default)]
pub struct Status {
    failed: bool,
}

impl Status {
    /// Reports something that was refused or failed. The command may go on with the rest.
    pub fn fail(&mut self, error: impl Display) {
        tell(AnsiColor::Red.on_default().bold(), "error", error);
        self.failed = true;
    }

    pub fn finish(mut self, ran: anyhow::Result<()>) -> u8 {
        // Whoever closed the pipe has read all that they want.
        let closed = |error: &anyhow::Error| {
            error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
        };
        if let Err(error) = ran.and_then(|()| Ok(io::stdout().flush()?))
            && !closed(&error)
        {
            self.fail(error);
        }
        u8::from(self.failed)
    }
}

pub fn note(text: impl Display) {
    tell(Style::new().bold(), "note", text);
}

fn tell(style: Style, kind: &str, text: impl Display) {
    let text = inert(&format!("{text:#}"));
    // If standard error is closed, there is nobody to tell.
    let _ = writeln!(anstream::stderr(), "{style}{kind}:{style:#} {text}");
}

/// A text of several lines, each made [`printable`].
pub fn inert(text: &str) -> String {
    Vec::from_iter(text.split('\n').map(printable)).join("\n")
}
