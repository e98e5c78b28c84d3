//! Joins the forms in which a mail gives one text, so that no word or link of any is lost.

use std::{
    collections::HashSet,
    hash::{BuildHasher, RandomState},
};

/// The plain form if the rich one adds nothing, since it marks what is quoted. Otherwise the rich
/// form, and then the plain lines that say more. Either form may be a mere stub.
pub fn merged(plain: String, rich: String) -> String {
    if Contents::of(&plain).covers(&rich) {
        return plain;
    }
    let in_rich = Contents::of(&rich);
    let more: Vec<_> = plain.lines().filter(|line| !in_rich.covers(line)).collect();
    if more.is_empty() { rich } else { format!("{rich}\n\n{}", more.join("\n")) }
}

/// The words and links of a text. Only their hashes are kept, to save memory.
#[derive(Default)]
pub struct Contents {
    hasher: RandomState,
    hashes: HashSet<u64>,
}

impl Contents {
    pub fn of(text: &str) -> Self {
        let mut contents = Self::default();
        contents.add(text);
        contents
    }

    /// Whether `text` had a word or a link that is new.
    pub fn add(&mut self, text: &str) -> bool {
        let before = self.hashes.len();
        self.hashes.extend(terms(text).map(|term| self.hasher.hash_one(term)));
        self.hashes.len() > before
    }

    fn covers(&self, text: &str) -> bool {
        terms(text).all(|term| self.hashes.contains(&self.hasher.hash_one(term)))
    }
}

/// Each word in lower case, and each link without its scheme.
fn terms(text: &str) -> impl Iterator<Item = String> {
    let is_mark = |c: char| !c.is_alphanumeric();
    text.split(|c: char| c.is_whitespace() || "<>\"".contains(c)).flat_map(move |piece| {
        let (words, link) = match piece.split_once("://") {
            Some((start, link)) => {
                (start.trim_end_matches(|c: char| c.is_ascii_alphabetic()), link)
            }
            None => (piece, ""),
        };
        let words = words.split(is_mark).map(str::to_lowercase);
        words.chain([link.trim_end_matches(is_mark).to_owned()]).filter(|term| !term.is_empty())
    })
}
