//! Notes each request that a call makes, with what came of it, for the operator to read.
//!
//! The notes belong to the task, so they reach through retries and the fallback, and outlast a call
//! that is dropped at its deadline. Headers, which hold the keys, are never noted.

use std::{borrow::Cow, sync::Arc, time::Instant};

use bytes::Bytes;
use parking_lot::Mutex;
use serde_json::Value;

use crate::base::{without_nul, without_tokens};

/// The most that is kept of one body.
const MOST_BYTES: usize = 256 << 10;
const ABANDONED: &str = "no answer had come when time ran out, or when the other model answered";

tokio::task_local! {
    static NOTES: Arc<Mutex<Vec<Note>>>;
}

/// One request to a provider. It holds people's words, so it is never logged.
pub struct Attempt {
    pub model: String,
    pub request: String,
    /// `None` if no response came.
    pub status: Option<u16>,
    /// `None` for an error, whose body may quote a key. Its message is in `problem`.
    pub response: Option<String>,
    pub problem: Option<String>,
    pub milliseconds: i32,
}

#[derive(Default)]
pub struct Attempts(Arc<Mutex<Vec<Note>>>);

impl Attempts {
    /// Notes the requests that `call` makes.
    pub fn watch<F: Future>(&self, call: F) -> impl Future<Output = F::Output> + use<F> {
        NOTES.scope(self.0.clone(), call)
    }

    /// In the order in which they began.
    pub fn finish(self) -> Vec<Attempt> {
        let notes = std::mem::take(&mut *self.0.lock());
        notes.into_iter().map(Note::finish).collect()
    }
}

/// A request as the operator is to see it.
#[derive(Clone)]
pub(super) struct Shown {
    pub model: String,
    pub body: Bytes,
}

struct Note {
    request: Shown,
    started: Instant,
    ended: Option<Instant>,
    status: Option<u16>,
    response: Option<String>,
    problem: Option<String>,
}

impl Note {
    fn finish(self) -> Attempt {
        let took = self.ended.unwrap_or_else(Instant::now) - self.started;
        Attempt {
            request: fit_to_keep(&String::from_utf8_lossy(&self.request.body)),
            model: self.request.model,
            status: self.status,
            response: self.response,
            problem: if self.ended.is_some() { self.problem } else { Some(ABANDONED.into()) },
            milliseconds: took.as_millis().try_into().unwrap_or(i32::MAX),
        }
    }
}

/// The place of an attempt in the notes. It does nothing for a call that nobody watches.
#[derive(Clone, Copy)]
pub(super) struct Noted(Option<usize>);

impl Noted {
    pub fn begin(request: Option<&Shown>) -> Self {
        Self(request.and_then(|request| {
            let add = |notes: &Arc<Mutex<Vec<Note>>>| {
                let mut notes = notes.lock();
                notes.push(Note {
                    request: request.clone(),
                    started: Instant::now(),
                    ended: None,
                    status: None,
                    response: None,
                    problem: None,
                });
                notes.len() - 1
            };
            NOTES.try_with(add).ok()
        }))
    }

    pub fn status(self, status: u16) {
        self.amend(|note| note.status = Some(status));
    }

    /// `body` gives the response without the key.
    pub fn answered<'a>(self, body: impl FnOnce() -> Cow<'a, str>) {
        self.amend(|note| {
            note.response = Some(fit_to_keep(&body()));
            note.ended = Some(Instant::now());
        });
    }

    pub fn failed(self, problem: String) {
        self.amend(|note| (note.problem, note.ended) = (Some(problem), Some(Instant::now())));
    }

    fn amend(self, change: impl FnOnce(&mut Note)) {
        if let Some(place) = self.0 {
            NOTES.with(|notes| change(&mut notes.lock()[place]));
        }
    }
}

/// Hides the tokens of private links, and leaves out the middle of a body that is too long.
fn fit_to_keep(body: &str) -> String {
    let body = without_tokens(body);
    if body.len() <= MOST_BYTES {
        return without_nul(&body);
    }
    let start = &body[..body.floor_char_boundary(MOST_BYTES / 2)];
    let end = &body[body.ceil_char_boundary(body.len() - MOST_BYTES / 2)..];
    let left_out = body.len() - start.len() - end.len();
    without_nul(&format!("{start}\n[{left_out} bytes left out]\n{end}"))
}

pub(super) fn file_marker(media_type: &str, bytes: usize) -> String {
    format!("[{media_type}, {bytes} bytes]")
}

/// Puts a marker in place of each file in a request, whichever format it has.
pub(super) fn mark_files(part: &mut Value) {
    let marker = |media_type: &str, base64: &str| {
        file_marker(media_type, base64.trim_end_matches('=').len() * 3 / 4)
    };
    match part {
        Value::Array(items) => items.iter_mut().for_each(mark_files),
        Value::Object(fields) => {
            let media_type = fields.get("media_type").and_then(Value::as_str).map(str::to_owned);
            for (name, value) in fields {
                let file = value.as_str().and_then(|text| match name.as_str() {
                    "data" => Some((media_type.as_deref()?, text)),
                    "url" | "image_url" | "file_data" => {
                        text.strip_prefix("data:")?.split_once(";base64,")
                    }
                    _ => None,
                });
                match file.map(|(media_type, base64)| marker(media_type, base64)) {
                    Some(marker) => *value = marker.into(),
                    None => mark_files(value),
                }
            }
        }
        _ => {}
    }
}
