//! A mailbox on IMAP and SMTP. Each operation has a connection of its own, so none is left to go
//! stale between a person's texts.

mod connection;
mod criteria;
mod smtp;
mod socket;

use std::{
    cmp::Reverse, collections::HashSet, convert::identity, fmt, str::FromStr, time::Duration,
};

use async_trait::async_trait;
use tokio::time::timeout;

use self::{
    connection::{Connection, Fetched, Folder},
    smtp::Smtp,
};
use crate::connectors::{
    error::AccountError,
    hosts::HostGuard,
    mail::{Email, Filed, Mailbox, Outgoing, Place, Query, Stored, large},
    transport::Intent,
};

pub use socket::{Login, Security, Server};

const TIMEOUT: Duration = Duration::from_secs(40);
/// The mail has gone by then, so filing a copy may not keep the person waiting for long.
const FILING_TIMEOUT: Duration = Duration::from_secs(15);
const SKIM_BYTES: usize = 256 << 10;
/// So that a search holds only a few raw mails at a time.
const FETCHED_AT_ONCE: usize = 10;
const READ_BYTES: usize = 40 << 20;
/// How many of a folder's latest matches are put in order of arrival.
const MAX_CANDIDATES: usize = 800;
/// Each takes up to three round trips of a search.
const MAX_CUSTOM_FOLDERS: usize = 60;

pub struct ImapMailbox {
    pub guard: HostGuard,
    pub imap: Server,
    pub smtp: Server,
    pub login: Login,
}

/// A UID means something only beside its folder's UIDVALIDITY.
#[derive(Clone, Copy)]
struct Location {
    folder: Folder,
    validity: u32,
    uid: u32,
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

impl ImapMailbox {
    /// Signs in to the IMAP server and opens the inbox.
    pub async fn check_reading(&self) -> Result<(), AccountError> {
        in_time(Intent::Read, async {
            let mut imap = self.connect().await?;
            imap.open(Folder::Inbox).await?;
            imap.close().await;
            Ok(())
        })
        .await
    }

    /// Signs in to the SMTP server, and sends nothing.
    pub async fn check_sending(&self) -> Result<(), AccountError> {
        Smtp::sign_in(&self.guard, &self.smtp, &self.login).await?.quit().await;
        Ok(())
    }

    async fn connect(&self) -> Result<Connection, AccountError> {
        Connection::sign_in(&self.guard, &self.imap, &self.login).await
    }

    async fn find(&self, query: &Query, limit: usize) -> Result<Vec<String>, AccountError> {
        let mut imap = self.connect().await?;
        let custom: Vec<_> = imap.custom_folders().take(MAX_CUSTOM_FOLDERS).collect();
        let received = [Folder::Inbox, Folder::Archive].into_iter().chain(custom);
        let mut criteria = criteria::matching(query);
        let folders: Vec<_> = match query.place {
            // Gmail keeps archived mail only there, and its other folders are views of it.
            Place::Received if imap.has(Folder::All) && !imap.has(Folder::Archive) => {
                criteria += &criteria::received_by(&self.login.username);
                vec![Folder::All]
            }
            Place::Received => received.collect(),
            Place::Inbox => vec![Folder::Inbox],
            Place::Sent => vec![Folder::Sent],
            Place::Anywhere if imap.has(Folder::All) => vec![Folder::All],
            Place::Anywhere => received.chain([Folder::Sent]).collect(),
        };
        let mut found = Vec::new();
        for folder in folders {
            let Some(validity) = imap.open(folder).await? else { continue };
            let mut uids = imap.search(&criteria).await?;
            uids.sort_unstable_by_key(|&uid| Reverse(uid));
            uids.truncate(MAX_CANDIDATES);
            let dated = imap.fetch(&uids, None).await?.into_iter();
            let covered = dated.filter(|mail| query.covers(mail.received));
            found.extend(
                covered.map(|mail| (mail.received, Location { folder, validity, uid: mail.uid })),
            );
        }
        imap.close().await;
        found.sort_by_key(|(received, id)| Reverse((*received, id.uid)));
        Ok(found.iter().take(limit).map(|(_, id)| id.to_string()).collect())
    }

    /// Each mail's first `bytes`, and whether any had more.
    async fn fetch(
        &self,
        ids: &[Location],
        bytes: usize,
        keep: fn(Email) -> Email,
    ) -> Result<(Vec<Email>, bool), AccountError> {
        if ids.is_empty() {
            return Ok((Vec::new(), false));
        }
        let mut imap = self.connect().await?;
        let (mut emails, mut has_more) = (Vec::new(), false);
        let folders: HashSet<_> = ids.iter().map(|id| id.folder).collect();
        for folder in folders {
            let Some(validity) = imap.open(folder).await? else { continue };
            let here = ids.iter().filter(|id| (id.folder, id.validity) == (folder, validity));
            let uids: Vec<u32> = here.map(|id| id.uid).collect();
            for uids in uids.chunks(FETCHED_AT_ONCE) {
                for Fetched { uid, received, unread, raw } in imap.fetch(uids, Some(bytes)).await? {
                    let id = Location { folder, validity, uid }.to_string();
                    let stored = Stored { id, thread_id: None, received, unread };
                    has_more |= raw.len() >= bytes;
                    emails.push(keep(Email::parse_aside(stored, raw).await));
                }
            }
        }
        imap.close().await;
        emails.sort_by_cached_key(|email| {
            ids.iter().position(|id| id.to_string() == email.stored.id)
        });
        Ok((emails, has_more))
    }

    /// Files a mail unless it is there already: Gmail files what is sent, and iCloud does not.
    async fn file(&self, filed: Filed, mail: &Outgoing) -> Result<(), AccountError> {
        let mut imap = self.connect().await?;
        if !holds(&mut imap, filed, &mail.message_id()).await? {
            imap.append(filed, &mail.to_rfc5322()).await?;
        }
        imap.close().await;
        Ok(())
    }
}

#[async_trait]
impl Mailbox for ImapMailbox {
    async fn search(&self, query: &Query, limit: usize) -> Result<Vec<String>, AccountError> {
        in_time(Intent::Read, self.find(query, limit)).await
    }

    async fn skim(&self, ids: &[String]) -> Result<Vec<Email>, AccountError> {
        let ids: Vec<Location> = ids.iter().filter_map(|id| id.parse().ok()).collect();
        Ok(in_time(Intent::Read, self.fetch(&ids, SKIM_BYTES, Email::skimmed)).await?.0)
    }

    async fn read(&self, id: &str) -> Result<Email, AccountError> {
        let ids = [id.parse()?];
        let fetch = |bytes| in_time(Intent::Read, self.fetch(&ids, bytes, identity));
        let (mut emails, is_large) = fetch(large::BYTES).await?;
        if is_large {
            let _turn = large::turn().await;
            (emails, _) = fetch(READ_BYTES).await?;
        }
        emails.pop().ok_or(AccountError::NotFound)
    }

    async fn save_draft(&self, mail: &Outgoing) -> Result<(), AccountError> {
        in_time(Intent::Change, self.file(Filed::Draft, mail)).await
    }

    async fn send(&self, mail: &Outgoing) -> Result<(), AccountError> {
        Smtp::sign_in(&self.guard, &self.smtp, &self.login).await?.send(mail).await?;
        if !matches!(timeout(FILING_TIMEOUT, self.file(Filed::Sent, mail)).await, Ok(Ok(()))) {
            tracing::warn!("a mail was sent, but no copy could be filed");
        }
        Ok(())
    }

    async fn has_filed(&self, filed: Filed, message_id: &str) -> Result<bool, AccountError> {
        in_time(Intent::Read, async {
            let mut imap = self.connect().await?;
            let found = holds(&mut imap, filed, message_id).await?;
            imap.close().await;
            Ok(found)
        })
        .await
    }
}

async fn holds(
    imap: &mut Connection,
    filed: Filed,
    message_id: &str,
) -> Result<bool, AccountError> {
    let exists = imap.open(filed.into()).await?.is_some();
    Ok(exists && !imap.search(&criteria::message_id(message_id)).await?.is_empty())
}

async fn in_time<T>(
    intent: Intent,
    work: impl Future<Output = Result<T, AccountError>>,
) -> Result<T, AccountError> {
    timeout(TIMEOUT, work).await.unwrap_or_else(|_| Err(intent.unanswered()))
}
