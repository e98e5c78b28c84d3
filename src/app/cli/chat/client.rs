//! The local channel of the admin API. Each call is safe to repeat, and rides out a restart.

use std::{
    net::SocketAddr,
    time::{Duration, Instant},
};

use anyhow::{Result, bail};
use reqwest::{Method, RequestBuilder, Response, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::{
    app::cli::probe::is_textaide,
    base::{Address, PartId, config::local_url},
};

/// How long the service may be away before the chat gives up.
const PATIENCE: Duration = Duration::from_secs(60);
const RETRY_PAUSE: Duration = Duration::from_millis(250);
const PROBE_LIMIT: Duration = Duration::from_secs(3);

pub struct Client {
    http: reqwest::Client,
    base: String,
    name: String,
    token: SecretString,
}

#[derive(Deserialize)]
pub struct Page {
    pub items: Vec<Item>,
    pub next: PartId,
    pub busy: bool,
}

#[derive(Deserialize)]
pub struct Item {
    pub text: String,
}

impl Client {
    pub fn new(service: SocketAddr, sender: &Address, token: SecretString) -> Result<Self> {
        let http = reqwest::Client::builder().no_proxy().timeout(PATIENCE).build()?;
        Ok(Self { http, base: local_url(service), name: sender.id().into(), token })
    }

    /// Whether this installation's service is there. Another program is never shown the token.
    pub async fn finds_service(&self) -> bool {
        let probe = self.request(Method::GET).timeout(PROBE_LIMIT);
        is_textaide(&self.http, &self.base).await
            && probe.send().await.is_ok_and(|answer| !answer.status().is_client_error())
    }

    /// Returns the reason if the service refuses the text.
    pub async fn send(&self, text: &str) -> Result<Option<String>> {
        let body = json!({ "id": Uuid::new_v4(), "text": text });
        let answer = self.persist(|| self.request(Method::POST).json(&body)).await?;
        let status = answer.status();
        if status.is_success() {
            return Ok(None);
        }
        let problem: Value = answer.json().await.unwrap_or_default();
        Ok(Some(problem["detail"].as_str().map_or_else(|| status.to_string(), String::from)))
    }

    /// Marks everything up to `after` as collected, and waits up to `wait` for more.
    pub async fn poll(&self, after: Option<PartId>, wait: Duration) -> Result<Page> {
        let query = json!({ "wait": wait.as_secs(), "after": after.unwrap_or(PartId(0)) });
        let answer = self.persist(|| self.request(Method::GET).query(&query)).await?;
        Ok(answer.error_for_status()?.json().await?)
    }

    fn request(&self, method: Method) -> RequestBuilder {
        let url = format!("{}/admin/api/local/{}/texts", self.base, self.name);
        self.http.request(method, url).bearer_auth(self.token.expose_secret())
    }

    async fn persist(&self, request: impl Fn() -> RequestBuilder) -> Result<Response> {
        let began = Instant::now();
        loop {
            match request().send().await {
                Ok(answer) if answer.status() == StatusCode::UNAUTHORIZED => {
                    bail!("the service at {} no longer takes this admin token", self.base)
                }
                Ok(answer) if !answer.status().is_server_error() => return Ok(answer),
                _ if began.elapsed() < PATIENCE => tokio::time::sleep(RETRY_PAUSE).await,
                _ => bail!("the service at {} has stopped answering", self.base),
            }
        }
    }
}
