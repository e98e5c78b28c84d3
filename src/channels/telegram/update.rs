//! Reads Telegram's updates as texts. Only what a person does in a private chat counts.

use chrono::DateTime;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value;

use crate::{
    base::{Address, Channel},
    channels::{format::printable, inbound::Inbound, media::Media},
};

/// The contents are read later, so that one update of a shape we do not know cannot hold up the rest.
#[derive(Debug, Clone, Deserialize)]
pub struct Update {
    #[serde(rename = "update_id")]
    pub id: i64,
    #[serde(default)]
    message: Value,
    #[serde(default)]
    callback_query: Value,
}

#[derive(Deserialize)]
struct Message {
    message_id: i64,
    chat: Chat,
    date: Option<i64>,
    text: Option<String>,
    caption: Option<String>,
    /// The formatting of the text or the caption. A message never has both.
    #[serde(default, alias = "caption_entities")]
    entities: Vec<Entity>,
    media_group_id: Option<String>,
    /// One photo in several sizes, smallest first.
    #[serde(default)]
    photo: Vec<File>,
    voice: Option<File>,
    audio: Option<File>,
    document: Option<File>,
    video: Option<File>,
    video_note: Option<File>,
    location: Option<Location>,
    venue: Option<Venue>,
    contact: Option<SharedContact>,
    sticker: Option<Sticker>,
    reply_to_message: Option<Box<Message>>,
    forward_origin: Option<IgnoredAny>,
}

/// A stretch of a text, in UTF-16 units.
#[derive(Deserialize)]
struct Entity {
    offset: usize,
    length: usize,
    /// Only a `text_link` has one.
    url: Option<String>,
}

#[derive(Deserialize)]
struct Chat {
    id: i64,
    #[serde(rename = "type")]
    kind: String,
}

#[derive(Deserialize)]
struct File {
    file_id: String,
    mime_type: Option<String>,
}

#[derive(Deserialize)]
struct Location {
    latitude: f64,
    longitude: f64,
}

#[derive(Deserialize)]
struct Venue {
    title: String,
    address: String,
}

#[derive(Deserialize)]
struct SharedContact {
    first_name: String,
    phone_number: String,
}

#[derive(Deserialize)]
struct Sticker {
    emoji: Option<String>,
}

#[derive(Deserialize)]
struct Tap {
    data: String,
    message: Message,
}

impl Update {
    /// `None` for groups, edits, service messages and whatever else is not a person writing to us.
    pub fn inbound(&self) -> Option<Inbound> {
        if let Ok(Tap { data, message }) = Tap::deserialize(&self.callback_query) {
            let from = message.chat.private_address()?;
            let quotes = Some(message_id(from.id(), message.message_id));
            return Some(Inbound { quotes, ..self.text(from, &data) });
        }
        let message = Message::deserialize(&self.message).ok()?;
        let from = message.chat.private_address()?;
        let quoted = message.reply_to_message.as_ref();
        let mut inbound = Inbound {
            sent_at: message.date.and_then(|date| DateTime::from_timestamp(date, 0)),
            media: Vec::from_iter(message.media()),
            album: message.media_group_id.as_deref().map(printable),
            quotes: quoted.map(|quoted| message_id(from.id(), quoted.message_id)),
            forwarded: message.forward_origin.is_some(),
            language: self.message["from"]["language_code"].as_str().map(str::to_owned),
            ..self.text(from, &message.words().unwrap_or_default())
        };
        if let Some(Location { latitude, longitude }) = message.location {
            let names =
                message.venue.as_ref().map(|venue| (&*venue.title, &*venue.address)).unzip();
            inbound.add_location(latitude, longitude, &[names.0, names.1]);
        }
        (!inbound.body.is_empty() || !inbound.media.is_empty()).then_some(inbound)
    }

    /// The sender's name and their username. Both are of their own choosing.
    pub fn sender_names(&self) -> (String, Option<&str>) {
        let from = self.message.get("from").unwrap_or(&self.callback_query["from"]);
        let names = ["first_name", "last_name"].map(|part| from[part].as_str().unwrap_or_default());
        (names.join(" ").trim().to_owned(), from["username"].as_str())
    }

    pub(super) fn tap_id(&self) -> Option<&str> {
        self.callback_query.get("id")?.as_str()
    }

    /// Update ids start afresh with a new bot, so the chat is part of the key.
    fn text(&self, from: Address, body: &str) -> Inbound {
        Inbound::text(format!("{from}:update:{}", self.id), from, body)
    }
}

impl Chat {
    fn private_address(&self) -> Option<Address> {
        Address::new(Channel::Telegram, &self.id.to_string())
            .ok()
            .filter(|_| self.kind == "private")
    }
}

impl Message {
    fn words(&self) -> Option<String> {
        if let Some(SharedContact { first_name, phone_number }) = &self.contact {
            return Some(format!("[Shared contact: {first_name}, {phone_number}]"));
        }
        let emoji = self.sticker.as_ref().and_then(|sticker| sticker.emoji.as_deref());
        let words = self.text.as_deref().or(self.caption.as_deref()).or(emoji)?;
        Some(if words == TAB { "/tab".into() } else { with_addresses(words, &self.entities) })
    }

    fn media(&self) -> Option<Media> {
        let kinds = [
            (self.photo.last(), "image/jpeg"),
            (self.voice.as_ref(), "audio/ogg"),
            (self.audio.as_ref(), "audio/mpeg"),
            (self.document.as_ref(), "application/octet-stream"),
            (self.video.as_ref().or(self.video_note.as_ref()), "video/mp4"),
        ];
        let (file, usual) = kinds.into_iter().find_map(|(file, usual)| Some((file?, usual)))?;
        let content_type = printable(file.mime_type.as_deref().unwrap_or(usual)).to_lowercase();
        Some(Media { location: printable(&file.file_id), content_type })
    }
}

/// `text` with the address of each link written out after its words.
fn with_addresses(text: &str, entities: &[Entity]) -> String {
    let mut links: Vec<_> = (entities.iter())
        .filter_map(|it| Some((it.offset.saturating_add(it.length), it.url.as_deref()?)))
        .collect();
    // The first link last, to be popped. One that changes style midway comes as several entities.
    links.sort_unstable_by(|one, other| other.cmp(one));
    links.dedup_by_key(|(_, url)| *url);
    let (mut whole, mut units) = (String::new(), 0);
    for c in text.chars() {
        whole.push(c);
        units += c.len_utf16();
        while let Some((_, url)) = links.pop_if(|(end, _)| *end <= units) {
            if !whole.ends_with(url.trim_end_matches('/')) && !whole.ends_with(url) {
                whole.extend([" (", url, ")"]);
            }
        }
    }
    whole
}

/// The key on the reply keyboard that moves to the next agent.
pub(super) const TAB: &str = "Tab";

/// Message ids are counted per chat.
pub(super) fn message_id(chat: &str, id: i64) -> String {
    format!("telegram:{chat}:{id}")
}
