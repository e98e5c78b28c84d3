//! Makes the links in an untrusted text unclickable, since a model may have put data into them.
//!
//! Phones differ in what they link, so no list of schemes or domains decides. Every word with the
//! shape of a link is broken, unless that very link is allowed.

use std::{borrow::Cow, collections::HashSet};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{
    gsm,
    markdown::{self, Style, literal},
    printable,
};
use crate::base::without_invisible;

/// Endings that make a name a file's. None is a top-level domain.
const FILE_ENDINGS: [&str; 16] = [
    "csv", "doc", "docx", "eml", "gif", "heic", "html", "ics", "jpeg", "jpg", "pdf", "png", "ppt",
    "pptx", "txt", "xlsx",
];
/// Words that Textaide itself writes before a colon. None is a scheme.
const LABELS: [&str; 10] = ["cc", "from", "fw", "fwd", "has", "in", "is", "re", "subject", "to"];
/// Browsers read these as dots, while Chinese and Japanese end sentences with them.
const WIDE_DOTS: [char; 5] = ['。', '．', '｡', '﹒', '․'];
/// What may stand between an allowed link and the next space. Anything else could extend it.
const CLOSERS: &str = ".,;:!?)]>\"'*”’»。\u{2069}";
const MAX_CLOSERS: usize = 5;

/// Stands for one link, which cannot be read back from it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LinkDigest([u32; 3]);

impl LinkDigest {
    pub fn of(link: &str) -> Self {
        let hash = Sha256::digest(link);
        let (words, _) = hash.as_chunks();
        Self([0, 1, 2].map(|index| u32::from_le_bytes(words[index])))
    }

    pub fn of_address(address: &str) -> Self {
        Self::of(&address.to_ascii_lowercase())
    }
}

/// The links that stand in `source`, without the punctuation around them.
pub fn links_in(source: &str) -> impl Iterator<Item = &str> {
    // Quotes and backslashes part the words of JSON.
    let words = source.split(|c: char| c.is_whitespace() || "\"<>\\".contains(c));
    words
        .filter(|word| has_link(word))
        .filter_map(|word| readings(&word[link_start(word)..]).last())
}

/// The plain mail addresses that stand in `source`.
pub fn addresses_in(source: &str) -> impl Iterator<Item = &str> {
    let runs = source.split(|c| !in_address(c)).filter(|run| is_mail_address(run));
    runs.map(|run| run.trim_matches(|c: char| !c.is_ascii_alphanumeric()))
}

/// The links that stay clickable. At first there are none.
#[derive(Debug, Clone, Default)]
pub struct AllowedLinks {
    exact: HashSet<LinkDigest>,
    /// The address under which every plain path is allowed.
    prefix: Option<String>,
    checks_addresses: bool,
}

impl AllowedLinks {
    /// Allows every link under `prefix` that has no query.
    pub fn under(prefix: &str) -> Self {
        Self { prefix: Some(prefix.trim_end_matches('/').to_owned()), ..Self::default() }
    }

    #[must_use]
    pub fn and(mut self, links: impl IntoIterator<Item = LinkDigest>) -> Self {
        self.exact.extend(links);
        self
    }

    /// Lets a plain mail address stay only if it is allowed too, as a model may have made it up.
    #[must_use]
    pub fn checking_addresses(self) -> Self {
        Self { checks_addresses: true, ..self }
    }

    /// `text` with every other link written as `https[:]//example[.]com`.
    pub fn break_others(&self, text: &str) -> String {
        let mut safe = String::with_capacity(text.len());
        for piece in text.split_inclusive(char::is_whitespace) {
            let word = piece.trim_end();
            let (before, link) = word.split_at(link_start(word));
            if !self.is_suspect(word) {
                safe.push_str(word);
            } else if readings(link).any(|link| self.allows(link)) {
                safe.push_str(&if self.is_suspect(before) {
                    broken(before)
                } else {
                    before.to_owned()
                });
                safe.push_str(link);
            } else {
                safe.push_str(&broken(word));
            }
            safe.push_str(&piece[word.len()..]);
        }
        safe
    }

    fn is_suspect(&self, word: &str) -> bool {
        let is_unknown = |address| !self.exact.contains(&LinkDigest::of_address(address));
        has_link(word) || (self.checks_addresses && addresses_in(word).any(is_unknown))
    }

    fn allows(&self, link: &str) -> bool {
        // A bare prefix test would pass `https://own.example.evil.com` and `…example@evil.com`.
        let path = self.prefix.as_deref().and_then(|prefix| link.strip_prefix(prefix));
        self.exact.contains(&LinkDigest::of(link))
            || path.is_some_and(|path| {
                (path.is_empty() || path.starts_with('/'))
                    && path.chars().all(|c| c.is_ascii_alphanumeric() || "/-_".contains(c))
            })
    }
}

/// Breaks the links of a reply that are not `allowed`. They stay broken through
/// [`render`](super::render).
pub fn defang(text: &str, allowed: &AllowedLinks) -> String {
    let visible = markdown::map_between_marks(&printable(text), without_invisible);
    let words = visible.split_inclusive(char::is_whitespace).map(without_repeated_label);
    let defanged = allowed.break_others(&words.collect::<String>());
    // Rendering drops marks, which joins `evil**.**com` into a link. Such a text gives up its
    // formatting, and is defanged as it will be shown.
    let shown = |style| without_invisible(&markdown::convert(&defanged, style));
    let (plain, whatsapp) = (shown(Style::Plain), shown(Style::WhatsApp));
    let folded = gsm::fold(&plain);
    if [&plain, &folded, &whatsapp].iter().all(|shown| allowed.break_others(shown) == **shown) {
        defanged
    } else {
        literal(&allowed.break_others(&folded))
    }
}

/// Models like to write a link as `[address](address)`, which is shown as the address alone.
fn without_repeated_label(word: &str) -> Cow<'_, str> {
    let shortened = word.split_once("](").and_then(|(start, end)| {
        let (before, label) = start.split_once('[')?;
        let after = end.strip_prefix(label)?.strip_prefix(')')?;
        has_link(label).then(|| [before, label, after].concat())
    });
    shortened.map_or(word.into(), Cow::Owned)
}

/// Where the link in a word starts: at its web scheme, or else after its opening punctuation.
fn link_start(word: &str) -> usize {
    let scheme = ["https://", "http://"].into_iter().filter_map(|scheme| word.find(scheme)).min();
    scheme.unwrap_or_else(|| {
        word.len() - word.trim_start_matches(|c| "([<\"'*“‘«\u{2068}".contains(c)).len()
    })
}

/// `link` with ever fewer of the marks after it, which may belong to the sentence.
fn readings(link: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(link), |link| link.strip_suffix(|c| CLOSERS.contains(c)))
        .take(MAX_CLOSERS + 1)
}

fn has_link(word: &str) -> bool {
    scheme_colons(word).next().is_some() || has_ip_address(word) || has_host_name(word)
}

fn broken(word: &str) -> String {
    let mut colons = scheme_colons(word).peekable();
    let mut broken = String::with_capacity(word.len());
    for (at, c) in word.char_indices() {
        let continues = || {
            let next = word[at + c.len_utf8()..].chars().next();
            next.is_some_and(|next| next.is_alphanumeric() || next == '×')
        };
        if colons.next_if_eq(&at).is_some()
            || (is_dot(c) && continues() && !ends_sentence(word, at, c))
        {
            broken.extend(['[', c, ']']);
        } else {
            broken.push(c);
        }
    }
    broken
}

/// The colons that could end a scheme, as in `tel:5550101` or `app://open`.
fn scheme_colons(word: &str) -> impl Iterator<Item = usize> {
    let last_alphanumeric = word.rfind(char::is_alphanumeric).unwrap_or(0);
    word.match_indices(':').map(|(at, _)| at).filter(move |&at| {
        let before = &word[..at];
        let is_in_scheme = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
        let name = &before[before.trim_end_matches(is_in_scheme).len()..];
        let is_label =
            LABELS.iter().any(|label| name.trim_matches('-').eq_ignore_ascii_case(label));
        // One that ends in a digit is a time or a score.
        let is_scheme = name.ends_with(|c: char| c.is_ascii_alphabetic()) && !is_label;
        word[at..].starts_with("://") || (is_scheme && at < last_alphanumeric)
    })
}

/// Four numbers, in any base, with dots between them.
fn has_ip_address(word: &str) -> bool {
    let mut numbers = 0;
    word.split(is_dot).any(|label| {
        let starts = label.starts_with(char::is_numeric);
        let is_fourth = starts && numbers == 3;
        numbers = match label.chars().all(char::is_alphanumeric) && starts {
            true => numbers + 1,
            false => usize::from(label.ends_with(char::is_numeric)),
        };
        is_fourth
    })
}

/// A dot before two letters of any script, outside a plain mail address.
fn has_host_name(word: &str) -> bool {
    // With a path, a query or a port after it, `name@host` is a link that carries a user name.
    let suffix = word.trim_end_matches(|c: char| !c.is_alphanumeric());
    let last_suffix = suffix.rfind(['/', '?', '#', ':', '\\', '%', '&']);
    let mut start = 0;
    let mut address = 0..0;
    word.char_indices().any(|(at, c)| {
        if at >= start && in_address(c) {
            start = word.len() - word[at..].trim_start_matches(in_address).len();
            let is_plain = last_suffix.is_none_or(|suffix| suffix < at)
                && !word[start..].starts_with(char::is_alphanumeric);
            address = if is_plain && is_mail_address(&word[at..start]) { at..start } else { 0..0 };
        }
        if !is_dot(c) || address.contains(&at) {
            return false;
        }
        let (before, after) = (&word[..at], &word[at + c.len_utf8()..]);
        let ending = label(after);
        before.ends_with(|c: char| !is_dot(c))
            && ending.chars().take(2).filter(|c| c.is_alphabetic()).count() == 2
            && !FILE_ENDINGS.iter().any(|file| ending.eq_ignore_ascii_case(file))
            && !ends_sentence(word, at, c)
    })
}

/// Whether the `dot` at this place is a full stop in Chinese or Japanese, with no path after it.
fn ends_sentence(word: &str, at: usize, dot: char) -> bool {
    let (before, after) = (&word[..at], &word[at + dot.len_utf8()..]);
    let path = after[label(after).len()..].strip_prefix(['/', '?', '#']);
    dot != '.'
        && (before.ends_with(is_cjk) || after.starts_with(is_cjk))
        && !path.is_some_and(|path| path.starts_with(char::is_alphanumeric))
}

fn label(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default()
}

fn in_address(c: char) -> bool {
    c.is_ascii_alphanumeric() || "._+-@".contains(c)
}

fn is_mail_address(text: &str) -> bool {
    text.split_once('@').is_some_and(|(name, host)| {
        let is_whole = |c: char| c.is_ascii_alphanumeric();
        name.ends_with(is_whole)
            && !name.contains("..")
            && host.starts_with(is_whole)
            && !host.contains(['@', '+', '_'])
            && !host.trim_end_matches('.').contains("..")
            && host.trim_end_matches('.').contains('.')
    })
}

fn is_dot(c: char) -> bool {
    c == '.' || WIDE_DOTS.contains(&c)
}

fn is_cjk(c: char) -> bool {
    matches!(c, '\u{3000}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '）' | '\u{20000}'..='\u{3ffff}')
}
