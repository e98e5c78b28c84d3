//! Whether a search and a forecast really come back.

use chrono_tz::Tz;

use super::finding::{Finding, Subject};
use crate::{
    base::config::Config,
    connectors::web::{ApiError, OpenMeteo, Place, SearchError, Searcher},
    llm::SearchQuery,
};

const SEARCH: Subject = Subject("search");
const WEATHER: Subject = Subject("weather");

pub async fn check(config: &Config, http: &reqwest::Client) -> Vec<Finding> {
    if !config.web.is_on {
        return vec![
            Subject("web").off("WEB_ACCESS has turned off searches, links and the weather"),
        ];
    }
    let (search, weather) = tokio::join!(search(config, http), weather(config, http));
    vec![search, weather]
}

async fn search(config: &Config, http: &reqwest::Client) -> Finding {
    let Some(searcher) = Searcher::new(config, http.clone()) else {
        return SEARCH.off("SEARXNG_URL, BRAVE_API_KEY or an Anthropic or OpenAI key adds it");
    };
    let query = SearchQuery {
        words: "current time in London",
        town: None,
        country: None,
        zone: Tz::Europe__London,
    };
    let name = searcher.name();
    let error = match searcher.search(&query).await {
        Ok(_) => return SEARCH.passed(format!("{name} answered a search")),
        // The operator asked only for a model, and the rest works without its search.
        Err(SearchError::Model(failure) | SearchError::Billed { failure, .. }) => {
            return SEARCH.warning(
                format!("{name} could not search: {}", failure.for_operator()),
                "Allow web search in the provider's console, or set SEARXNG_URL or BRAVE_API_KEY.",
            );
        }
        Err(error) => error,
    };
    let fix = match (&searcher, &error) {
        (Searcher::Brave { .. }, SearchError::Api(ApiError::Status(429))) => {
            "Try again later, or raise the limits of your plan with Brave."
        }
        (Searcher::Brave { .. }, _) => "Check BRAVE_API_KEY, and the network.",
        (_, SearchError::Api(ApiError::Status(403))) => {
            "Add json to search.formats in SearXNG's settings.yml."
        }
        (_, SearchError::Api(ApiError::Status(429))) => {
            "Set server.limiter to false in SearXNG's settings.yml."
        }
        (_, SearchError::EnginesDown) => "Check SearXNG's engines, and its own network.",
        _ => "Check SEARXNG_URL, and that SearXNG is running.",
    };
    SEARCH.failed(format!("{name}: {error}"), fix)
}

async fn weather(config: &Config, http: &reqwest::Client) -> Finding {
    let web = &config.web;
    if web.weather_base_url.is_none() && web.open_meteo_api_key.is_none() {
        return WEATHER.passed(
            "Open-Meteo's free service needs no setting (not tried; non-commercial use only)",
        );
    }
    let service = OpenMeteo::new(web, http.clone());
    let london = Place { latitude: 51.5, longitude: -0.13, ..Place::default() };
    let forecast = service.forecast(&london, Tz::Europe__London, 1, false);
    match tokio::try_join!(service.places("London"), forecast) {
        Ok(_) => WEATHER.passed("Open-Meteo found a place and gave a forecast"),
        Err(error) => WEATHER.failed(
            format!("Open-Meteo: {error}"),
            "Check OPEN_METEO_API_KEY, WEATHER_BASE_URL and the network.",
        ),
    }
}
