//! Where Microsoft is, and calls to Graph for one account. `MICROSOFT_BASE_URL` replaces every host
//! named here.

use std::{ops::ControlFlow, sync::Arc, time::Duration};

use reqwest::{Method, StatusCode};
use serde::{Deserialize, de::DeserializeOwned};
use url::Url;

use crate::{
    base::config::OAuthSettings,
    connectors::{
        error::AccountError,
        oauth::{Call, Client, Service, Session},
        secret::Secret,
        transport::{Intent, RetryAfter},
    },
};

static SERVICE: Service = Service {
    name: "Microsoft",
    rejection,
    longest_pause: Duration::from_secs(20),
    // Graph counts the requests that it turns away, so they would make the pause longer.
    pauses_account: true,
    calls_at_once: 4,
};
/// Without it, an item's id changes when it is moved.
const LASTING_IDS: &str = r#"IdType="ImmutableId""#;
const FOR_EVENTS: &str = r#"IdType="ImmutableId", outlook.body-content-type="text""#;
const MAX_PAGES: usize = 50;

/// The operator's app. Cheap to clone.
#[derive(Clone)]
pub struct Microsoft {
    pub(super) client: Client,
    me: Url,
}

/// Cheap to clone; clones share the access token.
#[derive(Clone)]
pub struct Graph {
    pub(super) session: Arc<Session>,
    pub(super) retry_after: Arc<RetryAfter>,
    me: Url,
    prefer: &'static str,
}

#[derive(Deserialize)]
struct Page<T> {
    value: Vec<T>,
    #[serde(rename = "@odata.nextLink")]
    next: Option<Url>,
}

/// Anything of which only the id is wanted.
#[derive(Deserialize)]
pub struct Named {
    pub id: String,
}

impl Microsoft {
    pub fn new(settings: &OAuthSettings) -> anyhow::Result<Self> {
        // `common` admits both personal and work accounts.
        let login = |step: &str| {
            settings
                .url("https://login.microsoftonline.com", &format!("/common/oauth2/v2.0/{step}"))
        };
        Ok(Self {
            client: Client::new(&SERVICE, settings, login("authorize")?, login("token")?),
            me: settings.url("https://graph.microsoft.com", "/v1.0/me")?,
        })
    }

    pub fn graph(&self, refresh_token: Secret) -> Graph {
        let session = Arc::new(Session::new(&self.client, refresh_token));
        Graph { session, retry_after: Arc::default(), me: self.me.clone(), prefer: LASTING_IDS }
    }
}

impl Graph {
    pub(super) fn for_events(self) -> Self {
        Self { prefer: FOR_EVENTS, ..self }
    }

    /// Starts a call under `/me`.
    pub(super) fn call(&self, method: Method, path: &[&str]) -> Call<'_> {
        Call::new(&self.session, &self.retry_after, method, self.me.clone(), path)
            .header("Prefer", self.prefer)
    }

    pub(super) fn get(&self, path: &[&str]) -> Call<'_> {
        self.call(Method::GET, path)
    }

    /// As [`Self::get`], for an event with its notes as they are stored.
    pub(super) fn get_html(&self, path: &[&str]) -> Call<'_> {
        Call::new(&self.session, &self.retry_after, Method::GET, self.me.clone(), path)
            .header("Prefer", LASTING_IDS)
    }

    /// Starts a call to the address of an upload session.
    pub(super) fn upload(&self, url: Url, piece: Vec<u8>) -> Call<'_> {
        Call::new(&self.session, &self.retry_after, Method::PUT, url, &[])
            .header("Prefer", LASTING_IDS)
            .upload(piece)
    }

    pub(super) fn is_own(&self, url: &Url) -> bool {
        url.origin() == self.me.origin()
    }

    /// Hands `take` each page of a list until it breaks, and says whether that was all of them.
    pub(super) async fn pages<T: DeserializeOwned>(
        &self,
        first: Call<'_>,
        mut take: impl FnMut(Vec<T>) -> ControlFlow<()>,
    ) -> Result<bool, AccountError> {
        let mut call = first;
        for _ in 0..MAX_PAGES {
            let Page::<T> { value, next } = call.send().await?;
            let has_enough = take(value).is_break();
            call = match next {
                None => return Ok(true),
                Some(_) if has_enough => break,
                // The access token goes to Graph and nowhere else.
                Some(next) if !self.is_own(&next) => return Err(AccountError::Unavailable),
                Some(next) => Call::new(&self.session, &self.retry_after, Method::GET, next, &[])
                    .header("Prefer", self.prefer),
            };
        }
        Ok(false)
    }

    /// The items of a short list.
    pub(super) async fn all<T: DeserializeOwned>(
        &self,
        first: Call<'_>,
    ) -> Result<Vec<T>, AccountError> {
        let mut all = Vec::new();
        let take = |page: Vec<T>| {
            all.extend(page);
            ControlFlow::Continue(())
        };
        self.pages(first, take).await?;
        Ok(all)
    }
}

/// Turns "there is no such thing" into `None`.
pub fn existing<T>(answer: Result<T, AccountError>) -> Result<Option<T>, AccountError> {
    match answer {
        Err(AccountError::NotFound | AccountError::Gone) => Ok(None),
        other => other.map(Some),
    }
}

/// Whether the server did not understand a request for a list.
pub fn is_unsupported(error: &AccountError) -> bool {
    [StatusCode::BAD_REQUEST, StatusCode::NOT_FOUND]
        .into_iter()
        .any(|status| *error == Intent::Read.rejected(status))
}

fn rejection(intent: Intent, status: StatusCode, body: &[u8]) -> AccountError {
    #[derive(Deserialize)]
    struct Body {
        error: Details,
    }
    #[derive(Deserialize)]
    struct Details {
        code: String,
    }

    let code = serde_json::from_slice::<Body>(body).map(|body| body.error.code).unwrap_or_default();
    AccountError::refused(match code.as_str() {
        "ErrorInvalidIdMalformed" | "ErrorInvalidId" => return AccountError::NotFound,
        "ErrorDuplicateTransactionId" => return AccountError::AlreadyExists,
        "ErrorIrresolvableConflict" => return AccountError::Conflict,
        "MailboxNotEnabledForRESTAPI" => phrase!(outlook_no_mailbox),
        "ErrorQuotaExceeded" => phrase!(outlook_full),
        "ErrorSendAsDenied" => phrase!(outlook_send_denied),
        "ErrorMessageSizeExceeded" => phrase!(outlook_mail_too_large),
        "TimeZoneNotSupportedException" => phrase!(outlook_unknown_zone),
        "ErrorOccurrenceCrossingBoundary" => {
            phrase!(outlook_crossing)
        }
        _ => return intent.rejected(status),
    })
}
