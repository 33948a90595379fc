use std::io::{self, Write};

/// Print a script that completes commands and options in your shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(matebase completions bash)
  matebase completions fish > ~/.config/fish/completions/matebase.fish")]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: &Args, mut command: clap::Command) -> anyhow::Result<()> {
    // The script goes through a buffer, as the generator would panic at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "matebase", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
