//! The parts of a fact that another text can repeat. Postgres compares words by their stems, and
//! this adds what it would miss: numbers however they are grouped, symbols as in "A+", and scripts
//! without spaces.

use std::collections::BTreeSet;

use crate::domain::is_unspaced_script;

/// A number this long is taken for a code, which no unrelated text would hold.
const DIGITS_OF_A_CODE: usize = 4;
const SENTENCE_MARKS: &[char] =
    &['.', ',', ';', ':', '!', '?', '"', '\'', '(', ')', '“', '”', '‘', '’'];

pub type Found = BTreeSet<String>;

pub struct Parts {
    numbers: Found,
    /// Matched letter for letter.
    literals: Found,
    count: usize,
}

impl Parts {
    pub fn of(fact: &str, stems: &[String]) -> Self {
        let has_symbol = |word: &&str| {
            word.contains(char::is_alphanumeric)
                && word.contains(|c: char| c.is_ascii_punctuation() && c != '\'')
        };
        let words = fact.split_whitespace().map(|word| word.trim_matches(SENTENCE_MARKS));
        let mut literals: Found = words.filter(has_symbol).map(String::from).collect();
        let letters: Vec<_> = fact.chars().collect();
        let pairs = letters.windows(2).filter(|pair| pair.iter().copied().all(is_unspaced_script));
        literals.extend(pairs.map(String::from_iter));
        let numbers: Found =
            numbers(fact).chain(numbers(&ungrouped(fact))).map(Into::into).collect();
        if stems.is_empty() && numbers.is_empty() && literals.is_empty() {
            literals.insert(fact.to_owned());
        }
        let all: BTreeSet<_> = stems.iter().chain(&numbers).chain(&literals).collect();
        Self { count: all.len(), numbers, literals }
    }

    /// The parts that `text` holds, given the `stems` that it shares with the fact.
    pub fn in_text(&self, text: &str, stems: Vec<String>) -> Found {
        let ungrouped = ungrouped(text);
        let holds = |number: &&String| match is_code(number) {
            true => ungrouped.contains(*number),
            false => numbers(text).any(|other| other == *number),
        };
        let literals = self.literals.iter().filter(|literal| text.contains(*literal));
        self.numbers.iter().filter(holds).chain(literals).cloned().chain(stems).collect()
    }

    pub fn are_all(&self, found: &Found) -> bool {
        found.len() == self.count
    }

    pub fn are_most(&self, found: &Found) -> bool {
        found.len() * 2 > self.count
    }
}

pub fn is_code(part: &str) -> bool {
    part.len() >= DIGITS_OF_A_CODE && part.bytes().all(|byte| byte.is_ascii_digit())
}

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty())
}

/// "12-34 56" as "123456".
fn ungrouped(text: &str) -> String {
    text.replace([' ', '-', '.', ',', '\u{a0}'], "")
}
