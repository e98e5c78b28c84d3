//! From the words for a place to one point on the map, or to the few that they could mean.

use std::cmp::Reverse;

use chrono_tz::Tz;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::{
    base::{clip, one_line, words},
    connectors::web::{ApiError, Place},
    engine::{
        Services,
        tool::{ActionError, ActionResult},
    },
    features::web::clients,
};

/// A place is taken unasked if it has this many times the people of any namesake.
const CLEAR_LEAD: u64 = 5;
/// A namesake in the person's own zone is preferred to one with up to this many times the people.
const HOME_ADVANTAGE: u64 = 15;
const MOST_CHOICES: usize = 4;
const LONGEST_NAME: usize = 60;
/// The name of a place that was given as coordinates.
pub const SHARED_LOCATION: &str = "The location you shared";

/// What people write after a town, and what the weather service calls it.
const SHORT_FORMS: &str = "al alabama|ak alaska|az arizona|ar arkansas|ca california|co colorado|\
    ct connecticut|de delaware|dc district of columbia|fl florida|ga georgia|hi hawaii|id idaho|\
    il illinois|in indiana|ia iowa|ks kansas|ky kentucky|la louisiana|me maine|md maryland|\
    ma massachusetts|mi michigan|mn minnesota|ms mississippi|mo missouri|mt montana|ne nebraska|\
    nv nevada|nh new hampshire|nj new jersey|nm new mexico|ny new york|nc north carolina|\
    nd north dakota|oh ohio|ok oklahoma|or oregon|pa pennsylvania|ri rhode island|\
    sc south carolina|sd south dakota|tn tennessee|tx texas|ut utah|vt vermont|va virginia|\
    wa washington|wv west virginia|wi wisconsin|wy wyoming|on ontario|bc british columbia|\
    qc quebec|ab alberta|usa us|uk gb";

pub enum Found {
    One(Place),
    Several(Vec<Place>),
    None,
}

/// How much the person's zone says about which place they mean.
#[derive(Clone, Copy)]
pub enum Nearness {
    /// They are there.
    Within(Tz),
    Likely(Tz),
}

pub async fn find(services: &Services, text: &str, nearness: Nearness) -> ActionResult<Found> {
    let weather = &clients::of(services).await?.weather;
    if let Some(place) = coordinates(text) {
        return Ok(Found::One(place));
    }
    for (name, regions) in readings(text) {
        let mut places = weather.places(&name).await.map_err(outage)?;
        places.retain(|place| regions.iter().all(|region| is_in(place, region)));
        // The service also matches the start of a name, other languages' names and postcodes.
        if places.iter().any(|place| key(&place.name) == key(&name)) {
            places.retain(|place| key(&place.name) == key(&name));
        }
        if !places.is_empty() {
            return Ok(choose(places.into_iter().map(tidied).collect(), nearness));
        }
    }
    Ok(Found::None)
}

pub fn outage(error: ApiError) -> ActionError {
    tracing::warn!("cannot ask the weather service: {error}");
    ActionError::told("I couldn't get the weather: the weather service is not working just now.")
}

/// "Portland, Maine". Outside a few large countries, the country says more than the region.
pub fn label(place: &Place) -> String {
    let by_region =
        matches!(place.country_code.as_str(), "US" | "CA" | "AU") || place.country.is_empty();
    with_area(place, if by_region { &place.admin1 } else { &place.country })
}

/// As [`label`], for telling namesakes apart.
pub fn label_among(place: &Place, all: &[Place]) -> String {
    match all.iter().filter(|other| label(other) == label(place)).count() {
        1 => label(place),
        _ => with_area(place, &place.admin1),
    }
}

fn with_area(Place { name, .. }: &Place, area: &str) -> String {
    if area.is_empty() || area == name { name.clone() } else { format!("{name}, {area}") }
}

/// The last two decimal numbers, as in a shared location or a map's link. They are rounded to about
/// a kilometre, which is all that a forecast needs.
pub fn coordinates(text: &str) -> Option<Place> {
    let text = text.replace("%2C", ",");
    let numbers = text.split(|c: char| !c.is_ascii_digit() && c != '.' && c != '-');
    let mut decimals =
        numbers.filter(|it| it.contains('.')).filter_map(|it| it.parse::<f64>().ok());
    let (longitude, latitude) = (decimals.next_back()?, decimals.next_back()?);
    let round = |degrees: f64| (degrees * 100.0).round() / 100.0;
    (latitude.abs() <= 90.0 && longitude.abs() <= 180.0 && text.contains(',')).then(|| Place {
        name: SHARED_LOCATION.into(),
        latitude: round(latitude),
        longitude: round(longitude),
        ..Place::default()
    })
}

/// The ways to read `text` as a name and the regions that it lies in. With no comma, its last word
/// or two may be the region.
fn readings(text: &str) -> Vec<(String, Vec<String>)> {
    if let Some((name, regions)) = text.split_once(',') {
        let regions = regions.split(',').map(key).filter(|region| !region.is_empty());
        return vec![(name.trim().into(), regions.collect())];
    }
    let words: Vec<_> = text.split_whitespace().collect();
    let reading = |length| {
        let (name, region) = words.split_at(length);
        (name.join(" "), Vec::from_iter((!region.is_empty()).then(|| key(&region.join(" ")))))
    };
    (1..=words.len()).rev().take(3).map(reading).collect()
}

fn is_in(place: &Place, region: &str) -> bool {
    let long = SHORT_FORMS.split('|').find_map(|it| it.strip_prefix(region)?.strip_prefix(' '));
    let areas = [&place.admin1, &place.country, &place.country_code].map(|area| key(area));
    areas.iter().any(|area| area == region || Some(area.as_str()) == long)
}

/// In lower case, without accents or punctuation.
fn key(name: &str) -> String {
    let plain: String = name.nfd().filter(|c| !is_combining_mark(*c) && *c != '.').collect();
    words(&plain).join(" ")
}

/// The names go into trusted replies and prompts, so they are kept short and plain.
fn tidied(mut place: Place) -> Place {
    for name in [&mut place.name, &mut place.admin1, &mut place.country] {
        name.retain(|c| c.is_alphanumeric() || is_combining_mark(c) || " -'\u{2019}".contains(c));
        *name = clip(&one_line(name), LONGEST_NAME);
    }
    place.country_code.retain(|c| c.is_ascii_uppercase());
    place.timezone = place.zone().map(|zone| zone.name().into()).unwrap_or_default();
    place
}

fn choose(mut places: Vec<Place>, nearness: Nearness) -> Found {
    places.sort_by_key(|place| Reverse(place.population));
    let largest = places[0].population;
    let is_near = |place: &Place| match nearness {
        Nearness::Within(zone) => place.zone() == Some(zone),
        Nearness::Likely(zone) => {
            place.zone() == Some(zone) && place.population.saturating_mul(HOME_ADVANTAGE) >= largest
        }
    };
    // Between two of about the same size, sharing a zone with the person is too weak a hint.
    let is_hint = matches!(nearness, Nearness::Within(_)) || rivals(&places).len() == 1;
    if is_hint && places.iter().any(is_near) {
        places.retain(is_near);
    }
    let mut rivals = rivals(&places);
    if rivals.len() == 1 { Found::One(rivals.remove(0)) } else { Found::Several(rivals) }
}

/// The first of `places`, and those that are not far smaller. Two in one region count as one, since
/// the person could not name them apart.
fn rivals(places: &[Place]) -> Vec<Place> {
    let mut rivals: Vec<Place> = Vec::new();
    for place in
        places.iter().filter(|it| it.population.saturating_mul(CLEAR_LEAD) >= places[0].population)
    {
        let is_twin =
            |it: &Place| it.admin1 == place.admin1 && it.country_code == place.country_code;
        if rivals.len() < MOST_CHOICES && !rivals.iter().any(is_twin) {
            rivals.push(place.clone());
        }
    }
    rivals
}
