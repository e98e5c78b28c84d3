//! One model in a cache laid out as the hub's own clients do, so that they can share it.
//!
//! A file is a blob named by its hash. A snapshot is a folder of links to blobs, and `refs/main`
//! names the current snapshot. Each appears by a rename, so no reader sees half of one.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Read},
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    time::Duration,
};

use sha1::Sha1;
use sha2::{Digest, Sha256};
use tempfile::{Builder, NamedTempFile};
use textaide_encoder::{OPTIONAL_FILES, POOLING, REQUIRED_FILES};
use tokio::time::sleep;

use super::error::EmbeddingError;

const LOCK_POLL: Duration = Duration::from_millis(100);

pub(super) struct Cache {
    folder: PathBuf,
    locks: PathBuf,
}

/// A SHA-256, or a Git id. Being hexadecimal, it is safe as a file's name.
#[derive(Clone)]
pub(super) struct Hash(String);

impl Cache {
    pub fn new(root: &Path, model: &str) -> Self {
        let name = format!("models--{}", model.replace('/', "--"));
        Self { folder: root.join(&name), locks: root.join(".locks").join(name) }
    }

    /// The current snapshot, once every file in it has been checked against its hash.
    pub fn checked_snapshot(&self) -> Result<PathBuf, EmbeddingError> {
        let commit = fs::read_to_string(self.folder.join("refs/main")).ok();
        let commit = commit.and_then(|text| Hash::parse(text.trim()));
        let commit = commit.ok_or(EmbeddingError::Missing)?;
        let snapshot = self.place("snapshots", &commit);
        let has = |file: &str| snapshot.join(file).exists();
        // Another program may have fetched the network alone, without the way to pool it.
        let knows_pooling = has(POOLING) || self.place(".no_exist", &commit).join(POOLING).exists();
        if !knows_pooling || !REQUIRED_FILES.into_iter().all(has) {
            return Err(EmbeddingError::Missing);
        }
        for file in REQUIRED_FILES.into_iter().chain(OPTIONAL_FILES) {
            let path = snapshot.join(file);
            let blob = fs::read_link(&path).ok();
            let hash = blob.and_then(|blob| Hash::parse(blob.file_name()?.to_str()?));
            if hash.is_some_and(|hash| !hash.matches(&path)) {
                return Err(EmbeddingError::Corrupt(file));
            }
        }
        Ok(snapshot)
    }

    /// Fails if the cache cannot be written to.
    pub fn prepare(&self) -> io::Result<()> {
        for folder in [&self.locks, &self.folder.join("blobs")] {
            fs::create_dir_all(folder)?;
            NamedTempFile::new_in(folder)?;
        }
        Ok(())
    }

    pub fn blob(&self, hash: &Hash) -> PathBuf {
        self.place("blobs", hash)
    }

    /// The right to write a blob, for as long as the file stays open.
    pub async fn lock(&self, hash: &Hash) -> io::Result<File> {
        let path = self.locks.join(format!("{}.lock", hash.0));
        let file = File::options().create(true).append(true).open(path)?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::WouldBlock) => sleep(LOCK_POLL).await,
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
    }

    pub fn link(&self, commit: &Hash, file: &str, blob: &Hash) -> io::Result<()> {
        let target = format!("{}blobs/{}", "../".repeat(1 + file.split('/').count()), blob.0);
        replace(&self.place("snapshots", commit).join(file), |draft| symlink(&target, draft))
    }

    pub fn note_absent(&self, commit: &Hash, file: &str) -> io::Result<()> {
        replace(&self.place(".no_exist", commit).join(file), |draft| fs::write(draft, ""))
    }

    pub fn make_current(&self, commit: &Hash) -> io::Result<()> {
        replace(&self.folder.join("refs/main"), |draft| fs::write(draft, &commit.0))
    }

    fn place(&self, part: &str, hash: &Hash) -> PathBuf {
        self.folder.join(part).join(&hash.0)
    }
}

fn replace(path: &Path, make: impl FnMut(&Path) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    Ok(Builder::new().make_in(folder, make)?.persist(path)?)
}

impl Hash {
    /// Also takes one in the form of an `ETag`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim_start_matches("W/").trim_matches('"');
        let is_hash = matches!(text.len(), 40 | 64) && text.bytes().all(|b| b.is_ascii_hexdigit());
        is_hash.then(|| Self(text.to_ascii_lowercase()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Reads the whole file, so it blocks. The hub names large files by SHA-256, and others by Git.
    pub fn matches(&self, path: &Path) -> bool {
        let found = File::open(path).and_then(|file| match self.0.len() {
            64 => digest(Sha256::new(), file),
            _ => digest(Sha1::new_with_prefix(format!("blob {}\0", file.metadata()?.len())), file),
        });
        found.is_ok_and(|found| found == self.0)
    }
}

/// Tells apart the models that one folder has held. Reads all their files, so it blocks.
pub(super) fn fingerprint(folder: &Path) -> String {
    let mut all = Sha256::new();
    for name in REQUIRED_FILES.into_iter().chain(OPTIONAL_FILES) {
        let hash = File::open(folder.join(name)).and_then(|file| digest(Sha256::new(), file));
        all.update(format!("{name} {}\n", hash.unwrap_or_default()));
    }
    hex::encode(&all.finalize()[..8])
}

fn digest(mut hasher: impl Digest, mut file: File) -> io::Result<String> {
    let mut buffer = vec![0; 64 << 10];
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(hex::encode(hasher.finalize())),
            read => hasher.update(&buffer[..read]),
        }
    }
}
