//! `textaide when`: the time grammar on its own, with no database.

use std::{
    any::Any,
    io::{self, Write},
    iter,
};

use anyhow::{Context, Result};
use chrono::{DateTime, SecondsFormat, Utc};
use chrono_tz::Tz;
use clap::value_parser;

use crate::{
    app::features::all_features,
    base::config::{self, Config},
    features::reminders::ReminderShortcut,
    when,
};

#[derive(clap::Args)]
pub struct Arguments {
    /// Such as "every other Friday at 5pm"
    #[arg(required = true)]
    phrase: Vec<String>,
    /// An IANA zone or a city [default: DEFAULT_TIMEZONE, or else this machine's]
    #[arg(long, value_parser = zone)]
    zone: Option<Tz>,
    /// When the phrase is said, such as 2027-03-08T10:00:00-05:00 [default: now]
    #[arg(long, value_name = "RFC3339")]
    now: Option<DateTime<Utc>>,
    /// How many times of a repeating schedule to print
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u32).range(1..=100_000))]
    count: u32,
    /// Read a whole text, such as "remind me at 5 to call", and say which shortcut takes it
    #[arg(long)]
    text: bool,
}

fn zone(name: &str) -> Result<Tz, &'static str> {
    let zone = name.parse().ok().or_else(|| when::find_zone(name));
    zone.ok_or("write an IANA zone, such as America/New_York")
}

pub fn run(Arguments { phrase, zone, now, count, text }: Arguments) -> Result<()> {
    let zone = zone.map_or_else(default_zone, Ok)?;
    let now = now.unwrap_or_else(Utc::now);
    let mut phrase = phrase.join(" ");
    if text {
        let shortcut = all_features()
            .abilities
            .shortcut(&phrase, now, zone)
            .context("No shortcut takes that text.")?;
        eprintln!("{shortcut:?}");
        let Ok(ReminderShortcut::Remind { when, .. }) =
            (shortcut as Box<dyn Any>).downcast().map(|it| *it)
        else {
            return Ok(());
        };
        phrase = when;
    }
    let schedule = when::parse(&phrase, now, zone)?;
    match schedule.named_zone() {
        Some(named) if named != zone => eprintln!("{}", schedule.describe(zone)),
        _ => eprintln!("{} ({zone})", schedule.describe(zone)),
    }
    let next = |after: &DateTime<Utc>| schedule.next_after(*after, zone);
    for time in iter::successors(next(&now), next).take(count as usize) {
        let local = time.with_timezone(&zone).to_rfc3339_opts(SecondsFormat::Secs, true);
        writeln!(io::stdout(), "{local}")?;
    }
    Ok(())
}

fn default_zone() -> Result<Tz> {
    Ok(Config::load()?.default_timezone.or_else(config::machine_zone).unwrap_or(Tz::UTC))
}
