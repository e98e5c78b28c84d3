//! Finds links in order to keep them whole. [`defang`](super::defang) has stricter rules of its own.

use std::ops::Range;

use linkify::{LinkFinder, LinkKind};

pub(super) fn with_scheme() -> LinkFinder {
    let mut finder = LinkFinder::new();
    finder.kinds(&[LinkKind::Url]);
    finder
}

/// The places of links, bare host names and mail addresses.
pub(super) fn ranges(text: &str) -> Vec<Range<usize>> {
    let mut finder = LinkFinder::new();
    finder.url_must_have_scheme(false);
    finder.links(text).map(|link| link.start()..link.end()).collect()
}
