//! Whether the web is used, and who provides searches and the weather.

use secrecy::SecretString;
use url::Url;

use super::{
    source::{ConfigError, Source},
    values,
};

#[derive(Debug, Clone)]
pub struct WebSettings {
    pub is_on: bool,
    pub searxng_url: Option<Url>,
    pub brave_api_key: Option<SecretString>,
    pub brave_base_url: Option<Url>,
    /// Replaces both of Open-Meteo's hosts.
    pub weather_base_url: Option<Url>,
    pub open_meteo_api_key: Option<SecretString>,
}

impl WebSettings {
    pub(super) fn read(source: &mut Source) -> Result<Self, ConfigError> {
        Ok(Self {
            is_on: source.get("WEB_ACCESS", values::switch)?.unwrap_or(true),
            searxng_url: source.get("SEARXNG_URL", values::http_url)?,
            brave_api_key: source.get("BRAVE_API_KEY", values::token)?,
            brave_base_url: source.get("BRAVE_BASE_URL", values::http_url)?,
            weather_base_url: source.get("WEATHER_BASE_URL", values::http_url)?,
            open_meteo_api_key: source.get("OPEN_METEO_API_KEY", values::token)?,
        })
    }
}
