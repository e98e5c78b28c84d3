//! What the operator types into a search, where the text index cannot find it.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::db::Conn;

/// With fewer digits it is more likely an amount or a code than a phone number.
const SHORTEST_NUMBER: usize = 7;
/// A number's last digits are the same with and without its country code.
const NATIONAL_DIGITS: usize = 9;
const CHANNELS: [&str; 3] = ["sms:", "tel:", "whatsapp:"];

/// What the index holds only inside a longer word: a host name, or a script without spaces.
static FRAGMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\w\.[a-zA-Z]{2}|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}]")
        .expect("a valid pattern")
});

/// The digits that an address holds, if `typed` is all or part of a phone number.
pub fn digits(typed: &str) -> Option<String> {
    let typed = typed.trim().to_lowercase().replace("(0)", "");
    let number = CHANNELS.iter().find_map(|it| typed.strip_prefix(it)).unwrap_or(&typed);
    let digits: String = number.chars().filter(char::is_ascii_digit).collect();
    // A whole number may begin with the 0 or 00 that is dialled before it.
    let digits = match digits.len() >= SHORTEST_NUMBER {
        true => digits.trim_start_matches('0').to_owned(),
        false => digits,
    };
    (!digits.is_empty() && !number.contains(char::is_alphabetic)).then_some(digits)
}

/// Regular expressions that a name must all match, once its accents are taken off.
pub fn name_patterns(typed: &str) -> Vec<String> {
    let is_accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c);
    let plain: String = typed.nfd().filter(|c| !is_accent(c)).collect();
    plain.split_whitespace().map(literal).collect()
}

/// A search that must read the rows themselves.
pub struct Scan {
    /// Regular expressions that a text must all match.
    pub patterns: Vec<String>,
    /// The digits of a phone number, which may be in an address instead.
    pub number: Option<String>,
}

impl Scan {
    /// `None` if the index can find `typed`. It holds no common words and no signs, and it holds a
    /// phone number only as that was written.
    pub async fn of(conn: &mut Conn, typed: Option<&str>) -> sqlx::Result<Option<Self>> {
        let Some(typed) = typed else { return Ok(None) };
        if let Some(number) = digits(typed).filter(|it| it.len() >= SHORTEST_NUMBER) {
            let national = number.chars().skip(number.len().saturating_sub(NATIONAL_DIGITS));
            let pattern = national.map(String::from).collect::<Vec<_>>().join("[^[:alnum:]]{0,3}");
            return Ok(Some(Self { patterns: vec![pattern], number: Some(number) }));
        }
        if FRAGMENT.is_match(typed) {
            let patterns = typed.split_whitespace().map(literal).collect();
            return Ok(Some(Self { patterns, number: None }));
        }
        let is_indexed = sqlx::query_scalar!(
            r#"select length(to_tsvector('english', $1::text)) > 0 as "is_indexed!""#,
            typed
        );
        let is_indexed = is_indexed.fetch_one(conn).await?;
        Ok((!is_indexed).then(|| Self { patterns: patterns(typed), number: None }))
    }
}

/// Each whole word or, with no words, each run of signs.
fn patterns(typed: &str) -> Vec<String> {
    let words = typed.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let mut patterns: Vec<_> = words.map(|word| format!(r"\m{word}\M")).collect();
    if patterns.is_empty() {
        patterns.extend(typed.split_whitespace().map(literal));
    }
    patterns
}

/// To Postgres, `***=` makes the rest of a regular expression literal.
fn literal(text: &str) -> String {
    format!("***={text}")
}
