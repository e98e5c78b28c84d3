//! Finds links, and makes those that an outsider may have planted unclickable.

use std::ops::Range;

use linkify::{LinkFinder, LinkKind};

use super::{
    gsm, literal,
    markdown::{self, Style},
    printable,
};

/// Endings that make a name a file's. None is a top-level domain.
const FILE_ENDINGS: [&str; 16] = [
    "csv", "doc", "docx", "eml", "gif", "heic", "html", "ics", "jpeg", "jpg", "pdf", "png", "ppt",
    "pptx", "txt", "xlsx",
];

pub(super) fn with_scheme() -> LinkFinder {
    let mut finder = LinkFinder::new();
    finder.kinds(&[LinkKind::Url]);
    finder
}

/// Everything that a phone would underline: links, bare host names and mail addresses.
fn clickable() -> LinkFinder {
    let mut finder = LinkFinder::new();
    finder.url_must_have_scheme(false);
    finder
}

pub(super) fn ranges(text: &str) -> Vec<Range<usize>> {
    clickable().links(text).map(|link| link.start()..link.end()).collect()
}

/// Rewrites links as `https[:]//example[.]com`, except those under `keep_prefix`. They stay
/// unclickable through [`render`](super::render), and mail addresses stay as they are.
pub fn defang(text: &str, keep_prefix: Option<&str>) -> String {
    let text = printable(text);
    let defanged = break_links(&text, keep_prefix);
    // Rendering drops marks and invisible characters, which joins `evil**.**com` into a link.
    // Such a text gives up its formatting, and is defanged as it will be shown.
    let plain = markdown::convert(&defanged, Style::Plain);
    let folded = gsm::fold(&plain);
    let whatsapp = markdown::convert(&defanged, Style::WhatsApp);
    if [&plain, &folded, &whatsapp].iter().all(|shown| break_links(shown, keep_prefix) == **shown) {
        defanged
    } else {
        literal(&break_links(&folded, keep_prefix))
    }
}

fn break_links(text: &str, keep_prefix: Option<&str>) -> String {
    let break_scheme = |text: &str| text.replace("://", "[:]//");
    let mut broken = String::with_capacity(text.len());
    for span in clickable().spans(text) {
        let found = span.as_str();
        let is_own = keep_prefix.is_some_and(|own| is_under(own, found));
        match span.kind() {
            // Phones underline more than the finder does, and anything that has a scheme.
            None => broken.push_str(&break_scheme(found)),
            // With a path after it, `name@host` is a link that carries a user name.
            Some(LinkKind::Email) if !text[span.end()..].starts_with('/') => broken.push_str(found),
            Some(_) if is_own || is_file_name(found) => broken.push_str(found),
            Some(_) => broken.push_str(&break_scheme(found).replace('.', "[.]")),
        }
    }
    broken
}

fn is_file_name(found: &str) -> bool {
    found.split_once('.').is_some_and(|(name, ending)| {
        !name.contains([':', '/']) && FILE_ENDINGS.contains(&ending.to_lowercase().as_str())
    })
}

/// A bare prefix test would pass `https://own.example.evil.com` and `https://own.example@evil.com`.
fn is_under(own: &str, link: &str) -> bool {
    link.strip_prefix(own.trim_end_matches('/')).is_some_and(|path| {
        (path.is_empty() || path.starts_with('/'))
            && path.chars().all(|c| c.is_ascii_alphanumeric() || "/-_".contains(c))
    })
}
