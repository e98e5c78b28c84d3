//! Turns a mail's parts into bounded, readable text, whatever their markup or charset. The result
//! holds no control or invisible characters, and says so if some of the mail is left out.

use mail_parser::MimeHeaders;

use super::{
    alternatives::{Contents, merged},
    headers::{contacts, line},
    invitation::Invitation,
    mime::MailPart,
};
use crate::base::{html, one_line, without_invisible};

const MAX_BODY_CHARS: usize = 200_000;
/// Of all parts together, before their spaces and padding are removed.
const MAX_TEXT_BYTES: usize = 1 << 20;
const MAX_PARTS: usize = 500;
/// Each level reads the bytes inside it once more.
const MAX_DEPTH: usize = 12;
const MAX_FORWARDED: usize = 50;
const MAX_FORWARD_DEPTH: usize = 3;
/// Of all calendar parts together. Parsing one takes many times its size.
const MAX_CALENDAR_BYTES: usize = 256 << 10;
pub const CUT_SHORT: &str = "[Some of this mail is left out, as it is too large or too complex.]";

pub struct Body {
    /// The mail's own, and that of the mails attached to it.
    pub text: String,
    pub attachments: Vec<String>,
    /// Whether some of the mail's own parts are neither read nor named.
    pub has_unseen_parts: bool,
}

/// Is shown each attachment, with its name.
pub type Visitor<'a> = &'a mut dyn FnMut(&str, &MailPart<'_>);

pub fn body(mail: &MailPart<'_>, visitor: Visitor<'_>) -> Body {
    let mut reader = Reader { visitor: Some(visitor), ..Reader::default() };
    let text = reader.mail(mail, Place { is_first: true, ..Place::default() });
    let end = text.char_indices().nth(MAX_BODY_CHARS).map_or(text.len(), |(at, _)| at);
    let mut lines: Vec<String> = text[..end].lines().map(visible_words).collect();
    if reader.is_cut_short || end < text.len() {
        lines.push(CUT_SHORT.to_owned());
    }
    lines.dedup_by(|line, previous| line.is_empty() && previous.is_empty());
    Body {
        text: lines.join("\n").trim().to_owned(),
        attachments: reader.attachments,
        has_unseen_parts: reader.has_unseen_parts,
    }
}

fn visible_words(text: &str) -> String {
    one_line(&without_invisible(text))
}

/// Where a part stands in its mail.
#[derive(Clone, Copy, Default)]
struct Place {
    depth: usize,
    /// How many attached mails it lies inside.
    forwards: usize,
    is_first: bool,
    /// In a digest, a part that declares no type is a mail.
    in_digest: bool,
}

/// Keeps count of what has been read, since the limits are for the whole mail.
#[derive(Default)]
struct Reader<'a> {
    visitor: Option<Visitor<'a>>,
    parts: usize,
    forwarded: usize,
    text_bytes: usize,
    calendar_bytes: usize,
    is_cut_short: bool,
    has_unseen_parts: bool,
    attachments: Vec<String>,
    /// Those of the innermost mail that is being read.
    invitations: Vec<Invitation>,
}

impl Reader<'_> {
    /// A mail's invitations come before its text, so that a preview shows them.
    fn mail(&mut self, mail: &MailPart<'_>, place: Place) -> String {
        let outer = std::mem::take(&mut self.invitations);
        let text = self.read(mail, place);
        let mut sections = Vec::new();
        let mut said = None;
        let invitations = std::mem::replace(&mut self.invitations, outer);
        for event in invitations.into_iter().flat_map(|invitation| invitation.events) {
            let says_more = said.get_or_insert_with(|| Contents::of(&text)).add(&event.description);
            sections.push(event.facts);
            sections.extend(says_more.then_some(event.description));
        }
        sections.push(text);
        sections.join("\n\n")
    }

    fn read(&mut self, part: &MailPart<'_>, place: Place) -> String {
        let usual = if place.in_digest { ("message", "rfc822") } else { ("text", "plain") };
        let is_inline = part.is_inline(place.is_first);
        match part.kind().unwrap_or(usual) {
            ("multipart", subtype) => self.multipart(part, subtype, place),
            ("message", "rfc822" | "global") => self.attached_mail(part, place),
            ("text", subtype @ ("plain" | "html")) if is_inline => {
                self.text(part, subtype == "html")
            }
            kind => {
                let name = part.headers.attachment_name();
                let is_calendar = matches!(kind, ("text", "calendar") | ("application", "ics"))
                    || name.is_some_and(|name| name.to_lowercase().ends_with(".ics"));
                let is_read = is_calendar && self.calendar(part);
                if !is_read || name.is_some() {
                    self.name_attachment(part, None, place);
                }
                String::new()
            }
        }
    }

    fn multipart(&mut self, part: &MailPart<'_>, subtype: &str, place: Place) -> String {
        let (depth, in_digest) = (place.depth + 1, subtype == "digest");
        let mut texts = Vec::new();
        for child in part.children() {
            if depth > MAX_DEPTH || self.parts == MAX_PARTS {
                self.is_cut_short = true;
                self.has_unseen_parts |= place.forwards == 0;
                return texts.join("\n\n");
            }
            self.parts += 1;
            let place = Place { depth, in_digest, is_first: texts.is_empty(), ..place };
            texts.push(self.read(&child, place));
        }
        if texts.is_empty() {
            // Its boundary is wrong or missing.
            return self.text(part, false);
        }
        let mut texts = texts.into_iter().filter(|text| !text.trim().is_empty());
        if subtype != "alternative" {
            return texts.collect::<Vec<_>>().join("\n\n");
        }
        match (texts.next(), texts.next_back()) {
            (Some(plain), Some(rich)) => merged(plain, rich),
            (only, _) => only.unwrap_or_default(),
        }
    }

    /// False if the part holds no event that can be read.
    fn calendar(&mut self, part: &MailPart<'_>) -> bool {
        if self.calendar_bytes + part.size() > MAX_CALENDAR_BYTES {
            self.is_cut_short = true;
            return false;
        }
        self.calendar_bytes += part.size();
        let Some(invitation) = Invitation::read(&part.text()) else { return false };
        self.is_cut_short |= invitation.is_cut_short;
        // Google sends the same one both inline and as a file.
        if !self.invitations.contains(&invitation) {
            self.invitations.push(invitation);
        }
        true
    }

    fn attached_mail(&mut self, part: &MailPart<'_>, place: Place) -> String {
        if place.forwards == MAX_FORWARD_DEPTH || self.forwarded == MAX_FORWARDED {
            self.is_cut_short = true;
            self.name_attachment(part, None, place);
            return String::new();
        }
        self.forwarded += 1;
        self.is_cut_short |= part.is_too_large();
        let bytes = part.bytes();
        let mail = MailPart::mail(&bytes);
        self.name_attachment(part, mail.headers.subject(), place);
        let from = contacts(mail.headers.from()).into_iter().next().unwrap_or_default();
        let subject = line(mail.headers.subject().unwrap_or_default());
        let inside =
            Place { forwards: place.forwards + 1, is_first: true, in_digest: false, ..place };
        format!("Attached mail from {from}: {subject}\n{}", self.mail(&mail, inside))
    }

    fn text(&mut self, part: &MailPart<'_>, is_html: bool) -> String {
        let room = MAX_TEXT_BYTES - self.text_bytes;
        let whole = part.text();
        // One more than there is room for, in order to see that there was more.
        let whole = if is_html { html::to_text(&whole, room + char::MAX_LEN_UTF8) } else { whole };
        let text = &whole[..whole.floor_char_boundary(room)];
        self.text_bytes += text.len();
        self.is_cut_short |= part.is_too_large() || text.len() < whole.len();
        text.to_owned()
    }

    /// Only the mail's own attachments are named, and not those of mails inside it.
    fn name_attachment(&mut self, part: &MailPart<'_>, subject: Option<&str>, place: Place) {
        let unnamed = || match part.kind() {
            Some((kind, subtype)) => format!("unnamed {kind}/{subtype}"),
            None => "unnamed".to_owned(),
        };
        if place.forwards > 0 {
            return;
        }
        let name = part.headers.attachment_name().map(without_path).or(subject).map(line);
        let name = name.filter(|name| name.contains(|c| c != '.'));
        let name = numbered(name.unwrap_or_else(|| line(&unnamed())), &self.attachments);
        if let Some(visit) = &mut self.visitor {
            visit(&name, part);
        }
        self.attachments.push(name);
    }
}

pub fn without_path(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}

/// A second `scan.pdf` becomes `scan (2).pdf`, so that each can be asked for.
pub fn numbered(name: String, earlier: &[String]) -> String {
    if !earlier.contains(&name) {
        return name;
    }
    // Its place among the attachments serves as its number, unless a sender has used that.
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let mut names = (earlier.len() + 1..).map(|number| format!("{stem} ({number}){extension}"));
    names.find(|name| !earlier.contains(name)).unwrap_or_default()
}
