//! The admin token and the encryption key. One that is not set is generated exactly once, even
//! when two copies start together, and only its owner can read it.

use std::{
    fs::File,
    io::{self, Write},
    path::Path,
};

use anyhow::{Result, ensure};
use secrecy::SecretString;
use tempfile::NamedTempFile;

use super::{
    data_dir::{create_data_dir, unusable},
    settings::Config,
    text::read_text,
};

#[derive(Debug, Clone)]
pub struct Keys {
    pub admin_token: SecretString,
    /// Text of any length, from which a cipher key has to be derived.
    pub secret_key: SecretString,
}

impl Keys {
    pub const ADMIN_TOKEN_FILE: &str = "admin-token";
    pub const SECRET_KEY_FILE: &str = "secret-key";

    pub fn load(config: &Config) -> Result<Self> {
        let key = |set: &Option<SecretString>, file| match set {
            Some(key) => Ok(key.clone()),
            None => stored(&config.data_dir, file),
        };
        Ok(Self {
            admin_token: key(&config.admin_token, Self::ADMIN_TOKEN_FILE)?,
            secret_key: key(&config.secret_key, Self::SECRET_KEY_FILE)?,
        })
    }

    /// The secret key in force, if there is one yet. None is generated.
    pub fn existing_secret_key(config: &Config) -> Result<Option<SecretString>> {
        let path = config.data_dir.join(Self::SECRET_KEY_FILE);
        match &config.secret_key {
            Some(key) => Ok(Some(key.clone())),
            None => path.exists().then(|| read(&path)).transpose(),
        }
    }
}

fn stored(data_dir: &Path, file: &str) -> Result<SecretString> {
    let path = data_dir.join(file);
    if !path.exists() {
        create_data_dir(data_dir)?;
        generate(data_dir, &path).map_err(|error| unusable(data_dir, &error))?;
    }
    read(&path)
}

fn read(path: &Path) -> Result<SecretString> {
    let text = read_text(path).map_err(|error| unusable(path, &error))?;
    let key = text.trim();
    ensure!(!key.is_empty(), "{} is empty; restore it, or delete it for a new key", path.display());
    Ok(key.into())
}

fn generate(data_dir: &Path, path: &Path) -> io::Result<()> {
    let mut draft = NamedTempFile::new_in(data_dir)?;
    writeln!(draft, "{}", hex::encode(rand::random::<[u8; 32]>()))?;
    draft.as_file().sync_all()?;
    match draft.persist_noclobber(path) {
        Ok(_) => File::open(data_dir)?.sync_all(),
        // Another copy wrote its key first, so use that one.
        Err(lost) if lost.error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        Err(failed) => Err(failed.error),
    }
}
