//! Language tags, and dates, times, numbers and units as each locale writes them.

use chrono::{Datelike, Month, NaiveDateTime, TimeDelta, Weekday};
use textaide::{
    base::{Formatted, Locale, Money},
    channels::segments,
};

fn monday() -> NaiveDateTime {
    "2027-03-08T17:00:00".parse().unwrap()
}

fn written(values: &[Formatted], tag: &str) -> String {
    let locale = Locale::parse(tag).unwrap();
    values.iter().map(|it| it.in_locale(&locale)).collect::<Vec<_>>().join(" | ")
}

fn dates(local: NaiveDateTime) -> Vec<Formatted> {
    let (day, time) = (local.date(), local.time());
    vec![
        Formatted::Moment(local),
        Formatted::MomentWithYear(local),
        Formatted::Day(day),
        Formatted::DayWithYear(day),
        Formatted::Date(day),
        Formatted::Time(time),
        Formatted::ExactTime(time + TimeDelta::seconds(30)),
        Formatted::ShortWeekday(day.weekday()),
    ]
}

fn whole_names() -> Vec<Formatted> {
    let day = Formatted::DayAndMonth(monday().date());
    vec![day, Formatted::Weekday(Weekday::Sat), Formatted::Month(Month::March)]
}

fn numbers() -> Vec<Formatted> {
    vec![
        Formatted::Whole(1_234_567),
        Formatted::Whole(-123_456),
        Formatted::Dollars(Money(1_500_000)),
        Formatted::percent(80.0),
        Formatted::temperature(-0.4, false),
        Formatted::temperature(41.0, true),
        Formatted::speed(32.2, false),
        Formatted::speed(20.0, true),
    ]
}

#[test]
fn a_tag_is_read_in_any_common_spelling() {
    for (tag, read) in [
        ("pt-BR", "pt-BR"),
        (" pt_br ", "pt-BR"),
        ("de_DE.UTF-8", "de-DE"),
        ("de_AT.ISO-8859-15@euro", "de-AT"),
        ("ES", "es"),
        ("es-419", "es-419"),
        ("zh-Hans-CN", "zh-CN"),
        ("de-u-ca-gregory", "de"),
    ] {
        assert_eq!(Locale::parse(tag).unwrap().to_string(), read);
    }
    let brazil = Locale::parse("pt-BR").unwrap();
    assert_eq!((brazil.language(), brazil.region()), ("pt", Some("BR")));
    assert_eq!(brazil.with_region("pt").to_string(), "pt-PT");
    assert_eq!(brazil.with_region("Portugal"), brazil.with_region(None));
}

#[test]
fn a_malformed_tag_is_no_locale() {
    let huge = format!("en{}", "-US".repeat(1000));
    for tag in
        ["", "C", "C.UTF-8", "und", "spanish", "en-", "en--US", "en US", "é", "en./x", "12", &huge]
    {
        assert_eq!(Locale::parse(tag), None, "{tag}");
        assert!(serde_json::from_value::<Locale>(tag.into()).is_err(), "{tag}");
    }
}

#[test]
fn locales_and_values_are_read_back_as_they_were_stored() {
    let stored = (Locale::parse("es-419").unwrap(), [dates(monday()), whole_names(), numbers()]);
    let json = serde_json::to_value(&stored).unwrap();
    assert_eq!(json[0], "es-419");
    assert_eq!(stored, serde_json::from_value(json).unwrap());
}

#[test]
fn models_and_locales_without_data_get_plain_english() {
    let values = [dates(monday()), whole_names(), numbers()].concat();
    let plain = "Mon 8 Mar, 5:00 PM | Mon 8 Mar 2027, 5:00 PM | Mon 8 Mar | Mon 8 Mar 2027 | \
        8 Mar 2027 | 5:00 PM | 5:00:30 PM | Mon | 8 March | Saturday | March | 1234567 | \
        -123456 | $1.50 | 80% | 0C | 41F | 32 km/h | 20 mph";
    assert_eq!(values.iter().map(Formatted::to_string).collect::<Vec<_>>().join(" | "), plain);
    for tag in ["en", "en-001", "en-XA", "en-BR", "ja-JP"] {
        assert_eq!(written(&values, tag), plain, "{tag}");
    }
    assert_eq!(Formatted::ExactTime(monday().time()).to_string(), "5:00 PM");
    assert_eq!(Formatted::Dollars(Money(1200)).to_string(), "$0.0012");
}

#[test]
fn a_moment_follows_the_language_and_the_region() {
    let moment = [Formatted::Moment(monday())];
    for (tag, expected) in [
        ("en-US", "Mon, Mar 8, 5:00 PM"),
        ("en-GB", "Mon 8 Mar, 17:00"),
        ("en-AU", "Mon 8 Mar, 5:00 pm"),
        ("en-CA", "Mon, Mar 8, 5:00 p.m."),
        ("en-IN", "Mon, 8 Mar, 5:00 PM"),
        ("en-IE", "Mon, 8 Mar, 17:00"),
        ("en-DE", "Mon, 8 Mar, 17:00"),
        ("es", "lun, 8 mar, 17:00"),
        ("es-MX", "lun 8 de mar, 5:00 p.m."),
        ("es-US", "lun, 8 de mar, 5:00 p.m."),
        ("es-419", "lun, 8 mar, 5:00 p.m."),
        ("pt", "seg., 8 de mar. 17:00"),
        ("pt-PT", "seg., 8/03, 17:00"),
        ("fr", "lun. 8 mars, 17:00"),
        ("fr-CA", "lun. 8 mars, 17 h 00"),
        ("de", "Mo., 8. März, 17:00"),
        ("de-AT", "Mo., 8. März, 17:00"),
        ("de-CH", "Mo., 8. März, 17:00"),
        ("de-US", "Mo., 8. März, 17:00"),
    ] {
        assert_eq!(written(&moment, tag), expected, "{tag}");
    }
}

#[test]
fn every_kind_of_date_follows_the_locale() {
    assert_eq!(
        written(&dates(monday()), "de"),
        "Mo., 8. März, 17:00 | Mo., 8. März 2027, 17:00 | Mo., 8. März | Mo., 8. März 2027 | \
         8. März 2027 | 17:00 | 17:00:30 | Mo."
    );
    assert_eq!(written(&whole_names(), "pt"), "8 de março | sábado | março");
    assert_eq!(written(&[Formatted::Month(Month::January)], "de-AT"), "Jänner");
}

#[test]
fn numbers_and_units_follow_the_locale() {
    for (tag, expected) in [
        ("en-US", "1,234,567 | -123,456 | $1.50 | 80% | 0C | 41F | 32 km/h | 20 mph"),
        ("en-IN", "12,34,567 | -1,23,456 | $1.50 | 80% | 0C | 41F | 32 kph | 20 mph"),
        ("es-MX", "1,234,567 | -123,456 | USD 1.50 | 80% | 0 C | 41 F | 32 km/h | 20 mi/h"),
        ("pt", "1.234.567 | -123.456 | US$ 1,50 | 80% | 0 C | 41 F | 32 km/h | 20 mph"),
        ("fr", "1 234 567 | -123 456 | 1,50 $US | 80 % | 0 C | 41 F | 32 km/h | 20 mi/h"),
        ("de", "1.234.567 | -123.456 | 1,50 $ | 80 % | 0 C | 41 F | 32 km/h | 20 mi/h"),
        ("de-CH", "1'234'567 | -123'456 | $ 1.50 | 80% | 0 C | 41 F | 32 km/h | 20 mi/h"),
    ] {
        assert_eq!(written(&numbers(), tag), expected, "{tag}");
    }
    assert_eq!(written(&[Formatted::Dollars(Money(123_456_500_000))], "de"), "123.456,50 $");
}

#[test]
fn no_date_or_number_makes_an_sms_dearer_in_any_shipped_locale() {
    let table: serde_json::Value =
        serde_json::from_str(include_str!("../../../src/base/locale/cldr.json")).unwrap();
    // Steps of 29 days and an hour reach every month, weekday and half of the day.
    let year = (0..14).flat_map(|step| dates(monday() + TimeDelta::hours(step * (29 * 24 + 1))));
    let values: Vec<_> = year.chain(numbers()).collect();
    for entry in table.as_array().unwrap() {
        let locale: Locale = serde_json::from_value(entry["locales"][0].clone()).unwrap();
        for text in values.iter().map(|it| it.in_locale(&locale)) {
            assert_eq!(segments(&format!("{text:160}")), 1, "{locale}: {text}");
        }
    }
}

#[test]
fn extreme_values_are_written_without_a_panic() {
    assert_eq!(written(&[Formatted::Whole(i64::MIN)], "de"), "-9.223.372.036.854.775.808");
    assert!(written(&dates(NaiveDateTime::MAX), "de").contains("31. Dez."));
}
