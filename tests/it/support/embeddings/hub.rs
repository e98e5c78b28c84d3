//! The model hub on loopback, with one model. As on the real one, a redirect carries the hash, and
//! the weights come from another host, which takes no token.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use axum::{
    Router,
    body::Body,
    extract::{self, State},
    http::{HeaderMap, Method, StatusCode},
    response::{IntoResponse, Response},
    routing::get,
};
use futures::{StreamExt, stream};
use parking_lot::Mutex;
use sha1::Sha1;
use sha2::{Digest, Sha256};
use tempfile::TempDir;
use tokio_util::task::AbortOnDropHandle;

use super::{Settings, real_model_folder, snapshot};
use crate::support::serve;

const MODEL: &str = "acme/sentences";
const TOKEN: &str = "hf_fake";
const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const WEIGHTS: &str = "model.safetensors";

/// All but `Down` strike the weights.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fault {
    Down,
    CutOff,
    Altered,
    Stalled,
}

pub struct FakeHub {
    /// Starts empty.
    pub cache: TempDir,
    url: String,
    shared: Arc<Shared>,
    _servers: [AbortOnDropHandle<()>; 2],
}

struct Shared {
    folder: PathBuf,
    fault: Mutex<Option<Fault>>,
    requests: Mutex<Vec<String>>,
}

impl FakeHub {
    /// Serves the real model's files.
    pub async fn start() -> Self {
        Self::serving(&real_model_folder().await).await
    }

    pub async fn serving(folder: &Path) -> Self {
        let (fault, requests) = Default::default();
        let shared = Arc::new(Shared { folder: folder.into(), fault, requests });
        let (storage, storage_server) =
            serve(Router::new().route("/weights", get(weights)).with_state(shared.clone())).await;
        let routes = Router::new()
            .route(&format!("/{MODEL}/resolve/{{revision}}/{{*file}}"), get(resolve))
            .route("/api/resolve-cache/{*file}", get(small_file))
            .with_state((shared.clone(), storage));
        let (url, server) = serve(routes).await;
        Self { cache: TempDir::new().unwrap(), url, shared, _servers: [server, storage_server] }
    }

    pub fn settings(&self) -> Settings {
        vec![
            ("EMBEDDING_MODEL", format!("local/{MODEL}")),
            ("HF_ENDPOINT", self.url.clone()),
            ("HF_TOKEN", TOKEN.into()),
            ("HF_HUB_CACHE", self.cache.path().display().to_string()),
        ]
    }

    pub fn set_fault(&self, fault: Option<Fault>) {
        *self.shared.fault.lock() = fault;
    }

    /// The files that were asked for.
    pub fn requests(&self) -> Vec<String> {
        self.shared.requests.lock().clone()
    }

    /// Where a downloaded file is.
    pub fn cached(&self, file: &str) -> PathBuf {
        snapshot(self.cache.path(), MODEL).join(file)
    }
}

async fn resolve(
    State((shared, storage)): State<(Arc<Shared>, String)>,
    extract::Path((revision, file)): extract::Path<(String, String)>,
    method: Method,
    headers: HeaderMap,
) -> Result<Response, StatusCode> {
    if method == Method::HEAD {
        shared.requests.lock().push(file.clone());
    }
    if *shared.fault.lock() == Some(Fault::Down) {
        return Err(StatusCode::SERVICE_UNAVAILABLE);
    }
    authorize(&headers)?;
    let bytes = fs::read(shared.folder.join(&file)).ok();
    let bytes = bytes.filter(|_| revision == "main" || revision == COMMIT);
    let bytes = bytes.ok_or(StatusCode::NOT_FOUND)?;
    let (status, location, hash) = if file == WEIGHTS {
        (StatusCode::FOUND, format!("{storage}/weights"), hex::encode(Sha256::digest(&bytes)))
    } else {
        let git = Sha1::new_with_prefix(format!("blob {}\0", bytes.len())).chain_update(&bytes);
        let location = format!("/api/resolve-cache/{file}");
        (StatusCode::TEMPORARY_REDIRECT, location, hex::encode(git.finalize()))
    };
    // As on a mirror.
    if method != Method::HEAD {
        return Ok((status, [("location", location)]).into_response());
    }
    let headers = [
        ("location", location),
        ("x-repo-commit", COMMIT.into()),
        ("x-linked-etag", format!("\"{hash}\"")),
    ];
    let size = (file == WEIGHTS).then(|| [("x-linked-size", bytes.len().to_string())]);
    Ok((status, headers, size, ()).into_response())
}

async fn small_file(
    State((shared, _)): State<(Arc<Shared>, String)>,
    extract::Path(file): extract::Path<String>,
    headers: HeaderMap,
) -> Result<Vec<u8>, StatusCode> {
    authorize(&headers)?;
    fs::read(shared.folder.join(file)).or(Err(StatusCode::NOT_FOUND))
}

async fn weights(
    State(shared): State<Arc<Shared>>,
    headers: HeaderMap,
) -> Result<Body, StatusCode> {
    if headers.contains_key("authorization") {
        return Err(StatusCode::BAD_REQUEST);
    }
    let mut bytes = fs::read(shared.folder.join(WEIGHTS)).unwrap();
    let middle = bytes.len() / 2;
    let half = |bytes: &[u8]| stream::iter([io::Result::Ok(bytes[..middle].to_vec())]);
    Ok(match *shared.fault.lock() {
        Some(Fault::CutOff) => Body::from_stream(half(&bytes)),
        Some(Fault::Stalled) => Body::from_stream(half(&bytes).chain(stream::pending())),
        Some(Fault::Altered) => {
            *bytes.last_mut().unwrap() ^= 1;
            bytes.into()
        }
        Some(Fault::Down) | None => bytes.into(),
    })
}

fn authorize(headers: &HeaderMap) -> Result<(), StatusCode> {
    let sent = headers.get("authorization");
    let is_right = sent.is_some_and(|sent| *sent == format!("Bearer {TOKEN}"));
    is_right.then_some(()).ok_or(StatusCode::UNAUTHORIZED)
}
