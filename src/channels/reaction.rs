//! What a phone sends by SMS for a tap on a text, such as `Liked "See you"`. People also type
//! `Loved "Dune"`, so where the wording could be theirs, the quote has to decide.

use super::{inbound::Inbound, log::without_trial_notice};
use crate::base::Channel;

const VERBS: [&str; 6] =
    ["Liked ", "Loved ", "Disliked ", "Laughed at ", "Emphasized ", "Questioned "];
const NAMES: [&str; 6] =
    ["a like", "a heart", "a dislike", "a laugh", "an exclamation", "a question mark"];
/// A carrier may split a text, and a tap then quotes one piece. A title is shorter than this.
const FEWEST_LETTERS_IN_A_PIECE: usize = 50;

pub enum Reaction {
    /// Worded as only a phone would.
    Certain,
    /// A reaction only if this quotes an earlier text.
    Possible(Quote),
}

/// Only its letters and digits, since phones and carriers change punctuation and spacing.
pub struct Quote(String);

impl Reaction {
    pub fn read(inbound: &Inbound) -> Option<Self> {
        if inbound.from.channel() != Channel::Sms || !inbound.media.is_empty() {
            return None;
        }
        let body = inbound.body.replace(['\u{200a}', '\u{200b}', '\u{200c}'], "");
        let (target, could_be_typed) = target(body.trim())?;
        if target == "an image" {
            return Some(Self::Certain);
        }
        let quote = target.strip_prefix(['"', '“'])?.strip_suffix(['"', '”'])?;
        let was_cut_short = quote.ends_with('…');
        Some(match could_be_typed && !was_cut_short {
            true => Self::Possible(Quote(letters(without_trial_notice(quote)))),
            false => Self::Certain,
        })
    }
}

impl Quote {
    pub fn is_of(&self, text: &str) -> bool {
        let (quote, text) = (&self.0, letters(text));
        let is_piece = quote.chars().count() >= FEWEST_LETTERS_IN_A_PIECE && text.contains(quote);
        *quote == text || is_piece
    }
}

/// What is reacted to, and whether a person might word it that way.
fn target(body: &str) -> Option<(&str, bool)> {
    if let Some(rest) = body.strip_prefix("Removed ") {
        let (what, target) = rest.split_once(" from ")?;
        return (NAMES.contains(&what) || is_emoji(what)).then_some((target, false));
    }
    if let Some(target) = VERBS.iter().find_map(|verb| body.strip_prefix(verb)) {
        return Some((target, true));
    }
    let reacted = body.strip_prefix("Reacted ");
    let (what, target) = reacted.unwrap_or(body).split_once(" to ")?;
    is_emoji(what).then_some((target, reacted.is_none()))
}

fn is_emoji(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| !c.is_ascii() && !c.is_alphanumeric())
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}
