//! Makes `DATA_DIR`, and says what to do when something in it cannot be used.

use std::{
    fs::DirBuilder,
    io::{self, ErrorKind},
    os::unix::fs::DirBuilderExt,
    path::Path,
};

use anyhow::{Error, Result, anyhow};

/// Makes the directory if it is missing, for its owner alone.
pub fn create_data_dir(data_dir: &Path) -> Result<()> {
    let created = DirBuilder::new().recursive(true).mode(0o700).create(data_dir);
    created.map_err(|error| unusable(data_dir, &error))
}

pub fn disk_full(path: &Path) -> Error {
    anyhow!(
        "the disk that holds {} is full; free some space, or move DATA_DIR to a larger disk",
        path.display()
    )
}

/// Names the cause and the fix, for `DATA_DIR` or a path in it.
pub fn unusable(path: &Path, error: &io::Error) -> Error {
    let shown = path.display();
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => disk_full(path),
        ErrorKind::ReadOnlyFilesystem => anyhow!(
            "{shown} is on a read-only file system; make it writable, or set DATA_DIR to a \
             directory that is"
        ),
        ErrorKind::PermissionDenied => anyhow!(
            "this user may not use {shown}; run as its owner, or set DATA_DIR to a directory of \
             this user's"
        ),
        _ => anyhow!("cannot use {shown}: {error}; check DATA_DIR"),
    }
}
