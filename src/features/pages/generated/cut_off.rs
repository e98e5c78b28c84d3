//! Tells whether HTML, CSS or JavaScript stops before its end. A provider says when it cut a reply
//! short, but a model can also trail off by itself, and a proxy can mend the JSON around the cut.

use std::{iter::Peekable, str::Chars};

use crate::base::html::{Token, tokens};

/// Elements that HTML does not close by itself.
const CONTAINERS: [&str; 9] =
    ["button", "div", "form", "main", "ol", "section", "select", "table", "ul"];
/// Added after the source. An open tag, comment or script would swallow it.
const LAST_TAG: &str = "end-of-source";
/// Words after which a slash starts a regular expression.
const BEFORE_A_VALUE: [&str; 5] = ["case", "else", "of", "return", "typeof"];

pub fn html(source: &str) -> bool {
    let (mut open, mut ended) = (0, false);
    let mut script: Option<String> = None;
    for token in tokens(&format!("{source}<{LAST_TAG}>")) {
        match token {
            Token::Text(text) => script.iter_mut().for_each(|it| it.push_str(&text)),
            Token::Start(tag) => match tag.name.as_str() {
                LAST_TAG => ended = true,
                "script" => {
                    let kind = tag.attribute("type").unwrap_or("module");
                    script = (kind == "module" || kind.ends_with("javascript")).then(String::new);
                }
                name => open += i32::from(CONTAINERS.contains(&name)),
            },
            Token::End(name) if name == "script" && script.take().is_some_and(|it| js(&it)) => {
                return true;
            }
            Token::End(name) => open -= i32::from(CONTAINERS.contains(&name.as_str())),
        }
    }
    !ended || open > 0
}

pub fn css(source: &str) -> bool {
    source.matches('{').count() > source.matches('}').count()
}

/// Whether a bracket, string or comment is left open, or the last thing is an operator.
pub fn js(source: &str) -> bool {
    let mut chars = source.chars().peekable();
    // Open brackets. A backtick stands for the `${` of a template.
    let mut open = Vec::new();
    let (mut last, mut word) = (';', String::new());
    while let Some(c) = chars.next() {
        let closed = match (c, chars.peek().copied()) {
            _ if c.is_whitespace() => continue,
            ('/', Some('/')) => {
                chars.find(|c| *c == '\n');
                continue;
            }
            ('/', Some('*')) if skip_comment(&mut chars) => continue,
            ('/', Some('*') | None) => false,
            ('/', _) if "(,=:[!&|?{;>".contains(last) || BEFORE_A_VALUE.contains(&&*word) => {
                skip_literal(&mut chars, c)
            }
            ('"' | '\'', _) => skip_literal(&mut chars, c),
            ('`', _) => skip_template(&mut chars, &mut open),
            ('(' | '[' | '{', _) => {
                open.push(c);
                true
            }
            (')' | ']' | '}', _) => open.pop() != Some('`') || skip_template(&mut chars, &mut open),
            _ => true,
        };
        if !closed {
            return true;
        }
        last = c;
        word.clear();
        if c.is_alphabetic() {
            word.push(c);
            word.extend(std::iter::from_fn(|| chars.next_if(|c| c.is_alphanumeric())));
        }
    }
    !open.is_empty() || "=,.:?&|*<>".contains(last)
}

// Each of these starts just inside its construct, and says whether it found the end.

fn skip_comment(chars: &mut Peekable<Chars<'_>>) -> bool {
    chars.next();
    while let Some(c) = chars.next() {
        if c == '*' && chars.next_if_eq(&'/').is_some() {
            return true;
        }
    }
    false
}

/// A string or a regular expression.
fn skip_literal(chars: &mut Peekable<Chars<'_>>, delimiter: char) -> bool {
    let mut in_class = false;
    while let Some(c) = chars.next() {
        match c {
            '\\' => _ = chars.next(),
            '[' | ']' if delimiter == '/' => in_class = c == '[',
            '\n' => break,
            _ if c == delimiter && !in_class => return true,
            _ => {}
        }
    }
    false
}

/// The text of a template, up to its end or its next `${`.
fn skip_template(chars: &mut Peekable<Chars<'_>>, open: &mut Vec<char>) -> bool {
    while let Some(c) = chars.next() {
        match c {
            '\\' => _ = chars.next(),
            '`' => return true,
            '$' if chars.next_if_eq(&'{').is_some() => {
                open.push('`');
                return true;
            }
            _ => {}
        }
    }
    false
}
