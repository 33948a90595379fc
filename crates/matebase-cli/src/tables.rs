//! The options that say where tables are kept and how they are solved.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use bytesize::ByteSize;
use etcetera::BaseStrategy;
use matebase::{Options, Tablebase};
use matebase_coach::words::{count, printable};

#[derive(Clone, clap::Args)]
pub struct Limits {
    /// Threads to solve on [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// The most memory to use, such as 12GiB [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub memory: Option<ByteSize>,
}

impl Limits {
    /// Options that touch no file.
    pub fn options(&self) -> Options {
        let options = Options::default().threads(self.threads.map_or(0, usize::from));
        match self.memory {
            Some(size) => options.memory(size.as_u64()),
            None => options,
        }
    }
}

#[derive(Clone, clap::Args)]
pub struct Tables {
    /// The table folder [default: $MATEBASE_TABLES, else `matebase` in the platform's local data folder]
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
    #[command(flatten)]
    pub limits: Limits,
}

/// The options of a command that answers positions.
#[derive(Clone, clap::Args)]
pub struct Sources {
    /// Also answer from the Syzygy files in this folder, or list of folders; may be repeated [default: $MATEBASE_SYZYGY]
    #[arg(long, value_name = "DIR")]
    pub syzygy: Vec<OsString>,
    #[command(flatten)]
    pub tables: Tables,
}

impl Sources {
    pub fn syzygy_folders(&self) -> Vec<PathBuf> {
        let from_environment =
            std::env::var_os("MATEBASE_SYZYGY").filter(|_| self.syzygy.is_empty());
        let lists = self.syzygy.iter().chain(&from_environment);
        let folders = lists.flat_map(std::env::split_paths);
        Vec::from_iter(folders.filter(|folder| !folder.as_os_str().is_empty()))
    }

    pub fn options(&self) -> anyhow::Result<Options> {
        let folders = self.syzygy_folders().into_iter();
        Ok(folders.fold(self.tables.options()?, Options::syzygy))
    }
}

impl From<Tables> for Sources {
    fn from(tables: Tables) -> Sources {
        let syzygy = Vec::new();
        Sources { syzygy, tables }
    }
}

impl Tables {
    pub fn folder(&self) -> anyhow::Result<PathBuf> {
        let from_environment = || {
            std::env::var_os("MATEBASE_TABLES")
                .filter(|path| !path.is_empty())
                .map(PathBuf::from)
        };
        if let Some(folder) = self.tables.clone().or_else(from_environment) {
            return Ok(folder);
        }
        let platform = etcetera::base_strategy::choose_native_strategy();
        let platform =
            platform.context("there is no home folder; name a table folder with --tables")?;
        let data = platform.data_dir().join("matebase");
        if cfg!(windows) {
            // There, the cache folder is `%LOCALAPPDATA%`, and the data folder roams with the profile.
            return Ok(local_unless_stored(
                platform.cache_dir().join("matebase"),
                data,
            ));
        }
        Ok(data)
    }

    /// A sentence for a folder in which no table was found, with the cause if one shows.
    pub fn none_stored(&self) -> anyhow::Result<String> {
        let folder = self.folder()?;
        let is_syzygy = |entry: &fs::DirEntry| {
            let extension = entry.path().extension().map(|end| end.to_ascii_lowercase());
            extension.is_some_and(|end| end == "rtbw" || end == "rtbz")
        };
        let cause = match fs::read_dir(&folder)
            .map(|entries| entries.flatten().filter(is_syzygy).count())
        {
            Ok(0) => String::new(),
            Ok(files) => format!(
                ", only {}, which `--syzygy` reads; `matebase build` makes our own .mtb files",
                count(files, "Syzygy file")
            ),
            Err(_) if folder.exists() => ", which is no folder".into(),
            Err(_) => ", which does not exist".into(),
        };
        Ok(format!(
            "there are no tables in {}{cause}",
            shown_path(&folder)
        ))
    }

    pub fn set_folder(&mut self, folder: PathBuf) {
        self.tables = Some(folder);
    }

    pub fn options(&self) -> anyhow::Result<Options> {
        Ok(self.limits.options().folder(self.folder()?))
    }
}

/// A path as it may go to a terminal.
pub fn shown_path(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// A size as it is shown. One that would be rounded to 1024.0 of a unit is given in the next unit.
pub fn shown_size(bytes: u64) -> ByteSize {
    let unit: u64 = 1 << (bytes.max(1).ilog2() / 10 * 10);
    match bytes as f64 / unit as f64 {
        1023.95.. => ByteSize(1024 * unit),
        _ => ByteSize(bytes),
    }
}

/// Reads a time such as `30s`, for clap.
pub fn parse_time(text: &str) -> anyhow::Result<Duration> {
    humantime::parse_duration(text).context("a time is written as in 30s or 5m")
}

fn parse_size(text: &str) -> Result<ByteSize, &'static str> {
    let size = text.trim().parse();
    size.map_err(|_| "give a number and a unit, as in 12GiB, 1.5G or 500MB")
}

/// The local folder, unless only the roaming one has tables, which then stay in use there.
fn local_unless_stored(local: PathBuf, roaming: PathBuf) -> PathBuf {
    let has_tables = |folder: &Path| {
        let stored = Tablebase::new(Options::default().folder(folder)).stored();
        stored.is_ok_and(|tables| !tables.is_empty())
    };
    if has_tables(&roaming) && !has_tables(&local) {
        roaming
    } else {
        local
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_size_is_shown_as_1024_of_a_unit() {
        for (bytes, shown) in [
            (0, "0 B"),
            (1023, "1023 B"),
            ((1 << 20) - 100, "1023.9 KiB"),
            ((1 << 20) - 1, "1.0 MiB"),
            ((1 << 30) - 1, "1.0 GiB"),
        ] {
            assert_eq!(shown_size(bytes).to_string(), shown);
        }
    }

    #[test]
    fn the_folder_is_local_unless_only_the_roaming_one_has_tables() {
        let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let [local, roaming] = folders.each_ref().map(|folder| folder.path());
        let chosen = || local_unless_stored(local.into(), roaming.into());
        assert_eq!(chosen(), local);
        for folder in [roaming, local] {
            fs::write(folder.join("KRvK.mtb"), "").unwrap();
            assert_eq!(chosen(), folder);
        }
    }
}
