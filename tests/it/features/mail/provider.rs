//! One account's mail at any kind of provider, so that a test can hold them all to one promise.

use axum::http::Method;
use chrono::{DateTime, Utc};
use textaide::connectors::{google::Gmail, mail::Mailbox, microsoft::OutlookMail};

use crate::support::{
    ANN, World,
    accounts::PRIVATE_HOSTS,
    google::{FakeGoogle, Fault},
    mail_servers::{ADDRESS, ARCHIVE, DRAFTS, INBOX, MailServers, SENT},
    microsoft::FakeMicrosoft,
};

pub enum Provider {
    Google(FakeGoogle),
    Imap(Box<MailServers>),
    Microsoft(FakeMicrosoft),
}

#[derive(Clone, Copy)]
pub enum Shelf {
    Unread,
    Read,
    Archived,
    Sent,
}

/// Makes `name::on_gmail`, `name::on_imap` and `name::on_outlook` from `async fn name(Provider)`.
macro_rules! on_every_provider {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use $crate::features::mail::provider::Provider;

            #[tokio::test]
            async fn on_gmail() {
                super::$test(Provider::google().await).await;
            }

            #[tokio::test]
            async fn on_imap() {
                super::$test(Provider::imap().await).await;
            }

            #[tokio::test]
            async fn on_outlook() {
                super::$test(Provider::microsoft().await).await;
            }
        }
    )*};
}
pub(crate) use on_every_provider;

pub fn at(instant: &str) -> DateTime<Utc> {
    instant.parse().unwrap()
}

pub fn mail(from: &str, subject: &str, body: &str) -> String {
    let id = uuid::Uuid::new_v4().simple();
    format!(
        "From: {from}\r\nTo: {ADDRESS}\r\nSubject: {subject}\r\nMessage-ID: <{id}@example.org>\r\n\
         Content-Type: text/plain; charset=utf-8\r\n\r\n{body}\r\n"
    )
}

impl Provider {
    pub async fn google() -> Self {
        Self::Google(FakeGoogle::start().await)
    }

    pub async fn imap() -> Self {
        Self::Imap(Box::new(MailServers::start().await))
    }

    pub async fn microsoft() -> Self {
        Self::Microsoft(FakeMicrosoft::start().await)
    }

    /// The server takes the next mail, and then fails or hangs.
    pub fn disturb_send(&self, fault: Fault) {
        match (self, fault) {
            (Self::Google(google), _) => google.fail_next(Method::POST, "/send", fault),
            (Self::Microsoft(microsoft), _) => microsoft.fail_next(Method::POST, "/send", fault),
            (Self::Imap(servers), Fault::FailAfter) => servers.hang_up_smtp(),
            (Self::Imap(servers), Fault::HangAfter) => servers.stall_smtp(),
            (Self::Imap(_), _) => panic!("the SMTP server has no {fault:?}"),
        }
    }

    pub fn mailbox(&self) -> Box<dyn Mailbox> {
        match self {
            Self::Google(google) => Box::new(Gmail::new(google.session(ADDRESS))),
            Self::Imap(servers) => Box::new(servers.mailbox()),
            Self::Microsoft(microsoft) => Box::new(OutlookMail::new(microsoft.graph(ADDRESS))),
        }
    }

    /// A world with no service yet, in which Ann has connected this account.
    pub async fn unstarted_world(&self) -> World {
        let mut world = World::unstarted(&[PRIVATE_HOSTS]).await;
        match self {
            Self::Google(google) => {
                world.settings.extend(google.env().map(|(name, value)| (name.to_owned(), value)));
                world.connect_google(ANN, google, ADDRESS).await;
            }
            Self::Imap(servers) => world.connect_imap(ANN, servers).await,
            Self::Microsoft(microsoft) => {
                let settings = microsoft.env().map(|(name, value)| (name.to_owned(), value));
                world.settings.extend(settings);
                world.connect_microsoft(ANN, microsoft, ADDRESS).await;
            }
        }
        world
    }

    /// The same, running at the usual time.
    pub async fn world(&self) -> World {
        let mut world = self.unstarted_world().await;
        world.set_time(at("2027-03-08T15:00:00Z"));
        world.restart().await;
        world
    }

    pub fn file(&self, shelf: Shelf, received: DateTime<Utc>, raw: &str) {
        let (labels, folder, flags): (&[&str], _, _) = match shelf {
            Shelf::Unread => (&["INBOX", "UNREAD"], INBOX, ""),
            Shelf::Read => (&["INBOX"], INBOX, "S"),
            Shelf::Archived => (&[], ARCHIVE, "S"),
            Shelf::Sent => (&["SENT"], SENT, "S"),
        };
        match self {
            Self::Google(google) => {
                drop(google.file_mail(ADDRESS, raw.as_bytes(), received, labels))
            }
            Self::Imap(servers) => servers.file(folder, raw.as_bytes(), received, flags),
            Self::Microsoft(microsoft) => {
                let folder = match shelf {
                    Shelf::Unread | Shelf::Read => "inbox",
                    Shelf::Archived => "archive",
                    Shelf::Sent => "sentitems",
                };
                microsoft.file_mail(ADDRESS, folder, raw, received, flags.contains('S'));
            }
        }
    }

    /// The mail that has gone out to others.
    pub fn sent(&self) -> Vec<String> {
        match self {
            Self::Google(google) => labelled(google, "SENT"),
            Self::Imap(servers) => servers.submitted().into_iter().map(|mail| mail.raw).collect(),
            Self::Microsoft(microsoft) => microsoft.raw_in(ADDRESS, "sentitems"),
        }
    }

    pub fn drafts(&self) -> Vec<String> {
        match self {
            Self::Google(google) => labelled(google, "DRAFT"),
            Self::Imap(servers) => servers.filed(DRAFTS).into_iter().map(|(raw, _)| raw).collect(),
            Self::Microsoft(microsoft) => microsoft.raw_in(ADDRESS, "drafts"),
        }
    }
}

fn labelled(google: &FakeGoogle, label: &str) -> Vec<String> {
    let mails = google.mails(ADDRESS).into_iter().filter(|mail| mail.has(label));
    mails.map(|mail| String::from_utf8(mail.raw).unwrap()).collect()
}
