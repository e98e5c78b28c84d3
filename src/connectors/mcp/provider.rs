//! People's accounts at MCP servers, as the keyring sees them.

use std::sync::Arc;

use async_trait::async_trait;

use super::{
    grant::{Grant, Held},
    sign_in::{KIND, SignIn, guarded},
};
use crate::connectors::{
    accounts::Account,
    calendar::Calendar,
    error::AccountError,
    mail::Mailbox,
    provider::{AccountProvider, ConsentFlow},
    secret::Secret,
};

pub(super) struct McpAccounts {
    pub sign_ins: Vec<Arc<SignIn>>,
    pub allow_private_hosts: bool,
}

#[async_trait]
impl AccountProvider for McpAccounts {
    fn kind(&self) -> &'static str {
        KIND
    }

    fn mailbox(&self, _: &Account, _: Secret) -> Result<Box<dyn Mailbox>, AccountError> {
        Err(AccountError::NotFound)
    }

    fn calendar(&self, _: &Account, _: Secret) -> Result<Box<dyn Calendar>, AccountError> {
        Err(AccountError::NotFound)
    }

    fn consent_flows(&self) -> Vec<(&str, &dyn ConsentFlow)> {
        self.sign_ins.iter().map(|it| (it.key.as_str(), &**it as &dyn ConsentFlow)).collect()
    }

    /// The tokens go back to where they came from, even if the server is no longer listed.
    async fn revoke(&self, secret: Secret) -> Result<(), AccountError> {
        let grant = Grant::read(&secret.value)?;
        let listed = self.sign_ins.iter().filter(|it| it.read::<Held>(&secret.value).is_ok());
        let mut clients = listed.map(|it| it.registration(&grant.authority));
        let client = clients.find(|it| it.client_secret.is_some());
        let client = client.unwrap_or_else(|| grant.authority.registration.clone());
        let route = guarded(self.allow_private_hosts)?;
        grant.revoke(&client, &route).await
    }

    /// The address is the server's name, which is the same for everyone.
    fn address_names_holder(&self) -> bool {
        false
    }
}
