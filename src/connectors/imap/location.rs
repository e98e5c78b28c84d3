//! The id of a mail on an IMAP server.

use std::{fmt, str::FromStr};

use super::folders::Folder;
use crate::connectors::error::AccountError;

/// A UID means something only beside its folder's UIDVALIDITY.
#[derive(Clone, Copy)]
pub(super) struct Location {
    pub folder: Folder,
    pub validity: u32,
    pub uid: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:x}.{}", self.folder, self.validity, self.uid)
    }
}

impl FromStr for Location {
    type Err = AccountError;

    fn from_str(id: &str) -> Result<Self, AccountError> {
        let parse = || {
            let (folder, numbers) = id.split_once('.')?;
            let (validity, uid) = numbers.split_once('.')?;
            Some(Self {
                folder: Folder::parse(folder)?,
                validity: u32::from_str_radix(validity, 16).ok()?,
                uid: uid.parse().ok().filter(|&uid| uid > 0)?,
            })
        };
        parse().ok_or(AccountError::NotFound)
    }
}
