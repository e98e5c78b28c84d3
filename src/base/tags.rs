//! Finds `@agent1` and `@plan` in a text. An `@` inside a word, as in a mail address or a link,
//! or before a number, is ordinary text.

use super::strings::is_unspaced_script;

/// Marks that end a word even with no space after them, in their narrow and their wide forms.
const STOPS: [char; 10] =
    [',', ';', '!', '?', '\u{ff0c}', '\u{ff1b}', '\u{ff01}', '\u{ff1f}', '\u{3001}', '\u{3002}'];

/// An `@name` in a text.
pub struct Tag<'a> {
    /// Without the `@`.
    pub name: &'a str,
    before: &'a str,
    after: &'a str,
}

impl<'a> Tag<'a> {
    /// The first `@agentN`, wherever it stands.
    pub fn of_thread(text: &'a str) -> Option<Self> {
        Self::all(text).find(|tag| Self::digits(tag.name).is_some())
    }

    /// The tag that `text` begins with.
    pub fn opening(text: &'a str) -> Option<Self> {
        Self::all(text).next().filter(|tag| tag.before.trim().is_empty())
    }

    /// The N of `agentN`, unless it is too large for any thread to have.
    pub fn number(name: &str) -> Option<i32> {
        Self::digits(name)?.parse().ok()
    }

    pub fn is_of_thread(name: &str) -> bool {
        Self::digits(name).is_some()
    }

    /// The text without this tag.
    pub fn rest(&self) -> String {
        let before = self.before.trim_end_matches([' ', '\t']);
        let rest = match self.after.strip_prefix([':', ',']) {
            Some(after) if before.trim().is_empty() => after.to_owned(),
            _ => format!("{before}{}", self.after),
        };
        rest.trim().to_owned()
    }

    fn digits(name: &str) -> Option<&str> {
        let (word, digits) = name.split_at_checked("agent".len())?;
        let is_number = !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit());
        (word.eq_ignore_ascii_case("agent") && is_number).then_some(digits)
    }

    fn all(text: &'a str) -> impl Iterator<Item = Self> {
        text.match_indices('@').filter_map(|(at, _)| Self::read(&text[..at], &text[at + 1..]))
    }

    fn read(before: &'a str, rest: &'a str) -> Option<Self> {
        let is_latin = rest.starts_with(|c: char| c.is_ascii());
        let in_name = |c: char| match is_unspaced_script(c) {
            true => !is_latin,
            false => c.is_alphanumeric() || c == '-' || c == '_',
        };
        let (name, after) = rest.split_at(rest.find(|c| !in_name(c)).unwrap_or(rest.len()));
        // Replies begin with "[@agent1]", and people copy that.
        let bracketed = [('[', ']'), ('(', ')')].into_iter().find_map(|(open, close)| {
            Some((before.strip_suffix(open)?, after.strip_prefix(close)?))
        });
        let (before, after) = bracketed.unwrap_or((before, after));

        let ends_word = |c: char| c.is_whitespace() || STOPS.contains(&c) || is_unspaced_script(c);
        let starts_word = before.chars().next_back().is_none_or(ends_word);
        let runs_on = after
            .strip_prefix(['.', '@', '/', '\'', '\u{2019}'])
            .is_some_and(|more| more.starts_with(char::is_alphanumeric));
        let is_tag = starts_word && !runs_on && name.starts_with(char::is_alphabetic);
        is_tag.then_some(Self { name, before, after })
    }
}
