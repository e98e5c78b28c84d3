//! A person's mailbox, on Gmail's API or on IMAP and SMTP. Nothing here marks, moves or deletes
//! mail, and nothing here sends a mail twice.

mod alternatives;
mod email;
mod headers;
mod id;
mod invitation;
pub(crate) mod large;
mod mime;
mod outgoing;
mod query;
mod text;

use std::time::Duration;

use async_trait::async_trait;

use crate::connectors::error::AccountError;

pub use email::{Email, Stored};
pub(crate) use headers::Correspondent;
pub(crate) use id::MailId;
pub use outgoing::{BadMail, EmailAddress, Letter, Outgoing};
pub use query::{BadQuery, Query};
pub(crate) use query::{Place, Term, Test};
pub(crate) use text::CUT_SHORT;

#[async_trait]
pub trait Mailbox: Send + Sync {
    /// How much longer the service has asked to be left alone, if it has.
    fn retry_after(&self) -> Option<Duration> {
        None
    }

    /// The ids of the newest matches, newest first.
    async fn search(&self, query: &Query, limit: usize) -> Result<Vec<String>, AccountError>;

    /// Those of these mails that still exist, in the same order. Of a long one, only the start
    /// is read. One that the service fails to give is there as [`Email::unreadable`].
    async fn skim(&self, ids: &[String]) -> Result<Vec<Email>, AccountError>;

    async fn read(&self, id: &str) -> Result<Email, AccountError>;

    async fn save_draft(&self, mail: &Outgoing) -> Result<(), AccountError>;

    /// Makes one attempt. After any error but `OutcomeUnknown`, nothing was sent.
    async fn send(&self, mail: &Outgoing) -> Result<SentCopy, AccountError>;

    /// Whether a mail with this one's key has been filed. Finding it among the sent proves that it
    /// went; not finding it proves nothing, because filing comes after sending.
    async fn has_filed(&self, filed: Filed, mail: &Outgoing) -> Result<bool, AccountError>;
}

/// Whether the person will find a mail that went out among their sent mail.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SentCopy {
    Filed,
    NotFiled(AccountError),
}

/// Where a mail of the person's own is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Filed {
    Sent,
    Draft,
}
