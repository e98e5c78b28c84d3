//! Turns a mail's parts into bounded, readable text, whatever their markup or charset. The result
//! holds no control or invisible characters, which a database refuses and a reader cannot see.

use std::borrow::Cow;

use encoding_rs::WINDOWS_1252;
use html2text::render::TrivialDecorator;
use mail_parser::{
    Encoding, Message, MessagePart, MimeHeaders,
    decoders::{
        base64::base64_decode, html::html_to_text, quoted_printable::quoted_printable_decode,
    },
};

use super::email::contacts;

const MAX_LINE_CHARS: usize = 300;
const MAX_BODY_CHARS: usize = 200_000;
const MAX_PARTS: usize = 20;
const MAX_FORWARD_DEPTH: usize = 2;
/// A real HTML parser takes quadratic time on deep nesting, so past this a cruder one is used.
const MAX_TAGS: usize = 5_000;
/// Wide enough that no paragraph is wrapped.
const PAGE_WIDTH: usize = 10_000;

/// A header's value, on one line.
pub(super) fn line(text: &str) -> String {
    visible_words(text).chars().take(MAX_LINE_CHARS).collect()
}

/// The text of a mail, followed by that of the mails attached to it.
pub(super) fn body(message: &Message<'_>) -> String {
    let text = with_forwarded(message, MAX_FORWARD_DEPTH);
    let text: String = text.chars().take(MAX_BODY_CHARS).collect();
    let mut lines: Vec<String> = text.lines().map(visible_words).collect();
    lines.dedup_by(|line, previous| line.is_empty() && previous.is_empty());
    lines.join("\n").trim().to_owned()
}

/// Old mailers write raw Latin-1 in headers, where the parser expects UTF-8.
pub(super) fn with_utf8_headers(raw: &[u8]) -> Cow<'_, [u8]> {
    let lines = raw.split_inclusive(|&byte| byte == b'\n');
    let length = lines.take_while(|line| !line.trim_ascii().is_empty()).map(<[u8]>::len).sum();
    let (headers, rest) = raw.split_at(length);
    match guess_charset(headers) {
        Cow::Borrowed(_) => raw.into(),
        Cow::Owned(headers) => [headers.as_bytes(), rest].concat().into(),
    }
}

/// The mail that is attached as `part`. The parser's accessors panic on one that has no parts.
pub(super) fn attached_mail<'a, 'x>(part: &'a MessagePart<'x>) -> Option<&'a Message<'x>> {
    part.message().filter(|mail| !mail.parts.is_empty())
}

fn visible_words(text: &str) -> String {
    let is_invisible = |c: char| {
        (c.is_control() && !c.is_whitespace())
            // Padding in newsletters' previews, direction overrides and tag characters.
            || matches!(c, '\u{ad}' | '\u{34f}' | '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{feff}')
            || matches!(c, '\u{2060}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
    };
    let text = text.replace(is_invisible, "");
    // Inside a word a joiner is spelling, in Persian for one; by itself it is more padding.
    let words = text.split_whitespace().map(|word| word.trim_matches(['\u{200c}', '\u{200d}']));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn with_forwarded(message: &Message<'_>, depth: usize) -> String {
    let read = |ids: &[u32]| {
        let parts = ids.iter().filter_map(|&id| message.part(id)).take(MAX_PARTS);
        parts.filter_map(|part| part_text(message, part)).collect::<Vec<_>>().join("\n\n")
    };
    let mut text = read(&message.text_body);
    // Some senders leave the plain alternative empty.
    if text.trim().is_empty() {
        text = read(&message.html_body);
    }
    let forwarded = message.attachments().filter_map(attached_mail).take(MAX_PARTS);
    for inner in forwarded.filter(|_| depth > 0) {
        let from = contacts(inner.from()).into_iter().next().unwrap_or_default();
        let subject = line(inner.subject().unwrap_or_default());
        let body = with_forwarded(inner, depth - 1);
        text.push_str(&format!("\n\nAttached mail from {from}: {subject}\n{body}"));
    }
    text
}

fn part_text(message: &Message<'_>, part: &MessagePart<'_>) -> Option<String> {
    let parsed = part.text_contents().filter(|_| part.is_text())?;
    let charset = part.content_type().and_then(|kind| kind.attribute("charset"));
    // These are what a mailer writes when it does not know.
    let is_doubtful = charset.is_none_or(|charset| {
        ["us-ascii", "utf-8"].iter().any(|default| charset.eq_ignore_ascii_case(default))
    });
    let bytes = (is_doubtful && !parsed.is_ascii()).then(|| part_bytes(message, part)).flatten();
    let text = bytes.as_deref().map_or(Cow::Borrowed(parsed), guess_charset);
    Some(if part.is_text_html() { from_html(&text) } else { text.into_owned() })
}

fn part_bytes(message: &Message<'_>, part: &MessagePart<'_>) -> Option<Vec<u8>> {
    let raw = message.raw_message.get(part.offset_body as usize..part.offset_end as usize)?;
    match part.encoding {
        Encoding::None => Some(raw.to_vec()),
        Encoding::QuotedPrintable => quoted_printable_decode(raw),
        Encoding::Base64 => base64_decode(raw),
    }
}

/// UTF-8 if any of it is UTF-8 beyond ASCII, and otherwise Windows-1252.
fn guess_charset(bytes: &[u8]) -> Cow<'_, str> {
    if bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii()) {
        String::from_utf8_lossy(bytes)
    } else {
        WINDOWS_1252.decode_without_bom_handling(bytes).0
    }
}

fn from_html(html: &str) -> String {
    let render = || {
        html2text::config::with_decorator(TrivialDecorator::new())
            // Mail uses tables for layout, so their cells read best one after another.
            .raw_mode(true)
            .allow_width_overflow()
            .string_from_read(html.as_bytes(), PAGE_WIDTH)
            .ok()
    };
    let is_modest = html.matches('<').nth(MAX_TAGS).is_none();
    is_modest.then(render).flatten().unwrap_or_else(|| html_to_text(html))
}
