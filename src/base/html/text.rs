//! The words of a page or a mail, with its lines, its lists and the addresses of its links.

use super::tokens::{Tag, Token, tokens};

/// Elements whose contents are not for reading. Each holds one run of text and no tags.
const UNREAD: [&str; 6] = ["iframe", "noembed", "noscript", "script", "style", "title"];
const LINK_SCHEMES: [&str; 4] = ["http", "https", "mailto", "tel"];
/// A longer URL is dropped, since a truncated one is useless.
const MAX_ADDRESS_BYTES: usize = 2_000;
/// The label of a link that has only a picture without words.
const IMAGE: &str = "[image]";

/// The text of `html`, up to `max_bytes`. A link reads `Join meeting (https://meet.example/j/1)`.
pub fn to_text(html: &str, max_bytes: usize) -> String {
    let mut page = Page::default();
    let mut is_unread = false;
    for token in tokens(html) {
        match &token {
            Token::Start(tag) => page.open(tag),
            Token::End(name) => page.close(name),
            Token::Text(_) if is_unread => {}
            Token::Text(text) => page.write(text),
        }
        is_unread = match token {
            Token::Start(tag) => UNREAD.contains(&tag.name.as_str()),
            Token::End(_) => false,
            Token::Text(_) => is_unread,
        };
        if page.text.len() >= max_bytes {
            break;
        }
    }
    page.close_link();
    page.text.truncate(page.text.floor_char_boundary(max_bytes));
    page.text
}

/// Removes URLs of over `longest` bytes that [`to_text`] wrote after links. Tracking URLs would
/// otherwise fill a preview.
pub fn without_addresses(text: &str, longest: usize) -> String {
    let mut pieces = text.split(" (http");
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let word = piece.split(char::is_whitespace).next().unwrap_or_default();
        match word.rfind(')').filter(|&end| end > longest && word.contains("://")) {
            Some(end) => {
                kept.truncate(kept.strip_suffix(IMAGE).unwrap_or(&kept).len());
                kept.push_str(&piece[end + 1..]);
            }
            None => kept.extend([" (http", piece]),
        }
    }
    kept
}

/// What separates two words. Of several in a row, the widest is written.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    #[default]
    None,
    Space,
    Line,
    Paragraph,
}

impl Gap {
    fn around(element: &str) -> Self {
        match element {
            "blockquote" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "hr" | "p" | "pre" => {
                Self::Paragraph
            }
            // Mail uses tables for layout, so their cells read best one under another.
            "address" | "article" | "aside" | "br" | "caption" | "center" | "dd" | "details"
            | "div" | "dl" | "dt" | "fieldset" | "figcaption" | "figure" | "footer" | "form"
            | "header" | "li" | "main" | "nav" | "ol" | "option" | "section" | "summary"
            | "table" | "td" | "th" | "tr" | "ul" => Self::Line,
            "button" | "img" | "input" | "select" | "textarea" => Self::Space,
            _ => Self::None,
        }
    }

    fn as_str(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Space => " ",
            Self::Line => "\n",
            Self::Paragraph => "\n\n",
        }
    }
}

struct Link {
    address: String,
    /// Where its label starts in the text.
    start: usize,
    has_image: bool,
}

#[derive(Default)]
struct Page {
    text: String,
    /// These two are written before the next word, if one comes.
    gap: Gap,
    bullet: Option<String>,
    /// For each open list, the number of its last item if it is numbered.
    lists: Vec<Option<u32>>,
    link: Option<Link>,
    /// Where the last link ends, so that no word runs on from its address.
    link_end: usize,
    keeps_lines: bool,
}

impl Page {
    fn open(&mut self, tag: &Tag) {
        match tag.name.as_str() {
            "a" => {
                self.close_link();
                self.link = address(tag).map(|address| Link {
                    address,
                    start: self.text.len(),
                    has_image: false,
                });
            }
            "img" => self.link.iter_mut().for_each(|link| link.has_image = true),
            "br" => self.break_line(),
            "ol" => self.lists.push(Some(0)),
            "ul" => self.lists.push(None),
            "li" => self.start_item(),
            "pre" => self.keeps_lines = true,
            _ => {}
        }
        self.gap = self.gap.max(Gap::around(&tag.name));
        if tag.name == "img" {
            self.write(tag.attribute("alt").unwrap_or_default());
            self.gap = self.gap.max(Gap::Space);
        }
    }

    fn close(&mut self, element: &str) {
        match element {
            "a" => self.close_link(),
            "ol" | "ul" => _ = self.lists.pop(),
            "li" => self.bullet = None,
            "pre" => self.keeps_lines = false,
            _ => {}
        }
        self.gap = self.gap.max(Gap::around(element));
    }

    fn start_item(&mut self) {
        self.bullet = Some(match self.lists.last_mut() {
            Some(Some(number)) => {
                *number = number.saturating_add(1);
                format!("{number}. ")
            }
            _ => "- ".to_owned(),
        });
    }

    fn break_line(&mut self) {
        self.gap = if self.gap >= Gap::Line { Gap::Paragraph } else { Gap::Line };
    }

    fn close_link(&mut self) {
        let Some(Link { address, start, has_image }) = self.link.take() else { return };
        if has_image && self.text.len() == start {
            self.write(IMAGE);
        }
        let label = self.text[start..].trim();
        let without_scheme = address.split_once(':').map_or("", |(_, rest)| rest);
        let repeats_label = [address.as_str(), without_scheme]
            .iter()
            .any(|form| form.trim_matches('/') == label.trim_matches('/'));
        if !label.is_empty() && !repeats_label {
            self.text.extend([" (", &address, ")"]);
            self.link_end = self.text.len();
        }
    }

    fn write(&mut self, text: &str) {
        for c in text.chars() {
            if c == '\n' && self.keeps_lines {
                self.break_line();
            } else if c.is_whitespace() {
                self.gap = self.gap.max(Gap::Space);
            } else {
                let mut gap = std::mem::take(&mut self.gap);
                if self.link_end == self.text.len() && c.is_alphanumeric() {
                    gap = gap.max(Gap::Space);
                }
                if !self.text.is_empty() {
                    self.text.push_str(gap.as_str());
                }
                self.text.extend(self.bullet.take());
                self.text.push(c);
            }
        }
    }
}

/// Where a link leads, if a person could follow it from a text.
fn address(link: &Tag) -> Option<String> {
    let href = link.attribute("href").filter(|href| href.len() <= MAX_ADDRESS_BYTES)?;
    // Browsers ignore the line breaks that mailers put into long addresses.
    let address = href.trim().replace(['\t', '\n', '\r'], "").replace(' ', "%20");
    let (scheme, _) = address.split_once(':')?;
    LINK_SCHEMES.iter().any(|known| scheme.eq_ignore_ascii_case(known)).then_some(address)
}
