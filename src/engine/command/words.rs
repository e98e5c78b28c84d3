//! A text as words that match without regard to case or punctuation, yet keep their own spelling.

use std::ops::Range;

use chrono::{DateTime, Utc};
use chrono_tz::Tz;

pub struct Word {
    /// Lower case, without the punctuation around it.
    key: String,
    span: Range<usize>,
}

const PUNCTUATION: [char; 6] = [',', '.', '!', '?', ':', ';'];

pub fn split(text: &str) -> Vec<Word> {
    let mut start = 0;
    let words = text.split_inclusive(char::is_whitespace).map(|piece| {
        let span = start..start + piece.trim_end().len();
        start += piece.len();
        let key =
            piece.trim_end().trim_matches(PUNCTUATION).to_lowercase().replace('\u{2019}', "'");
        Word { key, span }
    });
    words.filter(|word| !word.key.is_empty()).collect()
}

/// A run of words. Patterns are phrases separated by `|`, of which the longest match counts.
#[derive(Clone, Copy)]
pub struct Typed<'a> {
    whole: &'a str,
    words: &'a [Word],
}

impl<'a> Typed<'a> {
    pub fn new(whole: &'a str, words: &'a [Word]) -> Self {
        Self { whole, words }
    }

    pub fn len(self) -> usize {
        self.words.len()
    }

    pub fn is_empty(self) -> bool {
        self.words.is_empty()
    }

    pub fn keys(self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.words.iter().map(|word| word.key.as_str())
    }

    /// The words as they were typed, less any closing punctuation.
    pub fn text(self) -> &'a str {
        self.typed().trim_end_matches(PUNCTUATION)
    }

    pub fn typed(self) -> &'a str {
        let span = self.words.first().zip(self.words.last()).map(|(a, b)| a.span.start..b.span.end);
        span.and_then(|span| self.whole.get(span)).unwrap_or_default()
    }

    /// From the first of the words to the end of the text, with any closing "please" or "thanks".
    pub fn typed_to_end(self) -> &'a str {
        let rest = self.words.first().and_then(|first| self.whole.get(first.span.start..));
        rest.unwrap_or_default().trim_end()
    }

    pub fn ends_clause(self) -> bool {
        self.typed().ends_with([',', ';'])
    }

    pub fn is_question(self) -> bool {
        self.whole.contains('?')
    }

    /// Every way to cut the run in two, from an empty first part to an empty second.
    pub fn cuts(self) -> impl DoubleEndedIterator<Item = (Self, Self)> {
        (0..=self.len()).map(move |at| {
            let (left, right) = self.words.split_at(at);
            (Self { words: left, ..self }, Self { words: right, ..self })
        })
    }

    pub fn after(self, pattern: &str) -> Option<Self> {
        // Every text is tried against hundreds of patterns, and most fail on the first word.
        self.keys().next().filter(|first| pattern.contains(first))?;
        let matched = pattern.split('|').filter_map(|phrase| {
            let length = phrase.split(' ').count();
            self.keys().take(length).eq(phrase.split(' ')).then_some(length)
        });
        Some(Self { words: self.words.get(matched.max()?..)?, ..self })
    }

    pub fn skip(self, pattern: &str) -> Self {
        self.after(pattern).unwrap_or(self)
    }

    pub fn starts_with(self, pattern: &str) -> bool {
        self.after(pattern).is_some()
    }

    pub fn is(self, pattern: &str) -> bool {
        self.after(pattern).is_some_and(Self::is_empty)
    }

    pub fn contains(self, pattern: &str) -> bool {
        self.cuts().any(|(_, rest)| rest.starts_with(pattern))
    }

    pub fn without_ending(self, pattern: &str) -> Self {
        self.cuts().find(|(_, end)| end.is(pattern)).map_or(self, |(start, _)| start)
    }

    pub fn ends_with(self, pattern: &str) -> bool {
        self.without_ending(pattern).len() < self.len()
    }

    pub fn without_courtesies(self) -> Self {
        const PLEASE: &str = "please|pls|plz";
        let words = self
            .skip("hey|hi|ok|okay")
            .skip(PLEASE)
            .skip("can you|could you|would you|will you|can u|i want you to|i need you to|i'd like you to")
            .skip(PLEASE);
        // In "remind me to say thanks" the word is part of the errand.
        let bare = words.without_ending("please|pls|plz|thanks|thank you|thx");
        if bare.ends_with("say|a|send|give") { words } else { bare }
    }
}

/// When and where a text was sent.
#[derive(Clone, Copy)]
pub struct Sent {
    pub now: DateTime<Utc>,
    pub zone: Tz,
}

/// Whether a second sentence or a second request follows.
pub fn asks_for_more(words: Typed) -> bool {
    const REQUESTS: &str = "add|also|again|what|what's|show|list|set|delete|remove|cancel|remember|forget|can you|put|repeat|nag|keep";
    let sentences = words.text().match_indices(". ").any(|(at, _)| {
        let before =
            words.text().get(..at).unwrap_or_default().rsplit(' ').next().unwrap_or_default();
        !matches!(before.to_lowercase().as_str(), "dr" | "mr" | "mrs" | "ms" | "st" | "prof")
    });
    sentences
        || words.text().contains("? ")
        || words.text().contains("! ")
        || words.contains("remind|reminder|also")
        || words.cuts().any(|(before, rest)| {
            let joined = before.ends_with("and|then") || before.ends_clause();
            joined && rest.starts_with(REQUESTS)
        })
}
