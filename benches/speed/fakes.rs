//! A model and a Twilio that do as little as possible, so that the service is what is measured.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, SystemTime},
};

use anyhow::Result;
use axum::{Form, Json, Router, extract::State, routing::post, serve::ListenerExt};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::{net::TcpSocket, sync::oneshot, time::sleep};

/// The model answers this at once. It plans for any other text, and sets a reminder.
pub const TALK: &str = "hello, how are you today?";
pub const TASK: &str = "could you see to it that I water the plants at some point";
pub const GREETING: &str = "Very well, thank you. How can I help?";
const ON_IT: &str = "On it.";

pub struct Fakes {
    pub url: String,
    state: Shared,
}

type Shared = Arc<Mutex<Traffic>>;

#[derive(Default)]
pub struct Traffic {
    pub model_delay: Duration,
    /// The size in bytes of the last request to the classifier.
    pub classifier_bytes: usize,
    /// That request itself.
    pub last_request: String,
    /// Who waits for the next text to each number.
    waiting: HashMap<String, oneshot::Sender<String>>,
    /// The texts that nobody waited for, and when they came.
    pub unexpected: Vec<(String, SystemTime)>,
    sent: u64,
}

impl Fakes {
    pub async fn start() -> Result<Self> {
        let state = Shared::default();
        let routes = Router::new()
            .route("/v1/messages", post(complete))
            .route("/2010-04-01/Accounts/{account}/Messages.json", post(send))
            .with_state(state.clone());
        let socket = TcpSocket::new_v4()?;
        socket.bind(([127, 0, 0, 1], 0).into())?;
        let url = format!("http://{}", socket.local_addr()?);
        let listener = socket.listen(4096)?.tap_io(|stream| drop(stream.set_nodelay(true)));
        tokio::spawn(axum::serve(listener, routes).into_future());
        Ok(Self { url, state })
    }

    pub fn traffic(&self) -> MutexGuard<'_, Traffic> {
        self.state.lock().unwrap()
    }

    /// The next text that is sent to `number`.
    pub fn expect(&self, number: &str) -> oneshot::Receiver<String> {
        let (sender, receiver) = oneshot::channel();
        self.traffic().waiting.insert(number.into(), sender);
        receiver
    }
}

async fn complete(State(state): State<Shared>, request: String) -> Json<Value> {
    let text = |text: String| json!({"type": "text", "text": text});
    let block = if request.contains("needsAsyncWork") {
        state.lock().unwrap().classifier_bytes = request.len();
        let is_task = request.rsplit("New text:").next().is_some_and(|new| new.contains(TASK));
        let words = if is_task { ON_IT } else { GREETING };
        text(json!({"needsAsyncWork": is_task, "immediateResponse": words}).to_string())
    } else if request.contains("finalResponseHint") {
        let step = json!({"agent": "scheduler-agent", "task": "Set a reminder", "dependsOn": []});
        text(json!({"steps": [step], "finalResponseHint": ""}).to_string())
    } else if request.contains("create_scheduled_job") && !request.contains("tool_result") {
        // A text of its own each time, so that none is refused as a duplicate.
        let chore = format!("water plant {}", rand::random::<u32>());
        let input = json!({"schedule": "in 3 days", "text": chore});
        json!({"type": "tool_use", "id": "toolu_1", "name": "create_scheduled_job", "input": input})
    } else {
        text("Done.".into())
    };
    let delay = state.lock().unwrap().model_delay;
    if !delay.is_zero() {
        sleep(delay).await;
    }
    let stop = if block["type"] == "tool_use" { "tool_use" } else { "end_turn" };
    let usage = json!({"input_tokens": request.len() / 4, "output_tokens": 20});
    // A summary may be asked for at the same time.
    if request.contains("needsAsyncWork") {
        state.lock().unwrap().last_request = request;
    }
    Json(json!({"content": [block], "stop_reason": stop, "usage": usage}))
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Outgoing {
    to: String,
    body: String,
}

async fn send(State(state): State<Shared>, Form(text): Form<Outgoing>) -> Json<Value> {
    let mut traffic = state.lock().unwrap();
    // An acknowledgement comes this way if the last answer is not yet known to have been sent.
    let phone = (text.body != ON_IT).then(|| traffic.waiting.remove(&text.to));
    // A phone stops waiting once its answer has come in the TwiML.
    match phone.flatten().filter(|phone| !phone.is_closed()) {
        Some(phone) => drop(phone.send(text.body)),
        None => traffic.unexpected.push((text.body, SystemTime::now())),
    }
    traffic.sent += 1;
    Json(json!({"sid": format!("SM{:032x}", traffic.sent), "status": "queued"}))
}
