//! What the operator types into a search, where the text index cannot find it.

use crate::db::Conn;

/// With fewer digits it is more likely an amount or a code than a phone number.
const SHORTEST_NUMBER: usize = 7;
/// A number's last digits are the same with and without its country code.
const NATIONAL_DIGITS: usize = 9;
const CHANNELS: [&str; 3] = ["sms:", "tel:", "whatsapp:"];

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
        let is_indexed = sqlx::query_scalar!(
            r#"select length(to_tsvector('english', $1::text)) > 0 as "is_indexed!""#,
            typed
        );
        let is_indexed = is_indexed.fetch_one(conn).await?;
        Ok((!is_indexed).then(|| Self { patterns: patterns(typed), number: None }))
    }
}

/// Each whole word or, with no words, each run of signs. `***=` makes the rest literal.
fn patterns(typed: &str) -> Vec<String> {
    let words = typed.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let mut patterns: Vec<_> = words.map(|word| format!(r"\m{word}\M")).collect();
    if patterns.is_empty() {
        patterns.extend(typed.split_whitespace().map(|signs| format!("***={signs}")));
    }
    patterns
}
