//! Google accounts, as the keyring sees them.

use async_trait::async_trait;
use secrecy::SecretString;
use serde_json::Value;
use url::Url;

use super::{
    calendar::GoogleCalendar, client::Google, gmail::Gmail, oauth::Permission, session::Session,
};
use crate::{
    base::{Words, config::OAuthSettings},
    connectors::{
        accounts::{Account, Purpose},
        calendar::Calendar,
        error::AccountError,
        mail::Mailbox,
        oauth::Sessions,
        provider::{AccountProvider, Consent, ConsentFlow, Credentials},
        secret::Secret,
    },
};

const KIND: &str = "google";

pub struct GoogleAccounts {
    google: Google,
    sessions: Sessions<Session>,
}

impl GoogleAccounts {
    pub fn new(settings: &OAuthSettings) -> anyhow::Result<Self> {
        Ok(Self { google: Google::new(settings)?, sessions: Sessions::empty() })
    }

    fn session(&self, account: &Account, refresh_token: Secret) -> Session {
        self.sessions.of(account, || self.google.session(refresh_token))
    }
}

#[async_trait]
impl AccountProvider for GoogleAccounts {
    fn kind(&self) -> &'static str {
        KIND
    }

    fn mailbox(&self, account: &Account, secret: Secret) -> Result<Box<dyn Mailbox>, AccountError> {
        Ok(Box::new(Gmail::new(self.session(account, secret))))
    }

    fn calendar(
        &self,
        account: &Account,
        secret: Secret,
    ) -> Result<Box<dyn Calendar>, AccountError> {
        Ok(Box::new(GoogleCalendar::new(self.session(account, secret))))
    }

    fn consent_flows(&self) -> Vec<(&str, &dyn ConsentFlow)> {
        vec![(KIND, self as &dyn ConsentFlow)]
    }

    async fn revoke(&self, secret: Secret) -> Result<(), AccountError> {
        self.google.revoke(&secret.value).await
    }
}

#[async_trait]
impl ConsentFlow for GoogleAccounts {
    fn name(&self) -> &str {
        "Google"
    }

    fn services(&self) -> Words {
        phrase!(google_services)
    }

    async fn consent(&self, callback: &Url) -> Result<Consent, AccountError> {
        Ok(self.google.consent(callback))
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
            return Err(AccountError::refused(phrase!(google_nothing_ticked)));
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
