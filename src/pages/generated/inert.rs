//! Rebuilds a page that outsiders' words may have shaped. Only its text, escaped, and its outline
//! survive: no attribute, script, style, link or image is ever copied.

use askama::Template;
use html5ever::tokenizer::{Tag, TagKind, Token};

use super::markup;

const OUTLINE: &str = "article b blockquote br caption code dd del details div dl dt em footer \
    h1 h2 h3 h4 h5 h6 header hr i label li ol p pre s section small strong sub summary sup table \
    tbody td tfoot th thead tr u ul";
/// Elements whose contents are not for reading, or mean nothing without script.
const SKIPPED: [&str; 7] = ["button", "script", "select", "style", "svg", "template", "title"];

enum Piece {
    Text(String),
    Open(&'static str),
    Close(&'static str),
    Checkbox { checked: bool },
}

#[derive(Template)]
#[template(path = "pages/generated/inert.html")]
struct Inert {
    pieces: Vec<Piece>,
}

/// `None` if there is nothing left to read.
pub fn rebuild(html: &str) -> askama::Result<Option<String>> {
    let mut pieces = Vec::new();
    let mut skipping = None;
    for token in markup::tokens(html) {
        match (token, &skipping) {
            (Token::TagToken(tag), Some(name)) if tag.name == *name => skipping = None,
            (_, Some(_)) => {}
            (Token::TagToken(tag), None) if starts_skipped(&tag) => skipping = Some(tag.name),
            (Token::TagToken(tag), None) => pieces.extend(piece(&tag)),
            (Token::CharacterTokens(text), None) => pieces.push(Piece::Text(text.to_string())),
            _ => {}
        }
    }
    let has_words =
        pieces.iter().any(|it| matches!(it, Piece::Text(text) if !text.trim().is_empty()));
    has_words.then(|| Inert { pieces }.render()).transpose()
}

fn starts_skipped(tag: &Tag) -> bool {
    tag.kind == TagKind::StartTag && !tag.self_closing && SKIPPED.contains(&&*tag.name)
}

fn piece(tag: &Tag) -> Option<Piece> {
    if &*tag.name == "input" && markup::attribute(tag, "type")?.eq_ignore_ascii_case("checkbox") {
        return Some(Piece::Checkbox { checked: markup::attribute(tag, "checked").is_some() });
    }
    let name = OUTLINE.split(' ').find(|name| *name == &*tag.name)?;
    Some(match tag.kind {
        TagKind::StartTag => Piece::Open(name),
        TagKind::EndTag => Piece::Close(name),
    })
}
