//! Who answers a search: the operator's SearXNG, else Brave, else the model's own provider.

use std::time::Duration;

use reqwest::Client;
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use url::Url;

use super::api::{ApiError, get_json};
use crate::{
    base::{
        config::{Config, under},
        html,
    },
    llm::{HostedSearch, ModelFailure, SearchHit, SearchQuery, SearchResults, Usage},
};

const BRAVE_URL: &str = "https://api.search.brave.com";
const TIMEOUT: Duration = Duration::from_secs(10);
const LONGEST_SNIPPET: usize = 2_000;

pub enum Searcher {
    Searxng { http: Client, url: String },
    Brave { http: Client, url: String, key: SecretString },
    Hosted(Box<HostedSearch>),
}

/// Every message is safe to log.
#[derive(Debug, thiserror::Error)]
pub enum SearchError {
    #[error(transparent)]
    Api(#[from] ApiError),
    #[error(transparent)]
    Model(#[from] ModelFailure),
    /// The provider answered without a search to show, and bills for it all the same.
    #[error("{failure}")]
    Billed { failure: ModelFailure, usage: Usage, searches: u32 },
    #[error("none of the engines behind it answered")]
    EnginesDown,
}

impl Searcher {
    /// `http` must follow no redirects. `None` if nothing can search.
    pub fn new(config: &Config, http: Client) -> Option<Self> {
        let web = &config.web;
        if let Some(base) = &web.searxng_url {
            return Some(Self::Searxng { http, url: under(base.as_str(), "/search") });
        }
        if let Some(key) = web.brave_api_key.clone() {
            let base = web.brave_base_url.as_ref().map_or(BRAVE_URL, Url::as_str);
            return Some(Self::Brave { http, url: under(base, "/res/v1/web/search"), key });
        }
        HostedSearch::new(&config.models, http).map(Box::new).map(Self::Hosted)
    }

    /// As the costs list it.
    pub fn name(&self) -> &str {
        match self {
            Self::Searxng { .. } => "searxng",
            Self::Brave { .. } => "brave",
            Self::Hosted(hosted) => &hosted.model,
        }
    }

    pub async fn search(&self, query: &SearchQuery<'_>) -> Result<SearchResults, SearchError> {
        match self {
            Self::Hosted(hosted) => match hosted.search(query).await? {
                SearchResults { failure: Some(failure), usage, searches, .. } => {
                    Err(SearchError::Billed { failure, usage, searches })
                }
                found => Ok(found),
            },
            Self::Brave { http, url, key } => {
                let mut fields =
                    vec![("q", query.words), ("count", "8"), ("text_decorations", "false")];
                fields.extend(query.country.map(|country| ("country", country)));
                let request = http.get(url).header("X-Subscription-Token", key.expose_secret());
                let answer: Value = get_json(request.query(&fields), TIMEOUT).await?;
                Ok(results(&answer["web"]["results"], "description"))
            }
            Self::Searxng { http, url } => {
                let fields = [("q", without_commands(query.words)), ("format", "json".into())];
                let answer: Value = get_json(http.get(url).query(&fields), TIMEOUT).await?;
                let found = results(&answer["results"], "content");
                match found.hits.is_empty() && !answer["unresponsive_engines"][0].is_null() {
                    true => Err(SearchError::EnginesDown),
                    false => Ok(found),
                }
            }
        }
    }
}

/// To SearXNG a word such as `!!g` is a command, which sends the query to another site.
fn without_commands(query: &str) -> String {
    let words = query.split_whitespace().map(|word| word.trim_start_matches(['!', ':', '<']));
    words.collect::<Vec<_>>().join(" ")
}

fn results(list: &Value, snippet: &str) -> SearchResults {
    // Titles and snippets may hold tags and character references.
    let text = |value: &Value| html::to_text(value.as_str().unwrap_or_default(), LONGEST_SNIPPET);
    let hits = list.as_array().into_iter().flatten().map(|found| SearchHit {
        title: text(&found["title"]),
        url: found["url"].as_str().unwrap_or_default().into(),
        snippet: text(&found[snippet]),
    });
    SearchResults { hits: hits.collect(), searches: 1, ..SearchResults::default() }
}
