//! Gives a person a connected account without the connect page, and with no text or change of
//! theirs on record.

use textaide::{
    base::{
        PersonId,
        config::{Config, Keys},
    },
    connectors::{
        self, Account, Keyring, Servers, accounts,
        google::{Grant, Permission},
    },
    engine::people,
};

use super::{
    World,
    google::FakeGoogle,
    mail_servers::{self, MailServers},
    radicale::{self, Radicale},
};

/// The setting that lets the service reach the tests' mail and calendar servers.
pub const PRIVATE_HOSTS: (&str, &str) = ("ALLOW_PRIVATE_HOSTS", "true");

impl World {
    /// A world that can reach `google`, and servers on loopback.
    pub async fn with_google(google: &FakeGoogle) -> Self {
        let env = google.env();
        let settings = env.iter().map(|(name, value)| (*name, value.as_str()));
        Self::with(&settings.chain([PRIVATE_HOSTS]).collect::<Vec<_>>()).await
    }

    /// Mail and calendar, with everything granted.
    pub async fn connect_google(&self, phone: &str, google: &FakeGoogle, address: &str) {
        let refresh_token = google.grant(address, &Permission::ALL).into();
        let grant = Grant { refresh_token, scopes: Permission::ALL.into() };
        self.connect(phone, |keyring, person| keyring.google_account(person, address, &grant))
            .await;
    }

    pub async fn connect_imap(&self, phone: &str, servers: &MailServers) {
        let mailbox = servers.mailbox();
        let mail = Some(connectors::MailServers { imap: mailbox.imap, smtp: mailbox.smtp });
        let servers = Servers { username: mailbox.login.username, mail, caldav: None };
        self.connect_password(phone, mail_servers::ADDRESS, &servers, mail_servers::PASSWORD).await;
    }

    /// Under an address of its own, so that it can stand beside [`Self::connect_imap`]'s account.
    pub async fn connect_caldav(&self, phone: &str, server: &Radicale) {
        let caldav = Some(server.url.clone());
        let servers = Servers { username: radicale::USER.into(), mail: None, caldav };
        self.connect_password(phone, "ann@calendar.example", &servers, radicale::PASSWORD).await;
    }

    async fn connect_password(&self, phone: &str, address: &str, servers: &Servers, secret: &str) {
        self.connect(phone, |keyring, person| {
            keyring.password_account(person, address, servers, &secret.into())
        })
        .await;
    }

    async fn connect(&self, phone: &str, account: impl FnOnce(&Keyring, PersonId) -> Account) {
        let config = Config::from_pairs(self.settings.clone()).unwrap();
        let keyring = Keyring::new(&config, &Keys::load(&config).unwrap()).unwrap();
        let (phone, now) = (phone.parse().unwrap(), self.clock.now());
        let conn = &mut *self.pool().acquire().await.unwrap();
        let person = match people::owner(conn, &phone).await.unwrap() {
            Some(person) => person,
            None => {
                people::enrol(conn, &phone, config.default_timezone.unwrap(), now).await.unwrap()
            }
        };
        accounts::save(conn, &account(&keyring, person), now).await.unwrap();
    }
}
