//! The layout and headers of every page that Textaide writes itself.
//!
//! Styles and scripts are inlined and allowed by their hashes, so a page loads nothing and runs
//! nothing else. It is never cached, indexed, framed or named in a referrer.

use std::io::Write;

use askama::Template;
use axum::{
    http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header},
    response::{Html, IntoResponse, Response},
};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::{Compression, write::GzEncoder};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::localised;
use crate::base::{Words, locale::Locale};

pub const BASE_STYLE: &str = include_str!("base.css");
/// Gives later scripts the class `Outbox`.
pub const OUTBOX_SCRIPT: &str = include_str!("outbox.js");
const BLANK_CHANGE_ID: &str = r#"<input type="hidden" name="change" value="">"#;

/// Headers for any response whose address or content is private.
pub const PRIVATE_HEADERS: [(HeaderName, HeaderValue); 5] = [
    (header::CACHE_CONTROL, HeaderValue::from_static("no-store")),
    (header::REFERRER_POLICY, HeaderValue::from_static("no-referrer")),
    (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
    (header::X_DNS_PREFETCH_CONTROL, HeaderValue::from_static("off")),
    (HeaderName::from_static("x-robots-tag"), HeaderValue::from_static("noindex, nofollow")),
];

/// A whole page, ready to be returned from a handler.
#[derive(Template)]
#[template(path = "http/page/document.html")]
pub struct Document {
    language: String,
    title: String,
    body: String,
    styles: Vec<&'static str>,
    scripts: Vec<&'static str>,
    /// Set on the one page that holds a generated page.
    sandbox_policy: Option<String>,
    page: Option<i64>,
}

impl Document {
    /// `body` is what goes inside `<body>`.
    pub fn in_locale(
        locale: &Locale,
        title: impl Into<Words>,
        body: &impl Template,
    ) -> askama::Result<Self> {
        Ok(Self {
            language: locale.language().into(),
            title: title.into().in_locale(locale),
            body: localised::render(body, locale)?,
            styles: vec![BASE_STYLE],
            scripts: Vec::new(),
            sandbox_policy: None,
            page: None,
        })
    }

    #[must_use]
    pub(super) fn ending_with(mut self, html: &str) -> Self {
        self.body += html;
        self
    }

    /// Adds a stylesheet after the base one.
    #[must_use]
    pub fn style(mut self, css: &'static str) -> Self {
        self.styles.push(css);
        self
    }

    /// Adds a module script, which may call this server and no other.
    #[must_use]
    pub fn script(mut self, js: &'static str) -> Self {
        self.scripts.push(js);
        self
    }

    /// A frame inherits the policy and the base address of the page around it, so that page needs
    /// a policy that suits both, and an address that gives nothing away.
    #[must_use]
    pub fn around_sandbox(self, policy: String) -> Self {
        Self { sandbox_policy: Some(policy), ..self }
    }

    /// Names the stored page. A browser keeps unsaved changes under this id, which outlives a link.
    #[must_use]
    pub fn of_page(self, id: i64) -> Self {
        Self { page: Some(id), ..self }
    }

    /// For a page that is fetched again and again, perhaps over a poor connection: nothing if the
    /// browser has this very page, and otherwise the page, compressed.
    pub fn respond(mut self, request: &HeaderMap) -> anyhow::Result<Response> {
        let tag = format!("\"{}\"", hex::encode(&Sha256::digest(&self.body)[..16]));
        if request.get(header::IF_NONE_MATCH).is_some_and(|known| *known == tag) {
            return Ok(StatusCode::NOT_MODIFIED.into_response());
        }
        let mut pieces = self.body.split(BLANK_CHANGE_ID);
        let first = pieces.next().unwrap_or_default().to_owned();
        self.body = pieces.fold(first, |body, piece| {
            body + &BLANK_CHANGE_ID.replace("\"\"", &format!("\"{}\"", Uuid::new_v4())) + piece
        });
        let headers = [(header::CONTENT_SECURITY_POLICY, self.policy()), (header::ETAG, tag)];
        let accepted = request.get(header::ACCEPT_ENCODING).and_then(|it| it.to_str().ok());
        if !accepted.is_some_and(|list| list.split(',').any(|it| it.trim() == "gzip")) {
            return Ok((PRIVATE_HEADERS, headers, Html(self.render()?)).into_response());
        }
        let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
        packed.write_all(self.render()?.as_bytes())?;
        let encoding = [(header::CONTENT_ENCODING, "gzip")];
        Ok((PRIVATE_HEADERS, headers, encoding, Html(packed.finish()?)).into_response())
    }

    fn policy(&self) -> String {
        if let Some(policy) = &self.sandbox_policy {
            return policy.clone();
        }
        format!(
            "default-src 'none'; style-src {}; script-src {}; img-src data:; connect-src 'self'; \
             form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
            hashes(&self.styles),
            hashes(&self.scripts),
        )
    }
}

impl IntoResponse for Document {
    fn into_response(self) -> Response {
        match self.render() {
            Ok(html) => {
                let policy = [(header::CONTENT_SECURITY_POLICY, self.policy())];
                (PRIVATE_HEADERS, policy, Html(html)).into_response()
            }
            Err(error) => {
                tracing::error!(%error, "could not render a page");
                StatusCode::INTERNAL_SERVER_ERROR.into_response()
            }
        }
    }
}

fn hashes(sources: &[&str]) -> String {
    if sources.is_empty() {
        return "'none'".to_owned();
    }
    let hash = |source| format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(source)));
    sources.iter().map(hash).collect::<Vec<_>>().join(" ")
}
