//! A mail as a forward carries it: its text and HTML as they were written, and all its other parts.

use super::{
    files::file,
    mime::MailPart,
    outgoing::{File, as_html},
    text,
};
use crate::base::html;

/// Of all text and HTML parts together, still encoded.
const MAX_TEXT_BYTES: usize = 4 << 20;

pub struct Original {
    pub text: String,
    pub html: Option<String>,
    /// Its attachments, and any invitation without a name. `None` stands for a damaged one.
    pub files: Vec<Option<File>>,
}

impl Original {
    /// `None` if something would be left out. Call it off the async threads.
    pub fn of(raw: &[u8]) -> Option<Self> {
        let (mail, mut files) = (MailPart::mail(raw), Vec::new());
        let body = text::body(&mail, &mut |name, part| files.push(file(name, part)));
        // This also bounds the depth of the walk below.
        if body.has_unseen_parts {
            return None;
        }
        let mut walk = Walk::default();
        let Wording { text, html } = walk.read(&mail, true)?;
        for mut invitation in walk.invitations {
            // Google sends the same one both inline and as a file.
            if !files.iter().flatten().any(|it| it.bytes == invitation.bytes) {
                let taken: Vec<_> = files.iter().flatten().map(|it| it.name.clone()).collect();
                invitation.name = text::numbered(invitation.name, &taken);
                files.push(Some(invitation));
            }
        }
        // A file is shown inside the HTML only if that asks for it.
        let markup = html.as_deref().unwrap_or_default();
        for file in files.iter_mut().flatten() {
            file.content_id.take_if(|id| !markup.contains(&format!("cid:{id}")));
        }
        Some(Self { text, html, files })
    }
}

#[derive(Default)]
struct Wording {
    text: String,
    html: Option<String>,
}

#[derive(Default)]
struct Walk {
    text_bytes: usize,
    invitations: Vec<File>,
}

impl Walk {
    fn read(&mut self, part: &MailPart<'_>, is_first: bool) -> Option<Wording> {
        match part.kind().unwrap_or(("text", "plain")) {
            ("multipart", subtype) => self.multipart(part, subtype),
            ("text", subtype @ ("plain" | "html")) if part.is_inline(is_first) => {
                self.text(part, subtype == "html")
            }
            ("text", "calendar") | ("application", "ics") => {
                self.invitations.push(file("invite.ics", part)?);
                Some(Wording::default())
            }
            _ => Some(Wording::default()),
        }
    }

    fn multipart(&mut self, part: &MailPart<'_>, subtype: &str) -> Option<Wording> {
        let mut all = Vec::new();
        for child in part.children() {
            let is_mail = subtype == "digest" && child.kind().is_none();
            all.push(if is_mail { Wording::default() } else { self.read(&child, all.is_empty())? });
        }
        if all.is_empty() {
            // Its boundary is wrong or missing.
            return self.text(part, false);
        }
        let texts: Vec<_> =
            all.iter().map(|it| it.text.as_str()).filter(|text| !text.trim().is_empty()).collect();
        let richest = all.iter().rev().find_map(|it| it.html.as_ref());
        if subtype == "alternative" {
            let text = texts.first().copied().unwrap_or_default().to_owned();
            return Some(Wording { text, html: richest.cloned() });
        }
        let markup = |it: &Wording| it.html.clone().unwrap_or_else(|| as_html(&it.text));
        let html = richest.map(|_| all.iter().map(markup).collect::<String>());
        Some(Wording { text: texts.join("\n\n"), html })
    }

    fn text(&mut self, part: &MailPart<'_>, is_html: bool) -> Option<Wording> {
        self.text_bytes += part.size();
        let written = (self.text_bytes <= MAX_TEXT_BYTES).then(|| part.text())?;
        Some(match is_html {
            true => Wording { text: html::to_text(&written, MAX_TEXT_BYTES), html: Some(written) },
            false => Wording { text: written, html: None },
        })
    }
}
