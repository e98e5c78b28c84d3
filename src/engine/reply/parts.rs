//! A reply is a list of typed parts, rendered last. Code inspects the parts, never the rendered
//! text.

use std::mem::replace;

use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

use crate::base::{Text, Words};

/// Latin, full-width and Arabic.
const QUESTION_MARKS: [char; 3] = ['?', '\u{ff1f}', '\u{61f}'];

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Reply(Vec<ReplyPart>);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReplyPart {
    pub kind: PartKind,
    pub text: Text,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PartKind {
    /// Says when a late task was due.
    Lateness,
    /// What frames the rest, such as what a voice note said.
    Opening,
    /// A model's words, or a command's.
    Answer,
    Receipt,
    List,
    Link,
    /// What was not done, or needs care.
    Notice,
    Welcome,
    /// States the zone that we assume, and invites a correction.
    ZoneGuess,
    Question,
    /// What would happen if the person texted this code.
    Approval(String),
}

impl PartKind {
    /// A reply of one part.
    pub fn of(self, text: Text) -> Reply {
        Reply::default().with(self, text)
    }

    /// A reply of one part that code wrote.
    pub fn saying(self, words: impl Into<Words>) -> Reply {
        self.of(Text::trusted(words))
    }
}

impl Reply {
    /// Adds a part, unless its text is empty.
    pub fn push(&mut self, kind: PartKind, text: Text) {
        if !text.body.is_empty() {
            self.0.push(ReplyPart { kind, text });
        }
    }

    #[must_use]
    pub fn with(mut self, kind: PartKind, text: Text) -> Self {
        self.push(kind, text);
        self
    }

    #[must_use]
    pub fn and(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }

    /// Gives every part the mark, if `untrusted`.
    #[must_use]
    pub fn marked(mut self, untrusted: bool) -> Self {
        self.0.iter_mut().for_each(|part| part.text.untrusted |= untrusted);
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn parts(&self) -> impl Iterator<Item = &ReplyPart> {
        self.0.iter()
    }

    pub fn has(&self, kind: &PartKind) -> bool {
        self.parts().any(|part| part.kind == *kind)
    }

    /// The parts that `wanted` accepts.
    #[must_use]
    pub fn only(&self, wanted: impl Fn(&PartKind) -> bool) -> Self {
        self.parts().filter(|part| wanted(&part.kind)).cloned().collect()
    }

    pub fn asks_a_question(&self) -> bool {
        self.parts().any(|part| match part.kind {
            PartKind::Question => true,
            PartKind::Answer => asks_anything(&part.text.body),
            _ => false,
        })
    }

    /// The approval codes that it asks for, in the order shown.
    pub fn codes(&self) -> Vec<String> {
        self.in_order().iter().filter_map(|part| part.code().map(str::to_owned)).collect()
    }

    /// The text for the person.
    pub fn render(&self) -> Text {
        self.rendered(|code| phrase!(approval_how_to_answer, code))
    }

    /// The text for later prompts. A model that knew a code could put its own question above it.
    pub fn render_without_codes(&self) -> Text {
        self.rendered(|_| "[code hidden]".into())
    }

    fn rendered(&self, how_to_answer: impl Fn(&str) -> Words) -> Text {
        let lines = self.in_order().into_iter().map(|ReplyPart { kind, text }| {
            let body = match kind {
                PartKind::Approval(code) => {
                    phrase!(approval_needed, summary = text.body) + "\n" + how_to_answer(code)
                }
                PartKind::Welcome => Words::from("\n") + &text.body,
                _ => text.body.clone(),
            };
            Text { body, ..*text }
        });
        Text::join(lines, "\n").map(Words::without_blank_ends)
    }

    /// Questions come last. Of parts that say the same thing, the later one stands.
    fn in_order(&self) -> Vec<&ReplyPart> {
        let stands = |&(at, part): &(usize, &ReplyPart)| {
            !self.0[at + 1..].iter().any(|later| later.repeats(part))
        };
        let mut parts: Vec<_> = self.parts().enumerate().filter(stands).map(|it| it.1).collect();
        parts.sort_by_key(|part| part.place());
        parts
    }
}

impl ReplyPart {
    /// Its last sentence, if that asks something.
    pub fn closing_question(&self) -> Option<Text> {
        let last = sentences(&self.text.body).last().filter(|last| is_question(last))?;
        Some(Text::marked(last.trim(), self.text.untrusted))
    }

    fn code(&self) -> Option<&str> {
        match &self.kind {
            PartKind::Approval(code) => Some(code),
            _ => None,
        }
    }

    fn repeats(&self, earlier: &Self) -> bool {
        match self.kind {
            // Two receipts that read alike are still two changes.
            PartKind::Receipt => false,
            // The later one lists all that the code approves.
            PartKind::Approval(_) => self.kind == earlier.kind,
            _ => self == earlier,
        }
    }

    fn place(&self) -> u8 {
        match self.kind {
            PartKind::Lateness | PartKind::Opening => 0,
            PartKind::Answer if self.closing_question().is_some() => 5,
            PartKind::Answer | PartKind::Receipt | PartKind::List | PartKind::Link => 1,
            PartKind::Notice => 2,
            PartKind::Welcome => 3,
            PartKind::ZoneGuess => 4,
            PartKind::Question => 5,
            PartKind::Approval(_) => 6,
        }
    }
}

impl From<Text> for Reply {
    fn from(answer: Text) -> Self {
        PartKind::Answer.of(answer)
    }
}

impl FromIterator<ReplyPart> for Reply {
    fn from_iter<I: IntoIterator<Item = ReplyPart>>(parts: I) -> Self {
        Self(parts.into_iter().collect())
    }
}

impl FromIterator<Self> for Reply {
    fn from_iter<I: IntoIterator<Item = Self>>(replies: I) -> Self {
        replies.into_iter().fold(Self::default(), Self::and)
    }
}

/// Whether `words` ask something and state nothing.
pub fn only_asks(words: &str) -> bool {
    sentences(words).next().is_some() && sentences(words).all(is_question)
}

pub fn asks_anything(words: &str) -> bool {
    sentences(words).any(is_question)
}

/// Unicode's rules take a full stop before a small letter for an abbreviation, but texts are often
/// written without capitals.
fn sentences(words: &str) -> impl Iterator<Item = &str> {
    stretches(words).flat_map(str::unicode_sentences).flat_map(|sentence| {
        let ends_in_word =
            |before: &str| before.chars().rev().take_while(|c| c.is_alphabetic()).nth(2).is_some();
        let stops =
            sentence.match_indices(". ").filter(move |(at, _)| ends_in_word(&sentence[..*at]));
        let ends = stops.map(|(at, stop)| at + stop.len()).chain([sentence.len()]);
        let pieces = ends.scan(0, move |start, end| Some(&sentence[replace(start, end)..end]));
        pieces.filter(|piece| !piece.trim().is_empty())
    })
}

/// `words`, cut within each long run of spaces or marks. After a full stop, Unicode's rules look
/// ahead to the next letter from every such character, which is quadratic.
fn stretches(words: &str) -> impl Iterator<Item = &str> {
    const LONGEST_RUN: usize = 32;
    let mut run = 0;
    words.split_inclusive(move |c: char| {
        run = if c.is_alphanumeric() { 0 } else { run % LONGEST_RUN + 1 };
        run == LONGEST_RUN
    })
}

/// Closing quotes, brackets and emoji may follow the mark.
fn is_question(sentence: &str) -> bool {
    let is_decoration = |c: char| !c.is_alphanumeric() && !QUESTION_MARKS.contains(&c);
    sentence.trim_end_matches(is_decoration).ends_with(QUESTION_MARKS)
}
