//! Turns a sign-in into a stored account, and a stored account into its mailbox and calendars.
//! Secrets are sealed and opened only here and in [`Secret`].

use sqlx::PgPool;
use uuid::Uuid;

use super::{
    accounts::{Account, Purpose},
    calendar::Calendar,
    error::AccountError,
    google::GoogleAccounts,
    mail::Mailbox,
    microsoft::MicrosoftAccounts,
    password::AppPasswords,
    provider::{AccountProvider, ConsentFlow, Credentials, Protocol},
    secret::Secret,
    vault::Vault,
};
use crate::base::{AccountId, PersonId, Words, config::Config};

pub type Providers = Vec<Box<dyn AccountProvider>>;

pub struct Keyring {
    pub vault: Vault,
    providers: Providers,
    /// Where a secret that its provider replaces is stored.
    pool: PgPool,
}

/// The providers that the settings allow for.
pub fn configured_providers(config: &Config) -> anyhow::Result<Providers> {
    let mut providers: Providers = vec![Box::new(AppPasswords::new(config.allow_private_hosts))];
    if let Some(settings) = &config.google {
        providers.push(Box::new(GoogleAccounts::new(settings)?));
    }
    if let Some(settings) = &config.microsoft {
        providers.push(Box::new(MicrosoftAccounts::new(settings)?));
    }
    Ok(providers)
}

impl Keyring {
    pub fn new(vault: Vault, providers: Providers, pool: PgPool) -> Self {
        Self { vault, providers, pool }
    }

    /// The ways to connect on a provider's own page, each with its key.
    pub fn consent_flows(&self) -> Vec<(&str, &dyn ConsentFlow)> {
        self.providers.iter().flat_map(|it| it.consent_flows()).collect()
    }

    pub fn consent_flow(&self, key: &str) -> Option<&dyn ConsentFlow> {
        self.consent_flows().into_iter().find(|(its, _)| *its == key).map(|(_, flow)| flow)
    }

    /// An account that is ready to be stored.
    pub fn seal(&self, person: PersonId, credentials: Credentials) -> Account {
        let Credentials { kind, address, secret, servers, serves } = credentials;
        Account {
            id: AccountId(0),
            person,
            kind: kind.into(),
            address: address.to_lowercase(),
            servers,
            secret: self.vault.seal(person, &secret),
            sign_in: Uuid::new_v4(),
            reads_mail: serves.contains(&Purpose::ReadMail),
            sends_mail: serves.contains(&Purpose::SendMail),
            has_calendar: serves.contains(&Purpose::Calendar),
            needs_reconnect: false,
        }
    }

    pub fn mailbox(&self, account: &Account) -> Result<Box<dyn Mailbox>, AccountError> {
        self.provider(&account.kind)?.mailbox(account, self.secret(account)?)
    }

    pub fn calendar(&self, account: &Account) -> Result<Box<dyn Calendar>, AccountError> {
        self.provider(&account.kind)?.calendar(account, self.secret(account)?)
    }

    pub async fn check(
        &self,
        account: &Account,
    ) -> Result<Vec<(Protocol, AccountError)>, AccountError> {
        Ok(self.provider(&account.kind)?.check(account, self.secret(account)?).await)
    }

    pub async fn revoke(&self, account: &Account) -> Result<(), AccountError> {
        self.provider(&account.kind)?.revoke(self.secret(account)?).await
    }

    /// Whether revoking it may end other sign-ins that have the same address.
    pub fn may_revoke_others(&self, account: &Account) -> bool {
        self.provider(&account.kind).is_ok_and(|it| it.address_names_holder())
    }

    pub fn parting_advice(&self, account: &Account) -> Words {
        self.provider(&account.kind).map(AccountProvider::parting_advice).unwrap_or_default()
    }

    fn provider(&self, kind: &str) -> Result<&dyn AccountProvider, AccountError> {
        let found = self.providers.iter().find(|provider| provider.kind() == kind);
        let unset = || AccountError::refused(phrase!(service_provider_unset));
        found.map(AsRef::as_ref).ok_or_else(unset)
    }

    pub(super) fn secret(&self, account: &Account) -> Result<Secret, AccountError> {
        if account.needs_reconnect {
            return Err(AccountError::Reconnect);
        }
        // Not `Reconnect`, which is remembered: restoring the key must bring the account back.
        Secret::open(account, &self.vault, &self.pool)
            .ok_or_else(|| AccountError::refused(phrase!(service_key_changed)))
    }
}
