//! `textaide backup` and `restore`. Neither overwrites anything, and one that fails leaves nothing
//! half made.

mod archive;

use std::{
    fs::{self, File},
    io,
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use chrono::Utc;
use secrecy::{ExposeSecret, SecretString};
use sqlx::{Connection, PgConnection};
use tempfile::NamedTempFile;

use super::signals::Signals;
use crate::{
    base::config::{Config, Keys, create_data_dir, read_text},
    connectors::{Vault, accounts},
    db::{self, cluster::Cluster},
    engine,
};

#[derive(clap::Args)]
pub struct BackupArguments {
    /// The file to create [default: textaide-backup-DATE-TIME.tar.gz]
    file: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct RestoreArguments {
    /// A file made by `textaide backup`
    file: PathBuf,
}

pub async fn backup(BackupArguments { file }: BackupArguments) -> Result<()> {
    let config = private_config()?;
    let dated = format!("textaide-backup-{}.tar.gz", Utc::now().format("%Y%m%d-%H%M%S"));
    let file = match file {
        Some(directory) if directory.is_dir() => directory.join(dated),
        Some(file) => file,
        None => dated.into(),
    };
    ensure!(!file.exists(), "{} already exists; choose another name", file.display());
    let data_dir = &config.data_dir;
    ensure!(Cluster::path(data_dir).exists(), "{} has no database to back up", data_dir.display());

    let unwritable = || format!("cannot write {}", file.display());
    let absolute = path::absolute(&file)?;
    let folder = absolute.parent().unwrap_or(&absolute);
    let draft = NamedTempFile::new_in(folder).with_context(unwritable)?;
    let mut dump = tempfile::tempfile_in(folder).with_context(unwritable)?;
    let keys = Keys::load(&config)?;
    let dumping = async {
        let cluster = Cluster::start(data_dir).await?;
        let dumped = cluster.dump(dump.try_clone()?).await;
        // A schema that this binary cannot read is still worth saving.
        let key_fits = opens_accounts(&cluster, &keys).await.unwrap_or(true);
        cluster.stop().await;
        dumped.context("cannot dump the database").map(|()| key_fits)
    };
    let key_fits = Signals::listen()?.or_interrupted(dumping).await?;

    archive::pack(draft.as_file(), &keys, &mut dump).with_context(unwritable)?;
    draft.persist_noclobber(&file).map_err(io::Error::from).with_context(unwritable)?;
    println!("{}", file.display());
    eprintln!("It holds everyone's data and the keys to their accounts, so keep it private.");
    ensure!(
        key_fits,
        "the data is saved, but with a key that does not open people's accounts; \
         back up again with the SECRET_KEY that they were connected under"
    );
    Ok(())
}

/// The service may have a `SECRET_KEY` that this shell lacks, as under systemd.
async fn opens_accounts(cluster: &Cluster, keys: &Keys) -> sqlx::Result<bool> {
    let mut connection = PgConnection::connect_with(&cluster.options()).await?;
    let newest = accounts::newest_secret(&mut connection).await?;
    let vault = Vault::new(&keys.secret_key);
    Ok(newest.is_none_or(|(person, sealed)| vault.open(person, &sealed).is_some()))
}

pub async fn restore(RestoreArguments { file }: RestoreArguments) -> Result<()> {
    let config = private_config()?;
    let (data_dir, cluster) = (&config.data_dir, Cluster::path(&config.data_dir));
    ensure!(
        !cluster.exists(),
        "{} already has a database, which has been left untouched; \
         move that directory away, or set DATA_DIR to a new one",
        data_dir.display()
    );
    let packed = File::open(&file).with_context(|| format!("cannot read {}", file.display()))?;
    create_data_dir(data_dir)?;
    let draft = tempfile::Builder::new().prefix("restoring-").tempdir_in(data_dir)?;
    archive::unpack(packed, draft.path())
        .with_context(|| format!("{} is not a whole Textaide backup", file.display()))?;
    check_secret_key(&config, &read_text(draft.path().join(Keys::SECRET_KEY_FILE))?)?;
    Signals::listen()?.or_interrupted(load(draft.path())).await?;

    // The database goes last, so that it is never there without its keys.
    for key in [Keys::ADMIN_TOKEN_FILE, Keys::SECRET_KEY_FILE] {
        fs::rename(draft.path().join(key), data_dir.join(key))?;
    }
    fs::rename(Cluster::path(draft.path()), cluster)?;
    File::open(data_dir)?.sync_all()?;
    println!("Restored into {}.", data_dir.display());
    Ok(())
}

fn private_config() -> Result<Config> {
    let config = Config::load()?;
    ensure!(
        config.database_url.is_none(),
        "DATABASE_URL is set, and this command is for the private Postgres; use pg_dump and \
         pg_restore, and keep a copy of SECRET_KEY or DATA_DIR/{}",
        Keys::SECRET_KEY_FILE
    );
    Ok(config)
}

/// Under any other key, the restored accounts could not be read.
fn check_secret_key(config: &Config, backed_up: &str) -> Result<()> {
    let differs = |key: &str| key.trim() != backed_up.trim();
    let set = config.secret_key.as_ref().map(SecretString::expose_secret);
    ensure!(!set.is_some_and(differs), "SECRET_KEY is not the backup's key; unset it");
    let stored = config.data_dir.join(Keys::SECRET_KEY_FILE);
    ensure!(
        !read_text(&stored).is_ok_and(|key| differs(&key)),
        "{} is not the backup's key; move it away, or set DATA_DIR to a new directory",
        stored.display()
    );
    Ok(())
}

async fn load(draft: &Path) -> Result<()> {
    let major = Cluster::version(draft).await?;
    let cluster = Cluster::start(draft).await?;
    let loading = async {
        cluster.load(File::open(draft.join(archive::DUMP))?).await.with_context(|| {
            format!("Postgres {major} cannot load the backup; if a newer one made it, install that")
        })?;
        let pool = Box::pin(db::open(cluster.options(), 1)).await?;
        engine::restore::announce(&mut *pool.acquire().await?).await?;
        pool.close().await;
        anyhow::Ok(())
    };
    let loaded = loading.await;
    cluster.stop().await;
    loaded
}
