//! Words and numbers. Each parser takes a whole token and the spaces and punctuation after it.

use std::ops::RangeInclusive;

use winnow::Parser;
use winnow::combinator::alt;
use winnow::error::EmptyError;
use winnow::token::take_while;

pub type Parsed<T> = Result<T, EmptyError>;

pub fn reject<T>() -> Parsed<T> {
    Err(EmptyError)
}

pub fn require(condition: bool) -> Parsed<()> {
    if condition { Ok(()) } else { reject() }
}

/// Runs a parser, and leaves the input untouched if it fails.
pub fn attempt<T>(input: &mut &str, parser: fn(&mut &str) -> Parsed<T>) -> Option<T> {
    let mut rest = *input;
    let value = parser(&mut rest).ok()?;
    *input = rest;
    Some(value)
}

/// Whether a parser would succeed here.
pub fn ahead<T>(mut input: &str, parser: fn(&mut &str) -> Parsed<T>) -> bool {
    parser(&mut input).is_ok()
}

/// Skips what carries no meaning. A dot before a digit may be a decimal point, so it stays.
pub fn gap(input: &mut &str) {
    loop {
        *input = input.trim_start_matches([' ', ',', ';', '!', '?', '(', ')']);
        match input.strip_prefix('.') {
            Some(rest) if !rest.starts_with(|c: char| c.is_ascii_digit()) => *input = rest,
            _ => return,
        }
    }
}

/// The longest of several spellings, which are separated by `|`.
pub struct Word(&'static str);

pub fn word(spellings: &'static str) -> Word {
    Word(spellings)
}

impl Parser<&str, &'static str, EmptyError> for Word {
    fn parse_next(&mut self, input: &mut &str) -> Parsed<&'static str> {
        let found = self.0.split('|').filter_map(|spelling| {
            let rest = input.strip_prefix(spelling)?;
            let runs_on =
                spelling.ends_with(char::is_alphabetic) && rest.starts_with(char::is_alphabetic);
            (!runs_on).then_some((spelling, rest))
        });
        let (spelling, rest) =
            found.max_by_key(|(spelling, _)| spelling.len()).ok_or(EmptyError)?;
        *input = rest.strip_prefix('.').filter(|_| spelling.len() > 2).unwrap_or(rest);
        gap(input);
        Ok(spelling)
    }
}

/// Takes a word if it is there.
pub fn skip(input: &mut &str, spellings: &'static str) -> bool {
    word(spellings).parse_next(input).is_ok()
}

pub fn starts_with(mut input: &str, spellings: &'static str) -> bool {
    skip(&mut input, spellings)
}

/// The value of the first row whose word is next.
pub fn lookup<T: Copy>(input: &mut &str, table: &[(&'static str, T)]) -> Parsed<T> {
    table.iter().find(|(spellings, _)| skip(input, spellings)).map(|row| row.1).ok_or(EmptyError)
}

/// The position, counted from `first`, of the word that is next.
pub fn position(input: &mut &str, first: u32, words: &[&'static str]) -> Parsed<u32> {
    (first..).zip(words).find(|(_, word)| skip(input, word)).map(|row| row.0).ok_or(EmptyError)
}

/// A whole run of digits of the given length, without the gap after it.
pub fn digits(input: &mut &str, length: RangeInclusive<usize>) -> Parsed<u32> {
    take_while(1.., '0'..='9')
        .verify(|run: &str| length.contains(&run.len()))
        .parse_to()
        .parse_next(input)
}

/// Takes one character if it is next, without the gap after it.
pub fn mark(input: &mut &str, marks: &[char]) -> Parsed<char> {
    winnow::token::one_of(|c| marks.contains(&c)).parse_next(input)
}

pub fn number(input: &mut &str) -> Parsed<u32> {
    alt((numeral, spelled)).parse_next(input)
}

fn numeral(input: &mut &str) -> Parsed<u32> {
    let value = digits(input, 1..=10)?;
    require(!starts_with(input, "st|nd|rd|th"))?;
    gap(input);
    Ok(value)
}

const ONES: [&str; 19] = [
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] =
    ["twenty", "thirty", "forty|fourty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const ORDINALS: [&str; 20] = [
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "eleventh",
    "twelfth",
    "thirteenth",
    "fourteenth",
    "fifteenth",
    "sixteenth",
    "seventeenth",
    "eighteenth",
    "nineteenth",
    "twentieth",
];

/// One to ninety-nine in words.
pub fn spelled(input: &mut &str) -> Parsed<u32> {
    let Ok(tens) = position(input, 2, &TENS) else { return position(input, 1, &ONES) };
    let ones = attempt(input, |input| {
        skip(input, "-");
        position(input, 1, &ONES[..9])
    });
    Ok(10 * tens + ones.unwrap_or(0))
}

/// "3rd", "third", "twenty-third".
pub fn ordinal(input: &mut &str) -> Parsed<u32> {
    if let Some(value) = attempt(input, |input| digits(input, 1..=2)) {
        return word("st|nd|rd|th").value(value).parse_next(input);
    }
    if let Ok(tens) = position(input, 2, &TENS[..2]) {
        skip(input, "-");
        return Ok(10 * tens + position(input, 1, &ORDINALS[..9])?);
    }
    if skip(input, "thirtieth") { Ok(30) } else { position(input, 1, &ORDINALS) }
}
