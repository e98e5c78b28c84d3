//! Takes attachments out of a mail. Only those that are wanted are decoded.

use mail_parser::MimeHeaders;

use super::{mime::MailPart, outgoing::File, text};

const UNKNOWN_TYPE: &str = "application/octet-stream";

/// Some of a mail's attachments.
pub struct Unpacked {
    /// Of all its attachments, as [`Email::attachments`](super::Email::attachments) has them.
    pub names: Vec<String>,
    /// The wanted ones. `None` stands for one whose encoding is broken.
    pub files: Vec<Option<File>>,
}

impl Unpacked {
    /// This takes a while for a large mail, so call it off the async threads.
    pub fn of(raw: &[u8], mut is_wanted: impl FnMut(&str) -> bool) -> Self {
        let mut files = Vec::new();
        let body = text::body(&MailPart::mail(raw), &mut |name, part| {
            if is_wanted(name) {
                files.push(file(name, part));
            }
        });
        Self { names: body.attachments, files }
    }
}

pub(super) fn file(name: &str, part: &MailPart<'_>) -> Option<File> {
    let is_token = |text: &str| {
        (1..100).contains(&text.len())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-._".contains(&byte))
    };
    // A file without a name is called after its type, and an attached mail after its subject.
    let mut name = name.replace(['/', '\\'], ".");
    let media_type = match part.kind() {
        // MIME forbids encoding these types, and without encoding a mail server may refuse them.
        Some(("message", subtype)) => {
            if matches!(subtype, "rfc822" | "global") && !name.to_lowercase().ends_with(".eml") {
                name.push_str(".eml");
            }
            UNKNOWN_TYPE.to_owned()
        }
        Some((kind, subtype)) if is_token(kind) && is_token(subtype) => {
            let parameters = ["charset", "method"].into_iter().filter_map(|name| {
                let value = part.parameter(name).filter(|value| is_token(value))?;
                Some(format!("; {name}={value}"))
            });
            format!("{kind}/{subtype}{}", parameters.collect::<String>())
        }
        _ => UNKNOWN_TYPE.to_owned(),
    };
    let is_safe = |id: &&str| {
        !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_graphic() && !b"<>".contains(&byte))
    };
    let content_id = part.headers.content_id().filter(is_safe).map(str::to_owned);
    Some(File { name, media_type, content_id, bytes: part.whole()? })
}
