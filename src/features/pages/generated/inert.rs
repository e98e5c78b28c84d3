//! Rebuilds a page that outsiders' words may have shaped. Only its text, escaped, and its outline
//! survive: no attribute, script, style, link or image is ever copied.

use askama::Template;

use crate::base::html::{self, Tag, Token};

const OUTLINE: &str = "article b blockquote br caption code dd del details div dl dt em footer \
    h1 h2 h3 h4 h5 h6 header hr i label li ol p pre s section small strong sub summary sup table \
    tbody td tfoot th thead tr u ul";
/// Elements whose contents are not for reading, or mean nothing without script.
const SKIPPED: [&str; 9] =
    ["button", "iframe", "noscript", "script", "select", "style", "svg", "template", "title"];

enum Piece {
    Text(String),
    Open(&'static str),
    Close(&'static str),
    Checkbox { checked: bool },
}

#[derive(Template)]
#[template(path = "features/pages/generated/inert.html")]
struct Inert {
    pieces: Vec<Piece>,
}

/// `None` if there is nothing left to read.
pub fn rebuild(html: &str) -> askama::Result<Option<String>> {
    let mut pieces = Vec::new();
    let mut skipping = None;
    for token in html::tokens(html) {
        match (token, &skipping) {
            (Token::End(name), Some(skipped)) if name == *skipped => skipping = None,
            (_, Some(_)) => {}
            (Token::Start(tag), None) if starts_skipped(&tag) => skipping = Some(tag.name),
            (Token::Start(tag), None) => pieces.extend(opening(&tag)),
            (Token::End(name), None) => pieces.extend(in_outline(&name).map(Piece::Close)),
            (Token::Text(text), None) => pieces.push(Piece::Text(text.replace('\0', ""))),
        }
    }
    let has_words =
        pieces.iter().any(|it| matches!(it, Piece::Text(text) if !text.trim().is_empty()));
    has_words.then(|| Inert { pieces }.render()).transpose()
}

fn starts_skipped(tag: &Tag) -> bool {
    !tag.self_closing && SKIPPED.contains(&tag.name.as_str())
}

fn opening(tag: &Tag) -> Option<Piece> {
    if tag.name == "input" && tag.attribute("type")?.eq_ignore_ascii_case("checkbox") {
        return Some(Piece::Checkbox { checked: tag.attribute("checked").is_some() });
    }
    in_outline(&tag.name).map(Piece::Open)
}

fn in_outline(element: &str) -> Option<&'static str> {
    OUTLINE.split(' ').find(|name| *name == element)
}
