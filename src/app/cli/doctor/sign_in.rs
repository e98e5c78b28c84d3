//! The OAuth clients through which people connect their mail and calendars.

use url::Url;

use super::finding::{Finding, Subject};
use crate::{
    base::config::Config,
    connectors::{AccountError, configured_providers, provider},
};

struct Advice {
    kind: &'static str,
    off: &'static str,
    passed: &'static str,
    fix: &'static str,
}

const ADVICE: [Advice; 2] = [
    Advice {
        kind: "google",
        off: "GOOGLE_CLIENT_ID and GOOGLE_CLIENT_SECRET add Gmail and Calendar",
        passed: "the client works",
        fix: "Copy GOOGLE_CLIENT_ID and GOOGLE_CLIENT_SECRET from Google Cloud's Credentials \
              page, and check the network.",
    },
    Advice {
        kind: "microsoft",
        off: "MICROSOFT_CLIENT_ID and MICROSOFT_CLIENT_SECRET add Outlook and Hotmail",
        // Unlike Google, it may turn a code down before it looks at the client.
        passed: "Microsoft answers, though only a first sign-in proves the app and its secret",
        fix: "Copy MICROSOFT_CLIENT_ID and MICROSOFT_CLIENT_SECRET from the app's registration in \
              Microsoft Entra, see that the secret has not expired, and check the network.",
    },
];

pub async fn check(config: &Config) -> Vec<Finding> {
    let mut findings = Vec::new();
    for Advice { kind, off, passed, fix } in ADVICE {
        let subject = Subject(kind);
        findings.push(match try_client(config, kind).await {
            Ok(None) => subject.off(off),
            Ok(Some(url)) => subject.passed(format!("{passed}; its redirect URIs must list {url}")),
            Err(error) => subject.failed(error, fix),
        });
    }
    findings
}

/// Redeems a code that cannot be valid, which fails in another way if the client is rejected.
/// Returns the redirect URI, or `None` if this kind is not set up.
async fn try_client(config: &Config, kind: &str) -> anyhow::Result<Option<Url>> {
    let providers = configured_providers(config)?;
    let found = providers.iter().flat_map(|it| it.consent_flows()).find(|(key, _)| *key == kind);
    let Some((_, flow)) = found else { return Ok(None) };
    let callback = Url::parse(&config.link(config.bind, &provider::callback_path(kind)))?;
    let consent = flow.consent(&callback).await?;
    match flow.complete("no-code", &consent.verifier, &callback).await {
        Ok(_) | Err(AccountError::Reconnect) => Ok(Some(callback)),
        Err(error) => Err(error.into()),
    }
}
