//! Splits a long text into numbered parts at the most natural break that fits. A link, word or
//! emoji is cut only if it is by itself longer than a part.

use unicode_segmentation::UnicodeSegmentation;

use super::links;

#[derive(Clone, Copy)]
pub(super) struct Limit {
    pub units: usize,
    /// How many units a character takes.
    pub width: fn(char) -> usize,
}

impl Limit {
    pub fn utf16(units: usize) -> Self {
        Self { units, width: char::len_utf16 }
    }
}

/// Parts that are each within `limit`, their numbers included.
pub(super) fn numbered(text: &str, limit: Limit) -> Vec<String> {
    let text = text.trim();
    let length: usize = text.chars().map(limit.width).sum();
    if length <= limit.units {
        return Vec::from_iter((length > 0).then(|| text.to_owned()));
    }
    // There cannot be more parts than characters, which bounds the width of a number.
    let room = Limit { units: limit.units - format!("({length}/{length}) ").len(), ..limit };
    let (mut parts, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        let (part, later) = rest.split_at(best_break(rest, room));
        parts.push(part.trim_end());
        rest = later.trim_start();
    }
    let count = parts.len();
    parts.iter().zip(1..).map(|(part, number)| format!("({number}/{count}) {part}")).collect()
}

fn best_break(text: &str, room: Limit) -> usize {
    let end_of = |units| end_of_units(text, Limit { units, ..room });
    let fits = end_of(room.units);
    if fits == text.len() {
        return fits;
    }
    let window = &text[..fits];
    let after = |pattern: &str| window.rfind(pattern).map(|at| at + pattern.len());
    // A paragraph or sentence is worth a shorter part, but not one less than half full.
    ["\n\n", "\n", ". ", "? ", "! "]
        .into_iter()
        .filter_map(after)
        .find(|&at| at > fits / 2)
        .or_else(|| window.rfind(char::is_whitespace))
        .or_else(|| break_without_spaces(&text[..end_of(2 * room.units)], fits))
        .unwrap_or(fits)
}

/// For scripts that are written without spaces. `text` runs past `fits`, so that whatever
/// straddles the limit is seen whole.
fn break_without_spaces(text: &str, fits: usize) -> Option<usize> {
    let links = links::ranges(text);
    let usable = |at: &usize| (1..=fits).contains(at);
    let outside_links = |at: &usize| !links.iter().any(|link| link.start < *at && *at < link.end);
    let words = text.split_word_bound_indices().map(|(at, _)| at);
    let graphemes = text.grapheme_indices(true).map(|(at, _)| at);
    words.filter(usable).filter(outside_links).max().or_else(|| graphemes.filter(usable).max())
}

/// The byte offset up to which `text` is within `limit`.
fn end_of_units(text: &str, limit: Limit) -> usize {
    let mut units = 0;
    let over = text.char_indices().find(|(_, c)| {
        units += (limit.width)(*c);
        units > limit.units
    });
    over.map_or(text.len(), |(at, _)| at)
}
