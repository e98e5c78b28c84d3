//! Attachments. A download never holds more than the limit in memory, and its type is taken from
//! its bytes, whatever the sender or the provider claimed.

use infer::{Matcher, archive, audio, image, video};
use serde::{Deserialize, Serialize};

use crate::base::{BodyError, read_body};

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

    pub(super) async fn read(&self, response: reqwest::Response) -> Result<Download, MediaError> {
        if !response.status().is_success() {
            return Err(MediaError::Unavailable);
        }
        let bytes = read_body(response, MAX_MEDIA_BYTES).await.map_err(|error| match error {
            BodyError::TooLarge => MediaError::TooLarge,
            BodyError::Interrupted(_) => MediaError::Unavailable,
        })?;
        let content_type = sniff(&bytes).ok_or(MediaError::Unsupported)?;
        // Speech is trusted and pictures are not, so neither may pass for the other.
        if content_type.starts_with("audio/") != self.is_audio() {
            return Err(MediaError::Unsupported);
        }
        Ok(Download { content_type, bytes })
    }
}

fn sniff(bytes: &[u8]) -> Option<&'static str> {
    let matchers: [(Matcher, &str); 15] = [
        (image::is_jpeg, "image/jpeg"),
        (image::is_png, "image/png"),
        (image::is_gif, "image/gif"),
        (image::is_webp, "image/webp"),
        (audio::is_ogg, "audio/ogg"),
        (audio::is_flac, "audio/flac"),
        (audio::is_mp3, "audio/mpeg"),
        (audio::is_wav, "audio/wav"),
        (audio::is_m4a, "audio/mp4"),
        // Phones record speech into video containers.
        (video::is_mp4, "audio/mp4"),
        (video::is_webm, "audio/webm"),
        (video::is_mkv, "audio/webm"),
        // `infer` knows neither 3GP, nor MP3 with a checksum or at a telephone's sample rate.
        (|bytes| bytes.get(4..10) == Some(b"ftyp3g"), "audio/mp4"),
        (|bytes| matches!(bytes, [0xff, 0xe2 | 0xe3 | 0xfa, ..]), "audio/mpeg"),
        // Last, because this one searches the whole first kilobyte.
        (archive::is_pdf, "application/pdf"),
    ];
    matchers.into_iter().find(|(matches, _)| matches(bytes)).map(|(_, content_type)| content_type)
}
