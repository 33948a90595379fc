//! Keeps the table folder's path out of answers, as it may name the user. Behind a proxy, any client may be a stranger.

use std::path::Path;

use matebase::Error;

/// The message of an error that names a path, with at most the name of a file left. `None` for other errors.
pub fn without_folder(error: &Error) -> Option<String> {
    let naming =
        |path: &Path, place: &str| error.to_string().replace(&*path.to_string_lossy(), place);
    Some(match error {
        Error::Damaged { path, .. } | Error::NewerFormat { path, .. } => {
            let name = path.file_name().unwrap_or_default().display();
            naming(path, &format!("{name} in the table folder"))
        }
        Error::KeptProof { path, .. } | Error::NewerProof { path, .. } => naming(
            path,
            &path.file_name().unwrap_or_default().to_string_lossy(),
        ),
        Error::DiskSpace { path, .. } => naming(path, "the table folder"),
        // The whole of a cause may repeat the path.
        Error::Read { cause, .. } => format!("cannot read the table folder: {}", cause.kind()),
        Error::Write { cause, .. } => format!("cannot write the table folder: {}", cause.kind()),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use std::fs;

    use matebase::{Options, Tablebase};

    use super::*;

    #[test]
    fn a_kept_proof_is_named_without_its_folder() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("proofs")).unwrap();
        fs::write(folder.path().join("proofs/junk.mbp"), "junk").unwrap();
        let tablebase = Tablebase::new(Options::default().folder(folder.path()));
        let error = tablebase.kept_proofs().unwrap().remove(0).unwrap_err();
        let message = without_folder(&error).unwrap();
        assert!(
            message.starts_with("the kept proof junk.mbp is not used"),
            "{message}"
        );
    }
}
