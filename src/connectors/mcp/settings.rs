//! The `mcpServers` file, as other MCP clients write it. A bad entry spoils only itself.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow, bail, ensure};
use jsonc_parser::{ParseOptions, errors::ParseErrorKind};
use reqwest::header::{HeaderName, HeaderValue};
use serde::Deserialize;
use serde_json::{Map, Value};
use url::Url;

use crate::base::config;

pub type Variables = HashMap<String, String>;

pub(super) struct ConfiguredServer {
    pub name: String,
    pub settings: Result<Settings, String>,
}

pub(super) struct Settings {
    pub transport: Transport,
    pub description: Option<String>,
    pub exempt: Exempt,
    pub oauth: OAuth,
}

/// What the operator has settled about signing in. The rest is asked of the server.
#[derive(Clone)]
pub(super) struct OAuth {
    pub client_id: Option<String>,
    pub client_secret: Option<String>,
    pub scopes: Option<Vec<String>>,
}

pub(super) enum Transport {
    Stdio(Program),
    Http { url: Url, headers: HashMap<HeaderName, HeaderValue> },
}

pub(super) struct Program {
    pub command: String,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    pub cwd: Option<PathBuf>,
    pub is_sandboxed: bool,
}

/// The tools that may run without a person's approval.
#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub(super) enum Exempt {
    All(bool),
    Named(Vec<String>),
}

impl Exempt {
    pub fn covers(&self, tool: &str) -> bool {
        match self {
            Self::All(all) => *all,
            Self::Named(names) => names.iter().any(|name| name == tool || name == "*"),
        }
    }
}

#[derive(Deserialize)]
struct File {
    #[serde(rename = "mcpServers", alias = "servers")]
    servers: Map<String, Value>,
}

pub(super) fn read(path: &Path, variables: &Variables) -> anyhow::Result<Vec<ConfiguredServer>> {
    let text =
        config::read_text(path).with_context(|| format!("cannot read {}", path.display()))?;
    let json = parse(&text).with_context(|| format!("{} is not JSON", path.display()))?;
    let file = File::deserialize(json).ok();
    let file = file.with_context(|| format!("{} has no mcpServers object", path.display()))?;
    let enabled = file.servers.into_iter().filter(|(_, entry)| entry["disabled"] != true);
    let entries = enabled.map(|(name, entry)| ConfiguredServer {
        name: name.replace(char::is_control, " "),
        settings: Fields { entry: &entry, variables }.settings(),
    });
    let entries: Vec<_> = entries.collect();
    // A person's account at a server is stored under its name in lower case.
    let mut names = HashMap::new();
    for ConfiguredServer { name, .. } in &entries {
        if let Some(twin) = names.insert(name.to_lowercase(), name) {
            bail!("the servers {twin:?} and {name:?} need names that differ in more than case");
        }
    }
    Ok(entries)
}

/// Editors such as VS Code let people leave comments and trailing commas in this file.
fn parse(text: &str) -> anyhow::Result<Value> {
    ensure!(!text.trim_start().starts_with("```"), "remove the ``` lines that were copied with it");
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    jsonc_parser::parse_to_serde_value(text, &options).map_err(|error| {
        // Two kinds of error can quote a value, which may be secret.
        let problem = match error.kind() {
            ParseErrorKind::String(_) => "Invalid string (check its quotes and backslashes)".into(),
            ParseErrorKind::Custom(_) => "Invalid value".into(),
            kind => kind.to_string(),
        };
        anyhow!("{problem} at line {} column {}", error.line_display(), error.column_display())
    })
}

/// Reads an entry field by field, because serde's own errors quote values, which may be secret.
struct Fields<'a> {
    entry: &'a Value,
    variables: &'a Variables,
}

impl Fields<'_> {
    fn settings(&self) -> Result<Settings, String> {
        let url = self.get::<String>(&["url", "serverUrl", "httpUrl"])?;
        let transport = match (self.get::<String>(&["command"])?, url) {
            (Some(command), None) => self.stdio(&command)?,
            (None, Some(url)) => self.http(&url)?,
            _ => return Err("it needs either a command or a url".into()),
        };
        Ok(Settings {
            transport,
            description: self.get(&["description"])?,
            exempt: self.get(&["autoApprove", "alwaysAllow"])?.unwrap_or(Exempt::All(false)),
            oauth: self.oauth()?,
        })
    }

    fn oauth(&self) -> Result<OAuth, String> {
        let entry: Value = self.get(&["oauth", "auth"])?.unwrap_or_default();
        let fields = Fields { entry: &entry, variables: self.variables };
        let text = |names: &[&str]| -> Result<Option<String>, String> {
            let value = fields.get::<Value>(names)?.map(|it| self.expand_value(&it)).transpose()?;
            Ok(value.filter(|it| !it.is_empty()))
        };
        let scopes: Option<Vec<String>> = match fields.get::<String>(&["scopes", "scope"]) {
            Ok(line) => line.map(|it| it.split_whitespace().map(str::to_owned).collect()),
            Err(_) => fields.get(&["scopes", "scope"])?,
        };
        let client_id = text(&["clientId", "client_id", "CLIENT_ID"])?;
        let client_secret = text(&["clientSecret", "client_secret", "CLIENT_SECRET"])?;
        if client_id.is_none() && client_secret.is_some() {
            return Err("its clientSecret needs a clientId".into());
        }
        Ok(OAuth { client_id, client_secret, scopes })
    }

    fn stdio(&self, command: &str) -> Result<Transport, String> {
        let args: Vec<Value> = self.get(&["args"])?.unwrap_or_default();
        let cwd = self.get::<String>(&["cwd"])?.map(|cwd| self.expand(&cwd)).transpose()?;
        Ok(Transport::Stdio(Program {
            command: self.expand(command)?,
            args: args.iter().map(|arg| self.expand_value(arg)).collect::<Result<_, _>>()?,
            env: self.pairs("env")?,
            cwd: cwd.map(PathBuf::from),
            is_sandboxed: self.get(&["sandbox"])?.unwrap_or(true),
        }))
    }

    fn http(&self, url: &str) -> Result<Transport, String> {
        if self.entry["type"] == "sse" {
            return Err("the SSE transport is not supported; use its streamable HTTP url".into());
        }
        let url = Url::parse(&self.expand(url)?).ok();
        let url = url.filter(|url| matches!(url.scheme(), "http" | "https"));
        let headers = self.pairs("headers")?.into_iter().map(|(name, value)| {
            let mut value = HeaderValue::try_from(value).ok()?;
            value.set_sensitive(true);
            Some((HeaderName::try_from(name).ok()?, value))
        });
        Ok(Transport::Http {
            url: url.ok_or("its url is not an http or https address")?,
            headers: headers.collect::<Option<_>>().ok_or("one of its headers is not valid")?,
        })
    }

    /// The first of these spellings that is present.
    fn get<T: serde::de::DeserializeOwned>(&self, names: &[&str]) -> Result<Option<T>, String> {
        let Some(name) = names.iter().find(|name| !self.entry[**name].is_null()) else {
            return Ok(None);
        };
        T::deserialize(&self.entry[*name])
            .map(Some)
            .map_err(|_| format!("{name} has the wrong type"))
    }

    fn pairs(&self, name: &str) -> Result<Vec<(String, String)>, String> {
        let pairs: BTreeMap<String, Value> = self.get(&[name])?.unwrap_or_default();
        pairs.into_iter().map(|(name, value)| Ok((name, self.expand_value(&value)?))).collect()
    }

    /// People write ports and switches without quotes.
    fn expand_value(&self, value: &Value) -> Result<String, String> {
        value.as_str().map_or_else(|| Ok(value.to_string()), |text| self.expand(text))
    }

    /// Fills in `${NAME}`, `${env:NAME}` and `${NAME:-default}`.
    fn expand(&self, mut text: &str) -> Result<String, String> {
        let mut expanded = String::new();
        while let Some((before, rest)) = text.split_once("${")
            && let Some((reference, after)) = rest.split_once('}')
        {
            let reference = reference.strip_prefix("env:").unwrap_or(reference);
            let (name, default) =
                reference.split_once(":-").map_or((reference, None), |(name, or)| (name, Some(or)));
            let value = self.variables.get(name).map(String::as_str).or(default);
            expanded.extend([before, value.ok_or_else(|| format!("{name} is not set"))?]);
            text = after;
        }
        Ok(expanded + text)
    }
}
