//! Submits one mail over SMTP, to all of its recipients or to none.
//!
//! The dialogue is our own for two reasons: it must run on the host guard's connection, and a
//! failure must say whether it came before the final dot (not sent) or after it (unknown).

use std::time::Duration;

use base64::{Engine, engine::general_purpose::STANDARD};
use secrecy::ExposeSecret;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    time::timeout,
};

use super::socket::{Login, Security, Server, Socket, no_starttls};
use crate::connectors::{error::AccountError, hosts::HostGuard, mail::Outgoing};

const STAGE_TIMEOUT: Duration = Duration::from_secs(25);
const MAX_REPLY_BYTES: u64 = 16 << 10;
const HELLO: &str = "EHLO [127.0.0.1]";

pub struct Smtp(BufReader<Socket>);

struct Reply {
    code: u16,
    /// In upper case, and without their codes.
    lines: Vec<String>,
}

impl Reply {
    /// Passes a positive reply. A temporary failure is `Unavailable`, a lasting one `refusal`.
    fn or(self, refusal: AccountError) -> Result<Self, AccountError> {
        match self.code {
            200..400 => Ok(self),
            500..600 => Err(refusal),
            _ => Err(AccountError::Unavailable),
        }
    }

    fn offers(&self, extension: &str, option: &str) -> bool {
        let mut offers = self.lines.iter().filter_map(|line| line.strip_prefix(extension));
        offers.any(|options| options.split([' ', '=']).any(|offered| offered == option))
    }
}

impl Smtp {
    pub async fn sign_in(
        guard: &HostGuard,
        server: &Server,
        login: &Login,
    ) -> Result<Self, AccountError> {
        let signing_in = async {
            let unwelcome = || AccountError::refused("the mail server turned the connection away");
            let mut smtp = Self(BufReader::new(server.open(guard).await?));
            smtp.reply().await?.or(unwelcome())?;
            if server.security == Security::StartTls {
                smtp.say(HELLO).await?.or(unwelcome())?;
                smtp.say("STARTTLS").await?.or(no_starttls()).map_err(|_| no_starttls())?;
                // Dropping the buffer drops anything slipped in before the handshake.
                smtp = Self(BufReader::new(server.encrypt(smtp.0.into_inner()).await?));
            }
            let hello = smtp.say(HELLO).await?.or(unwelcome())?;
            smtp.authenticate(&hello, login).await?;
            Ok(smtp)
        };
        timeout(STAGE_TIMEOUT, signing_in).await.unwrap_or(Err(AccountError::Unavailable))
    }

    pub async fn send(mut self, mail: &Outgoing) -> Result<(), AccountError> {
        timeout(STAGE_TIMEOUT, self.address(mail))
            .await
            .unwrap_or(Err(AccountError::Unavailable))?;
        let mut data = dot_stuffed(&mail.to_rfc5322());
        data.push('.');
        let Ok(Ok(reply)) = timeout(STAGE_TIMEOUT, self.say(&data)).await else {
            return Err(AccountError::OutcomeUnknown);
        };
        reply.or(AccountError::refused("the mail server rejected the mail"))?;
        self.quit().await;
        Ok(())
    }

    /// A courtesy: whatever was to be done is done.
    pub async fn quit(mut self) {
        timeout(Duration::from_secs(1), self.say("QUIT")).await.ok();
    }

    async fn authenticate(&mut self, hello: &Reply, login: &Login) -> Result<(), AccountError> {
        let (username, password) = (login.username.as_str(), login.password.expose_secret());
        let lines = if hello.offers("AUTH", "PLAIN") {
            vec![format!("AUTH PLAIN {}", STANDARD.encode(format!("\0{username}\0{password}")))]
        } else if hello.offers("AUTH", "LOGIN") {
            vec!["AUTH LOGIN".to_owned(), STANDARD.encode(username), STANDARD.encode(password)]
        } else {
            return Err(AccountError::refused("the server does not take passwords on that port"));
        };
        for line in lines {
            self.say(&line).await?.or(AccountError::Reconnect)?;
        }
        Ok(())
    }

    async fn address(&mut self, mail: &Outgoing) -> Result<(), AccountError> {
        let refused =
            |what: String| AccountError::Refused(format!("the mail server refused {what}"));
        let from = &mail.from;
        self.say(&format!("MAIL FROM:<{from}>"))
            .await?
            .or(refused(format!("to send as {from}")))?;
        for to in mail.letter.to().iter().chain(mail.letter.cc()) {
            self.say(&format!("RCPT TO:<{to}>")).await?.or(refused(format!("the address {to}")))?;
        }
        self.say("DATA").await?.or(refused("the mail".to_owned())).map(drop)
    }

    async fn say(&mut self, line: &str) -> Result<Reply, AccountError> {
        let line = format!("{line}\r\n");
        self.0.write_all(line.as_bytes()).await.map_err(|_| AccountError::Unavailable)?;
        self.0.flush().await.map_err(|_| AccountError::Unavailable)?;
        self.reply().await
    }

    async fn reply(&mut self) -> Result<Reply, AccountError> {
        let mut reader = (&mut self.0).take(MAX_REPLY_BYTES);
        let mut lines = Vec::new();
        loop {
            let mut line = Vec::new();
            reader.read_until(b'\n', &mut line).await.map_err(|_| AccountError::Unavailable)?;
            let line = String::from_utf8_lossy(&line).to_uppercase();
            let (code, rest) = line.split_at_checked(3).ok_or(AccountError::Unavailable)?;
            let code = code.parse().map_err(|_| AccountError::Unavailable)?;
            lines.push(rest.trim_start_matches('-').trim().to_owned());
            if !rest.starts_with('-') {
                return Ok(Reply { code, lines });
            }
        }
    }
}

/// Ends every line with CRLF and doubles a leading dot, so that no line can end the mail early.
fn dot_stuffed(mail: &[u8]) -> String {
    let stuffed =
        |line: &str| format!("{}{line}\r\n", if line.starts_with('.') { "." } else { "" });
    String::from_utf8_lossy(mail).lines().map(stuffed).collect()
}
