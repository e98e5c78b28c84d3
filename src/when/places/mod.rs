//! From a place or a phone number to a zone. A name that could mean several zones means none.
//!
//! The two tables are written by `scripts/places.py`.

use std::collections::HashMap;
use std::sync::LazyLock;

use chrono_tz::Tz;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

type Table = LazyLock<HashMap<&'static str, Tz>>;

static PLACES: Table = LazyLock::new(|| table(include_str!("names.tsv")));
static PREFIXES: Table = LazyLock::new(|| table(include_str!("phone_prefixes.tsv")));

/// Each line is a zone, a tab, and keys separated by `|`.
fn table(text: &'static str) -> HashMap<&'static str, Tz> {
    let rows = text.lines().filter_map(|line| {
        let (zone, keys) = line.split_once('\t')?;
        let zone: Tz = zone.parse().ok()?;
        Some(keys.split('|').map(move |key| (key, zone)))
    });
    rows.flatten().collect()
}

/// The zone of a city, state or country, of an abbreviation such as "PT", or of an IANA name.
pub fn find_zone(city_or_name: &str) -> Option<Tz> {
    let name = city_or_name.trim();
    if name.len() > 100 {
        return None;
    }
    let key = key(name);
    let key = key.strip_prefix("the ").unwrap_or(&key);
    let key = ZONE_ENDINGS.iter().find_map(|end| key.strip_suffix(end)).unwrap_or(key);
    let in_region = || {
        // In "Portland, Maine" the region decides, unless it spans zones as in "Austin, USA".
        let (city, region) = name.split_once(',')?;
        let region = self::key(region);
        let wide =
            || WIDE_REGIONS.iter().find(|(names, _)| names.split('|').any(|name| name == region));
        let city = place(&self::key(city));
        match (place(&region), wide()) {
            (_, Some((_, area))) => city.filter(|zone| zone.name().starts_with(area)),
            (zone, None) => zone,
        }
    };
    abbreviation(key)
        .or_else(|| place(key))
        .or_else(|| Tz::from_str_insensitive(name).ok())
        .or_else(in_region)
}

const ZONE_ENDINGS: [&str; 3] = [" time zone", " timezone", " time"];

/// Whether it names a zone and no place, as "PT", "Pacific time" and "Europe/Paris" do.
pub fn is_zone_word(name: &str) -> bool {
    let key = key(name);
    let key = key.strip_prefix("the ").unwrap_or(&key);
    abbreviation(key).is_some()
        || ZONE_ENDINGS.iter().any(|end| key.ends_with(end))
        || name.contains('/')
        || (place(key).is_none() && Tz::from_str_insensitive(name.trim()).is_ok())
}

/// Countries with several zones, and how the names of those zones begin.
const WIDE_REGIONS: [(&str, &str); 2] =
    [("usa|us|united states|canada|mexico|brazil", "America/"), ("australia", "Australia/")];

fn place(key: &str) -> Option<Tz> {
    PLACES.get(key).copied()
}

/// Lower case without accents or punctuation, as the table of names is written.
fn key(name: &str) -> String {
    let plain: String =
        name.nfd().filter(|c| !is_combining_mark(*c) && !matches!(c, '.' | '\'')).collect();
    let words: Vec<_> = plain.split([' ', '_', '-', ',']).filter(|word| !word.is_empty()).collect();
    words.join(" ").to_lowercase()
}

/// People write "EST" all year, so an abbreviation means the place and not a fixed offset.
pub(super) fn abbreviation(name: &str) -> Option<Tz> {
    use chrono_tz::{America, Asia, Australia, Europe, Pacific};
    Some(match name {
        "utc" | "gmt" | "zulu" => Tz::UTC,
        "et" | "est" | "edt" | "eastern" | "eastern standard" => America::New_York,
        "ct" | "cst" | "cdt" | "central" | "central standard" => America::Chicago,
        "mt" | "mst" | "mdt" | "mountain" | "mountain standard" => America::Denver,
        "pt" | "pst" | "pdt" | "pacific" | "pacific standard" => America::Los_Angeles,
        "akst" | "akdt" => America::Anchorage,
        "hst" => Pacific::Honolulu,
        "bst" => Europe::London,
        "cet" | "cest" | "central european" => Europe::Paris,
        "eet" | "eest" => Europe::Athens,
        "msk" => Europe::Moscow,
        "jst" => Asia::Tokyo,
        "kst" => Asia::Seoul,
        "hkt" => Asia::Hong_Kong,
        "sgt" => Asia::Singapore,
        "aest" | "aedt" | "aet" => Australia::Sydney,
        "awst" => Australia::Perth,
        "nzst" | "nzdt" | "nzt" => Pacific::Auckland,
        _ => return None,
    })
}

/// The likeliest zone of a phone number in E.164 form, by its country and area code.
pub fn guess_zone(e164: &str) -> Option<Tz> {
    let digits =
        e164.strip_prefix('+').filter(|digits| digits.bytes().all(|b| b.is_ascii_digit()))?;
    (1..=4).rev().find_map(|length| PREFIXES.get(digits.get(..length)?).copied())
}

#[derive(Clone, Copy)]
pub(super) enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// How people in a zone write "03/04". `None` where both orders are common, or the zone is no place.
pub(super) fn date_order(zone: Tz) -> Option<DateOrder> {
    const MONTH_FIRST: &str = "New_York Chicago Denver Los_Angeles Phoenix Anchorage Honolulu Detroit \
        Boise Juneau Sitka Nome Yakutat Metlakatla Adak Menominee Indiana Indianapolis Kentucky \
        Louisville North_Dakota US Puerto_Rico Guam Saipan Pago_Pago St_Thomas Manila Tokyo Seoul \
        Shanghai Urumqi Taipei Ulaanbaatar Budapest Vilnius Tehran";
    const MIXED: &str = "Canada Toronto Montreal Vancouver Edmonton Winnipeg Halifax St_Johns Regina \
        Moncton Glace_Bay Goose_Bay Whitehorse Dawson Dawson_Creek Fort_Nelson Creston Iqaluit \
        Inuvik Yellowknife Cambridge_Bay Rankin_Inlet Resolute Swift_Current Atikokan Blanc-Sablon \
        Panama Belize Johannesburg Nairobi Accra Etc Antarctica";
    if is_listed(zone, MONTH_FIRST) {
        Some(DateOrder::MonthFirst)
    } else {
        (zone.name().contains('/') && !is_listed(zone, MIXED)).then_some(DateOrder::DayFirst)
    }
}

/// Whether people in a zone write dates with dots, as in "12.11.".
pub(super) fn dots_dates(zone: Tz) -> bool {
    const SLASHED: &str = "London Belfast Dublin Guernsey Jersey Isle_of_Man Gibraltar Malta Paris \
        Monaco Brussels Amsterdam Madrid Andorra Lisbon Rome San_Marino Vatican Athens Nicosia \
        Stockholm";
    const DOTTED: &str = "Reykjavik Faroe Istanbul Jerusalem Tbilisi Yerevan Baku Almaty Tashkent \
        Bishkek Yekaterinburg Omsk Novosibirsk Krasnoyarsk Irkutsk Yakutsk Vladivostok";
    is_listed(zone, DOTTED) || (zone.name().starts_with("Europe/") && !is_listed(zone, SLASHED))
}

fn is_listed(zone: Tz, list: &str) -> bool {
    zone.name().split('/').any(|part| list.split(' ').any(|name| name == part))
}
