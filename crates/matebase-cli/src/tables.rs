//! The options that say where tables are kept and how they are solved.

use std::path::PathBuf;

use anyhow::Context;
use bytesize::ByteSize;
use etcetera::BaseStrategy;
use matebase::Options;

#[derive(Clone, clap::Args)]
pub struct Limits {
    /// Threads to solve on [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// The most memory to use, such as 12GiB [default: most of what is free]
    #[arg(long, value_name = "SIZE")]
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
    /// The table folder [default: $MATEBASE_TABLES, else `matebase` in the platform's data folder]
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
    #[command(flatten)]
    pub limits: Limits,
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
        Ok(platform
            .context("there is no home folder; name a table folder with --tables")?
            .data_dir()
            .join("matebase"))
    }

    pub fn set_folder(&mut self, folder: PathBuf) {
        self.tables = Some(folder);
    }

    pub fn options(&self) -> anyhow::Result<Options> {
        Ok(self.limits.options().folder(self.folder()?))
    }
}
