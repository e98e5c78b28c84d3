//! Attachments. A download never holds more than the limit in memory, and its type is taken from
//! its bytes, whatever the sender or the provider claimed.

use serde::{Deserialize, Serialize};

/// The most that WhatsApp carries.
pub const MAX_MEDIA_BYTES: usize = 16 * 1024 * 1024;

/// An attachment that is still with the provider.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Media {
    /// Twilio's URL or Telegram's file id.
    pub location: String,
    /// The type that the provider states.
    pub content_type: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Download {
    pub content_type: &'static str,
    pub bytes: Vec<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum MediaError {
    #[error("the attachment is too large")]
    TooLarge,
    #[error("the attachment is not a photo, a PDF or a voice note in a known format")]
    Unsupported,
    #[error("the attachment is not on the provider's own hosts")]
    ForeignHost,
    #[error("the attachment could not be fetched")]
    Unavailable,
}

impl Media {
    pub fn is_audio(&self) -> bool {
        self.content_type.starts_with("audio/")
    }

    /// Refuses, before any download, what is plainly of no use: videos, contact cards, archives.
    pub(super) fn check_type(&self) -> Result<(), MediaError> {
        let hopeful = ["image/", "audio/", "application/pdf", "application/octet-stream"];
        let hopeful = hopeful.iter().any(|start| self.content_type.starts_with(start));
        if hopeful { Ok(()) } else { Err(MediaError::Unsupported) }
    }

    pub(super) async fn read(
        &self,
        mut response: reqwest::Response,
    ) -> Result<Download, MediaError> {
        if !response.status().is_success() {
            return Err(MediaError::Unavailable);
        }
        if response.content_length().is_some_and(|length| length > MAX_MEDIA_BYTES as u64) {
            return Err(MediaError::TooLarge);
        }
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|_| MediaError::Unavailable)? {
            if bytes.len() + chunk.len() > MAX_MEDIA_BYTES {
                return Err(MediaError::TooLarge);
            }
            bytes.extend_from_slice(&chunk);
        }
        let content_type = sniff(&bytes).ok_or(MediaError::Unsupported)?;
        // Speech is trusted and pictures are not, so neither may pass for the other.
        if content_type.starts_with("audio/") != self.is_audio() {
            return Err(MediaError::Unsupported);
        }
        Ok(Download { content_type, bytes })
    }
}

fn sniff(bytes: &[u8]) -> Option<&'static str> {
    let has = |at: usize, magic: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(magic));
    let signatures: [(usize, &[u8], &str); 11] = [
        (0, b"\xff\xd8\xff", "image/jpeg"),
        (0, b"\x89PNG", "image/png"),
        (0, b"GIF8", "image/gif"),
        (8, b"WEBP", "image/webp"),
        (0, b"%PDF-", "application/pdf"),
        (0, b"OggS", "audio/ogg"),
        (0, b"fLaC", "audio/flac"),
        (0, b"ID3", "audio/mpeg"),
        (8, b"WAVE", "audio/wav"),
        (4, b"ftyp", "audio/mp4"),
        (0, b"\x1a\x45\xdf\xa3", "audio/webm"),
    ];
    let known = signatures.into_iter().find(|(at, magic, _)| has(*at, magic));
    let bare_mp3 = matches!(bytes, [0xff, 0xe2 | 0xe3 | 0xf2 | 0xf3 | 0xfa | 0xfb, ..]);
    known.map(|(_, _, content_type)| content_type).or(bare_mp3.then_some("audio/mpeg"))
}
