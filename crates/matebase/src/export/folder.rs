//! A folder of Syzygy files, which may hold other programs' too. No file in it is ever replaced.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::chess::{Error, Material};
use crate::formats::syzygy::{Kind, find_damage};
use crate::store::{WriteLock, is_absence, unwritable};

/// The extension of an unfinished file. It is not just `part`, which is what a download has meanwhile.
const UNFINISHED: &str = "matebase-part";

#[derive(Clone, Debug)]
pub(super) struct SyzygyFolder(pub PathBuf);

/// A file while it is being written. Dropping it removes the file.
pub(super) struct Unfinished {
    pub kind: Kind,
    material: Material,
    lock: WriteLock,
    name: PathBuf,
}

impl SyzygyFolder {
    /// The files of an ending that are not there. One that is damaged or misnamed is an error.
    pub fn missing(&self, material: Material) -> Result<Vec<Kind>, Error> {
        let mut missing = Vec::new();
        for kind in Kind::BOTH {
            if !is_there(&self.name(material, kind), kind, material)? {
                missing.push(kind);
            }
        }
        Ok(missing)
    }

    /// Takes the right to write the files of an ending that are still missing once no one else has it.
    pub fn begin(
        &self,
        material: Material,
        waiting: &dyn Fn() -> Result<(), Error>,
    ) -> Result<Vec<Unfinished>, Error> {
        fs::create_dir_all(&self.0).map_err(|cause| unwritable(&self.0, cause))?;
        let mut files = Vec::new();
        for kind in Kind::BOTH {
            let name = self.name(material, kind);
            let lock = WriteLock::take(&name.with_added_extension(UNFINISHED), &name, waiting)?;
            if !is_there(&name, kind, material)? {
                files.push(Unfinished {
                    kind,
                    material,
                    lock,
                    name,
                });
            }
        }
        Ok(files)
    }

    fn name(&self, material: Material, kind: Kind) -> PathBuf {
        self.0.join(format!("{material}.{}", kind.extension()))
    }
}

impl Unfinished {
    /// Writes the file and gives it its name, unless another program has taken that meanwhile.
    pub fn finish(
        mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        write(&mut self.lock.file).map_err(|cause| unwritable(&self.name, cause))?;
        if is_there(&self.name, self.kind, self.material)? {
            return Ok(());
        }
        self.lock
            .publish(&self.name)
            .map_err(|cause| unwritable(&self.name, cause))
    }
}

fn is_there(path: &Path, kind: Kind, material: Material) -> Result<bool, Error> {
    // A link counts even while it leads nowhere.
    if path
        .symlink_metadata()
        .is_err_and(|cause| is_absence(&cause))
    {
        return Ok(false);
    }
    let damage = || {
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Ok(Some("it is no file"));
        }
        find_damage(&mut File::open(path)?, metadata.len(), kind, material)
    };
    match damage() {
        Ok(None) => Ok(true),
        Ok(Some(cause)) => Err(Error::Damaged {
            path: path.into(),
            cause: cause.into(),
        }),
        Err(cause) => Err(Error::Read {
            path: path.into(),
            cause,
        }),
    }
}
