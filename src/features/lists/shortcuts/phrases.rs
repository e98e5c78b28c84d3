//! The two things that a request about a list names: the list, and its items.

use crate::engine::command::Typed;

/// Names that mean a list even without that word.
const WELL_KNOWN: &str = "groceries|todo|todos|to-do|to-dos|to do|to dos";
/// Words that point at something, and so name nothing by themselves.
const POINTING: &str = "this|that|these|those|it|them|him|her|me|us|his|their|your|what|which|\
    whatever|something|anything|everything|nothing|all|every|each|any|other|another|same|last|first|\
    previous|next|above|new|old";
const JOINING: &str = "a|an|the|my|our|and|or|but|if|to|from|on|in|of|for|with|at|off|is|are|not";
/// Lists that other apps and other features keep, and words that describe a list without naming it.
const NOT_OURS: &str = "play|playlist|song|songs|music|track|podcast|station|contact|contacts|email|\
    mail|mailing|calendar|event|events|meeting|appointment|alarm|alarms|reminders|block|blocked|\
    spam|favorite|favorites|favourite|favourites|current|whole|entire|full|latest|recent|existing|\
    complete|main|today's|tomorrow's|list|lists";
/// Things whose "and" does not part two items.
const PAIRS: &str = "mac and cheese|macaroni and cheese|half and half|fish and chips|\
    salt and vinegar|sweet and sour|pork and beans|cookies and cream|oil and vinegar";
/// In "call mom and dad" the "and" is inside one errand.
const ERRANDS: &str = "call|phone|email|text|ask|tell|pay|wash|clean|fix|book|visit|meet|take|\
    pick|drop|send|write|read|watch|check|make|go|get|buy|finish|feed|walk|sign|thank|invite";
/// Whole phrases that stand for items without naming them.
const STAND_INS: &str = "one|more|one more|two more|few|few more|couple|new|old|rest|number|both|\
    usual|following|task|tasks|new task|note|name|product|errand|event|events|meetings|reminders|\
    emails|help|update|details|info|information";
/// In "red and green peppers" the first word is no item.
const QUALITIES: &str = "red|green|yellow|blue|black|white|brown|small|large|big|hot|sweet|fresh";
pub const QUOTES: [char; 3] = ['"', '\u{201c}', '\u{201d}'];

/// How a text names a list.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Named {
    /// Plainly a list, whether or not the person has it yet: "my packing list".
    Surely(String),
    /// A list only if the person has one of this name: "Costco".
    IfKept(String),
    /// "The list", which is clear only if there is just one.
    TheOne,
}

impl Named {
    pub fn is_sure(&self) -> bool {
        matches!(self, Self::Surely(_))
    }

    /// For a request that should not assume a list which the person lacks.
    pub fn only_if_kept(self) -> Self {
        match self {
            Self::Surely(name) => Self::IfKept(name),
            other => other,
        }
    }
}

/// The list that all of `words` name.
pub fn named(words: Typed) -> Option<Named> {
    let bare = words.skip("the|my|our").skip("shared");
    if bare.is("list") {
        return Some(Named::TheOne);
    }
    let called = bare.after("list called|list named");
    let name = called.or(bare.after("list of|list for")).unwrap_or(bare.without_ending("list"));
    if name.is_empty() || name.len() > 5 {
        return None;
    }
    let text = name.text().trim_matches(QUOTES).to_owned();
    let core = name.skip("to|things to|stuff to");
    let is_plain = name.len() <= 3
        && !name.is("do")
        && !name.text().contains(',')
        && ![POINTING, JOINING, NOT_OURS].iter().any(|kind| core.contains(kind));
    let is_sure = called.is_some() || name.is(WELL_KNOWN) || (bare.ends_with("list") && is_plain);
    Some(if is_sure { Named::Surely(text) } else { Named::IfKept(text) })
}

/// Whether the list is plainly the person's own, and not "the bestseller list".
pub fn is_personal(words: Typed) -> bool {
    let name = words.skip("the").without_ending("list");
    words.starts_with("my|our") || name.is(WELL_KNOWN) || name.is("grocery|shopping|packing")
}

/// "milk, eggs and rye bread" as its items. `None` if they are vague, or could be parted otherwise.
pub fn items(words: Typed) -> Option<Vec<String>> {
    let quoted = words.text().strip_prefix(QUOTES).and_then(|it| it.strip_suffix(QUOTES));
    if let Some(text) = quoted.filter(|it| !it.trim().is_empty() && !it.contains(QUOTES)) {
        return Some(vec![text.trim().to_owned()]);
    }
    let is_vague = words.skip("new|old").contains(POINTING)
        || words.contains("item|items|thing|things|stuff|entry|ingredients|list|lists|groceries")
        || words.contains("or|not|except|but|if|unless|instead|when|song|songs")
        || words.skip("a|an|the|some|my|today's|tomorrow's").is(STAND_INS)
        || (words.starts_with("the") && words.ends_with("one|ones|two|three"));
    if words.is_empty() || is_vague {
        return None;
    }
    let (mut pieces, mut rest) = (Vec::new(), words);
    while !rest.is_empty() {
        let whole = rest.after(PAIRS).map_or(1, |after| rest.len() - after.len());
        let (piece, after) = rest.cuts().skip(whole).find(|(piece, after)| {
            after.is_empty() || piece.ends_clause() || after.starts_with("and|&|plus")
        })?;
        pieces.push(piece);
        rest = after.skip("and|&|plus");
    }
    let is_simple = |piece: &Typed| {
        piece.len() <= 4
            && !piece.starts_with(ERRANDS)
            && !piece.contains("to|on|from|for|with")
            && !piece.is(QUALITIES)
            && !piece.text().contains(QUOTES)
            && piece.text().contains('(') == piece.text().contains(')')
    };
    // "Ben & Jerry's" is one thing.
    let has_brand = words.cuts().any(|(_, rest)| {
        rest.after("&").is_some_and(|it| it.text().starts_with(char::is_uppercase))
    });
    // "1 and 3" and "number 2" point into a numbered answer.
    let is_position = |piece: &Typed| piece.skip("number|numbers").text().parse::<u8>().is_ok();
    if pieces.iter().any(is_position) {
        return None;
    }
    if pieces.len() > 1 && (has_brand || !pieces.iter().all(is_simple)) {
        return None;
    }
    let texts = pieces.iter().flat_map(|piece| {
        let text = piece.skip("the|some").text();
        // "milk,eggs" is two items, and "1,000 nails" is one.
        if text.contains(char::is_numeric) { vec![text] } else { text.split(',').collect() }
    });
    let texts: Vec<_> = texts.map(|text| text.trim().to_owned()).collect();
    texts.iter().all(|text| !text.is_empty()).then_some(texts)
}
