//! The SMS alphabet. One character outside it more than doubles the price of a text, so typography
//! is folded into it. Letters never are: a name keeps its spelling.

use unicode_normalization::UnicodeNormalization;

use super::{links, split::Limit};

const NON_ASCII: &str = "£¥èéùìòÇØøÅåΔΦΓΛΩΠΨΣΘΞÆæßÉ¤¡ÄÖÑÜ§¿äöñüà";
const ESCAPED: &str = "^{}\\[]~|€\u{c}";

/// Some carriers drop a text of more segments, however few characters it has.
const MOST_SEGMENTS: usize = 10;
/// Room for a thread's tag, a note that the text is late, and the units lost at segments' ends.
const MARGIN: usize = 70;

/// The longest part that `text` may be cut into.
pub(super) fn limit(text: &str) -> Limit {
    if text.chars().all(|c| septets(c).is_some()) {
        Limit { units: MOST_SEGMENTS * 153 - MARGIN, width: |c| septets(c).unwrap_or(1) }
    } else {
        Limit::utf16(MOST_SEGMENTS * 67 - MARGIN)
    }
}

/// How many segments a carrier bills for this SMS.
pub fn segments(text: &str) -> u32 {
    match text.chars().map(septets).collect::<Option<Vec<_>>>() {
        Some(widths) => pack(&widths, 160, 153),
        None => pack(&text.chars().map(char::len_utf16).collect::<Vec<_>>(), 70, 67),
    }
}

fn septets(c: char) -> Option<usize> {
    match c {
        _ if ESCAPED.contains(c) => Some(2),
        '`' => None,
        ' '..='~' | '\n' | '\r' => Some(1),
        _ => NON_ASCII.contains(c).then_some(1),
    }
}

/// A character two units wide cannot straddle segments, so this is not a plain division.
fn pack(widths: &[usize], alone: usize, each: usize) -> u32 {
    if widths.iter().sum::<usize>() <= alone {
        return u32::from(!widths.is_empty());
    }
    let (mut segments, mut used) = (1, 0);
    for width in widths {
        if used + width > each {
            (segments, used) = (segments + 1, 0);
        }
        used += width;
    }
    segments
}

/// Replaces typographic punctuation and spacing with plain equivalents, outside links.
pub(super) fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for span in links::with_scheme().spans(text) {
        if span.kind().is_some() {
            folded.push_str(span.as_str());
            continue;
        }
        for c in span.as_str().chars() {
            match equivalent(c) {
                Some(plain) => folded.push_str(plain),
                None => folded.push(c),
            }
        }
    }
    // "e" followed by a combining accent is outside the alphabet, while "é" is in it.
    let composed: String = folded.nfc().collect();
    if composed.chars().all(|c| septets(c).is_some()) { composed } else { folded }
}

fn equivalent(c: char) -> Option<&'static str> {
    Some(match c {
        '‘' | '’' | '‚' | '‛' | '′' | '´' => "'",
        '“' | '”' | '„' | '‟' | '″' | '«' | '»' => "\"",
        '\u{2010}'..='\u{2015}' | '−' | '•' | '◦' | '▪' | '‣' => "-",
        '…' => "...",
        '→' => "->",
        '←' => "<-",
        '×' => "x",
        '≤' => "<=",
        '≥' => ">=",
        '\t' | '\u{a0}' | '\u{202f}' => " ",
        _ => return None,
    })
}
