//! Open-Meteo from Monday 8 March 2027. Everywhere it is 5 to 15 degrees and cloudy, but for
//! rain from 19:00 to 23:00 UTC on the 9th and the 15th.

use chrono::{DateTime, Datelike, Offset, TimeDelta, Timelike, Utc};
use chrono_tz::Tz;
use serde_json::{Value, json};

use super::Fields;
use crate::support::at;

/// A name, its region, country, zone, population and latitude.
const PLACES: [(&str, &str, &str, &str, u64, f64); 12] = [
    ("Boston", "Massachusetts", "US", "America/New_York", 660_000, 42.36),
    ("Boston", "England", "GB", "Europe/London", 41_000, 52.98),
    ("Portland", "Oregon", "US", "America/Los_Angeles", 650_000, 45.52),
    ("Portland", "Maine", "US", "America/New_York", 66_000, 43.66),
    ("Springfield", "Missouri", "US", "America/Chicago", 167_000, 37.22),
    ("Springfield", "Massachusetts", "US", "America/New_York", 154_000, 42.1),
    ("Springfield", "Illinois", "US", "America/Chicago", 116_000, 39.8),
    ("London", "England", "GB", "Europe/London", 8_900_000, 51.51),
    ("Londonderry", "Northern Ireland", "GB", "Europe/London", 83_000, 55.0),
    ("Manchester", "England", "GB", "Europe/London", 550_000, 53.48),
    ("Sydney", "New South Wales", "AU", "Australia/Sydney", 5_200_000, -33.87),
    ("No", "Central Jutland", "DK", "Europe/Copenhagen", 0, 56.13),
];

fn refusal(reason: &str) -> (u16, Value) {
    (400, json!({"error": true, "reason": reason}))
}

pub fn places(fields: &Fields) -> (u16, Value) {
    let Some(name) = fields.get("name") else { return refusal("Parameter name is required") };
    if fields
        .get("count")
        .is_some_and(|count| !count.parse().is_ok_and(|n: u8| (1..=100).contains(&n)))
    {
        return refusal("Parameter count must be between 1 and 100.");
    }
    let found =
        PLACES.iter().filter(|place| place.0.to_lowercase().starts_with(&name.to_lowercase()));
    let results: Vec<_> = found
        .map(|&(name, region, code, zone, population, latitude)| {
            let mut place = json!({
                "name": name, "admin1": region, "country_code": code, "timezone": zone,
                "latitude": latitude, "longitude": -1.5,
            });
            if code == "GB" {
                place["country"] = json!("United Kingdom");
            }
            if population > 0 {
                place["population"] = json!(population);
            }
            place
        })
        .collect();
    (200, if results.is_empty() { json!({}) } else { json!({"results": results}) })
}

fn rains(at: DateTime<Utc>) -> bool {
    [9, 15].contains(&at.day()) && (19..23).contains(&at.hour())
}

pub fn forecast(fields: &Fields, days_passed: i64) -> (u16, Value) {
    let field =
        |name: &str, default: &'static str| fields.get(name).map_or(default, String::as_str);
    let within = |name, most: f64| field(name, "").parse().is_ok_and(|it: f64| it.abs() <= most);
    let (Ok(zone), Ok(days @ 1..=16)) =
        (field("timezone", "GMT").parse::<Tz>(), field("forecast_days", "7").parse::<i64>())
    else {
        return refusal("Invalid timezone or forecast_days");
    };
    let units = (field("temperature_unit", "celsius"), field("wind_speed_unit", "kmh"));
    let ("celsius" | "fahrenheit", "kmh" | "ms" | "mph" | "kn") = units else {
        return refusal("Invalid unit");
    };
    if !within("latitude", 90.0) || !within("longitude", 180.0) {
        return refusal("Latitude must be in range of -90 to 90");
    }
    let degrees = |celsius: f64| if units.0 == "celsius" { celsius } else { celsius * 1.8 + 32.0 };
    let now = at("2027-03-08T15:00:00Z") + TimeDelta::days(days_passed);
    // One offset covers the whole answer, even across a clock change.
    let local = now.with_timezone(&zone);
    let offset = TimeDelta::seconds(local.offset().fix().local_minus_utc().into());
    let midnight = local.date_naive().and_hms_opt(0, 0, 0).unwrap().and_utc() - offset;
    let value = |group: &str, name: &str, at: DateTime<Utc>| {
        let is_wet_day = (0..24).any(|hour| rains(at + TimeDelta::hours(hour)));
        Some(match (group, name) {
            ("daily", "time") => json!((at + offset).format("%Y-%m-%d").to_string()),
            ("daily", "weather_code") => json!(if is_wet_day { 63 } else { 3 }),
            ("daily", "temperature_2m_min") => json!(degrees(5.0)),
            ("daily", "temperature_2m_max") => json!(degrees(15.0)),
            ("daily", "precipitation_probability_max") if at.day() == 10 => Value::Null,
            ("daily", "precipitation_probability_max") => json!(if is_wet_day { 90 } else { 5 }),
            ("daily", _) => return None,
            (_, "time") => json!((at + offset).format("%Y-%m-%dT%H:%M").to_string()),
            (_, "temperature_2m") => json!(degrees(10.0)),
            (_, "weather_code") => json!(if rains(at) { 63 } else { 3 }),
            // The sum of the hour before.
            (_, "precipitation") => json!(if rains(at - TimeDelta::hours(1)) { 1.5 } else { 0.0 }),
            (_, "wind_speed_10m") => json!(8.0),
            _ => return None,
        })
    };
    let mut answer = json!({"utc_offset_seconds": offset.num_seconds(), "timezone": zone});
    for (group, step, count) in [("current", 0, 1), ("hourly", 1, days * 24), ("daily", 24, days)] {
        let Some(names) = fields.get(group) else { continue };
        for name in names.split(',').chain(["time"]) {
            let series =
                (0..count).map(|n| value(group, name, midnight + TimeDelta::hours(n * step)));
            let values =
                if group == "current" { value(group, name, now) } else { series.collect() };
            let Some(values) = values else { return refusal("Invalid variable") };
            answer[group][name] = values;
        }
    }
    (200, answer)
}
