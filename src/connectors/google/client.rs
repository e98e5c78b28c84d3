//! Where Google is, and who we are to it. `GOOGLE_BASE_URL` replaces every host named here.

use std::{sync::Arc, time::Duration};

use reqwest::StatusCode;
use serde::Deserialize;
use url::Url;

use crate::{
    base::config::OAuthSettings,
    connectors::{
        error::AccountError,
        oauth::{Client, Service},
        transport::Intent,
    },
};

static SERVICE: Service = Service {
    name: "Google",
    rejection,
    longest_pause: Duration::from_secs(5),
    pauses_account: false,
    calls_at_once: 50,
};

/// The operator's OAuth client. Cheap to clone.
#[derive(Clone)]
pub struct Google {
    pub(super) client: Client,
    pub(super) hosts: Arc<Hosts>,
}

/// Where each of Google's services is.
pub(super) struct Hosts {
    pub revoke: Url,
    pub gmail: Url,
    pub gmail_upload: Url,
    pub calendar: Url,
}

impl Google {
    pub fn new(settings: &OAuthSettings) -> anyhow::Result<Self> {
        let hosts = Hosts {
            revoke: settings.url("https://oauth2.googleapis.com", "/revoke")?,
            gmail: settings.url("https://gmail.googleapis.com", "/gmail/v1/users/me")?,
            gmail_upload: settings
                .url("https://gmail.googleapis.com", "/upload/gmail/v1/users/me")?,
            calendar: settings.url("https://www.googleapis.com", "/calendar/v3")?,
        };
        let consent = settings.url("https://accounts.google.com", "/o/oauth2/auth")?;
        let token = settings.url("https://oauth2.googleapis.com", "/token")?;
        Ok(Self { client: Client::new(&SERVICE, settings, consent, token), hosts: Arc::new(hosts) })
    }
}

/// Google uses 403 for several things, told apart by `error.errors[].reason`.
fn rejection(intent: Intent, status: StatusCode, body: &[u8]) -> AccountError {
    #[derive(Deserialize)]
    struct Body {
        error: Details,
    }
    #[derive(Deserialize)]
    struct Details {
        errors: Vec<Detail>,
    }
    #[derive(Deserialize)]
    struct Detail {
        reason: String,
    }

    let details = serde_json::from_slice::<Body>(body).map(|body| body.error.errors);
    let reason = details.iter().flatten().next().map(|detail| detail.reason.as_str());
    match (status, reason) {
        (StatusCode::FORBIDDEN, Some("rateLimitExceeded" | "userRateLimitExceeded")) => {
            AccountError::Unavailable
        }
        (StatusCode::FORBIDDEN, Some("dailyLimitExceeded" | "quotaExceeded")) => {
            AccountError::refused(phrase!(google_usage_limit))
        }
        (StatusCode::FORBIDDEN, Some("insufficientPermissions")) => AccountError::NotGranted,
        (StatusCode::FORBIDDEN, Some("accessNotConfigured")) => {
            AccountError::refused(phrase!(google_api_off))
        }
        _ => intent.rejected(status),
    }
}
