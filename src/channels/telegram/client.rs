//! Telegram's Bot API. The token is part of every URL, so no URL or transport error leaves here.

use std::time::Duration;

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use reqwest::{Client, StatusCode};
use secrecy::ExposeSecret;
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};
use serde_json::{Value, json};
use subtle::ConstantTimeEq;
use url::Url;

use super::update::{TAB, Update, message_id};
use crate::{
    base::{
        Address, Locale, Words,
        config::{TelegramSettings, under},
    },
    channels::{
        error::{Failure, SendError},
        media::{Download, Media, MediaError},
        transport::{Obstacle, Outgoing, Sent, Transport},
    },
};

const TIMEOUT: Duration = Duration::from_secs(40);
const LONG_POLL_SECONDS: u64 = 25;
const UPDATE_KINDS: [&str; 2] = ["message", "callback_query"];

pub struct Telegram {
    settings: TelegramSettings,
    http: Client,
}

impl Telegram {
    pub fn new(settings: TelegramSettings, http: Client) -> Self {
        Self { settings, http }
    }

    /// Succeeds only if the token is right.
    pub async fn bot(&self) -> Result<Bot, SendError> {
        self.call("getMe", json!({})).await
    }

    /// Fills the command menu of apps in this language from `(name, description)` pairs. The English
    /// one is for every app that has none of its own.
    pub async fn set_menu(
        &self,
        commands: &[(String, Words)],
        locale: &Locale,
    ) -> Result<(), SendError> {
        let entry = |(name, about): &(String, Words)| json!({ "command": name, "description": about.in_locale(locale) });
        let commands: Vec<_> = commands.iter().map(entry).collect();
        let language = if *locale == Locale::default() { "" } else { locale.language() };
        self.tell("setMyCommands", json!({ "commands": commands, "language_code": language })).await
    }

    pub fn uses_webhook(&self) -> bool {
        self.settings.webhook_secret.is_some()
    }

    /// Tells Telegram to post updates to `public_url` if there is a webhook secret, and otherwise
    /// to keep them for [`Self::updates`]. Updates that are waiting are kept either way.
    pub async fn choose_delivery(&self, public_url: Option<&Url>) -> Result<(), SendError> {
        let (Some(secret), Some(public_url)) = (&self.settings.webhook_secret, public_url) else {
            return self.tell("deleteWebhook", json!({})).await;
        };
        let webhook = json!({
            "url": under(public_url.as_str(), "/webhook/telegram"),
            "secret_token": secret.expose_secret(),
            // With more, a person's texts could overtake each other.
            "max_connections": 1,
            "allowed_updates": UPDATE_KINDS,
        });
        self.tell("setWebhook", webhook).await
    }

    /// Checks `X-Telegram-Bot-Api-Secret-Token` in constant time. With no secret set, none is right.
    pub fn is_webhook_secret(&self, given: &[u8]) -> bool {
        let secret = self.settings.webhook_secret.as_ref();
        secret.is_some_and(|secret| secret.expose_secret().as_bytes().ct_eq(given).into())
    }

    /// Waits for updates. Asking from `offset` makes Telegram forget all before it.
    pub async fn updates(&self, offset: Option<i64>) -> Result<Vec<Update>, SendError> {
        self.poll(offset, LONG_POLL_SECONDS).await
    }

    /// The updates that are there now. Telegram keeps them.
    pub async fn waiting(&self) -> Result<Vec<Update>, SendError> {
        self.poll(None, 0).await
    }

    async fn poll(&self, offset: Option<i64>, seconds: u64) -> Result<Vec<Update>, SendError> {
        let request = json!({
            "offset": offset.unwrap_or_default(),
            "timeout": seconds,
            "allowed_updates": UPDATE_KINDS,
        });
        self.call("getUpdates", request).await
    }

    /// Stops the spinner on a button that was tapped, if that is what `update` is.
    pub async fn acknowledge(&self, update: &Update) -> Result<(), SendError> {
        let Some(id) = update.tap_id() else { return Ok(()) };
        self.tell("answerCallbackQuery", json!({ "callback_query_id": id })).await
    }

    fn url(&self, area: &str, rest: &str) -> String {
        let base = self.settings.base_url.as_ref().map_or("https://api.telegram.org", Url::as_str);
        under(base, &format!("{area}/bot{}/{rest}", self.settings.bot_token.expose_secret()))
    }

    async fn tell(&self, method: &str, request: Value) -> Result<(), SendError> {
        self.call::<IgnoredAny>(method, request).await.map(drop)
    }

    async fn call<T: DeserializeOwned>(
        &self,
        method: &str,
        request: Value,
    ) -> Result<T, SendError> {
        let unanswered = |error| SendError::unanswered("Telegram", &error);
        let request = self.http.post(self.url("", method)).json(&request).timeout(TIMEOUT);
        let response = request.send().await.map_err(unanswered)?;
        let status = response.status();
        match response.json::<ApiResponse<T>>().await {
            Ok(ApiResponse { result: Some(result), .. }) => Ok(result),
            Ok(ApiResponse { description, parameters, .. }) => {
                let after = parameters.and_then(|parameters| parameters.retry_after);
                let (said, token) = (description.unwrap_or_default(), &self.settings.bot_token);
                Err(refused(status, &said, after).quoting(&said, token.expose_secret()))
            }
            Err(error) if status.is_success() => Err(unanswered(error)),
            Err(_) => Err(refused(status, "", None)),
        }
    }
}

#[async_trait]
impl Transport for Telegram {
    async fn send(&self, part: &Outgoing) -> Result<Sent, SendError> {
        #[derive(Deserialize)]
        struct Created {
            message_id: i64,
        }

        let button = |label: &String| json!({ "text": label, "callback_data": label });
        let row = |labels: &Vec<String>| labels.iter().map(button).collect::<Value>();
        let keyboard = if part.buttons.is_empty() {
            json!({ "keyboard": [[{ "text": TAB }]], "resize_keyboard": true, "is_persistent": true })
        } else {
            json!({ "inline_keyboard": part.buttons.iter().map(row).collect::<Value>() })
        };
        // With no `parse_mode` the text stays text. A preview would hand our links to Telegram.
        let request = json!({
            "chat_id": chat_id(&part.to),
            "text": part.body,
            "reply_markup": keyboard,
            "link_preview_options": { "is_disabled": true },
        });
        let created: Created = self.call("sendMessage", request).await?;
        Ok(Sent { provider_id: message_id(part.to.id(), created.message_id) })
    }

    /// Bots cannot read back what they sent, so a send that was unclear is made again.
    async fn find_sent(&self, _: &Outgoing, _: DateTime<Utc>) -> Result<Vec<Sent>, SendError> {
        Ok(Vec::new())
    }

    async fn show_typing(&self, to: &Address, _: &str) -> Result<(), SendError> {
        self.tell("sendChatAction", json!({ "chat_id": chat_id(to), "action": "typing" })).await
    }

    async fn download(&self, media: &Media) -> Result<Download, MediaError> {
        #[derive(Deserialize)]
        struct File {
            file_path: String,
        }

        media.check_type()?;
        let file = self.call("getFile", json!({ "file_id": media.location })).await;
        let file: File = file.map_err(|error| match error.code {
            // The id came from Telegram itself, so what it objects to is the file's size.
            Some(400) => MediaError::TooLarge,
            _ => MediaError::Unavailable,
        })?;
        let response = self.http.get(self.url("/file", &file.file_path)).timeout(TIMEOUT).send();
        media.read(response.await.map_err(|_| MediaError::Unavailable)?).await
    }

    /// Telegram has no reply window.
    fn refusal(&self, _: Obstacle) -> SendError {
        SendError::new(Failure::OptedOut, "The person has blocked the bot.")
    }
}

#[derive(Debug, Clone, Deserialize)]
pub struct Bot {
    pub username: String,
}

#[derive(Deserialize)]
struct ApiResponse<T> {
    result: Option<T>,
    description: Option<String>,
    parameters: Option<Parameters>,
}

#[derive(Deserialize)]
struct Parameters {
    retry_after: Option<u64>,
}

fn refused(status: StatusCode, description: &str, after: Option<u64>) -> SendError {
    let retry = Failure::Retry { after: after.map(Duration::from_secs) };
    let (kind, explanation) = match status.as_u16() {
        401 | 404 => (Failure::GiveUp, "Telegram refused the token. Check TELEGRAM_BOT_TOKEN."),
        403 => (Failure::OptedOut, "The person has blocked the bot, or has never written to it."),
        409 => (retry, "Another program is taking this bot's updates. Give each its own bot."),
        429 => (retry, "Telegram is limiting the rate of requests."),
        500.. => (Failure::Unclear, "Telegram failed while it handled the request."),
        _ if description.contains("chat not found") => (
            Failure::OtherChannel,
            "The person has to write to the bot before it can write to them.",
        ),
        _ if description.contains("bad webhook") => {
            (Failure::GiveUp, "Telegram cannot use PUBLIC_URL. It must be public and use HTTPS.")
        }
        _ => (Failure::OtherChannel, "Telegram refused the request."),
    };
    SendError { code: Some(status.as_u16().into()), ..SendError::new(kind, explanation) }
}

/// A private chat has the id of its user.
fn chat_id(address: &Address) -> Option<u64> {
    address.id().parse().ok()
}
