//! Signing in to Google and calling its APIs. `GOOGLE_BASE_URL` replaces every host named here.

pub mod calendar;
mod gmail;
mod identity;
mod oauth;
mod provider;
mod session;

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use url::Url;

use crate::{
    base::config::{GoogleSettings, under},
    connectors::error::AccountError,
};

pub use gmail::Gmail;
pub use oauth::{Grant, Permission};
pub(crate) use provider::GoogleAccounts;
pub use session::{Api, Session};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(25);

/// The operator's OAuth client. Cheap to clone.
#[derive(Clone)]
pub struct Google {
    oauth: Arc<oauth::Client>,
    hosts: Arc<Hosts>,
    /// Made on first use, since it loads the system's certificates.
    http: Arc<OnceLock<Option<reqwest::Client>>>,
}

/// Where each of Google's services is.
struct Hosts {
    consent: Url,
    token: Url,
    revoke: Url,
    gmail: Url,
    calendar: Url,
}

impl Google {
    pub fn new(settings: &GoogleSettings) -> anyhow::Result<Self> {
        let base_url = settings.base_url.as_ref();
        let at = |host: &str, path: &str| {
            Url::parse(&under(base_url.map_or(host, |base| base.as_str()), path))
        };
        let hosts = Hosts {
            consent: at("https://accounts.google.com", "/o/oauth2/auth")?,
            token: at("https://oauth2.googleapis.com", "/token")?,
            revoke: at("https://oauth2.googleapis.com", "/revoke")?,
            gmail: at("https://gmail.googleapis.com", "/gmail/v1/users/me")?,
            calendar: at("https://www.googleapis.com", "/calendar/v3")?,
        };
        let oauth = oauth::client(&settings.client_id, &settings.client_secret, &hosts);
        Ok(Self { oauth: Arc::new(oauth), hosts: Arc::new(hosts), http: Arc::default() })
    }

    fn http(&self) -> Result<&reqwest::Client, AccountError> {
        let http = self.http.get_or_init(|| {
            reqwest::Client::builder()
                .redirect(reqwest::redirect::Policy::none())
                .connect_timeout(CONNECT_TIMEOUT)
                .timeout(REQUEST_TIMEOUT)
                .build()
                .ok()
        });
        http.as_ref().ok_or_else(AccountError::no_client)
    }
}
