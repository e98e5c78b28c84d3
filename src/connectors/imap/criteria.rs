//! Writes a query as IMAP search keys, with every text in it quoted or sent as a literal.

use std::ops::RangeInclusive;

use chrono::{DateTime, TimeDelta, Utc};

use crate::connectors::mail::{Query, Term, Test};

pub fn matching(query: &Query, uids: Option<RangeInclusive<u32>>) -> String {
    // IMAP compares whole days in a zone that it does not name, so these bounds are wide and the
    // caller applies the exact ones.
    let day = |instant: DateTime<Utc>, margin| {
        let day = instant.checked_add_signed(TimeDelta::days(margin)).unwrap_or(instant);
        day.max(DateTime::UNIX_EPOCH).format("%-d-%b-%Y")
    };
    let since = query.after.map(|after| format!("SINCE {}", day(after, -1)));
    let before = query.before.map(|before| format!("BEFORE {}", day(before, 2)));
    let groups = query
        .groups
        .iter()
        .filter_map(|group| group.iter().map(key).reduce(|one, other| format!("OR {one} {other}")));
    let uids = uids.map(|uids| format!("UID {}:{}", uids.start(), uids.end()));
    // The cheap keys come first, for servers that test them in order.
    let keys = uids.into_iter().chain(since).chain(before).chain(groups);
    keys.fold("UNDELETED".to_owned(), |all, key| all + " " + &key)
}

/// More keys, which leave out drafts and what `address` sent to others.
pub(super) fn received_by(address: &str) -> String {
    format!(" UNDRAFT OR NOT FROM {0} TO {0}", string(address))
}

pub fn message_id(id: &str) -> String {
    format!("HEADER Message-ID {}", string(id))
}

/// The sender is compared too, since anyone can reuse a Message-ID.
pub(super) fn copy_of(id: &str, from: &str) -> String {
    format!("{} FROM {}", message_id(id), string(from))
}

fn key(term: &Term) -> String {
    let key = match &term.test {
        Test::Text(text) => format!("TEXT {}", string(text)),
        Test::From(text) => format!("FROM {}", string(text)),
        Test::To(text) => format!("TO {}", string(text)),
        Test::Cc(text) => format!("CC {}", string(text)),
        Test::Subject(text) => format!("SUBJECT {}", string(text)),
        Test::Unread => "UNSEEN".to_owned(),
        Test::Starred => "FLAGGED".to_owned(),
        Test::HasAttachment => "HEADER Content-Type multipart/mixed".to_owned(),
    };
    if term.negated { format!("NOT {key}") } else { key }
}

/// A quoted string holds only ASCII, so anything else goes as a literal.
fn string(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    if text.is_ascii() {
        format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
    } else {
        format!("{{{}}}\r\n{text}", text.len())
    }
}
