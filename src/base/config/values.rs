//! A parser for each kind of value. Each refusal says what to write instead.

use std::{
    net::{Ipv4Addr, SocketAddr},
    num::NonZeroU32,
    path::PathBuf,
    time::Duration,
};

use chrono_tz::Tz;
use secrecy::SecretString;
use url::Url;

use crate::base::{Locale, language::LanguageSetting};

pub type Parsed<T> = Result<T, String>;

pub const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// A credential that has to fit in an HTTP header.
pub fn token(text: &str) -> Parsed<SecretString> {
    if text.bytes().all(|byte| byte.is_ascii_graphic()) {
        Ok(text.into())
    } else {
        Err("it may have only ASCII letters, digits and punctuation, with no spaces".into())
    }
}

/// A name that is safe as one segment of a URL's path.
pub fn identifier(text: &str) -> Parsed<String> {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.:".contains(&byte);
    if text.bytes().all(allowed) {
        Ok(text.into())
    } else {
        Err("it may have only letters, digits and - _ . :".into())
    }
}

pub fn postgres_url(text: &str) -> Parsed<SecretString> {
    const FORM: &str = "write postgres://USER:PASSWORD@HOST/DATABASE, \
                        with any / ? # or @ in the password percent-encoded";
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "postgres" | "postgresql"));
    let url = url.ok_or(FORM)?;
    let Some((name, value)) = url.query_pairs().find(|(name, _)| !is_postgres_parameter(name))
    else {
        return Ok(text.into());
    };
    // Anything else may be the rest of a password that has a stray ? or &.
    let is_word = name.chars().all(|it| it.is_ascii_alphabetic() || matches!(it, '_' | '-'));
    Err(if is_word && !value.is_empty() && !value.contains('@') {
        format!("the parameter \"{name}\" is unknown; correct or remove it")
    } else {
        format!("what follows its ? is not a list of known parameters; {FORM}")
    })
}

/// Those that sqlx reads. It passes over any other, so a misspelt `sslmode` would not require TLS.
fn is_postgres_parameter(name: &str) -> bool {
    const KNOWN: &str = "sslmode ssl-mode sslrootcert ssl-root-cert ssl-ca sslcert ssl-cert sslkey \
                         ssl-key host hostaddr port dbname user password application_name options \
                         statement-cache-capacity";
    KNOWN.split(' ').any(|known| known == name)
        || (name.starts_with("options[") && name.ends_with(']'))
}

pub fn http_url(text: &str) -> Parsed<Url> {
    let url = Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or("write a whole address that starts with https:// or http://")?;
    if url.query().is_some() || url.fragment().is_some() {
        return Err("leave out the ? or # and what follows it".into());
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err("leave out the user name and password".into());
    }
    Ok(url)
}

pub fn socket(text: &str) -> Parsed<SocketAddr> {
    let port = text.strip_prefix("localhost:").unwrap_or(text);
    port.parse()
        .map(|port: u16| (Ipv4Addr::LOCALHOST, port).into())
        .or_else(|_| text.parse())
        .map_err(|_| "write an IP address and a port, such as 127.0.0.1:8080".into())
}

pub fn zone(text: &str) -> Parsed<Tz> {
    Tz::from_str_insensitive(&text.replace(' ', "_"))
        .map_err(|_| "write an IANA zone, such as America/New_York".into())
}

/// `None` for a language that has no catalogue.
pub fn language(text: &str) -> Parsed<Option<Locale>> {
    match Locale::parse(text) {
        Some(_) => Ok(LanguageSetting::spoken(text)),
        None => Err("write a language tag, such as es or en-GB".into()),
    }
}

pub fn switch(text: &str) -> Parsed<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "on" | "yes" | "1" => Ok(true),
        "false" | "off" | "no" | "0" => Ok(false),
        _ => Err("write true or false".into()),
    }
}

pub fn count(text: &str) -> Parsed<NonZeroU32> {
    text.parse().map_err(|_| format!("write a whole number from 1 to {}", u32::MAX))
}

/// One listens for jobs, and one that waits for a lock must not stop all else.
pub fn connections(text: &str) -> Parsed<u32> {
    let enough = count(text).ok().map(NonZeroU32::get).filter(|count| *count >= 3);
    enough.ok_or_else(|| "write a whole number, 3 or more".into())
}

pub fn seconds(text: &str) -> Parsed<Duration> {
    text.parse()
        .ok()
        .filter(|seconds| (0.001..=DAY.as_secs_f64()).contains(seconds))
        .map(Duration::from_secs_f64)
        .ok_or("write a number of seconds above 0 and up to 86400".into())
}

fn days(text: &str) -> Parsed<Duration> {
    text.parse()
        .ok()
        .filter(|days| (1..=36_500).contains(days))
        .map(|days: u32| DAY * days)
        .ok_or("write a whole number of days from 1 to 36500".into())
}

pub fn days_or_forever(text: &str) -> Parsed<Option<Duration>> {
    if text.eq_ignore_ascii_case("forever") {
        return Ok(None);
    }
    days(text).map(Some).map_err(|problem| format!("{problem}, or forever"))
}

pub fn dollars(text: &str) -> Parsed<f64> {
    text.trim_start_matches('$')
        .parse()
        .ok()
        .filter(|dollars| (0.0..=1e9).contains(dollars))
        .ok_or("write an amount in dollars, such as 2.50".into())
}

pub fn file(text: &str) -> Parsed<PathBuf> {
    let path = path(text);
    if path.is_file() { Ok(path) } else { Err(format!("there is no file {}", path.display())) }
}

pub fn directory(text: &str) -> Parsed<PathBuf> {
    let path = path(text);
    if path.is_dir() { Ok(path) } else { Err(format!("{} is not a directory", path.display())) }
}

/// A directory that Textaide creates if it is missing.
pub fn own_directory(text: &str) -> Parsed<PathBuf> {
    let path = path(text);
    if path.exists() { directory(text) } else { Ok(path) }
}

/// Expands `~/`, since no shell does that for a value in `.env`.
pub fn path(text: &str) -> PathBuf {
    match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => text.into(),
    }
}
