//! What a person is told: the truth, whole, once, and in few calls.

mod approving;
mod costs;
mod follow_ups;
mod once;
mod scheduled;
mod truth;
mod waiting;
mod wording;

use serde_json::{Value, json};

use crate::{
    features::calendar::desk::{Desk, assert_has},
    support::{
        World,
        model::{Role, Say, Seen},
    },
};

const SCHEDULER: &str = "scheduler-agent";
const MEMORY: &str = "memory-agent";
const CALENDAR: &str = "calendar-agent";
const EMAIL: &str = "email-agent";
const NOTHING_CHANGED: &str = "Nothing was changed.";

fn reminder(schedule: &str, text: &str) -> Say {
    Say::call("create_scheduled_job", json!({"schedule": schedule, "text": text}))
}

fn add_milk() -> Say {
    Say::call("add_to_list", json!({"list": "groceries", "items": ["milk"]}))
}

/// The reply to `text` from a model that gives these answers in turn, and how many it gave.
async fn exchange(
    world: &World,
    text: &str,
    answers: impl IntoIterator<Item = Say>,
) -> (String, usize) {
    world.model.take_requests();
    world.model.say(answers);
    let before = world.ann().heard().len();
    world.ann().ask(text).await;
    (world.ann().heard().split_off(before).join("\n"), world.model.requests().len())
}

/// The first id that follows `label` in a prompt.
fn id_after(seen: &Seen, label: &str) -> String {
    let text = seen.text();
    let (_, rest) = text.split_once(label).unwrap_or_else(|| panic!("no {label:?} in:\n{text}"));
    rest.split([',', ']']).next().unwrap().to_owned()
}
