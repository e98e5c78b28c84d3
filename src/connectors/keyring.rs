//! Turns a sign-in into a stored account, and a stored account into its mailbox and calendars.
//! Secrets are sealed and opened here and nowhere else.

use std::{
    collections::HashMap,
    sync::{Mutex, OnceLock, PoisonError},
    time::{Duration, Instant},
};

use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use super::{
    accounts::{Account, AccountKind},
    caldav::CalDav,
    calendar::Calendar,
    error::AccountError,
    google::{Gmail, Google, Grant, Permission, Session, calendar::GoogleCalendar},
    imap::{ImapMailbox, Login, Server},
    mail::Mailbox,
    vault::Vault,
};
use crate::{
    app::cli::eval::{SampleCalendar, SampleMailbox},
    base::{
        AccountId, HostGuard, PersonId,
        config::{Config, Keys},
    },
};

/// As long as Google's access tokens last.
const SESSION_LIFETIME: Duration = Duration::from_secs(3600);

pub struct Keyring {
    pub vault: Vault,
    /// `None` when the operator has set up no OAuth client.
    pub google: Option<Google>,
    allow_private_hosts: bool,
    /// Made on first use, since it loads the system's certificates.
    guard: OnceLock<Option<HostGuard>>,
    /// By sealed secret, so that a reconnected account never gets its old session.
    sessions: Mutex<HashMap<Vec<u8>, (Session, Instant)>>,
    /// Set by `textaide eval` alone.
    samples: Mutex<Option<Samples>>,
}

#[derive(Clone)]
pub struct Samples {
    pub mailbox: SampleMailbox,
    pub calendar: SampleCalendar,
}

/// Where an account with an app password is kept.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Servers {
    pub username: String,
    pub mail: Option<MailServers>,
    pub caldav: Option<Url>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MailServers {
    pub imap: Server,
    pub smtp: Server,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    Imap,
    Smtp,
    CalDav,
}

impl Keyring {
    pub fn new(config: &Config, keys: &Keys) -> anyhow::Result<Self> {
        Ok(Self {
            vault: Vault::new(&keys.secret_key),
            google: config.google.as_ref().map(Google::new).transpose()?,
            allow_private_hosts: config.allow_private_hosts,
            guard: OnceLock::new(),
            sessions: Mutex::default(),
            samples: Mutex::default(),
        })
    }

    /// From now on every account opens as `samples`, and no service is reached.
    pub fn open_only(&self, samples: Samples) {
        *self.samples.lock().unwrap_or_else(PoisonError::into_inner) = Some(samples);
    }

    fn samples(&self) -> Option<Samples> {
        self.samples.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// An account that is ready to be stored, and serves only what was granted.
    pub fn google_account(&self, person: PersonId, address: &str, grant: &Grant) -> Account {
        let granted = |scope| grant.scopes.contains(&scope);
        Account {
            reads_mail: granted(Permission::ReadMail),
            // Google's permission to draft covers sending too, but unticking "send" means no.
            sends_mail: granted(Permission::SendMail),
            has_calendar: granted(Permission::Events),
            ..self.sealed(person, AccountKind::Google, address, &grant.refresh_token)
        }
    }

    /// An account that is ready to be stored.
    pub fn password_account(
        &self,
        person: PersonId,
        address: &str,
        servers: &Servers,
        password: &SecretString,
    ) -> Account {
        Account {
            servers: json!(servers),
            reads_mail: servers.mail.is_some(),
            sends_mail: servers.mail.is_some(),
            has_calendar: servers.caldav.is_some(),
            ..self.sealed(person, AccountKind::Password, address, password)
        }
    }

    pub fn mailbox(&self, account: &Account) -> Result<Box<dyn Mailbox>, AccountError> {
        if let Some(samples) = self.samples() {
            return Ok(Box::new(samples.mailbox));
        }
        Ok(match account.kind {
            AccountKind::Google => Box::new(Gmail::new(self.session(account)?)),
            AccountKind::Password => Box::new(self.imap(account)?),
        })
    }

    pub fn calendar(&self, account: &Account) -> Result<Box<dyn Calendar>, AccountError> {
        if let Some(samples) = self.samples() {
            return Ok(Box::new(samples.calendar));
        }
        if account.kind == AccountKind::Google {
            return Ok(Box::new(GoogleCalendar::new(self.session(account)?)));
        }
        let Servers { username, caldav, .. } = servers(account)?;
        let url = caldav.ok_or(AccountError::NotFound)?;
        Ok(Box::new(CalDav::new(self.guard()?, url, &username, self.secret(account)?)))
    }

    /// Signs in to each server of an account with an app password, and says which failed and how.
    pub async fn check(&self, account: &Account) -> Vec<(Protocol, AccountError)> {
        let imap = async { self.imap(account)?.check_reading().await };
        let smtp = async { self.imap(account)?.check_sending().await };
        let caldav = async {
            let found = !self.calendar(account)?.calendars().await?.is_empty();
            found.then_some(()).ok_or_else(|| AccountError::refused("it holds no calendar"))
        };
        let (imap, smtp, caldav) = tokio::join!(imap, smtp, caldav);
        let checks = [
            (Protocol::Imap, account.reads_mail, imap),
            (Protocol::Smtp, account.sends_mail, smtp),
            (Protocol::CalDav, account.has_calendar, caldav),
        ];
        let wanted = checks.into_iter().filter(|&(_, wanted, _)| wanted);
        wanted.filter_map(|(protocol, _, result)| Some((protocol, result.err()?))).collect()
    }

    fn imap(&self, account: &Account) -> Result<ImapMailbox, AccountError> {
        let Servers { username, mail, .. } = servers(account)?;
        let MailServers { imap, smtp } = mail.ok_or(AccountError::NotFound)?;
        let login = Login { username, password: self.secret(account)? };
        Ok(ImapMailbox { guard: self.guard()?, imap, smtp, login })
    }

    /// Tells Google that its grant is no longer wanted. An app password cannot be handed back.
    pub async fn revoke(&self, account: &Account) -> Result<(), AccountError> {
        match account.kind {
            AccountKind::Google => self.google()?.revoke(&self.secret(account)?).await,
            AccountKind::Password => Ok(()),
        }
    }

    fn sealed(
        &self,
        person: PersonId,
        kind: AccountKind,
        address: &str,
        secret: &SecretString,
    ) -> Account {
        Account {
            id: AccountId(0),
            person,
            kind,
            address: address.to_lowercase(),
            servers: Value::Null,
            secret: self.vault.seal(person, secret),
            reads_mail: false,
            sends_mail: false,
            has_calendar: false,
            needs_reconnect: false,
        }
    }

    fn secret(&self, account: &Account) -> Result<SecretString, AccountError> {
        if account.needs_reconnect {
            return Err(AccountError::Reconnect);
        }
        // Not `Reconnect`, which is remembered: restoring the key must bring the account back.
        self.vault.open(account.person, &account.secret).ok_or_else(|| {
            AccountError::refused("this server's SECRET_KEY has changed; /connect adds it again")
        })
    }

    fn session(&self, account: &Account) -> Result<Session, AccountError> {
        let (google, refresh_token) = (self.google()?, self.secret(account)?);
        let mut sessions = self.sessions.lock().unwrap_or_else(PoisonError::into_inner);
        sessions.retain(|_, (_, since)| since.elapsed() < SESSION_LIFETIME);
        let fresh = || (google.session(refresh_token), Instant::now());
        Ok(sessions.entry(account.secret.clone()).or_insert_with(fresh).0.clone())
    }

    fn google(&self) -> Result<&Google, AccountError> {
        let unset = || AccountError::refused("this server is no longer set up for Google");
        self.google.as_ref().ok_or_else(unset)
    }

    fn guard(&self) -> Result<HostGuard, AccountError> {
        let guard = self.guard.get_or_init(|| HostGuard::new(self.allow_private_hosts).ok());
        guard.clone().ok_or_else(AccountError::no_client)
    }
}

fn servers(account: &Account) -> Result<Servers, AccountError> {
    Servers::deserialize(&account.servers).map_err(|_| AccountError::Reconnect)
}
