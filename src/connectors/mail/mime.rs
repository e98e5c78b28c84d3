//! Splits a mail into its parts without copying or decoding any that nobody reads.
//!
//! The parser of whole mails decodes every attachment, keeps every header and part, and searches
//! the rest of the mail for each boundary that is missing. So it is given only short headers.

use std::borrow::Cow;

use mail_parser::{
    Message, MessageParser, MessagePart, MimeHeaders,
    decoders::{
        base64::base64_decode, charsets::map::charset_decoder,
        quoted_printable::quoted_printable_decode,
    },
};

/// The headers that are read, each with the number of its bytes that are.
const OF_A_PART: &[(&str, usize)] = &[
    ("content-type", 2_000),
    ("content-disposition", 2_000),
    ("content-transfer-encoding", 100),
    ("content-id", 300),
];
const OF_A_MAIL: &[(&str, usize)] = &[
    ("from", 2_000),
    ("sender", 2_000),
    ("reply-to", 2_000),
    ("to", 8_000),
    ("cc", 8_000),
    ("subject", 4_000),
    ("date", 200),
    ("message-id", 1_000),
    ("in-reply-to", 1_000),
    ("references", 8_000),
];
/// Those by which a mail says that a program sent it.
const OF_A_MAILER: &[(&str, usize)] = &[
    ("list-id", 200),
    ("list-unsubscribe", 200),
    ("precedence", 100),
    ("auto-submitted", 100),
    ("x-autoreply", 100),
];
/// Decoding can triple a text, and reading it as HTML copies it twice more.
const MAX_DECODED_BYTES: usize = 4 << 20;

/// A whole mail, or one part of it.
pub(super) struct MailPart<'a> {
    pub headers: Message<'static>,
    body: &'a [u8],
}

impl<'a> MailPart<'a> {
    pub fn mail(raw: &'a [u8]) -> Self {
        Self::parse(raw, &[OF_A_PART, OF_A_MAIL, OF_A_MAILER].concat())
    }

    fn parse(raw: &'a [u8], wanted: &[(&str, usize)]) -> Self {
        let (head, rest) = raw.split_at(head_length(raw));
        let fields = select(head, wanted);
        let headers =
            MessageParser::new().parse_headers(fields.as_slice()).map(Message::into_owned);
        // The parser's accessors expect at least one part.
        let empty = || Message { parts: vec![MessagePart::default()], ..Message::default() };
        let body = &rest[lines(rest).next().map_or(0, <[u8]>::len)..];
        Self { headers: headers.unwrap_or_else(empty), body }
    }

    /// Its type and subtype in lower case, if it declares them.
    pub fn kind(&self) -> Option<(&str, &str)> {
        self.headers.content_type().map(|kind| (kind.ctype(), kind.subtype().unwrap_or("*")))
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.headers.content_type()?.attribute(name)
    }

    pub fn is_attached(&self) -> bool {
        self.headers.content_disposition().is_some_and(|it| it.is_attachment())
    }

    /// Whether a text is part of what the mail says, and not a file.
    pub fn is_inline(&self, is_first: bool) -> bool {
        !self.is_attached() && (is_first || self.parameter("name").is_none())
    }

    /// The parts of a multipart, found in one pass. The last may have been cut off.
    pub fn children(&self) -> impl Iterator<Item = MailPart<'a>> + use<'a> {
        let delimiter = format!("--{}", self.parameter("boundary").unwrap_or_default().trim_end());
        let mut rest = Some(self.body).filter(|_| delimiter != "--");
        let sections = std::iter::from_fn(move || {
            let (text, mut length) = (rest.take()?, 0);
            for line in lines(text) {
                match line.trim_ascii().strip_prefix(delimiter.as_bytes()) {
                    Some(b"") => rest = Some(&text[length + line.len()..]),
                    Some(b"--") => {}
                    _ => {
                        length += line.len();
                        continue;
                    }
                }
                break;
            }
            // The line break before a delimiter belongs to the delimiter.
            let section = &text[..length];
            Some(section.strip_suffix(b"\r\n").or(section.strip_suffix(b"\n")).unwrap_or(section))
        });
        // What stands before the first delimiter is for readers that know no MIME.
        sections.skip(1).map(|section| MailPart::parse(section, OF_A_PART))
    }

    /// Of its body, still encoded.
    pub fn size(&self) -> usize {
        self.body.len()
    }

    /// Whether [`bytes`](Self::bytes) and [`text`](Self::text) give only its start.
    pub fn is_too_large(&self) -> bool {
        self.body.len() > MAX_DECODED_BYTES
    }

    /// The body without its transfer encoding, or as it is if that is broken.
    pub fn bytes(&self) -> Cow<'a, [u8]> {
        let body = &self.body[..self.body.len().min(MAX_DECODED_BYTES)];
        self.decode(body).unwrap_or(body.into())
    }

    /// All of the body without its transfer encoding, or `None` if that is broken.
    pub fn whole(&self) -> Option<Vec<u8>> {
        self.decode(self.body).map(Cow::into_owned)
    }

    fn decode(&self, body: &'a [u8]) -> Option<Cow<'a, [u8]>> {
        let encoding = self.headers.content_transfer_encoding().unwrap_or_default();
        match encoding.trim().to_ascii_lowercase().as_str() {
            "base64" => base64_decode(body).map(Cow::Owned),
            "quoted-printable" => quoted_printable_decode(body).map(Cow::Owned),
            _ => Some(body.into()),
        }
    }

    /// In its declared charset, or else as UTF-8. ASCII is read as UTF-8 too, which it is part of,
    /// since many senders declare it whatever they write.
    pub fn text(&self) -> String {
        let charset = self.parameter("charset").filter(|label| !is_ascii_label(label));
        match charset.and_then(|label| charset_decoder(label.as_bytes())) {
            Some(decode) => decode(&self.bytes()),
            None => String::from_utf8_lossy(&self.bytes()).into_owned(),
        }
    }
}

fn is_ascii_label(label: &str) -> bool {
    let label = label.to_ascii_lowercase().replace('_', "-");
    matches!(label.as_str(), "us-ascii" | "ascii" | "ansi-x3.4-1968")
}

/// How many bytes stand before the first blank line.
pub(super) fn head_length(raw: &[u8]) -> usize {
    let is_blank = |line: &&[u8]| matches!(line, [b'\n'] | [b'\r', b'\n']);
    lines(raw).take_while(|line| !is_blank(line)).map(<[u8]>::len).sum()
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

/// A header block with just the `wanted` fields of `head`: the last of each, cut to its limit.
fn select(head: &[u8], wanted: &[(&str, usize)]) -> Vec<u8> {
    let mut fields = vec![Vec::new(); wanted.len()];
    let mut current = None;
    for line in lines(head) {
        if !matches!(line, [b' ' | b'\t', ..]) {
            let name = line.split(|&byte| byte == b':').next().unwrap_or_default().trim_ascii();
            current = wanted.iter().position(|(it, _)| name.eq_ignore_ascii_case(it.as_bytes()));
            current.into_iter().for_each(|index| fields[index].clear());
        }
        if let Some(index) = current {
            let room = wanted[index].1 - fields[index].len();
            fields[index].extend_from_slice(&line[..line.len().min(room)]);
        }
    }
    let fields = fields.iter().filter(|field| !field.is_empty());
    let pieces = fields.flat_map(|field| [field.trim_ascii_end(), b"\r\n"]);
    pieces.chain([b"\r\n".as_slice()]).collect::<Vec<_>>().concat()
}
