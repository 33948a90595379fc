//! Saves address space where that is limited, as by `ulimit -v`.
//!
//! glibc's allocator sets 64 MiB aside for each thread, and never gives them back. With a server's threads that is half
//! of a gigabyte. Only the environment of a new process can turn it off without `unsafe`.

use std::env;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rustix::process::{Resource, getrlimit};

const MOST_ARENAS: &str = "MALLOC_ARENA_MAX";

/// Under a limit, starts the program anew in this process, with one arena. It returns if it need not, or cannot.
pub fn restart_with_one(program: &Path, arguments: &[OsString]) {
    if getrlimit(Resource::As).current.is_none() || env::var_os(MOST_ARENAS).is_some() {
        return;
    }
    let _ = Command::new(program)
        .args(arguments)
        .env(MOST_ARENAS, "1")
        .exec();
}
