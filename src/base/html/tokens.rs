//! Splits HTML into tags and text as a browser would.

use html5gum::{
    Span, Tokenizer,
    emitters::callback::{CallbackEmitter, CallbackEvent},
};

/// A tag's further attributes are dropped.
const MAX_ATTRIBUTES: usize = 64;

pub enum Token {
    Start(Tag),
    End(String),
    /// With its character references decoded.
    Text(String),
}

/// A start tag. Its name and those of its attributes are in lower case.
#[derive(Default)]
pub struct Tag {
    pub name: String,
    pub self_closing: bool,
    attributes: Vec<(String, String)>,
}

impl Tag {
    /// The first of repeated attributes wins. Removing duplicates while parsing would be quadratic.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

/// The tokens are made one at a time, so a caller that stops early pays for no more.
pub fn tokens(html: &str) -> impl Iterator<Item = Token> {
    let string = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut tag = Tag::default();
    let mut emitter = CallbackEmitter::new(move |event: CallbackEvent<'_>, _: Span<()>| {
        let has_room = tag.attributes.len() < MAX_ATTRIBUTES;
        match event {
            CallbackEvent::OpenStartTag { name } => {
                tag = Tag { name: string(name), ..Tag::default() };
            }
            CallbackEvent::AttributeName { name } if has_room => {
                tag.attributes.push((string(name), String::new()));
            }
            CallbackEvent::AttributeValue { value } if has_room => {
                tag.attributes.last_mut()?.1 = string(value);
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                return Some(Token::Start(Tag { self_closing, ..std::mem::take(&mut tag) }));
            }
            CallbackEvent::EndTag { name } => return Some(Token::End(string(name))),
            CallbackEvent::String { value } => return Some(Token::Text(string(value))),
            _ => {}
        }
        None
    });
    // So that the contents of `script`, `style` and their like are text.
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).flatten()
}
