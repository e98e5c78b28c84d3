//! A received mail as plain text. Any bytes at all make an `Email`, so one broken mail never
//! hides the others.

use chrono::{DateTime, FixedOffset, TimeDelta, Utc};
use mail_parser::Message;
use sha2::{Digest, Sha256};

use super::{
    headers::{Correspondent, MAX_LISTED, contacts, is_automatic, is_bulk, line},
    mime::MailPart,
    text,
};
use crate::base::html;

/// How much text is kept of a mail that is one of many.
const SKIMMED_BYTES: usize = 20_000;
/// Enough for the link to a meeting.
const SKIMMED_ADDRESS_BYTES: usize = 120;

/// What the mailbox knows of a mail, apart from its bytes.
#[derive(Debug, Clone)]
pub struct Stored {
    pub id: String,
    /// Gmail's own thread id.
    pub thread_id: Option<String>,
    pub received: DateTime<Utc>,
    pub unread: bool,
}

#[derive(Debug, Clone)]
pub struct Email {
    pub stored: Stored,
    pub message_id: Option<String>,
    pub references: Vec<String>,
    pub from: Correspondent,
    pub reply_to: Vec<Correspondent>,
    pub to: Vec<Correspondent>,
    pub cc: Vec<Correspondent>,
    pub subject: String,
    /// Its headers say that it went to a list, as adverts and newsletters do.
    pub is_bulk: bool,
    /// Its headers say that a program wrote it.
    pub is_automatic: bool,
    /// On the sender's clock. The time of arrival stands in for a date that cannot be right.
    pub sent: DateTime<FixedOffset>,
    pub text: String,
    pub attachments: Vec<String>,
    /// It only stands in for a mail that the service may give when it is less busy.
    pub is_delayed: bool,
    /// The mailbox keeps it as sent mail, so the person wrote it, from whichever address.
    pub is_sent: bool,
}

impl Email {
    pub fn parse(stored: Stored, raw: &[u8]) -> Self {
        let mail = MailPart::mail(raw);
        let (message, mut body) = (&mail.headers, text::body(&mail, &mut |_, _| {}));
        body.attachments.truncate(MAX_LISTED);
        let references = message.references().as_text_list();
        let references = references.or_else(|| message.in_reply_to().as_text_list());
        let newest = references.unwrap_or_default().iter().rev().take(MAX_LISTED).rev();
        Self {
            message_id: message.message_id().map(line),
            references: newest.map(|id| line(id)).collect(),
            from: sender(message),
            reply_to: contacts(message.reply_to()),
            to: contacts(message.to()),
            cc: contacts(message.cc()),
            subject: line(message.subject().unwrap_or_default()),
            is_bulk: is_bulk(message),
            is_automatic: is_automatic(message),
            sent: sent(message, stored.received),
            text: body.text,
            attachments: body.attachments,
            is_delayed: false,
            is_sent: false,
            stored,
        }
    }

    /// Stands in for a mail that cannot be read, so that the person still learns of it.
    pub fn unreadable(stored: Stored) -> Self {
        Self {
            // Gives each its own fingerprint.
            message_id: Some(stored.id.clone()),
            subject: "(a mail that could not be read)".to_owned(),
            ..Self::parse(stored, b"")
        }
    }

    pub fn skimmed(mut self) -> Self {
        self.text = html::without_addresses(&self.text, SKIMMED_ADDRESS_BYTES);
        self.text.truncate(self.text.floor_char_boundary(SKIMMED_BYTES));
        self.text.shrink_to_fit();
        self
    }

    /// Parses off the async threads: a large or crafted mail takes a while.
    pub async fn parse_aside(stored: Stored, raw: Vec<u8>) -> Self {
        let fallback = stored.clone();
        let parsing = tokio::task::spawn_blocking(move || Self::parse(stored, &raw));
        parsing.await.unwrap_or_else(|_| Self::unreadable(fallback))
    }

    /// Names the mail itself: the same in any folder, and in each account that got a copy. The
    /// Message-ID alone would not do, since senders reuse it or leave it out.
    pub fn fingerprint(&self) -> String {
        let message_id = self.message_id.as_deref().unwrap_or_default();
        let parts = [message_id, &self.from.address, &self.subject, &self.sent.to_rfc3339()];
        hex::encode(Sha256::digest(parts.join("\n")))
    }
}

/// Reads only the headers.
pub fn sender_of(raw: &[u8]) -> Correspondent {
    sender(&MailPart::mail(raw).headers)
}

fn sender(message: &Message<'_>) -> Correspondent {
    contacts(message.from().or(message.sender())).into_iter().next().unwrap_or_default()
}

fn sent(message: &Message<'_>, received: DateTime<Utc>) -> DateTime<FixedOffset> {
    let claimed = message.date().filter(|date| date.is_valid());
    claimed
        .and_then(|date| DateTime::parse_from_rfc3339(&date.to_rfc3339()).ok())
        .filter(|sent| sent.timestamp() > 0 && sent.to_utc() - received < TimeDelta::days(1))
        .unwrap_or_else(|| received.fixed_offset())
}
