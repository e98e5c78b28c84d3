//! Every setting, with its name and its default.

use std::{
    net::{Ipv4Addr, SocketAddr},
    num::NonZeroU32,
    path::{Path, PathBuf},
    time::Duration,
};

use chrono_tz::Tz;
use secrecy::SecretString;
use url::Url;

use super::{
    budgets::BudgetSettings,
    embedding::{EmbeddingModel, HubSettings},
    env_file,
    models::ModelSettings,
    prices::Price,
    proxies::TrustedProxies,
    senders::AllowedSenders,
    services::{OAuthSettings, TelegramSettings, TwilioSettings},
    source::{ConfigError, Source},
    values,
    web::WebSettings,
};
use crate::base::Locale;

const DEFAULT_CONNECTIONS: u32 = 10;
const DEFAULT_RATE_LIMIT: NonZeroU32 = NonZeroU32::new(20).unwrap();
const DEFAULT_REPEAT_LIMIT: NonZeroU32 = NonZeroU32::new(8).unwrap();

#[derive(Debug, Clone)]
pub struct Config {
    /// `None` asks for a private Postgres in `data_dir`.
    pub database_url: Option<SecretString>,
    /// The most that are open for queries outside batches.
    pub database_connections: u32,
    pub data_dir: PathBuf,
    pub bind: SocketAddr,
    pub public_url: Option<Url>,
    pub trusted_proxies: TrustedProxies,
    /// Only what the operator set. `Keys` has the values in force.
    pub admin_token: Option<SecretString>,
    pub secret_key: Option<SecretString>,
    pub log_format: LogFormat,

    pub allowed_senders: AllowedSenders,
    pub default_timezone: Option<Tz>,
    pub default_language: Option<Locale>,
    pub rate_limit_per_minute: NonZeroU32,
    /// How many answers in a row one and the same text gets.
    pub repeat_limit: NonZeroU32,
    pub budgets: BudgetSettings,
    pub retention: Retention,

    pub models: ModelSettings,
    /// `None` leaves recall to words alone.
    pub embedding_model: Option<EmbeddingModel>,
    pub hub: HubSettings,
    pub classifier_deadline: Duration,
    pub run_deadline: Duration,
    /// How long work may take before the person is told that it is still going on.
    pub progress_note_after: Duration,

    pub twilio: Option<TwilioSettings>,
    pub telegram: Option<TelegramSettings>,
    pub google: Option<OAuthSettings>,
    pub microsoft: Option<OAuthSettings>,
    pub web: WebSettings,

    pub mcp_config: Option<PathBuf>,
    /// Not a setting: the `textaide` binary, through which MCP servers and PDF readers start.
    pub executable: PathBuf,
    pub skills_dir: Option<PathBuf>,
    pub agents_dir: Option<PathBuf>,
    pub delegation_default: bool,
    /// Whether a web page, or a mail or calendar host that a person types, may be on a private network.
    pub allow_private_hosts: bool,
    /// Where the keys that sign mail are looked up. `None` is the system's resolver.
    pub dkim_dns_server: Option<SocketAddr>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LogFormat {
    Text,
    Json,
}

/// How long each kind of record is kept. `None` is forever.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Retention {
    pub messages: Option<Duration>,
    pub media: Option<Duration>,
    pub journals: Option<Duration>,
}

impl Config {
    pub fn load() -> Result<Self, ConfigError> {
        Self::from_pairs(pairs()?)
    }

    /// Where a name occurs twice, the later value wins.
    pub fn from_pairs(
        pairs: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Result<Self, ConfigError> {
        let pairs = pairs.into_iter().map(|(name, value)| (name.into(), value.into()));
        Self::read(&mut pairs.collect())
    }

    pub fn names() -> Vec<&'static str> {
        let mut empty = Source::default();
        // Having no settings is valid, and only the names that get asked for matter here.
        let _ = Self::read(&mut empty);
        empty.into_names()
    }

    fn read(source: &mut Source) -> Result<Self, ConfigError> {
        let twilio = TwilioSettings::read(source)?;
        let own_number = twilio.as_ref().and_then(|twilio| twilio.phone_number.as_deref());
        let allowed_senders =
            source.get("ALLOWED_SENDERS", |list| AllowedSenders::parse(list, own_number))?;
        let models = ModelSettings::read(source)?;
        Ok(Self {
            database_url: source.get("DATABASE_URL", values::postgres_url)?,
            database_connections: source
                .get("DATABASE_CONNECTIONS", values::connections)?
                .unwrap_or(DEFAULT_CONNECTIONS),
            data_dir: source.get("DATA_DIR", values::own_directory)?.unwrap_or("data".into()),
            bind: source.get("BIND", values::socket)?.unwrap_or((Ipv4Addr::LOCALHOST, 8080).into()),
            public_url: source.get("PUBLIC_URL", values::http_url)?,
            trusted_proxies: source
                .get("TRUSTED_PROXIES", TrustedProxies::parse)?
                .unwrap_or_default(),
            admin_token: source.get("ADMIN_TOKEN", values::token)?,
            secret_key: source.get("SECRET_KEY", |key| Ok(key.into()))?,
            log_format: source.get("LOG_FORMAT", LogFormat::parse)?.unwrap_or(LogFormat::Text),
            allowed_senders: allowed_senders.unwrap_or_default(),
            default_timezone: source.get("DEFAULT_TIMEZONE", values::zone)?,
            default_language: source.get("DEFAULT_LANGUAGE", values::language)?.flatten(),
            rate_limit_per_minute: source
                .get("RATE_LIMIT_PER_MINUTE", values::count)?
                .unwrap_or(DEFAULT_RATE_LIMIT),
            repeat_limit: source
                .get("REPEAT_LIMIT", values::count)?
                .unwrap_or(DEFAULT_REPEAT_LIMIT),
            budgets: BudgetSettings::read(source)?,
            retention: Retention::read(source)?,
            embedding_model: EmbeddingModel::read(source, &models)?,
            hub: HubSettings::read(source)?,
            models,
            classifier_deadline: source
                .get("CLASSIFIER_DEADLINE_SECONDS", values::seconds)?
                .unwrap_or(Duration::from_secs(4)),
            run_deadline: source
                .get("RUN_DEADLINE_SECONDS", values::seconds)?
                .unwrap_or(Duration::from_secs(120)),
            progress_note_after: source
                .get("PROGRESS_NOTE_SECONDS", values::seconds)?
                .unwrap_or(Duration::from_secs(30)),
            twilio,
            telegram: TelegramSettings::read(source)?,
            google: OAuthSettings::google(source)?,
            microsoft: OAuthSettings::microsoft(source)?,
            web: WebSettings::read(source)?,
            mcp_config: source.get("MCP_CONFIG", values::file)?,
            // Unlike the binary's path, this still works once an upgrade has replaced the file.
            executable: "/proc/self/exe".into(),
            skills_dir: source.get("SKILLS_DIR", values::directory)?,
            agents_dir: source.get("AGENTS_DIR", values::directory)?,
            delegation_default: source.get("DELEGATION_DEFAULT", values::switch)?.unwrap_or(false),
            allow_private_hosts: source
                .get("ALLOW_PRIVATE_HOSTS", values::switch)?
                .unwrap_or(false),
            dkim_dns_server: source.get("DKIM_DNS_SERVER", values::socket)?,
        })
    }
}

/// `.env` in the working directory, and then the environment, which therefore wins.
/// Bytes that are not Unicode survive as U+FFFD, which no setting takes.
pub fn pairs() -> Result<impl Iterator<Item = (String, String)>, ConfigError> {
    let environment = std::env::vars_os()
        .map(|(name, value)| (name.to_string_lossy().into(), value.to_string_lossy().into()));
    Ok(env_file::read(Path::new(env_file::NAME))?.into_iter().chain(environment))
}

pub fn machine_zone() -> Option<Tz> {
    // Servers say "Etc/UTC", which a person should not have to read.
    let parsed = |name: String| name.replace("Etc/UTC", "UTC").parse().ok();
    let exported = std::env::var("TZ").ok().and_then(parsed);
    exported.or_else(|| iana_time_zone::get_timezone().ok().and_then(parsed))
}

impl LogFormat {
    fn parse(text: &str) -> values::Parsed<Self> {
        match text.to_ascii_lowercase().as_str() {
            "text" => Ok(Self::Text),
            "json" => Ok(Self::Json),
            _ => Err("write text or json".into()),
        }
    }
}

impl Retention {
    fn read(source: &mut Source) -> Result<Self, ConfigError> {
        let month = Some(values::DAY * 30);
        Ok(Self {
            messages: source.get("RETAIN_MESSAGES_DAYS", values::days_or_forever)?.flatten(),
            media: source.get("RETAIN_MEDIA_DAYS", values::days_or_forever)?.unwrap_or(month),
            journals: source.get("RETAIN_JOURNALS_DAYS", values::days_or_forever)?.unwrap_or(month),
        })
    }
}

impl Config {
    /// The price of a model, if it is listed or needs no key, as on the operator's own server.
    pub fn known_price(&self, model: &str) -> Option<Price> {
        let models = &self.models;
        let named = [&models.main, &models.fast, &models.fallback].into_iter().flatten();
        let mut endpoints =
            named.filter(|it| it.name == model).filter_map(|it| models.endpoint(it.provider));
        let mut is_free = || endpoints.any(|endpoint| endpoint.api_key.is_none());
        self.budgets.prices.listed(model).or_else(|| is_free().then(Price::default))
    }
}
