//! Puts "deshacer" or "adiar 1 hora" into the English that the shortcuts take.

use std::sync::LazyLock;

use super::wordings::{self, keys};
use crate::base::Person;

/// In bytes. A longer text is no short reply.
const LONGEST: usize = 80;
/// A higher number of hours is more likely a time of day.
const MOST_PLAIN_HOURS: u16 = 6;
/// Anything else beside letters and digits, such as a quotation mark or a thumb down, may change the sense.
const HARMLESS: &str = " ,.!?¡¿…-'\u{2019}\u{a0}\u{202f}\u{2705}\u{1f44d}\u{2714}\u{fe0f}";

#[derive(Clone, Copy, PartialEq)]
enum Sense {
    /// A whole reply, in English.
    Reply(&'static str),
    Snooze,
    Number(u16),
    Unit(&'static str),
    HalfAnHour,
    /// The "for" of "for 10 minutes".
    Filler,
    Courtesy,
}

impl Sense {
    fn of(list: &str) -> Option<Self> {
        Some(match list {
            "undo" => Self::Reply("undo"),
            "done" => Self::Reply("done"),
            "reminders" => Self::Reply("reminders"),
            "help" => Self::Reply("help"),
            "snooze" => Self::Snooze,
            "one" => Self::Number(1),
            "minutes" => Self::Unit("minutes"),
            "hours" => Self::Unit("hours"),
            "days" => Self::Unit("days"),
            "half_hour" => Self::HalfAnHour,
            "for" => Self::Filler,
            "courtesy" => Self::Courtesy,
            _ => return None,
        })
    }
}

struct ShortReply {
    keys: Vec<String>,
    language: &'static str,
    sense: Sense,
    is_for_speakers: bool,
}

/// In the order of their keys. English is left out, as the shortcuts read it themselves.
static ENTRIES: LazyLock<Vec<ShortReply>> = LazyLock::new(|| {
    let foreign = wordings::all().filter(|it| it.language != "en");
    let entries = foreign.filter_map(|it| {
        Some(ShortReply {
            sense: Sense::of(it.list)?,
            keys: keys(it.text),
            language: it.language,
            is_for_speakers: it.is_for_speakers,
        })
    });
    let mut entries: Vec<_> = entries.filter(|it| !it.keys.is_empty()).collect();
    entries.sort_by(|one, other| one.keys.cmp(&other.keys));
    entries
});

pub fn in_english(person: &Person, text: &str) -> Option<String> {
    let is_plain = |c: char| {
        c.is_alphanumeric() || HARMLESS.contains(c) || ('\u{300}'..='\u{36f}').contains(&c)
    };
    if text.len() > LONGEST || !text.trim().chars().all(is_plain) {
        return None;
    }
    let (words, language) = (keys(text), person.language.code.as_deref());
    if may_name_an_hour(&words, language) {
        return None;
    }
    let mut senses = senses(&words, language)?;
    senses.retain(|it| *it != Sense::Courtesy);
    let english = match senses.as_slice() {
        [Sense::Reply(reply)] => (*reply).to_owned(),
        [Sense::Snooze] => "snooze".to_owned(),
        // "2 verschieben" may mean the second reminder.
        [Sense::Number(_), Sense::Snooze] => return None,
        [Sense::Snooze, length @ ..] | [length @ .., Sense::Snooze] => {
            format!("snooze {}", length_in_english(length)?)
        }
        _ => return None,
    };
    // "¿Listo?" asks, as "done?" does.
    Some(if text.contains(['?', '¿']) { english + "?" } else { english })
}

/// "18h" and "pour 2 heures" are also how French and Portuguese tell the time.
fn may_name_an_hour(words: &[String], language: Option<&str>) -> bool {
    let is_o_clock = |word: &str| {
        matches!(word, "h" | "heure" | "heures") || (word == "horas" && language == Some("pt"))
    };
    let is_late = |word: &str| word.parse::<u16>().is_ok_and(|hour| hour > MOST_PLAIN_HOURS);
    words.windows(2).any(|it| is_late(&it[0]) && is_o_clock(&it[1]))
        || words.windows(3).any(|it| it[0] == "pour" && is_o_clock(&it[2]))
}

/// `None` at the first word that no list has, which in most texts is the first.
fn senses(words: &[String], language: Option<&str>) -> Option<Vec<Sense>> {
    // With a number, "reporter" is no longer English, so a button works in whichever language.
    let has_number = words.iter().any(|word| word.parse::<u16>().is_ok());
    let is_theirs = |it: &ShortReply| language == Some(it.language);
    let applies = |it: &&ShortReply| {
        !it.is_for_speakers || is_theirs(it) || (has_number && it.sense == Sense::Snooze)
    };
    let (mut rest, mut senses) = (words, Vec::new());
    while let Some(first) = rest.first() {
        let from = ENTRIES.partition_point(|it| it.keys[0] < *first);
        let alike = ENTRIES[from..].iter().take_while(|it| it.keys[0] == *first);
        let found = alike.filter(|it| rest.starts_with(&it.keys)).filter(applies);
        let found = found.max_by_key(|it| (it.keys.len(), is_theirs(it)));
        let (sense, length) = match found {
            Some(longest) => (longest.sense, longest.keys.len()),
            None => (Sense::Number(first.parse().ok()?), 1),
        };
        senses.push(sense);
        rest = &rest[length..];
    }
    Some(senses)
}

fn length_in_english(senses: &[Sense]) -> Option<String> {
    // Without a unit, "um 10" is more likely ten o'clock.
    if let [Sense::Number(minutes)] = senses {
        return Some(minutes.to_string());
    }
    let senses: Vec<Sense> = senses.iter().copied().filter(|it| *it != Sense::Filler).collect();
    match senses.as_slice() {
        [Sense::Number(count), Sense::Unit(unit)] => Some(format!("{count} {unit}")),
        [Sense::HalfAnHour] => Some("30 minutes".to_owned()),
        _ => None,
    }
}
