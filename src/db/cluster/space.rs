//! Whether the disk has room. On a full one Postgres crashes, and cannot even log why.

use std::path::Path;

use anyhow::Result;
use nix::sys::statvfs::statvfs;

use crate::base::config::disk_full;

/// One file of the write-ahead log, which Postgres may need at any moment.
pub const TO_RUN: u128 = 16 << 20;
/// A new cluster with its schema, and room to run.
pub const TO_CREATE: u128 = (48 << 20) + TO_RUN;

pub fn ensure_room(data_dir: &Path, bytes: u128) -> Result<()> {
    let Ok(disk) = statvfs(data_dir) else { return Ok(()) };
    let free = u128::from(disk.blocks_available()) * u128::from(disk.fragment_size());
    // A file system that keeps no count reports a total of zero.
    let no_bytes = disk.blocks() > 0 && free < bytes;
    let no_files = disk.files() > 0 && disk.files_available() == 0;
    if no_bytes || no_files { Err(disk_full(data_dir)) } else { Ok(()) }
}
