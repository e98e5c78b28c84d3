//! What must hold of each parser for any text at all. The fuzzer and the tests both use these.

use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use linkify::{LinkFinder, LinkKind};
use std::sync::LazyLock;
use textaide::{
    app::all_features,
    base::{Channel, Tag, without_invisible},
    channels::{AllowedLinks, defang, render},
    connectors::{
        calendar::{CalendarInfo, Expansion, Window},
        mail::{Email, Stored},
    },
    engine::{Abilities, command},
    when::{self, Schedule},
};

static ABILITIES: LazyLock<Abilities> = LazyLock::new(|| all_features().abilities);

/// An ordinary morning, the hour before a clock change of half an hour, and a leap day's last minute.
const SITUATIONS: [(&str, Tz); 3] = [
    ("2027-03-08T15:00:00Z", Tz::America__New_York),
    ("2027-10-02T14:45:00Z", Tz::Australia__Lord_Howe),
    ("2028-02-29T23:59:00Z", Tz::Europe__London),
];

/// Reading is slow, so the length picks one situation. A space at the end moves on to the next.
pub fn times(text: &str) {
    let (now, zone) = SITUATIONS[text.len() % SITUATIONS.len()];
    times_at(text, now.parse().unwrap(), zone);
}

pub fn times_at(text: &str, now: DateTime<Utc>, zone: Tz) {
    let _ = (when::moment(text, now, zone), ABILITIES.shortcut(text, now, zone));
    let _ = when::adjust(text, &Schedule::once(now), now, now, zone);
    let _ = (when::find_zone(text), when::guess_zone(text));
    assert!(when::range(text, now, zone).ok().is_none_or(|range| !range.is_empty()));
    if let Ok(schedule) = when::parse(text, now, zone) {
        lies_ahead_and_reads_back(&schedule, now, zone);
    }
}

pub fn lies_ahead_and_reads_back(schedule: &Schedule, now: DateTime<Utc>, zone: Tz) {
    let times = std::iter::successors(Some(now), |at| schedule.next_after(*at, zone));
    let times: Vec<_> = times.take(5).collect();
    assert!(times.len() > 1 && times.is_sorted_by(|a, b| a < b), "{times:?}");
    let description = schedule.describe(zone);
    assert_eq!(when::parse(&description, now, zone).as_ref(), Ok(schedule), "{description}");
    let stored = serde_json::to_string(schedule).unwrap();
    assert_eq!(&serde_json::from_str::<Schedule>(&stored).unwrap(), schedule);
}

pub fn commands(text: &str) {
    let _ = (command::is_command(text), command::nearest(&ABILITIES, text));
    if let Some((_, arguments)) = ABILITIES.command(text) {
        assert!(text.ends_with(arguments) && arguments.len() < text.len());
    }
    for tag in [Tag::of_thread(text), Tag::opening(text)].into_iter().flatten() {
        let _ = Tag::number(tag.name);
        assert_eq!(tag.rest().matches('@').count() + 1, text.matches('@').count());
    }
}

pub fn splitting(text: &str) {
    // Repeated, since a fuzzer would take long to grow a text past one part.
    every_part_can_be_sent(&text.repeat(2000 / text.len().max(1) + 1));
    no_link_survives_defanging(text);
}

pub fn every_part_can_be_sent(text: &str) {
    for channel in [Channel::Sms, Channel::WhatsApp] {
        for part in render(text, channel) {
            assert!((1..=1600).contains(&part.encode_utf16().count()) && !part.contains('\0'));
        }
    }
}

pub fn no_link_survives_defanging(text: &str) {
    let shown = render(&defang(text, &AllowedLinks::default()), Channel::Sms).join("\n");
    assert_eq!(LinkFinder::new().kinds(&[LinkKind::Url]).links(&shown).count(), 0, "{shown}");
}

pub fn mail(text: &str) {
    let received = SITUATIONS[0].0.parse().unwrap();
    let stored = Stored { id: "1".into(), thread_id: None, received, unread: true };
    let email = Email::parse(stored, text.as_bytes());
    assert!(email.text.len() <= 10 * text.len() + 100, "{} bytes of text", email.text.len());
    let shown = format!("{}{}", email.subject, email.text);
    assert!(!shown.contains(['\0', '\u{200b}', '\u{202e}', '\u{e0041}']));
}

/// `text` is the inside of a calendar. Whatever it holds, the event beside it is listed.
pub fn calendar(text: &str) {
    let calendar = CalendarInfo {
        id: "c".into(),
        name: "C".into(),
        writable: true,
        owned: true,
        borrowed: false,
    };
    let window = Window::days("2027-03-01".parse().unwrap(), 31, SITUATIONS[0].1);
    let mut expansion = Expansion::new(&calendar, &[], &window);
    let neighbour = "BEGIN:VEVENT\nDTSTART:20270302\nEND:VEVENT";
    for (item, inside) in [("fuzzed", text), ("neighbour", neighbour)] {
        expansion.add(item, &format!("BEGIN:VCALENDAR\n{inside}\nEND:VCALENDAR\n"));
    }
    let listing = expansion.finish();
    assert!(listing.events.iter().all(|event| window.overlaps(&event.span)));
    assert!(listing.incomplete || listing.events.iter().any(|it| it.key.item == "neighbour"));
}

/// All that is done to a model's words on their way out.
pub fn reply(text: &str) {
    let safe = defang(&without_invisible(text), &AllowedLinks::default());
    for part in render(&safe, Channel::WhatsApp) {
        assert!(part.encode_utf16().count() <= 1600);
    }
}

type Check = fn(&str);

/// A check, and its input at about `bytes`. The recipe's first letter picks the check. In the rest
/// `¦` parts fixed pieces from pieces to repeat, by turns, and `№` counts the repeats.
pub fn grown(recipe: &str, bytes: usize) -> Option<(Check, String)> {
    let (letter, rest) = recipe.split_at_checked(1)?;
    let check = match letter {
        "m" => mail,
        "c" => calendar,
        "r" => reply,
        _ => return None,
    };
    let pieces = || rest.split('¦').zip([false, true].into_iter().cycle());
    let unit: usize = pieces().filter(|(_, repeats)| *repeats).map(|(it, _)| it.len()).sum();
    let times = bytes.checked_div(unit)?;
    let text = pieces().flat_map(|(piece, repeats)| {
        (0..if repeats { times } else { 1 }).map(move |n| piece.replace('№', &n.to_string()))
    });
    Some((check, text.collect()))
}
