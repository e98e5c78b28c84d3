//! Reads an HTTP response's body, up to a limit that the server cannot raise.

use http_body_util::{BodyExt, Limited};
use reqwest::{Body, Response};

#[derive(Debug)]
pub enum BodyError {
    TooLarge,
    Interrupted(reqwest::Error),
}

pub async fn read_body(response: Response, max_bytes: usize) -> Result<Vec<u8>, BodyError> {
    if response.content_length().is_some_and(|length| length > max_bytes as u64) {
        return Err(BodyError::TooLarge);
    }
    match Limited::new(Body::from(response), max_bytes).collect().await {
        Ok(body) => Ok(body.to_bytes().into()),
        // `Limited` passes on the body's own error, and adds only the one for its limit.
        Err(error) => {
            Err(error.downcast().map_or(BodyError::TooLarge, |own| BodyError::Interrupted(*own)))
        }
    }
}
