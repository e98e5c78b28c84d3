//! Each locale's patterns and names. `scripts/locales.py` writes `cldr.json` from Unicode's CLDR.

use std::sync::LazyLock;

use chrono::{
    Datelike, NaiveDateTime, Timelike,
    format::{Fixed, Item, StrftimeItems},
};
use serde::Deserialize;

use super::tag::Locale;

/// Room for a date and a time, since a prompt shows one with each past message.
const USUAL_BYTES: usize = 32;

static PLAIN: LazyLock<Formats> = LazyLock::new(|| {
    serde_json::from_str(include_str!("plain.json")).expect("the plain formats are well-formed")
});
static CLDR: LazyLock<Vec<Formats>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("cldr.json")).expect("the CLDR formats are well-formed")
});

/// Patterns of dates and times are chrono's. In those of numbers, `#` stands for the number.
#[derive(Deserialize)]
pub(super) struct Formats {
    /// Those that write alike share one entry.
    locales: Vec<Locale>,
    pub moment: String,
    pub moment_with_year: String,
    pub day: String,
    pub day_with_year: String,
    pub date: String,
    pub day_and_month: String,
    pub time: String,
    pub exact_time: String,
    pub weekdays: [String; 7],
    pub short_weekdays: [String; 7],
    pub months: [String; 12],
    short_months: [String; 12],
    halves_of_day: [String; 2],
    decimal_mark: String,
    group_mark: String,
    /// The digits in the last group, and in each one before it.
    group_sizes: [usize; 2],
    pub dollars: String,
    pub percent: String,
    pub celsius: String,
    pub fahrenheit: String,
    pub kilometres_per_hour: String,
    pub miles_per_hour: String,
}

impl Formats {
    pub fn plain() -> &'static Self {
        &PLAIN
    }

    /// The region's, else the language's, else the plain ones. English has none of its own, as
    /// CLDR's are American and most of the world puts the day first.
    pub fn of(locale: &Locale) -> &'static Self {
        if *locale == Locale::default() {
            return &PLAIN;
        }
        let find = |locale: &Locale| CLDR.iter().find(|it| it.locales.contains(locale));
        find(locale).or_else(|| find(&locale.with_region(None))).unwrap_or_else(|| &PLAIN)
    }

    pub fn fill(&self, pattern: &str, local: NaiveDateTime) -> String {
        let (weekday, month) = (local.weekday() as usize, local.month0() as usize);
        let items = StrftimeItems::new(pattern).map(|item| match item {
            Item::Fixed(Fixed::ShortWeekdayName) => Item::Literal(&self.short_weekdays[weekday]),
            Item::Fixed(Fixed::ShortMonthName) => Item::Literal(&self.short_months[month]),
            Item::Fixed(Fixed::LongMonthName) => Item::Literal(&self.months[month]),
            Item::Fixed(Fixed::UpperAmPm) => {
                Item::Literal(&self.halves_of_day[usize::from(local.hour12().0)])
            }
            other => other,
        });
        let mut written = String::with_capacity(USUAL_BYTES);
        local.format_with_items(items).write_to(&mut written).expect("the patterns are valid");
        written
    }

    /// `number` is as Rust writes it: "-1234.5".
    pub fn number(&self, pattern: &str, number: &str) -> String {
        let start = usize::from(number.starts_with('-'));
        let mut written = number.replace('.', &self.decimal_mark);
        let (mut end, [mut size, other_sizes]) =
            (number.find('.').unwrap_or(number.len()), self.group_sizes);
        while end > start + size {
            (end, size) = (end - size, other_sizes);
            written.insert_str(end, &self.group_mark);
        }
        pattern.replace('#', &written)
    }
}

pub fn has_plain_formats(locale: &Locale) -> bool {
    std::ptr::eq(Formats::of(locale), Formats::plain())
}
