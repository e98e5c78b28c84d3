//! iCalendar text as a tree of lines. A line that nobody edits is written back as it was read,
//! which is what lets an update keep the fields that Textaide does not know.

use std::fmt::{self, Write};

/// Real documents nest three deep: calendar, event, alarm.
const MAX_DEPTH: usize = 8;
/// Lines and parameters together. However short, each takes some 100 bytes once it is parsed.
const MAX_PIECES: usize = 300_000;
const MAX_PARAMETERS: usize = 100;
/// The longest line that RFC 5545 allows, in bytes.
const FOLD_AT: usize = 75;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    pub name: String,
    /// Each as written, such as `CN="Lee, Jo"`.
    pub parameters: Vec<String>,
    /// Still escaped.
    pub value: String,
}

impl Line {
    pub fn new(name: &str, value: impl Into<String>) -> Self {
        Self { name: name.to_owned(), parameters: Vec::new(), value: value.into() }
    }

    /// A line of free text, escaped so that it cannot end the line or start another.
    pub fn of_text(name: &str, text: &str) -> Self {
        let mut value = String::with_capacity(text.len());
        for c in text.chars() {
            match c {
                '\\' | ';' | ',' => value.extend(['\\', c]),
                '\n' => value.push_str("\\n"),
                c if c.is_control() && c != '\t' => {}
                c => value.push(c),
            }
        }
        Self::new(name, value)
    }

    pub fn with(mut self, parameter: impl Into<String>) -> Self {
        self.parameters.push(parameter.into());
        self
    }

    pub fn parse(line: &str) -> Option<Self> {
        let mut parts = Vec::new();
        let (mut quoted, mut from) = (false, 0);
        for (at, c) in line.char_indices() {
            quoted ^= c == '"';
            if quoted || !matches!(c, ';' | ':') {
                continue;
            }
            // The rest are dropped and the line is kept: it may say who organised the event.
            if parts.len() <= MAX_PARAMETERS {
                parts.push(line.get(from..at)?.to_owned());
            }
            from = at + 1;
            if c == ':' {
                let name = parts.remove(0).to_ascii_uppercase();
                return Some(Self { name, parameters: parts, value: line.get(from..)?.to_owned() });
            }
        }
        None
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.parameters.iter().find_map(|parameter| {
            let (key, value) = parameter.split_once('=')?;
            key.eq_ignore_ascii_case(name).then(|| value.trim_matches('"'))
        })
    }

    /// The value with its escapes undone.
    pub fn text(&self) -> String {
        let mut text = String::with_capacity(self.value.len());
        let mut chars = self.value.chars();
        while let Some(c) = chars.next() {
            text.push(match c {
                '\\' => match chars.next() {
                    Some('n' | 'N') => '\n',
                    escaped => escaped.unwrap_or(c),
                },
                c => c,
            });
        }
        text
    }

    /// The mail address of an organizer or attendee. iCloud keeps it in a parameter.
    pub fn address(&self) -> String {
        let value = self.value.trim().to_lowercase();
        match (value.strip_prefix("mailto:"), self.parameter("EMAIL")) {
            (Some(address), _) => address.to_owned(),
            (None, Some(address)) => address.to_lowercase(),
            (None, None) => value,
        }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters = self.parameters.iter().flat_map(|parameter| [";", parameter]);
        let pieces = [self.name.as_str()].into_iter().chain(parameters).chain([":", &self.value]);
        let mut width = 0;
        for c in pieces.flat_map(str::chars) {
            if width + c.len_utf8() > FOLD_AT {
                f.write_str("\r\n ")?;
                width = 1;
            }
            f.write_char(c)?;
            width += c.len_utf8();
        }
        f.write_str("\r\n")
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Component {
    pub name: String,
    pub lines: Vec<Line>,
    pub children: Vec<Component>,
}

impl Component {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_ascii_uppercase(), lines: Vec::new(), children: Vec::new() }
    }

    /// Reads the first component of `text`. `None` if it is cut off, or absurdly deep or long.
    pub fn parse(text: &str) -> Option<Self> {
        let (mut open, mut pieces) = (Vec::<Self>::new(), 0);
        for line in unfolded(text.trim_start_matches('\u{feff}')).filter_map(|it| Line::parse(&it))
        {
            pieces += 1 + line.parameters.len();
            if pieces > MAX_PIECES {
                return None;
            }
            match line.name.as_str() {
                "BEGIN" if open.len() == MAX_DEPTH => return None,
                "BEGIN" => open.push(Self::new(line.value.trim())),
                "END" => {
                    let closed = open.pop()?;
                    match open.last_mut() {
                        Some(parent) => parent.children.push(closed),
                        None => return Some(closed),
                    }
                }
                _ => open.last_mut()?.lines.push(line),
            }
        }
        None
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Line> {
        self.lines.iter().filter(move |line| line.name == name)
    }

    pub fn line(&self, name: &str) -> Option<&Line> {
        self.lines.iter().find(|line| line.name == name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.line(name).is_some()
    }

    /// The text of a line, or nothing if there is no such line.
    pub fn text(&self, name: &str) -> String {
        self.line(name).map(Line::text).unwrap_or_default()
    }

    pub fn says(&self, name: &str, keyword: &str) -> bool {
        self.line(name).is_some_and(|line| line.value.trim().eq_ignore_ascii_case(keyword))
    }

    pub fn sequence(&self) -> u32 {
        self.text("SEQUENCE").trim().parse().unwrap_or(0)
    }

    pub fn set(&mut self, line: Line) {
        self.remove(&[&line.name]);
        self.lines.push(line);
    }

    pub fn remove(&mut self, names: &[&str]) {
        self.lines.retain(|line| !names.contains(&line.name.as_str()));
    }

    pub fn is_event(&self) -> bool {
        self.name == "VEVENT"
    }

    pub fn events(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(|child| child.is_event())
    }

    pub fn events_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        self.children.iter_mut().filter(|child| child.is_event())
    }
}

/// Each line with those that continue it. Servers pass on control characters, which are dropped.
fn unfolded(text: &str) -> impl Iterator<Item = String> {
    let mut lines = text.lines().peekable();
    std::iter::from_fn(move || {
        let mut line = lines.next()?.to_owned();
        while let Some(more) = lines.next_if(|next| next.starts_with([' ', '\t'])) {
            line.push_str(&more[1..]);
        }
        line.retain(|c| c >= ' ' || c == '\t');
        Some(line)
    })
}

impl fmt::Display for Component {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BEGIN:{}\r\n", self.name)?;
        self.lines.iter().try_for_each(|line| line.fmt(f))?;
        self.children.iter().try_for_each(|child| child.fmt(f))?;
        write!(f, "END:{}\r\n", self.name)
    }
}
