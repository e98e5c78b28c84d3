//! Google accounts, as the keyring sees them.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use async_trait::async_trait;
use parking_lot::Mutex;
use secrecy::SecretString;
use serde_json::Value;
use url::Url;

use super::{
    calendar::GoogleCalendar, client::Google, gmail::Gmail, oauth::Permission, session::Session,
};
use crate::{
    base::config::GoogleSettings,
    connectors::{
        accounts::{Account, Purpose},
        calendar::Calendar,
        error::AccountError,
        mail::Mailbox,
        provider::{AccountProvider, Consent, ConsentFlow, Credentials},
    },
};

const KIND: &str = "google";
/// As long as Google's access tokens last.
const SESSION_LIFETIME: Duration = Duration::from_secs(3600);

pub struct GoogleAccounts {
    google: Google,
    /// By sealed secret, so that a reconnected account never gets its old session.
    sessions: Mutex<HashMap<Vec<u8>, (Session, Instant)>>,
}

impl GoogleAccounts {
    pub fn new(settings: &GoogleSettings) -> anyhow::Result<Self> {
        Ok(Self { google: Google::new(settings)?, sessions: Mutex::default() })
    }

    fn session(&self, account: &Account, refresh_token: SecretString) -> Session {
        let mut sessions = self.sessions.lock();
        sessions.retain(|_, (_, since)| since.elapsed() < SESSION_LIFETIME);
        let fresh = || (self.google.session(refresh_token), Instant::now());
        sessions.entry(account.secret.clone()).or_insert_with(fresh).0.clone()
    }
}

#[async_trait]
impl AccountProvider for GoogleAccounts {
    fn kind(&self) -> &'static str {
        KIND
    }

    fn mailbox(
        &self,
        account: &Account,
        secret: SecretString,
    ) -> Result<Box<dyn Mailbox>, AccountError> {
        Ok(Box::new(Gmail::new(self.session(account, secret))))
    }

    fn calendar(
        &self,
        account: &Account,
        secret: SecretString,
    ) -> Result<Box<dyn Calendar>, AccountError> {
        Ok(Box::new(GoogleCalendar::new(self.session(account, secret))))
    }

    fn consent_flow(&self) -> Option<&dyn ConsentFlow> {
        Some(self)
    }

    async fn revoke(&self, secret: SecretString) -> Result<(), AccountError> {
        self.google.revoke(&secret).await
    }
}

#[async_trait]
impl ConsentFlow for GoogleAccounts {
    fn name(&self) -> &'static str {
        "Google"
    }

    fn services(&self) -> &'static str {
        "Gmail and Google Calendar"
    }

    fn consent(&self, callback: &Url) -> Consent {
        self.google.consent(callback)
    }

    async fn complete(
        &self,
        code: &str,
        verifier: &SecretString,
        callback: &Url,
    ) -> Result<Credentials, AccountError> {
        let grant = self.google.exchange(code, verifier, callback).await?;
        let needs = [
            (Purpose::ReadMail, Permission::ReadMail),
            // Google's permission to draft covers sending too, but unticking "send" means no.
            (Purpose::SendMail, Permission::SendMail),
            (Purpose::Calendar, Permission::Events),
        ];
        let granted = needs.into_iter().filter(|(_, needed)| grant.scopes.contains(needed));
        let serves: Vec<_> = granted.map(|(purpose, _)| purpose).collect();
        if serves.is_empty() {
            return Err(AccountError::refused("neither mail nor calendar was ticked"));
        }
        let address = self.google.address_of(&grant).await?.to_string();
        Ok(Credentials {
            kind: KIND,
            address,
            secret: grant.refresh_token,
            servers: Value::Null,
            serves,
        })
    }
}
