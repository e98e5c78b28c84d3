//! Notices that the secret key is not the one that people's accounts were sealed with.

use std::{fmt, path::PathBuf};

use super::{accounts, vault::Vault};
use crate::{
    base::config::{Config, Keys},
    db::Conn,
};

pub struct WrongKey {
    /// How many accounts the key does not open, of how many.
    locked: usize,
    total: usize,
    /// Where the key is kept, unless it is `SECRET_KEY`.
    file: Option<PathBuf>,
}

/// `vault` is `None` where there is no key at all.
pub async fn check(
    conn: &mut Conn,
    config: &Config,
    vault: Option<&Vault>,
) -> sqlx::Result<Option<WrongKey>> {
    let secrets = accounts::working_secrets(conn).await?;
    let opens = |(person, sealed): &(_, Vec<u8>)| vault.and_then(|it| it.open(*person, sealed));
    let locked = secrets.iter().filter(|secret| opens(secret).is_none()).count();
    let file = config.secret_key.is_none().then(|| config.data_dir.join(Keys::SECRET_KEY_FILE));
    Ok((locked > 0).then_some(WrongKey { locked, total: secrets.len(), file }))
}

impl WrongKey {
    /// Whether some account has been connected under the present key.
    pub fn opens_some(&self) -> bool {
        self.locked < self.total
    }

    pub fn fix(&self) -> &'static str {
        "Put the earlier secret-key file or SECRET_KEY back and restart. If it is gone for good, \
         those people must send /connect again."
    }
}

impl fmt::Display for WrongKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.file {
            Some(file) => write!(f, "the key in {} was lost or changed", file.display())?,
            None => write!(f, "SECRET_KEY has changed")?,
        }
        write!(f, ", so {} of {} connected accounts cannot be opened", self.locked, self.total)
    }
}
