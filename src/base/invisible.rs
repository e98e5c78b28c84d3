//! Removes what a reader cannot see, so that no text carries more than it shows.

use icu_properties::{
    CodePointMapData, CodePointSetData,
    props::{
        BinaryProperty, DefaultIgnorableCodePoint, Emoji, EmojiModifier, ExtendedPictographic,
        JoiningType, NoncharacterCodePoint,
    },
};
use unicode_normalization::char::canonical_combining_class;

const NON_JOINER: char = '\u{200c}';
const JOINER: char = '\u{200d}';
const AS_TEXT: char = '\u{fe0e}';
const AS_EMOJI: char = '\u{fe0f}';
const KEYCAP: char = '\u{20e3}';
const VIRAMA_CLASS: u8 = 9;
/// The flags of England, Scotland and Wales: the only emoji that are spelled with tag characters.
const TAGGED_FLAGS: [&str; 3] = [
    "\u{1f3f4}\u{e0067}\u{e0062}\u{e0065}\u{e006e}\u{e0067}\u{e007f}",
    "\u{1f3f4}\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
    "\u{1f3f4}\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}",
];

/// `text` without controls, tag characters, zero-width characters, direction marks, fillers and
/// variation selectors. One joiner or selector stays where it shapes an emoji or a letter. Rare
/// kinds of space and line break become the plain ones that they look like.
pub fn without_invisible(text: &str) -> String {
    let (mut kept, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(c) = rest.chars().next() {
        if c == '\u{1f3f4}'
            && let Some(flag) = TAGGED_FLAGS.iter().find(|flag| rest.starts_with(**flag))
        {
            kept.push_str(flag);
            rest = &rest[flag.len()..];
            continue;
        }
        rest = &rest[c.len_utf8()..];
        match c {
            ' '..='~' | '\t' | '\n' | '\r' => kept.push(c),
            '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => kept.push('\n'),
            '\u{2000}'..='\u{200a}' | '\u{205f}' | '\u{2800}' => kept.push(' '),
            _ if is_invisible(c) && !shapes_neighbours(&kept, c, rest.chars().next()) => {}
            _ => kept.push(c),
        }
    }
    kept
}

fn is_invisible(c: char) -> bool {
    c.is_control()
        || has::<DefaultIgnorableCodePoint>(c)
        || has::<NoncharacterCodePoint>(c)
        // Annotation anchors, the layout of hieroglyphs, and the two planes for private use.
        || matches!(c, '\u{fff9}'..='\u{fffc}' | '\u{13430}'..='\u{1343f}' | '\u{f0000}'..)
}

/// Whether the invisible `c` changes how the characters beside it are drawn.
fn shapes_neighbours(before: &str, c: char, next: Option<char>) -> bool {
    let Some(previous) = before.chars().next_back() else { return false };
    match c {
        AS_TEXT | AS_EMOJI => {
            has::<Emoji>(previous) && (!previous.is_ascii() || next == Some(KEYCAP))
        }
        JOINER if next.is_some_and(has::<ExtendedPictographic>) => {
            let mut emoji = before.chars().rev().take(2);
            emoji
                .find(|&c| c != AS_EMOJI && !has::<EmojiModifier>(c))
                .is_some_and(has::<ExtendedPictographic>)
        }
        JOINER | NON_JOINER if !is_invisible(previous) => {
            // In the scripts of India, either chooses the form of a consonant cluster.
            let is_virama = |c| canonical_combining_class(c) == VIRAMA_CLASS;
            let joins = joins_both_ways(before)
                && next.is_some_and(|next| {
                    [JoiningType::DualJoining, JoiningType::RightJoining].contains(&joining(next))
                });
            is_virama(previous)
                || (previous.is_alphabetic() && next.is_some_and(is_virama))
                // In Persian and its like, either counts only if it overrules the usual form.
                || if c == JOINER { joins_both_ways(before) && !joins } else { joins }
        }
        // Mongolian chooses the forms of its letters with these.
        '\u{180b}'..='\u{180f}' => matches!(previous, '\u{1820}'..='\u{18aa}'),
        _ => false,
    }
}

/// Whether the last letter of `text`, under its few vowel marks, would join the next.
fn joins_both_ways(text: &str) -> bool {
    let mut kinds = text.chars().rev().take(4).map(joining);
    kinds.find(|kind| *kind != JoiningType::Transparent) == Some(JoiningType::DualJoining)
}

fn joining(c: char) -> JoiningType {
    CodePointMapData::<JoiningType>::new().get(c)
}

fn has<Property: BinaryProperty>(c: char) -> bool {
    CodePointSetData::new::<Property>().contains(c)
}
