//! What every kind of account can do. Code outside `connectors` never asks which kind it has.

use async_trait::async_trait;
use secrecy::SecretString;
use serde_json::Value;
use url::Url;

use super::{
    accounts::{Account, Purpose},
    calendar::Calendar,
    error::AccountError,
    mail::Mailbox,
    secret::Secret,
};
use crate::base::Words;

/// Where to send the person, and what to keep until they come back.
pub struct Consent {
    pub url: Url,
    pub state: String,
    /// The PKCE verifier, with anything else that the flow needs to finish. It is kept sealed.
    pub verifier: SecretString,
}

#[async_trait]
pub trait AccountProvider: Send + Sync {
    /// What its accounts are stored as.
    fn kind(&self) -> &'static str;

    /// The mailbox refreshes its own access for as long as `secret` works, and stores any secret
    /// that takes its place.
    fn mailbox(&self, account: &Account, secret: Secret) -> Result<Box<dyn Mailbox>, AccountError>;

    fn calendar(
        &self,
        account: &Account,
        secret: Secret,
    ) -> Result<Box<dyn Calendar>, AccountError>;

    /// How people connect, if it is on the provider's own page and not by a form of ours. Each
    /// way comes with the key that names it in addresses.
    fn consent_flows(&self) -> Vec<(&str, &dyn ConsentFlow)> {
        Vec::new()
    }

    /// Signs in to each server of a new account, and says which failed and how.
    async fn check(&self, _: &Account, _secret: Secret) -> Vec<(Protocol, AccountError)> {
        Vec::new()
    }

    /// Tells the provider that the secret is no longer wanted, where it can be told.
    async fn revoke(&self, _secret: Secret) -> Result<(), AccountError> {
        Ok(())
    }

    /// Whether two sign-ins with one address are to the same account, so that revoking one may
    /// end the other.
    fn address_names_holder(&self) -> bool {
        true
    }

    /// What is left for a person to do once they have disconnected.
    fn parting_advice(&self) -> Words {
        Words::default()
    }
}

/// Connecting by OAuth. The provider sends the person back to `callback`.
#[async_trait]
pub trait ConsentFlow: Send + Sync {
    /// Such as "Google".
    fn name(&self) -> &str;

    /// Such as "Gmail and Google Calendar".
    fn services(&self) -> Words;

    /// Whether the connect page lists it.
    fn is_offered(&self) -> bool {
        true
    }

    async fn consent(&self, callback: &Url) -> Result<Consent, AccountError>;

    /// Judges the `iss` that came back with the code, before the code is sent anywhere.
    fn check_issuer(&self, _verifier: &SecretString, _: Option<&str>) -> Result<(), AccountError> {
        Ok(())
    }

    async fn complete(
        &self,
        code: &str,
        verifier: &SecretString,
        callback: &Url,
    ) -> Result<Credentials, AccountError>;
}

/// The path that the flow with this key sends people back to, with no leading slash.
pub fn callback_path(key: &str) -> String {
    format!("auth/{key}/callback")
}

/// A sign-in, before it is sealed and stored.
pub struct Credentials {
    pub kind: &'static str,
    pub address: String,
    pub secret: SecretString,
    /// Whatever else the provider needs to open the account.
    pub servers: Value,
    pub serves: Vec<Purpose>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    Imap,
    Smtp,
    CalDav,
}
