//! A model that runs in this process: loaded when first asked, and fetched if indexing needs it.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use parking_lot::Mutex;
use textaide_encoder::Encoder;
use tokio::{spawn, sync::Mutex as Turn, task::spawn_blocking};

use super::{cache, error::EmbeddingError, hub::Hub, rest::Rest, runner::Runner};

type Loaded = Result<Arc<Runner>, EmbeddingError>;

pub(super) struct Local {
    origin: Origin,
    runner: Mutex<Option<Arc<Runner>>>,
    /// Apart, so that a query never waits for a download.
    loading: Turn<Rest>,
    fetching: Turn<Rest>,
}

enum Origin {
    Folder { folder: PathBuf, fingerprint: String },
    Hub(Box<Hub>),
}

impl Local {
    pub fn from_folder(folder: &Path, fingerprint: String) -> Arc<Self> {
        Self::new(Origin::Folder { folder: folder.into(), fingerprint })
    }

    pub fn from_hub(hub: Hub) -> Arc<Self> {
        Self::new(Origin::Hub(Box::new(hub)))
    }

    fn new(origin: Origin) -> Arc<Self> {
        let (runner, loading, fetching) = Default::default();
        Arc::new(Self { origin, runner, loading, fetching })
    }

    pub async fn query(self: &Arc<Self>, text: String) -> Result<Vec<f32>, EmbeddingError> {
        let runner = self.running_or(self.clone().load()).await?;
        self.unload_on_failure(runner.query(text).await).await
    }

    pub async fn documents(
        self: &Arc<Self>,
        texts: Vec<String>,
    ) -> Result<Vec<Vec<f32>>, EmbeddingError> {
        let runner = self.running_or(self.clone().load_or_fetch()).await?;
        self.unload_on_failure(runner.documents(texts).await).await
    }

    fn running(&self) -> Option<Arc<Runner>> {
        self.runner.lock().clone()
    }

    /// The file may have been damaged while in use, which the next load will find.
    async fn unload_on_failure<T>(
        &self,
        outcome: Result<T, EmbeddingError>,
    ) -> Result<T, EmbeddingError> {
        if let Err(error) = &outcome {
            let rest = self.loading.lock().await;
            *self.runner.lock() = None;
            rest.begin(error);
        }
        outcome
    }

    /// `start` is a task of its own, so that a caller who gives up does not waste its work.
    async fn running_or(&self, start: impl Future<Output = Loaded> + Send + 'static) -> Loaded {
        match self.running() {
            Some(runner) => Ok(runner),
            None => spawn(start).await.map_err(EmbeddingError::unusable)?,
        }
    }

    async fn load(self: Arc<Self>) -> Loaded {
        let rest = self.loading.lock().await;
        if let Some(runner) = self.running() {
            return Ok(runner);
        }
        let this = self.clone();
        let read = async move {
            let read = spawn_blocking(move || Runner::start(this.origin.read()?));
            read.await.map_err(EmbeddingError::unusable)?
        };
        let runner = Arc::new(rest.attempt(read).await?);
        *self.runner.lock() = Some(runner.clone());
        Ok(runner)
    }

    async fn load_or_fetch(self: Arc<Self>) -> Loaded {
        let rest = self.fetching.lock().await;
        match (self.clone().load().await, &self.origin) {
            (Err(_), Origin::Hub(hub)) if !hub.is_offline() => {
                let fetch = async {
                    hub.fetch().await?;
                    self.loading.lock().await.end();
                    self.clone().load().await
                };
                rest.attempt(fetch).await
            }
            (outcome, _) => outcome,
        }
    }
}

impl Origin {
    fn read(&self) -> Result<Encoder, EmbeddingError> {
        let encoder = match self {
            Self::Folder { folder, fingerprint } => {
                if cache::fingerprint(folder) != *fingerprint {
                    return Err(EmbeddingError::unusable(
                        "its files have changed; restart Textaide",
                    ));
                }
                Encoder::load(folder, &folder.file_name().unwrap_or_default().to_string_lossy())
            }
            Self::Hub(hub) => Encoder::load(&hub.checked_folder()?, hub.model()),
        };
        encoder.map_err(EmbeddingError::unusable)
    }
}
