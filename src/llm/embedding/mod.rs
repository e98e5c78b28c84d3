//! Texts as unit vectors, so that the dot product of two says how near they are in meaning.

mod cache;
mod error;
mod hub;
mod local;
mod remote;
mod rest;
mod runner;

use std::{sync::Arc, time::Duration};

use tokio::time::timeout;

pub use self::error::EmbeddingError;
use self::{hub::Hub, local::Local, remote::Remote};
use crate::base::config::{Config, EmbeddingModel};

/// More than a local model reads, and fewer tokens than an endpoint refuses.
const MAX_TEXT_CHARS: usize = 2000;
const TEXTS_AT_ONCE: usize = 32;
/// Includes loading a model from disk, which goes on after the query has given up.
const QUERY_PATIENCE: Duration = Duration::from_secs(2);

/// Fetches, loads and starts nothing until it is asked for a vector.
pub struct Embedder {
    name: String,
    backend: Backend,
}

enum Backend {
    Local(Arc<Local>),
    Remote(Box<Remote>),
}

impl Embedder {
    /// `None` when `EMBEDDING_MODEL` is `off`. A folder's files are read here, to name its model.
    pub fn new(config: &Config, client: reqwest::Client) -> Option<Self> {
        let model = config.embedding_model.as_ref()?;
        let mut stored_as = model.to_string();
        let backend = match model {
            EmbeddingModel::Hub(name) => Backend::Local(Local::from_hub(Hub::new(name, config))),
            EmbeddingModel::Folder(folder) => {
                let fingerprint = cache::fingerprint(folder);
                stored_as = format!("{stored_as}@{fingerprint}");
                Backend::Local(Local::from_folder(folder, fingerprint))
            }
            EmbeddingModel::OpenAi(name) => {
                Backend::Remote(Box::new(Remote::new(name, &config.models, client)?))
            }
        };
        Some(Self { name: stored_as, backend })
    }

    /// Vectors can be compared only if they were made under the same name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The model's name at its endpoint. `None` for a local model, which nobody bills.
    pub fn remote_model(&self) -> Option<&str> {
        match &self.backend {
            Backend::Local(_) => None,
            Backend::Remote(remote) => Some(remote.model.as_str()),
        }
    }

    /// One vector for each text. For background work, since it may first download the model.
    pub async fn embed_documents(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, EmbeddingError> {
        let mut vectors = Vec::with_capacity(texts.len());
        for some in texts.chunks(TEXTS_AT_ONCE) {
            let some = some.iter().map(|text| opening(text)).collect();
            let embedded = match &self.backend {
                Backend::Local(local) => local.documents(some).await?,
                Backend::Remote(remote) => remote.documents(some).await?,
            };
            for vector in embedded {
                vectors.push(unit(vector)?);
            }
        }
        Ok(vectors)
    }

    /// Never downloads and never waits long. `None` means that the caller must do with words.
    pub async fn embed_query(&self, text: &str) -> Option<Vec<f32>> {
        let vector = match &self.backend {
            Backend::Local(local) => {
                timeout(QUERY_PATIENCE, local.query(opening(text))).await.ok()?
            }
            Backend::Remote(remote) => remote.query(opening(text), QUERY_PATIENCE).await,
        };
        vector.and_then(unit).ok()
    }

    /// Whether the model works as it is. Downloads and changes nothing.
    pub async fn check(&self) -> Result<(), EmbeddingError> {
        let probe = || "Who fixes our pipes?".to_owned();
        let vector = match &self.backend {
            Backend::Local(local) => local.query(probe()).await?,
            Backend::Remote(remote) => remote.documents(vec![probe()]).await?.concat(),
        };
        unit(vector).map(drop)
    }
}

/// Never empty, which OpenAI refuses.
fn opening(text: &str) -> String {
    let text = text.trim();
    if text.is_empty() { ".".into() } else { text.chars().take(MAX_TEXT_CHARS).collect() }
}

fn unit(vector: Vec<f32>) -> Result<Vec<f32>, EmbeddingError> {
    let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
    if !length.is_normal() {
        return Err(EmbeddingError::Unusable("it gave a vector with no direction".into()));
    }
    Ok(vector.into_iter().map(|value| value / length).collect())
}
