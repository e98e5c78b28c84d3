//! The parts of a fact that another text can repeat. Postgres compares words by their stems, and
//! this adds what it would miss: numbers however they are grouped, symbols as in "A+", and scripts
//! without spaces.

use std::{collections::BTreeSet, ops::RangeInclusive};

use crate::base::is_unspaced_script;

/// A number this long is taken for a code, unless it is a year or a round amount.
const DIGITS_OF_A_CODE: usize = 4;
const YEARS: RangeInclusive<u32> = 1900..=2100;
/// What may stand between the groups of one number.
const SEPARATORS: &[char] = &[' ', '-', '.', ',', '\u{a0}'];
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
            has_letter(word) && word.contains(|c: char| c.is_ascii_punctuation() && c != '\'')
        };
        let words = fact.split_whitespace().map(|word| word.trim_matches(SENTENCE_MARKS));
        let mut literals: Found = words.filter(has_symbol).map(String::from).collect();
        let letters: Vec<_> = fact.chars().collect();
        let pairs = letters.windows(2).filter(|pair| pair.iter().copied().all(is_unspaced_script));
        literals.extend(pairs.map(String::from_iter));
        let words: Vec<_> = fact.split_whitespace().map(without_thousands_marks).collect();
        let numbers = numbers(&words.join(" "));
        let stems: Vec<_> = stems.iter().filter(|stem| has_letter(stem)).collect();
        if stems.is_empty() && numbers.is_empty() && literals.is_empty() {
            literals.insert(fact.to_owned());
        }
        let all: BTreeSet<_> = stems.into_iter().chain(&numbers).chain(&literals).collect();
        Self { count: all.len(), numbers, literals }
    }

    /// The parts that `text` holds, given the `stems` that it shares with the fact.
    pub fn in_text(&self, text: &str, stems: Vec<String>) -> Found {
        let numbers = numbers(text);
        let stems = stems.into_iter().filter(|stem| has_letter(stem));
        let literals = self.literals.iter().filter(|literal| text.contains(*literal));
        self.numbers.intersection(&numbers).chain(literals).cloned().chain(stems).collect()
    }

    pub fn are_all(&self, found: &Found) -> bool {
        found.len() == self.count
    }

    pub fn are_most(&self, found: &Found) -> bool {
        found.len() * 2 > self.count
    }
}

/// A number that an unrelated text would hardly hold.
pub fn is_code(part: &str) -> bool {
    is_long_number(part) && !is_year_or_round(part)
}

pub fn is_year_or_round(part: &str) -> bool {
    is_long_number(part)
        && !part.starts_with('0')
        && (part.parse().is_ok_and(|year| YEARS.contains(&year))
            || part.trim_end_matches('0').len() <= 2)
}

fn is_long_number(part: &str) -> bool {
    part.len() >= DIGITS_OF_A_CODE && part.bytes().all(|byte| byte.is_ascii_digit())
}

/// Each whole group of digits, and each row of groups joined up: "12-34-56" gives "123456" too.
fn numbers(text: &str) -> Found {
    let groups = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    // One separator at a time as well, since the next number may follow: "12-34-56, 2 turns".
    let separators = SEPARATORS.chunks(1).chain([SEPARATORS]);
    let rows = separators.flat_map(|between| {
        let rows = text.split(move |c: char| !c.is_ascii_digit() && !between.contains(&c));
        rows.map(|row| row.trim_matches(SEPARATORS)).filter(|row| !is_decimal(row))
    });
    let joined = rows.map(|row| row.replace(SEPARATORS, "")).filter(|it| is_long_number(it));
    groups.map(String::from).chain(joined).collect()
}

/// A number is left to [`numbers`], or it would count as several parts.
fn has_letter(word: &str) -> bool {
    word.contains(char::is_alphabetic)
}

/// "$1,000" is one number, where "12-34-56" is three as well.
fn without_thousands_marks(word: &str) -> String {
    let number = word.trim_matches(|c: char| !c.is_ascii_digit());
    match number.split(['.', ',']).skip(1).all(|group| group.len() == 3) {
        true => word.replace(number, &number.replace(['.', ','], "")),
        false => word.to_owned(),
    }
}

/// "10.00" is not 1000.
fn is_decimal(row: &str) -> bool {
    row.split_once(['.', ',']).is_some_and(|(_, fraction)| fraction.len() <= 2)
}
