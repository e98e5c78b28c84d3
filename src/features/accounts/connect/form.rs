//! The app password form, as it was typed, and its reading.

use secrecy::SecretString;
use serde::Deserialize;
use url::{Host, Url};

use super::presets::Preset;
use crate::{
    base::Words,
    connectors::{
        MailServers, Protocol, Purpose, Servers,
        imap::{Security, Server},
        mail::EmailAddress,
    },
};

/// In bytes.
const LONGEST_FIELD: usize = 500;

/// All of it but the password goes back into the form if something is wrong.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct FormValues {
    pub address: String,
    password: String,
    /// Empty if it is the address.
    pub username: String,
    pub mail: bool,
    pub calendar: bool,
    imap_host: String,
    imap_port: String,
    imap_security: Option<Security>,
    smtp_host: String,
    smtp_port: String,
    smtp_security: Option<Security>,
    pub caldav_url: String,
}

/// The fields of one mail server.
pub struct ServerEntry<'a> {
    /// What its fields' names start with.
    pub key: &'static str,
    pub label: Words,
    pub host: &'a str,
    pub port: &'a str,
    pub security: Security,
}

pub struct SignIn {
    pub address: EmailAddress,
    pub servers: Servers,
    pub password: SecretString,
}

pub struct Fault {
    pub words: Words,
    /// Whether the server settings should be unfolded.
    pub in_servers: bool,
}

impl Fault {
    pub fn in_sign_in(words: Words) -> Self {
        Self { words, in_servers: false }
    }

    pub fn in_servers(words: Words) -> Self {
        Self { words, in_servers: true }
    }
}

impl From<&Preset> for FormValues {
    fn from(preset: &Preset) -> Self {
        let (smtp_host, smtp_port, smtp_security) = preset.smtp;
        Self {
            mail: true,
            calendar: preset.caldav.is_some_and(|url| !url.is_empty()),
            imap_host: preset.imap.into(),
            imap_port: "993".into(),
            smtp_host: smtp_host.into(),
            smtp_port: smtp_port.to_string(),
            smtp_security: Some(smtp_security),
            caldav_url: preset.caldav.unwrap_or_default().into(),
            ..Self::default()
        }
    }
}

impl FormValues {
    /// The preset's form, with what the person's waiting requests need ticked.
    pub fn suiting(preset: &Preset, needs: &[Purpose]) -> Self {
        let mut entry = Self::from(preset);
        if preset.caldav.is_some() && needs.contains(&Purpose::Calendar) {
            entry.calendar = true;
            // Mail servers that the person would have to look up are not asked for unless needed.
            let is_mail = |it: &Purpose| matches!(it, Purpose::ReadMail | Purpose::SendMail);
            entry.mail = !preset.imap.is_empty() || needs.iter().any(is_mail);
        }
        entry
    }

    /// Where the form says that this server is.
    pub fn place_of(&self, protocol: Protocol) -> Words {
        let at = |host: &str, port: &str| {
            phrase!(connect_page_place, host = host.trim(), port = port.trim())
        };
        match protocol {
            Protocol::Imap => at(&self.imap_host, &self.imap_port),
            Protocol::Smtp => at(&self.smtp_host, &self.smtp_port),
            Protocol::CalDav => self.caldav_url.trim().into(),
        }
    }

    pub fn mail_servers(&self) -> [ServerEntry<'_>; 2] {
        let imap = ("imap", phrase!(connect_page_imap), &self.imap_host, &self.imap_port);
        let smtp = ("smtp", phrase!(connect_page_smtp), &self.smtp_host, &self.smtp_port);
        [(imap, self.imap_security), (smtp, self.smtp_security)].map(
            |((key, label, host, port), security)| ServerEntry {
                key,
                label,
                host,
                port,
                security: security.unwrap_or(Security::Tls),
            },
        )
    }

    pub fn read(&self) -> Result<SignIn, Fault> {
        let no_address = |_| Fault::in_sign_in(phrase!(connect_page_no_address));
        let address: EmailAddress = self.address.parse().map_err(no_address)?;
        let password = line(&self.password)
            .ok_or_else(|| Fault::in_sign_in(phrase!(connect_page_no_password)))?;
        if !self.mail && !self.calendar {
            return Err(Fault::in_sign_in(phrase!(connect_page_nothing_ticked)));
        }
        let username = match self.username.trim() {
            "" => address.as_str(),
            typed => {
                line(typed).ok_or_else(|| Fault::in_servers(phrase!(connect_page_bad_username)))?
            }
        };
        let mail = || {
            let [imap, smtp] = self.mail_servers();
            Ok(MailServers { imap: imap.read()?, smtp: smtp.read()? })
        };
        let servers = Servers {
            username: username.to_owned(),
            mail: self.mail.then(mail).transpose()?,
            caldav: self.calendar.then(|| self.caldav()).transpose()?,
        };
        Ok(SignIn { address, servers, password: password.into() })
    }

    fn caldav(&self) -> Result<Url, Fault> {
        let url = line(&self.caldav_url).and_then(|typed| match typed.contains("://") {
            true => Url::parse(typed).ok(),
            false => Url::parse(&format!("https://{typed}")).ok(),
        });
        // A password in the address would be stored unsealed.
        url.filter(|url| url.password().is_none())
            .ok_or_else(|| Fault::in_servers(phrase!(connect_page_no_caldav)))
    }
}

impl ServerEntry<'_> {
    fn read(&self) -> Result<Server, Fault> {
        let server = &self.label;
        let host = match line(self.host).map(Host::parse) {
            Some(Ok(Host::Ipv6(address))) => address.to_string(),
            Some(Ok(host)) => host.to_string(),
            _ => return Err(Fault::in_servers(phrase!(connect_page_no_host, server))),
        };
        let port = self.port.trim().parse().ok().filter(|&port| port > 0);
        let port = port.ok_or_else(|| Fault::in_servers(phrase!(connect_page_no_port, server)))?;
        Ok(Server { host, port, security: self.security })
    }
}

/// The text without the spaces that pasting adds, if it is one line of a sensible length.
fn line(text: &str) -> Option<&str> {
    let fits = |text: &&str| (1..=LONGEST_FIELD).contains(&text.len());
    Some(text.trim()).filter(fits).filter(|text| !text.contains(char::is_control))
}
