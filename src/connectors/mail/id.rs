//! Names one mail among all of a person's accounts.

use std::fmt;

use crate::base::AccountId;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MailId {
    pub account: AccountId,
    /// The mailbox's own id.
    own: String,
}

impl MailId {
    pub fn new(account: AccountId, own: &str) -> Self {
        Self { account, own: own.to_owned() }
    }

    /// Reads a written id. Models drop prefixes, so the account may be missing.
    pub fn split(written: &str) -> (Option<AccountId>, &str) {
        let written = written.trim();
        let whole = written.split_once(':').and_then(|(it, own)| Some((it.parse().ok()?, own)));
        whole.map_or((None, written), |(account, own)| (Some(AccountId(account)), own))
    }
}

impl fmt::Display for MailId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.account, self.own)
    }
}
