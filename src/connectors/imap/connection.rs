//! One signed-in IMAP connection. Folders are opened read-only, so reading marks nothing.

use std::fmt;

use async_imap::{
    Client, Session,
    error::Error,
    imap_proto::{AttributeValue, MailboxDatum, NameAttribute, Response, Status},
};
use chrono::{DateTime, Utc};
use secrecy::ExposeSecret;
use sha2::{Digest, Sha256};

use super::socket::{Login, Security, Server, Socket, no_starttls};
use crate::connectors::{error::AccountError, hosts::HostGuard, mail::Filed};

/// For servers that flag no folder's use.
const UNSEARCHED: [&str; 9] = [
    "bulk mail",
    "deleted items",
    "deleted messages",
    "junk",
    "junk email",
    "notes",
    "outbox",
    "spam",
    "trash",
];

/// A folder by its role, since names differ between providers and languages.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Folder {
    Inbox,
    Archive,
    Sent,
    Drafts,
    /// Gmail's view of everything.
    All,
    /// One that the person made, by a digest of its name. Their filters may file mail there.
    Custom(u32),
}

impl fmt::Display for Folder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Inbox => "inbox",
            Self::Archive => "archive",
            Self::Sent => "sent",
            Self::Drafts => "drafts",
            Self::All => "all",
            Self::Custom(digest) => return write!(f, "{digest:08x}"),
        })
    }
}

impl Folder {
    /// Reads what `Display` wrote.
    pub fn parse(text: &str) -> Option<Self> {
        let roles = [Self::Inbox, Self::Archive, Self::Sent, Self::Drafts, Self::All];
        let role = roles.into_iter().find(|role| role.to_string() == text);
        role.or_else(|| u32::from_str_radix(text, 16).ok().map(Self::Custom))
    }

    /// `None` for a folder of junk or trash, and for one that only shows other folders' mail.
    fn custom(name: &str, attributes: &[NameAttribute<'_>]) -> Option<Self> {
        let is_special = |attribute: &NameAttribute<'_>| match attribute {
            NameAttribute::Junk | NameAttribute::Trash | NameAttribute::Flagged => true,
            NameAttribute::Extension(flag) => flag.eq_ignore_ascii_case(r"\Important"),
            other => Self::flagged(other).is_some(),
        };
        let lower = name.to_lowercase();
        let is_unwanted = lower.split(['/', '.']).any(|part| UNSEARCHED.contains(&part));
        if lower == "inbox" || is_unwanted || attributes.iter().any(is_special) {
            return None;
        }
        Some(Self::Custom(u32::from_be_bytes(*Sha256::digest(name).first_chunk()?)))
    }

    fn flagged(attribute: &NameAttribute<'_>) -> Option<Self> {
        match attribute {
            NameAttribute::Archive => Some(Self::Archive),
            NameAttribute::Sent => Some(Self::Sent),
            NameAttribute::Drafts => Some(Self::Drafts),
            NameAttribute::All => Some(Self::All),
            _ => None,
        }
    }

    /// For servers that flag no folder's use.
    fn called(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        match name.strip_prefix("inbox.").unwrap_or(&name) {
            "archive" | "archives" => Some(Self::Archive),
            "sent" | "sent messages" | "sent items" => Some(Self::Sent),
            "drafts" => Some(Self::Drafts),
            _ => None,
        }
    }
}

impl From<Filed> for Folder {
    fn from(filed: Filed) -> Self {
        match filed {
            Filed::Sent => Self::Sent,
            Filed::Draft => Self::Drafts,
        }
    }
}

pub struct Fetched {
    pub uid: u32,
    pub received: DateTime<Utc>,
    pub unread: bool,
    pub raw: Vec<u8>,
}

pub struct Connection {
    session: Session<Socket>,
    /// Each role's names on this server, the likeliest first.
    folders: Vec<(Folder, String)>,
}

impl Connection {
    pub async fn sign_in(
        guard: &HostGuard,
        server: &Server,
        login: &Login,
    ) -> Result<Self, AccountError> {
        let mut client = Client::new(server.open(guard).await?);
        client.read_response().await.ok().flatten().ok_or(AccountError::Unavailable)?;
        if server.security == Security::StartTls {
            client.run_command_and_check_ok("STARTTLS", None).await.map_err(|_| no_starttls())?;
            client = Client::new(server.encrypt(client.into_inner()).await?);
        }
        let session = client.login(&login.username, login.password.expose_secret()).await;
        let session = session.map_err(|(error, _)| login_error(&error))?;
        let mut connection = Self { session, folders: Vec::new() };
        connection.find_folders().await?;
        Ok(connection)
    }

    /// A courtesy: whatever was to be done is done, so the answer is not waited for.
    pub async fn close(mut self) {
        self.session.run_command("LOGOUT").await.ok();
    }

    pub fn has(&self, folder: Folder) -> bool {
        self.name_of(folder).is_some()
    }

    pub fn custom_folders(&self) -> impl Iterator<Item = Folder> {
        self.folders.iter().map(|(folder, _)| *folder).filter(|it| matches!(it, Folder::Custom(_)))
    }

    /// Opens a folder and gives its UIDVALIDITY, or `None` if the server has no such folder.
    pub async fn open(&mut self, folder: Folder) -> Result<Option<u32>, AccountError> {
        let Some(name) = self.name_of(folder) else { return Ok(None) };
        match self.session.examine(name).await {
            Ok(opened) => opened.uid_validity.map(Some).ok_or(AccountError::Unavailable),
            // A server may list a folder that it will not open.
            Err(Error::No(_)) if matches!(folder, Folder::Custom(_)) => Ok(None),
            Err(_) => Err(AccountError::Unavailable),
        }
    }

    pub async fn search(&mut self, criteria: &str) -> Result<Vec<u32>, AccountError> {
        let mut uids = Vec::new();
        self.command(&format!("UID SEARCH {criteria}"), &mut |response| {
            if let Response::MailboxData(MailboxDatum::Search(found)) = response {
                uids.extend(found);
            }
        })
        .await?;
        Ok(uids)
    }

    /// The mails that still exist, with their first `bytes` if any are asked for.
    pub async fn fetch(
        &mut self,
        uids: &[u32],
        bytes: Option<usize>,
    ) -> Result<Vec<Fetched>, AccountError> {
        let mut mails = Vec::new();
        if uids.is_empty() {
            return Ok(mails);
        }
        let set = uids.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
        let body = bytes.map(|bytes| format!(" BODY.PEEK[]<0.{bytes}>")).unwrap_or_default();
        let command = format!("UID FETCH {set} (UID FLAGS INTERNALDATE{body})");
        self.command(&command, &mut |response| {
            if let Response::Fetch(_, attributes) = response {
                mails.extend(fetched(attributes).filter(|mail| uids.contains(&mail.uid)));
            }
        })
        .await?;
        Ok(mails)
    }

    pub async fn append(&mut self, filed: Filed, mail: &[u8]) -> Result<(), AccountError> {
        let (usual_name, flags) = match filed {
            Filed::Sent => ("Sent", r"(\Seen)"),
            Filed::Draft => ("Drafts", r"(\Seen \Draft)"),
        };
        let refusal = || AccountError::refused("the mail server would not store the mail");
        let name = match self.name_of(filed.into()) {
            Some(name) => name,
            None => {
                self.session.create(usual_name).await.map_err(|_| refusal())?;
                usual_name.to_owned()
            }
        };
        match self.session.append(name, Some(flags), None, mail).await {
            Ok(()) => Ok(()),
            Err(Error::No(_) | Error::Bad(_) | Error::Append) => Err(refusal()),
            Err(_) => Err(AccountError::OutcomeUnknown),
        }
    }

    fn name_of(&self, folder: Folder) -> Option<String> {
        self.folders.iter().find(|(role, _)| *role == folder).map(|(_, name)| name.clone())
    }

    async fn find_folders(&mut self) -> Result<(), AccountError> {
        let (mut flagged, mut guessed) = (vec![(Folder::Inbox, "INBOX".to_owned())], Vec::new());
        self.command(r#"LIST "" "*""#, &mut |response| {
            if let Response::MailboxData(MailboxDatum::List(listed)) = response
                && !listed.name_attributes.contains(&NameAttribute::NoSelect)
            {
                let named = |role| (role, listed.name.to_string());
                flagged
                    .extend(listed.name_attributes.iter().filter_map(Folder::flagged).map(named));
                let custom = || Folder::custom(&listed.name, &listed.name_attributes);
                guessed.extend(Folder::called(&listed.name).or_else(custom).map(named));
            }
        })
        .await?;
        self.folders = [flagged, guessed].concat();
        Ok(())
    }

    /// Runs a command, which may hold literals, and shows `on_data` each response to it.
    ///
    /// The library's own `search` and `fetch` report a refusal or a lost connection as an empty
    /// result, which would reach the person as "no mail".
    async fn command(
        &mut self,
        command: &str,
        on_data: &mut (dyn FnMut(&Response<'_>) + Send),
    ) -> Result<(), AccountError> {
        let lost = |_: Error| AccountError::Unavailable;
        let mut lines = command.split("\r\n");
        let id = self.session.run_command(lines.next().unwrap_or_default()).await.map_err(lost)?;
        loop {
            let response = self.session.read_response().await.ok().flatten();
            let response = response.ok_or(AccountError::Unavailable)?;
            match response.parsed() {
                Response::Continue(_) => {
                    let line = lines.next().ok_or(AccountError::Unavailable)?;
                    self.session.run_command_untagged(line).await.map_err(lost)?;
                }
                Response::Done { tag, status, .. } if *tag == id => {
                    return match status {
                        Status::Ok => Ok(()),
                        _ => Err(AccountError::refused("the mail server could not do that")),
                    };
                }
                data => on_data(data),
            }
        }
    }
}

/// `None` for the flag changes that a server may announce at any time.
fn fetched(attributes: &[AttributeValue<'_>]) -> Option<Fetched> {
    let (mut uid, mut received, mut unread, mut raw) = (None, None, true, Vec::new());
    for attribute in attributes {
        match attribute {
            AttributeValue::Uid(number) => uid = Some(*number),
            AttributeValue::InternalDate(date) => {
                received = DateTime::parse_from_str(date.trim(), "%d-%b-%Y %H:%M:%S %z").ok();
            }
            AttributeValue::Flags(flags) => {
                unread = !flags.iter().any(|flag| flag.eq_ignore_ascii_case(r"\Seen"));
            }
            AttributeValue::BodySection { data: Some(data), .. } => raw = data.to_vec(),
            _ => {}
        }
    }
    Some(Fetched { uid: uid?, received: received?.to_utc(), unread, raw })
}

fn login_error(error: &Error) -> AccountError {
    // The response codes of RFC 5530 that do not blame the password, and Gmail's words for a limit.
    let passing = ["UNAVAILABLE", "INUSE", "LIMIT", "SERVERBUG", "TOO MANY"];
    match error {
        Error::No(reason) if passing.iter().any(|code| reason.to_uppercase().contains(code)) => {
            AccountError::Unavailable
        }
        Error::No(_) | Error::Validate(_) => AccountError::Reconnect,
        Error::Bad(_) => AccountError::refused("the server does not take passwords on that port"),
        _ => AccountError::Unavailable,
    }
}
