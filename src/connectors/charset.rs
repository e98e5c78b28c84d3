//! The encoding that a web page or an attached file declares.

use encoding_rs::{Encoding, UTF_8};

/// How far into a file browsers look for what it says of itself.
pub const OPENING_BYTES: usize = 1024;

/// The start of a file, in lower case.
pub fn opening(body: &[u8]) -> String {
    String::from_utf8_lossy(&body[..body.len().min(OPENING_BYTES)]).to_ascii_lowercase()
}

/// The one that `content_type` names, else the one in a `<meta>` tag, else UTF-8.
pub fn declared(content_type: &str, body: &[u8]) -> &'static Encoding {
    // A name that could be read as ASCII cannot be true if it says UTF-16.
    let in_tag = || named(opening(body).split_once("<meta")?.1).map(Encoding::output_encoding);
    named(content_type).or_else(in_tag).unwrap_or(UTF_8)
}

fn named(text: &str) -> Option<&'static Encoding> {
    let label = text.split_once("charset=")?.1.trim_start_matches(['"', '\'']);
    Encoding::for_label(label.split(['"', '\'', ';', ' ', '>', '/']).next()?.as_bytes())
}
