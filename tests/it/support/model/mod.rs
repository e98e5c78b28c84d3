//! A model provider on loopback. It speaks all three wire formats, refuses what the real ones refuse,
//! records every request and answers from a script.
//!
//! ```ignore
//! model.script(|seen| match seen.role() {
//!     Role::Classifier => Say::work("On it."),
//!     Role::Planner => Say::plan(&[("memory-agent", "Note the dentist", &[])]),
//!     Role::Specialist if seen.tool_results().is_empty() => {
//!         Say::call("remember_fact", json!({"fact": "The dentist is Lee"}))
//!     }
//!     _ => Say::text("Noted."),
//! });
//! ```

mod anthropic;
mod openai;
mod responses;
mod rules;
mod say;
mod search;
mod seen;

use std::{
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use axum::{
    Json, Router,
    body::Bytes,
    extract::{DefaultBodyLimit, Path, State},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use rules::Refusal;
use say::Answer;
pub use say::{Gate, Say};
use search::HostedSearch;
pub use seen::{Role, Seen, SeenResult, Wire};
use serde_json::json;
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

pub const API_KEY: &str = "sk-fake-model-key";
/// An Anthropic key that spans workspaces, and so works only beside [`WORKSPACE_ID`].
pub const ORGANISATION_KEY: &str = "sk-fake-organisation-key";
pub const WORKSPACE_ID: &str = "wrkspc_01Fake";
/// What the fake thinks before it answers. It must never reach a person.
pub const REASONING: &str = "(private reasoning)";
/// The message of a scripted failure. It must never reach a person or a log.
pub const ERROR_TEXT: &str = "(provider's own error text)";
const WAIT_LIMIT: Duration = Duration::from_secs(60);

type Script = Box<dyn FnMut(&Seen) -> Say + Send>;

pub struct FakeModel {
    url: String,
    shared: Arc<Shared>,
    _server: AbortOnDropHandle<()>,
}

struct Shared {
    script: Mutex<Script>,
    requests: watch::Sender<Vec<Seen>>,
    work_gate: Mutex<Option<Gate>>,
    transcript: Mutex<Option<String>>,
    recordings: Mutex<Vec<Bytes>>,
    search: Mutex<HostedSearch>,
}

impl FakeModel {
    /// Until it is given a script, it takes every text for small talk and answers "Hello."
    pub async fn start() -> Self {
        let shared = Arc::new(Shared {
            script: Mutex::new(Box::new(|seen| match seen.role() {
                Role::Classifier => Say::chat("Hello."),
                _ => Say::text("Hello."),
            })),
            requests: watch::Sender::default(),
            work_gate: Mutex::default(),
            transcript: Mutex::default(),
            recordings: Mutex::default(),
            search: Mutex::default(),
        });
        let api = Router::new()
            .route("/chat/completions", post(chat_completions))
            .route("/responses", post(create_response))
            .route("/audio/transcriptions", post(transcriptions))
            .route("/models/{*name}", get(model_entry));
        let app = Router::new()
            .nest("/v1", api.clone().route("/messages", post(messages)))
            .merge(api)
            .layer(DefaultBodyLimit::max(32_000_000))
            .with_state(shared.clone());
        let (url, server) = super::serve(app).await;
        Self { url, shared, _server: server }
    }

    /// Serves as `ANTHROPIC_BASE_URL` and as `OPENAI_BASE_URL`.
    pub fn url(&self) -> String {
        self.url.clone()
    }

    /// The settings that point the service here, over one wire format.
    pub fn settings(&self, wire: Wire) -> Vec<(&'static str, String)> {
        let (key, url) = match wire {
            Wire::Anthropic => ("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"),
            Wire::OpenAi | Wire::Responses => ("OPENAI_API_KEY", "OPENAI_BASE_URL"),
        };
        let format = (wire == Wire::Responses).then(|| ("OPENAI_API_FORMAT", "responses".into()));
        [(key, API_KEY.to_owned()), (url, self.url())].into_iter().chain(format).collect()
    }

    /// Replaces the script.
    pub fn script(&self, script: impl FnMut(&Seen) -> Say + Send + 'static) {
        *self.shared.script.lock().unwrap() = Box::new(script);
    }

    /// Gives these answers in turn, and then the last one for ever.
    pub fn say(&self, answers: impl IntoIterator<Item = Say>) {
        let mut answers: Vec<_> = answers.into_iter().collect();
        self.script(
            move |_| if answers.len() > 1 { answers.remove(0) } else { answers[0].clone() },
        );
    }

    /// Holds back every answer but the classifier's until the gate is open.
    pub fn hold_work(&self) -> Gate {
        self.shared.work_gate.lock().unwrap().insert(Gate::new()).clone()
    }

    /// Every request so far, refused ones too, in order of arrival.
    pub fn requests(&self) -> Vec<Seen> {
        self.shared.requests.borrow().clone()
    }

    pub fn requests_by(&self, role: Role) -> Vec<Seen> {
        self.requests().into_iter().filter(|seen| seen.role() == role).collect()
    }

    /// Forgets the requests so far, and returns them.
    pub fn take_requests(&self) -> Vec<Seen> {
        self.shared.requests.send_replace(Vec::new())
    }

    /// The first request, past or future, that matches.
    pub async fn wait_for(&self, wanted: impl Fn(&Seen) -> bool) -> Seen {
        let mut requests = self.shared.requests.subscribe();
        let arrival = requests.wait_for(|all| all.iter().any(&wanted));
        let all = tokio::time::timeout(WAIT_LIMIT, arrival).await.expect("no such model request");
        all.unwrap().iter().find(|seen| wanted(seen)).unwrap().clone()
    }

    /// What every voice note says. Until this is called, transcription is down.
    pub fn hear(&self, transcript: &str) {
        *self.shared.transcript.lock().unwrap() = Some(transcript.to_owned());
    }

    /// Its web search, whose requests are not among [`Self::requests`].
    pub fn search(&self) -> MutexGuard<'_, HostedSearch> {
        self.shared.search.lock().unwrap()
    }

    /// The multipart body of each transcription request.
    pub fn recordings(&self) -> Vec<Bytes> {
        self.shared.recordings.lock().unwrap().clone()
    }
}

async fn messages(State(shared): State<Arc<Shared>>, headers: HeaderMap, body: Bytes) -> Response {
    let seen = anthropic::read(&body);
    if search::is_asked_for(&seen) {
        return searched(&shared, &seen, &headers);
    }
    let verdict = anthropic::check(&seen, &headers);
    respond(&shared, seen, verdict).await
}

async fn chat_completions(
    State(shared): State<Arc<Shared>>,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let seen = openai::read(&body);
    let verdict = openai::check(&seen, &headers);
    respond(&shared, seen, verdict).await
}

async fn create_response(
    State(shared): State<Arc<Shared>>,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let seen = responses::read(&body);
    if search::is_asked_for(&seen) {
        return searched(&shared, &seen, &headers);
    }
    let verdict = responses::check(&seen, &headers);
    respond(&shared, seen, verdict).await
}

fn searched(shared: &Shared, seen: &Seen, headers: &HeaderMap) -> Response {
    match search::check(seen, headers) {
        Ok(()) => Json(shared.search.lock().unwrap().answer(seen)).into_response(),
        Err(Refusal { status, message }) => error(status, &message),
    }
}

async fn respond(shared: &Shared, mut seen: Seen, verdict: Result<(), Refusal>) -> Response {
    let say = match verdict {
        Ok(()) => shared.script.lock().unwrap()(&seen),
        Err(Refusal { status, message }) => {
            eprintln!("the fake model refused a request: {message}");
            seen.refused = Some(message.clone());
            Say::error(status, &message)
        }
    };
    shared.requests.send_modify(|requests| requests.push(seen.clone()));
    let work_gate = shared.work_gate.lock().unwrap().clone();
    for gate in work_gate.iter().filter(|_| seen.role() != Role::Classifier).chain(&say.gate) {
        gate.pass().await;
    }
    let mut response = match (&say.answer, seen.wire) {
        (Answer::Turn(turn), Wire::Anthropic) => {
            Json(anthropic::write(&seen, turn)).into_response()
        }
        (Answer::Turn(turn), Wire::OpenAi) => Json(openai::write(&seen, turn)).into_response(),
        (Answer::Turn(turn), Wire::Responses) => {
            Json(responses::write(&seen, turn)).into_response()
        }
        (Answer::Error(status, message), _) => error(*status, message),
        (Answer::Raw(body), _) => body.clone().into_response(),
    };
    response.headers_mut().extend(say.headers);
    response
}

async fn transcriptions(State(shared): State<Arc<Shared>>, body: Bytes) -> Response {
    shared.recordings.lock().unwrap().push(body.clone());
    let form = String::from_utf8_lossy(&body);
    let formats = ["flac", "mp3", "mp4", "mpeg", "mpga", "m4a", "ogg", "wav", "webm"];
    if !form.contains("name=\"model\"")
        || !formats.iter().any(|f| form.contains(&format!(".{f}\"")))
    {
        return error(400, "Invalid file format.");
    }
    match shared.transcript.lock().unwrap().as_ref() {
        Some(text) => Json(json!({"text": text})).into_response(),
        None => error(503, ERROR_TEXT),
    }
}

async fn model_entry(Path(name): Path<String>, headers: HeaderMap) -> Response {
    if let Err(Refusal { status, message }) = rules::key(&headers, true) {
        return error(status, &message);
    }
    if name.starts_with("gpt-") || name.starts_with("whisper") {
        let shutdown_date = match name.as_str() {
            "gpt-4.1-nano" => Some("2026-10-23"),
            // Far off, so that the tests outlast the real dates.
            "whisper-1" | "gpt-5-mini" => Some("2099-02-26"),
            _ => None,
        };
        return Json(json!({"id": name, "shutdown_date": shutdown_date})).into_response();
    }
    let (lifecycle, retires_at) = match name.as_str() {
        name if rules::is_retired(name) => ("retired", None),
        "claude-opus-4-5" => ("deprecated", Some("2027-01-22T00:00:00Z")),
        _ => ("active", None),
    };
    Json(json!({"id": name, "lifecycle": lifecycle, "retires_at": retires_at})).into_response()
}

fn error(status: u16, message: &str) -> Response {
    let body = json!({"type": "error", "error": {"type": "api_error", "message": message}});
    (StatusCode::from_u16(status).unwrap(), Json(body)).into_response()
}
