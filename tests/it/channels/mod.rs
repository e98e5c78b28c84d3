//! Formatting, the providers' wires, and delivery to real phones.

pub mod attachments;
mod catch_up;
mod delivery;
mod formatting;
mod keywords;
mod linking;
mod refusals;
mod signatures;
mod splitting;
pub mod telegram;
mod twilio_wire;
mod whatsapp;

pub use chrono::TimeDelta;
pub use serde_json::json;

pub use crate::support::{
    Phone, World,
    model::Say,
    scripts::{consults, hands_to},
    twilio::{Fields, SentText},
    until,
};

pub const PUBLIC: (&str, &str) = ("PUBLIC_URL", "https://bot.example");
pub const ANN_ON_WHATSAPP: &str = "whatsapp:+12125550101";
pub const JPEG: &[u8] = b"\xff\xd8\xff\xe0 a school flyer";
pub const OGG: &[u8] = b"OggS a voice note";

/// A world in which `address` has texted before, so that no reply carries a welcome.
pub async fn acquainted(address: &str, settings: &[(&str, &str)]) -> World {
    let world = World::with(settings).await;
    world.phone(address).ask("hi").await;
    world.model.take_requests();
    world
}

/// Has a specialist give `answer`, slowly enough that it goes by REST, and returns that send.
pub async fn answered_by_rest(world: &World, phone: &Phone<'_>, answer: &'static str) -> SentText {
    world.model.script(consults("memory-agent", move |_| Say::text(answer)));
    phone.text_for_rest("what do you know?").await;
    world.settle().await;
    world.twilio.sent().pop().unwrap()
}

/// Posts a delivery report to the callback that came with a text.
pub async fn report(world: &World, callback: &str, sid: &str, status: &str, code: Option<i32>) {
    let mut fields = fields(&[("MessageSid", sid), ("MessageStatus", status)]);
    fields.extend(code.map(|code| ("ErrorCode".to_owned(), code.to_string())));
    let path = callback.strip_prefix(PUBLIC.1).unwrap();
    assert_eq!(world.ann().post(path, &fields).await.status(), 200);
}

pub async fn report_on(world: &World, sent: &SentText, status: &str, code: Option<i32>) {
    report(world, sent.status_callback.as_ref().unwrap(), &sent.sid, status, code).await;
    world.settle().await;
}

pub fn fields(pairs: &[(&str, &str)]) -> Fields {
    pairs.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect()
}

/// Each part that holds these words, as its address and state.
pub async fn parts(world: &World, words: &str) -> Vec<String> {
    let sql = format!(
        "select address || ' ' || state from outbox where body like '%{words}%' order by id"
    );
    world.column(&sql).await
}

/// Moves the clock on, and waits for the catch-up and the review of deliveries that this makes due.
pub async fn let_pass(world: &World, time: TimeDelta) {
    world.advance(time).await;
    let behind = "select exists(select from outbox where review_at <= $1)
        or exists(select from catch_up_marks where read_through < $1 - interval '21 seconds')";
    until("Twilio's log has been read", async || {
        let behind = sqlx::query_scalar::<_, bool>(behind).bind(world.clock.now());
        !behind.fetch_one(world.pool()).await.unwrap()
    })
    .await;
    world.settle().await;
}

/// The call that sets a plain reminder.
pub fn set_reminder(schedule: &str, text: &str) -> Say {
    Say::call("create_scheduled_job", json!({"schedule": schedule, "text": text}))
}
