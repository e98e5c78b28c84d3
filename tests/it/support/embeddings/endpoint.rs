//! OpenAI's embeddings API on loopback. Texts are near if they share words.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use axum::{
    Json, Router,
    extract::State,
    http::{HeaderMap, StatusCode},
    routing::post,
};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio_util::task::AbortOnDropHandle;

use super::Settings;
use crate::support::serve;

const API_KEY: &str = "sk-fake-embeddings-key";
const DIMENSIONS: usize = 256;
const MAX_INPUTS: usize = 2048;
/// The limit is in tokens, and a rare character takes one for each of its bytes.
const MAX_INPUT_BYTES: usize = 8192;

pub struct FakeEmbeddings {
    url: String,
    shared: Arc<Mutex<Shared>>,
    _server: AbortOnDropHandle<()>,
}

#[derive(Default)]
struct Shared {
    texts: Vec<String>,
    refused: Vec<&'static str>,
    answer: Option<(StatusCode, Value)>,
}

#[derive(Deserialize)]
struct Request {
    model: String,
    input: Vec<String>,
}

impl FakeEmbeddings {
    /// It has every model whose name starts with `text-embedding-`.
    pub async fn start() -> Self {
        let shared = Arc::<Mutex<Shared>>::default();
        let routes = Router::new().route("/v1/embeddings", post(embed)).with_state(shared.clone());
        let (url, _server) = serve(routes).await;
        Self { url, shared, _server }
    }

    pub fn settings(&self) -> Settings {
        vec![
            ("EMBEDDING_MODEL", "openai/text-embedding-3-small".into()),
            ("OPENAI_BASE_URL", format!("{}/v1", self.url)),
            ("OPENAI_API_KEY", API_KEY.into()),
        ]
    }

    /// Every text that was sent, in order.
    pub fn texts(&self) -> Vec<String> {
        self.shared.lock().texts.clone()
    }

    /// From now on, refuses any request with a text that holds `word`.
    pub fn refuse(&self, word: &'static str) {
        self.shared.lock().refused.push(word);
    }

    /// From now on, in place of the vectors.
    pub fn answer_with(&self, status: u16, body: Value) {
        self.shared.lock().answer = Some((status.try_into().unwrap(), body));
    }
}

async fn embed(
    State(shared): State<Arc<Mutex<Shared>>>,
    headers: HeaderMap,
    Json(Request { model, input }): Json<Request>,
) -> (StatusCode, Json<Value>) {
    let refuse = |status, message| (status, Json(json!({"error": {"message": message}})));
    let mut shared = shared.lock();
    shared.texts.extend(input.clone());
    let fits = |text: &String| {
        (1..=MAX_INPUT_BYTES).contains(&text.len())
            && !shared.refused.iter().any(|word| text.contains(*word))
    };
    if let Some((status, body)) = shared.answer.clone() {
        (status, Json(body))
    } else if headers.get("authorization").is_none_or(|key| *key != format!("Bearer {API_KEY}")) {
        refuse(StatusCode::UNAUTHORIZED, "Incorrect API key provided")
    } else if !model.starts_with("text-embedding-") {
        refuse(StatusCode::NOT_FOUND, "The model does not exist")
    } else if !(1..=MAX_INPUTS).contains(&input.len()) || !input.iter().all(fits) {
        refuse(StatusCode::BAD_REQUEST, "'$.input' is invalid")
    } else {
        // Only the index says which text an item is for.
        let items = input.iter().enumerate().rev();
        let items = items.map(|(index, text)| json!({"index": index, "embedding": counts(text)}));
        (StatusCode::OK, Json(json!({"model": model, "data": items.collect::<Vec<_>>()})))
    }
}

fn counts(text: &str) -> Vec<f32> {
    let mut vector = vec![0.001; DIMENSIONS];
    for word in text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        let mut hasher = DefaultHasher::new();
        word.to_lowercase().hash(&mut hasher);
        vector[hasher.finish() as usize % DIMENSIONS] += 1.0;
    }
    vector
}
