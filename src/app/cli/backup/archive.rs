//! The backup's file: a gzipped tar with the database and both keys. One that is damaged or lacks
//! any of them is refused.

use std::{
    fs::File,
    io::{self, Seek},
    path::Path,
};

use anyhow::{Result, bail};
use chrono::Utc;
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use secrecy::ExposeSecret;
use tempfile::NamedTempFile;

use crate::base::config::Keys;

pub const DUMP: &str = "database.dump";
const MEMBERS: [&str; 3] = [Keys::ADMIN_TOKEN_FILE, Keys::SECRET_KEY_FILE, DUMP];

pub fn pack(into: &File, keys: &Keys, dump: &mut File) -> io::Result<()> {
    let mut archive = tar::Builder::new(GzEncoder::new(into, Compression::default()));
    for (name, key) in
        [(Keys::ADMIN_TOKEN_FILE, &keys.admin_token), (Keys::SECRET_KEY_FILE, &keys.secret_key)]
    {
        let line = format!("{}\n", key.expose_secret());
        archive.append_data(&mut header(line.len() as u64), name, line.as_bytes())?;
    }
    dump.rewind()?;
    archive.append_data(&mut header(dump.metadata()?.len()), DUMP, dump)?;
    archive.into_inner()?.finish()?.sync_all()
}

fn header(size: u64) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.set_size(size);
    header.set_mode(0o600);
    header.set_mtime(Utc::now().timestamp().unsigned_abs());
    header
}

/// Takes only the members that it knows, by its own names, so no path in the archive is followed.
pub fn unpack(archive: File, into: &Path) -> Result<()> {
    let mut archive = tar::Archive::new(GzDecoder::new(archive));
    for entry in archive.entries()? {
        let mut entry = entry?;
        let path = entry.path()?.into_owned();
        if let Some(name) = MEMBERS.into_iter().find(|name| path == Path::new(name)) {
            let mut member = NamedTempFile::new_in(into)?;
            io::copy(&mut entry, &mut member)?;
            member.persist(into.join(name))?.sync_all()?;
        }
    }
    // The checksum is verified only at the very end of the stream.
    io::copy(&mut archive.into_inner(), &mut io::sink())?;
    match MEMBERS.into_iter().find(|name| !into.join(name).exists()) {
        Some(missing) => bail!("it has no {missing}"),
        None => Ok(()),
    }
}
