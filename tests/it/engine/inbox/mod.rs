//! The way of a text: webhook, orchestrator, queue and outbox.

mod answers;
mod auto_replies;
mod crashes;
mod delivery;
mod doubtful_commits;
mod floods;
mod overtaking;
mod own_faults;
mod plans;
mod webhook;

use serde_json::{Value, json};

const DENTIST_RECEIPT: &str = "Reminder set for Tue 9 Mar, 4:00 PM: call the dentist";
/// A request that no shortcut takes.
const DENTIST_REQUEST: &str = "I mustn't miss calling the dentist, can you nudge me about that?";

fn dentist_arguments() -> Value {
    json!({"schedule": "tomorrow at 4pm", "text": "call the dentist"})
}
