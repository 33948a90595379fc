//! `--output`, as Windows PowerShell's `>` decodes a program's bytes by the console's code page, which garbles accents.

use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, bail};
use filedescriptor::{FileDescriptor, StdioDescriptor};

use crate::tables::shown_path;

/// Makes a new file the standard output. One that exists might be an input, so it is never replaced.
pub fn send_to(path: &Path) -> anyhow::Result<()> {
    let name = shown_path(path);
    let file = match File::create_new(path) {
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {
            bail!("{name} exists already; delete it, or give --output another name")
        }
        file => file.with_context(|| format!("cannot write {name}"))?,
    };
    let earlier = FileDescriptor::redirect_stdio(&file, StdioDescriptor::Stdout)?;
    // On Windows, standard error may have the same handle, which must stay open.
    std::mem::forget(earlier);
    Ok(())
}
