//! A stand-in for Telegram's Bot API on loopback, which refuses what Telegram refuses.

mod api;

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex, MutexGuard},
};

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};
use tokio::sync::Notify;
use tokio_util::task::AbortOnDropHandle;

use super::serve;

pub const BOT_TOKEN: &str = "123456:abcdefghijklmnopqrstuvwxyz_0123456";
pub const BOT_NAME: &str = "textaide_test_bot";

#[derive(Debug, Clone, PartialEq)]
pub struct SentMessage {
    pub id: i64,
    pub chat: i64,
    pub text: String,
    /// The labels of the buttons under the message, with their data.
    pub buttons: Vec<(String, String)>,
    /// The labels on the reply keyboard.
    pub keys: Vec<String>,
}

#[derive(Default)]
pub struct Bot {
    pub sent: Vec<SentMessage>,
    /// Updates that no poll has confirmed.
    pub waiting: Vec<Value>,
    /// The webhook's URL and secret.
    pub webhook: Option<(String, String)>,
    pub menu: Vec<String>,
    /// The descriptions in the menu for each language that has its own.
    pub translated_menus: HashMap<String, Vec<String>>,
    pub typing: Vec<i64>,
    pub answered_taps: Vec<String>,
    /// Chats whose user has blocked the bot.
    pub blocked: HashSet<i64>,
    /// How many of the next sends to refuse with 429.
    pub rate_limited: usize,
    pub attempts: usize,
    /// How many polls were cut short by another.
    pub conflicts: usize,
    pub polls: usize,
    files: HashMap<String, Vec<u8>>,
    last_id: i64,
    clock_offset: TimeDelta,
}

impl Bot {
    fn next_id(&mut self) -> i64 {
        self.last_id += 1;
        self.last_id
    }
}

#[derive(Default)]
struct Shared {
    bot: Mutex<Bot>,
    changed: Notify,
}

pub struct FakeTelegram {
    url: String,
    shared: Arc<Shared>,
    _server: AbortOnDropHandle<()>,
}

impl FakeTelegram {
    pub async fn start() -> Self {
        let shared = Arc::<Shared>::default();
        let (url, server) = serve(api::routes().with_state(shared.clone())).await;
        Self { url, shared, _server: server }
    }

    /// The settings that connect Textaide to this fake.
    pub fn settings(&self) -> Vec<(&'static str, String)> {
        vec![("TELEGRAM_BOT_TOKEN", BOT_TOKEN.into()), ("TELEGRAM_BASE_URL", self.url.clone())]
    }

    pub fn bot(&self) -> MutexGuard<'_, Bot> {
        self.shared.bot.lock().unwrap()
    }

    /// Sets the clock that dates messages. It runs on from there.
    pub fn set_time(&self, now: DateTime<Utc>) {
        self.bot().clock_offset = now - Utc::now();
    }

    /// A user writes to the bot in private. Returns the update.
    pub fn receive(&self, user: i64, text: &str) -> Value {
        self.receive_message(user, json!({ "text": text }))
    }

    /// The same for any kind of message, whose fields are laid over the usual ones.
    pub fn receive_message(&self, user: i64, fields: Value) -> Value {
        let mut message = {
            let mut bot = self.bot();
            json!({
                "message_id": bot.next_id(),
                "date": (Utc::now() + bot.clock_offset).timestamp(),
                "from": { "id": user, "is_bot": false, "first_name": "Ann" },
                "chat": { "id": user, "type": "private" },
            })
        };
        message.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.push("message", message)
    }

    /// The user taps one of a message's buttons.
    pub fn tap(&self, message: &SentMessage, label: &str) -> Value {
        let (_, data) = message.buttons.iter().find(|(text, _)| text == label).expect("no button");
        let id = format!("tap{}", self.bot().next_id());
        let chat = json!({ "id": message.chat, "type": "private" });
        let tap = json!({
            "id": id,
            "from": { "id": message.chat, "is_bot": false, "first_name": "Ann" },
            "data": data,
            "message": { "message_id": message.id, "date": 0, "chat": chat },
        });
        self.push("callback_query", tap)
    }

    /// Stores a file, and returns what a message says of it.
    pub fn upload(&self, bytes: &[u8]) -> Value {
        let mut bot = self.bot();
        let id = format!("file{}", bot.next_id());
        bot.files.insert(id.clone(), bytes.to_vec());
        json!({ "file_id": id, "file_size": bytes.len() })
    }

    fn push(&self, kind: &str, contents: Value) -> Value {
        let mut bot = self.bot();
        let update = json!({ "update_id": bot.next_id(), kind: contents });
        if bot.webhook.is_none() {
            bot.waiting.push(update.clone());
        }
        self.shared.changed.notify_waiters();
        update
    }
}
