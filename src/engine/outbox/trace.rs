//! Logs and counts what becomes of a part, under the id of the run that wrote it.

use tracing::field::display;

use super::delivery::Delivery;
use crate::{base::telemetry, channels::SendError};

pub fn sent(part: &Delivery) {
    tracing::info!(run = part.run.map(display), part = %part.id, "sent a text");
    telemetry::delivery(part.to.channel(), "sent");
}

pub fn delivered(part: &Delivery) {
    tracing::info!(run = part.run.map(display), part = %part.id, "a text was delivered");
    telemetry::delivery(part.to.channel(), "delivered");
}

pub fn held_up(part: &Delivery, error: &SendError) {
    let (run, code) = (part.run.map(display), error.code);
    tracing::warn!(run, part = %part.id, code, "a text is held up: {error}");
    telemetry::delivery(part.to.channel(), "retried");
}

pub fn failed(part: &Delivery, error: &SendError) {
    let (run, code) = (part.run.map(display), error.code);
    tracing::warn!(run, part = %part.id, code, "a text was not delivered: {error}");
    telemetry::delivery(part.to.channel(), "failed");
}
