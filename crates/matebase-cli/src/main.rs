use std::env;
use std::process::ExitCode;

fn main() -> ExitCode {
    let program = env::current_exe().unwrap_or_else(|_| "matebase".into());
    matebase_cli::run(&program, &Vec::from_iter(env::args_os())).into()
}
