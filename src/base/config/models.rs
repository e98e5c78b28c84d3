//! Which models to call and where. A model that is named always has an endpoint.

use std::fmt;

use secrecy::SecretString;
use url::Url;

use super::{
    source::{ConfigError, Source},
    values::{self, Parsed},
};

#[derive(Debug, Clone, Default)]
pub struct ModelSettings {
    pub main: Option<ModelName>,
    pub fast: Option<ModelName>,
    pub fallback: Option<ModelName>,
    pub anthropic: Option<Endpoint>,
    pub openai: Option<Endpoint>,
    /// `None` leaves the choice to the host.
    openai_format: Option<WireFormat>,
    pub transcription: TranscriptionSettings,
}

/// The API in which a model is asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WireFormat {
    Messages,
    ChatCompletions,
    Responses,
}

/// Whose API a server offers. `OpenAi` also covers Ollama, llama.cpp and OpenRouter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Provider {
    Anthropic,
    OpenAi,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ModelName {
    pub provider: Provider,
    pub name: String,
}

/// Has at least one of the two: a key is enough for a vendor, and an address for a local server.
#[derive(Debug, Clone)]
pub struct Endpoint {
    pub api_key: Option<SecretString>,
    pub base_url: Option<Url>,
    /// Only Anthropic has workspaces.
    pub workspace_id: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct TranscriptionSettings {
    pub model: Option<String>,
    /// `None` leaves transcription to the OpenAI endpoint.
    pub endpoint: Option<Endpoint>,
}

impl ModelSettings {
    pub fn endpoint(&self, provider: Provider) -> Option<&Endpoint> {
        match provider {
            Provider::Anthropic => self.anthropic.as_ref(),
            Provider::OpenAi => self.openai.as_ref(),
        }
    }

    /// False if a base URL names another server. A regional host, such as eu.api.openai.com, is the
    /// vendor's own too.
    pub fn is_at_vendor(&self, provider: Provider) -> bool {
        let own = match provider {
            Provider::Anthropic => ".api.anthropic.com",
            Provider::OpenAi => ".api.openai.com",
        };
        let host = self.endpoint(provider).and_then(|it| it.base_url.as_ref()?.host_str());
        host.is_none_or(|host| format!(".{host}").ends_with(own))
    }

    /// Other servers support the Responses API only in part, so they get chat completions.
    pub fn format(&self, provider: Provider) -> WireFormat {
        match (provider, self.openai_format) {
            (Provider::Anthropic, _) => WireFormat::Messages,
            (Provider::OpenAi, Some(chosen)) => chosen,
            (Provider::OpenAi, None) if self.is_at_vendor(provider) => WireFormat::Responses,
            (Provider::OpenAi, None) => WireFormat::ChatCompletions,
        }
    }

    pub fn transcription_endpoint(&self) -> Option<&Endpoint> {
        self.transcription.endpoint.as_ref().or(self.openai.as_ref())
    }

    pub(super) fn read(source: &mut Source) -> Result<Self, ConfigError> {
        let anthropic = Provider::Anthropic.read_endpoint(source)?;
        let workspace_id = source.get("ANTHROPIC_WORKSPACE_ID", values::identifier)?;
        let mut settings = Self {
            anthropic: anthropic.map(|endpoint| Endpoint { workspace_id, ..endpoint }),
            openai: Provider::OpenAi.read_endpoint(source)?,
            openai_format: source.get("OPENAI_API_FORMAT", openai_format)?,
            transcription: TranscriptionSettings {
                model: source.get("TRANSCRIPTION_MODEL", |name| Ok(name.into()))?,
                endpoint: Endpoint::read(
                    source,
                    "TRANSCRIPTION_API_KEY",
                    "TRANSCRIPTION_BASE_URL",
                )?,
            },
            ..Self::default()
        };
        settings.main = source.get("MODEL", |text| settings.reachable(text))?;
        settings.fast = source.get("FAST_MODEL", |text| settings.reachable(text))?;
        settings.fallback = source.get("FALLBACK_MODEL", |text| settings.reachable(text))?;
        Ok(settings)
    }

    fn reachable(&self, text: &str) -> Parsed<ModelName> {
        let model = ModelName::parse(text).ok_or(
            "write anthropic/NAME or openai/NAME; for Ollama, llama.cpp or OpenRouter \
             write openai/NAME and set OPENAI_BASE_URL",
        )?;
        if self.endpoint(model.provider).is_none() {
            let (key, url) = model.provider.setting_names();
            return Err(format!("that model needs {key}, or {url} for a local server"));
        }
        Ok(model)
    }
}

fn openai_format(text: &str) -> Parsed<WireFormat> {
    match text.to_ascii_lowercase().as_str() {
        "responses" => Ok(WireFormat::Responses),
        "chat" => Ok(WireFormat::ChatCompletions),
        _ => Err("write responses or chat".into()),
    }
}

impl Provider {
    pub const ALL: [Self; 2] = [Self::Anthropic, Self::OpenAi];

    pub fn name(self) -> &'static str {
        match self {
            Self::Anthropic => "anthropic",
            Self::OpenAi => "openai",
        }
    }

    /// The settings for its key and for its address.
    pub fn setting_names(self) -> (&'static str, &'static str) {
        match self {
            Self::Anthropic => ("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"),
            Self::OpenAi => ("OPENAI_API_KEY", "OPENAI_BASE_URL"),
        }
    }

    fn read_endpoint(self, source: &mut Source) -> Result<Option<Endpoint>, ConfigError> {
        let (key, url) = self.setting_names();
        Endpoint::read(source, key, url)
    }
}

impl ModelName {
    /// Only the first slash divides, since OpenRouter's names have one of their own.
    fn parse(text: &str) -> Option<Self> {
        let (provider, name) = text.split_once('/')?;
        let provider =
            Provider::ALL.into_iter().find(|p| p.name().eq_ignore_ascii_case(provider.trim()))?;
        let name = name.trim();
        (!name.is_empty()).then(|| Self { provider, name: name.into() })
    }
}

impl fmt::Display for ModelName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.provider.name(), self.name)
    }
}

impl Endpoint {
    fn read(
        source: &mut Source,
        key: &'static str,
        url: &'static str,
    ) -> Result<Option<Self>, ConfigError> {
        let api_key = source.get(key, values::token)?;
        let base_url = source.get(url, values::http_url)?;
        let is_set = api_key.is_some() || base_url.is_some();
        Ok(is_set.then_some(Self { api_key, base_url, workspace_id: None }))
    }
}
