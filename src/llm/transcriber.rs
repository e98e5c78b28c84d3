//! Speech to text, through OpenAI's transcription API or a server that copies it.

use std::time::Duration;

use reqwest::{
    Method, RequestBuilder,
    multipart::{Form, Part},
};
use serde_json::json;

use super::{
    attempts::{Shown, file_marker},
    endpoint::Endpoint,
    error::ModelError,
    failure::ModelFailure,
    lifecycle::{self, Lifecycle},
    visible, wire,
};
use crate::base::config::{ModelSettings, Provider};

const DEFAULT_MODEL: &str = "gpt-transcribe";
const MAX_AUDIO_BYTES: usize = 25_000_000;
const TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Transcriber {
    pub model: String,
    endpoint: Endpoint,
}

impl Transcriber {
    /// `None` when neither a transcription endpoint nor an OpenAI one is configured.
    pub fn new(settings: &ModelSettings, client: reqwest::Client) -> Option<Self> {
        let own = &settings.transcription;
        let endpoint = settings.transcription_endpoint()?;
        let mut endpoint =
            Endpoint::new(Provider::OpenAi, settings.format(Provider::OpenAi), endpoint, client);
        endpoint.timeout = TIMEOUT;
        Some(Self { model: own.model.as_deref().unwrap_or(DEFAULT_MODEL).to_owned(), endpoint })
    }

    /// A format that the API does not take, such as AMR, is refused without being sent.
    pub async fn transcribe(&self, bytes: &[u8], media_type: &str) -> Result<String, ModelFailure> {
        let extension = extension(media_type).ok_or(ModelError::MediaRefused)?;
        if !(1..=MAX_AUDIO_BYTES).contains(&bytes.len()) {
            return Err(ModelError::MediaRefused.into());
        }
        let fill = |http: RequestBuilder| {
            let file = Part::bytes(bytes.to_vec()).file_name(format!("voice.{extension}"));
            http.multipart(Form::new().text("model", self.model.clone()).part("file", file))
        };
        let form = json!({"model": self.model, "file": file_marker(media_type, bytes.len())});
        let shown = Shown { model: self.model.clone(), body: form.to_string().into() };
        let path = "audio/transcriptions";
        let (answer, _) =
            self.endpoint.noted_exchange(Method::POST, path, &fill, Some(&shown)).await?;
        Ok(answer["text"].as_str().map(visible::prose).ok_or(ModelError::Malformed)?)
    }

    pub async fn lifecycle(&self) -> Result<Lifecycle, ModelFailure> {
        lifecycle::look_up(&self.endpoint, &self.model).await
    }
}

/// The API tells formats apart by the file's name.
fn extension(media_type: &str) -> Option<&'static str> {
    Some(match wire::essence(media_type).split_once('/')?.1 {
        "ogg" | "opus" => "ogg",
        "mpeg" | "mp3" => "mp3",
        "mp4" | "m4a" | "x-m4a" => "m4a",
        "wav" | "wave" | "x-wav" | "vnd.wave" => "wav",
        "flac" | "x-flac" => "flac",
        "webm" => "webm",
        _ => return None,
    })
}
