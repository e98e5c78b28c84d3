//! Open-Meteo's forecasts and its search for places.

use std::time::Duration;

use chrono::{DateTime, NaiveDate, NaiveDateTime, TimeDelta, Utc};
use chrono_tz::Tz;
use reqwest::{Client, RequestBuilder};
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::api::{ApiError, get_json};
use crate::base::config::{WebSettings, under};

/// Short, so that a look-up and a forecast fit inside one webhook.
const TIMEOUT: Duration = Duration::from_secs(5);

pub struct OpenMeteo {
    http: Client,
    settings: WebSettings,
}

/// The service leaves out every field that is empty.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Place {
    pub name: String,
    pub latitude: f64,
    pub longitude: f64,
    #[serde(default)]
    pub timezone: String,
    #[serde(default)]
    pub country_code: String,
    #[serde(default)]
    pub country: String,
    /// The state or region.
    #[serde(default)]
    pub admin1: String,
    #[serde(default)]
    pub population: u64,
}

/// Any value may be missing. Conditions are WMO codes.
pub struct Forecast {
    pub temperature_now: Option<f64>,
    pub condition_now: Option<u64>,
    pub days: Vec<Day>,
    pub hours: Vec<Hour>,
}

pub struct Day {
    pub date: NaiveDate,
    pub condition: Option<u64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// Of rain or snow, in percent.
    pub chance: Option<f64>,
}

pub struct Hour {
    pub at: DateTime<Utc>,
    pub condition: Option<u64>,
    pub temperature: Option<f64>,
    /// In millimetres, during the hour that ends `at`.
    pub precipitation: Option<f64>,
    pub wind: Option<f64>,
}

impl Place {
    pub fn zone(&self) -> Option<Tz> {
        self.timezone.parse().ok()
    }
}

impl OpenMeteo {
    pub const MOST_DAYS: i64 = 16;

    pub fn new(settings: &WebSettings, http: Client) -> Self {
        Self { http, settings: settings.clone() }
    }

    /// The places and postcodes that start with `name`.
    pub async fn places(&self, name: &str) -> Result<Vec<Place>, ApiError> {
        #[derive(Deserialize)]
        struct Matches {
            #[serde(default)]
            results: Vec<Place>,
        }

        let request = self.get("geocoding-api", "/v1/search");
        let request = request.query(&[("name", name), ("count", "50"), ("language", "en")]);
        get_json(request, TIMEOUT).await.map(|answer: Matches| answer.results)
    }

    /// For `days` days of `zone`, starting today. With `fahrenheit`, wind is in mph and not km/h.
    pub async fn forecast(
        &self,
        place: &Place,
        zone: Tz,
        days: i64,
        fahrenheit: bool,
    ) -> Result<Forecast, ApiError> {
        let (degrees, speed) = if fahrenheit { ("fahrenheit", "mph") } else { ("celsius", "kmh") };
        let request = self.get("api", "/v1/forecast").query(&[
            ("latitude", place.latitude.to_string().as_str()),
            ("longitude", &place.longitude.to_string()),
            ("timezone", zone.name()),
            ("forecast_days", &days.clamp(1, Self::MOST_DAYS).to_string()),
            ("temperature_unit", degrees),
            ("wind_speed_unit", speed),
            ("current", "temperature_2m,weather_code"),
            ("hourly", "temperature_2m,precipitation,weather_code,wind_speed_10m"),
            (
                "daily",
                "weather_code,temperature_2m_max,temperature_2m_min,precipitation_probability_max",
            ),
        ]);
        read_forecast(&get_json(request, TIMEOUT).await?).ok_or(ApiError::Malformed)
    }

    fn get(&self, host: &str, path: &str) -> RequestBuilder {
        let key = self.settings.open_meteo_api_key.as_ref();
        let base = match (&self.settings.weather_base_url, key) {
            (Some(base), _) => base.to_string(),
            (None, Some(_)) => format!("https://customer-{host}.open-meteo.com"),
            (None, None) => format!("https://{host}.open-meteo.com"),
        };
        let request = self.http.get(under(&base, path));
        match key {
            Some(key) => request.query(&[("apikey", key.expose_secret())]),
            None => request,
        }
    }
}

fn read_forecast(answer: &Value) -> Option<Forecast> {
    let (current, daily, hourly) = (&answer["current"], &answer["daily"], &answer["hourly"]);
    // One offset covers the whole answer, even across a clock change.
    let offset = TimeDelta::try_seconds(answer["utc_offset_seconds"].as_i64()?)?;
    let day = |(index, date): (usize, &Value)| {
        Some(Day {
            date: date.as_str()?.parse().ok()?,
            condition: daily["weather_code"][index].as_u64(),
            low: daily["temperature_2m_min"][index].as_f64(),
            high: daily["temperature_2m_max"][index].as_f64(),
            chance: daily["precipitation_probability_max"][index].as_f64(),
        })
    };
    let hour = |(index, time): (usize, &Value)| {
        let local = NaiveDateTime::parse_from_str(time.as_str()?, "%Y-%m-%dT%H:%M").ok()?;
        Some(Hour {
            at: local.checked_sub_signed(offset)?.and_utc(),
            condition: hourly["weather_code"][index].as_u64(),
            temperature: hourly["temperature_2m"][index].as_f64(),
            precipitation: hourly["precipitation"][index].as_f64(),
            wind: hourly["wind_speed_10m"][index].as_f64(),
        })
    };
    Some(Forecast {
        temperature_now: current["temperature_2m"].as_f64(),
        condition_now: current["weather_code"].as_u64(),
        days: daily["time"].as_array()?.iter().enumerate().map(day).collect::<Option<_>>()?,
        hours: hourly["time"].as_array()?.iter().enumerate().map(hour).collect::<Option<_>>()?,
    })
}
