//! What must hold of each parser for any text at all. The fuzzer and the tests both use these.

use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use linkify::{LinkFinder, LinkKind};
use textaide::{
    internals::{
        channels::{defang, render},
        commands,
        domain::{Channel, Tag},
    },
    when::{self, Schedule, shortcut},
};

/// An ordinary morning, the hour before a clock change of half an hour, and a leap day's last minute.
const SITUATIONS: [(&str, Tz); 3] = [
    ("2027-03-08T15:00:00Z", Tz::America__New_York),
    ("2027-10-02T14:45:00Z", Tz::Australia__Lord_Howe),
    ("2028-02-29T23:59:00Z", Tz::Europe__London),
];

pub fn times(text: &str) {
    for (now, zone) in SITUATIONS {
        let now: DateTime<Utc> = now.parse().unwrap();
        let _ = (when::moment(text, now, zone), shortcut::recognise(text, now, zone));
        let _ = when::adjust(text, &Schedule::once(now), now, now, zone);
        assert!(when::range(text, now, zone).ok().is_none_or(|range| !range.is_empty()));
        let Ok(schedule) = when::parse(text, now, zone) else { continue };
        assert!(schedule.next_after(now, zone).is_some_and(|next| next > now));
        let description = schedule.describe(zone);
        assert_eq!(when::parse(&description, now, zone), Ok(schedule), "{description}");
    }
}

pub fn commands(text: &str) {
    let _ = (commands::is_command(text), commands::nearest(text));
    if let Some((_, arguments)) = commands::find(text) {
        assert!(text.ends_with(arguments) && arguments.len() < text.len());
    }
    for tag in [Tag::of_thread(text), Tag::opening(text)].into_iter().flatten() {
        let _ = Tag::number(tag.name);
        assert_eq!(tag.rest().matches('@').count() + 1, text.matches('@').count());
    }
}

pub fn splitting(text: &str) {
    // Repeated, since a fuzzer would take long to grow a text past one part.
    let long = text.repeat(2000 / text.len().max(1) + 1);
    for channel in [Channel::Sms, Channel::WhatsApp] {
        for part in render(&long, channel) {
            assert!((1..=1600).contains(&part.encode_utf16().count()) && !part.contains('\0'));
        }
    }
    let shown = render(&defang(text, None), Channel::Sms).concat();
    assert_eq!(LinkFinder::new().kinds(&[LinkKind::Url]).links(&shown).count(), 0, "{shown}");
}
