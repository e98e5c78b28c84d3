//! Chooses between the plain and the HTML form of one text. Either may be a mere stub.

use std::collections::HashSet;

use crate::base::words;

/// How much of each form is compared.
const SAMPLE_BYTES: usize = 50_000;

/// The plain form wins if the other adds no link and few words, since it marks what is quoted.
pub fn richer(plain: String, rich: String) -> String {
    let (in_plain, in_rich) = (Contents::of(&plain), Contents::of(&rich));
    let known: HashSet<_> = in_plain.words.iter().collect();
    let new_words = in_rich.words.iter().filter(|word| !known.contains(word)).count();
    if in_rich.links.is_subset(&in_plain.links) && 10 * new_words <= in_rich.words.len() {
        plain
    } else if in_plain.words.len() > 2 * in_rich.words.len() {
        // Either a long stub beside a short message, or a message beside a picture of it.
        format!("{rich}\n\n{plain}")
    } else {
        rich
    }
}

struct Contents<'a> {
    words: Vec<String>,
    /// Without their schemes.
    links: HashSet<&'a str>,
}

impl<'a> Contents<'a> {
    fn of(text: &'a str) -> Self {
        let mut contents = Self { words: Vec::new(), links: HashSet::new() };
        for piece in text[..text.floor_char_boundary(SAMPLE_BYTES)].split_whitespace() {
            match piece.split_once("://") {
                Some((_, link)) => {
                    contents.links.insert(link.trim_end_matches(|c: char| !c.is_alphanumeric()));
                }
                None => contents.words.extend(words(piece)),
            }
        }
        contents
    }
}
