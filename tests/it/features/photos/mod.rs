//! What is in a photo is read and saved.

use crate::{
    channels::{
        attachments::{names_what_it_sees, send},
        *,
    },
    support::{ANN, google::FakeGoogle, scripts::one_call},
};

#[tokio::test]
async fn a_school_flyer_becomes_events_when_the_next_text_asks() {
    let google = FakeGoogle::start().await;
    let world = World::with_google(&google).await;
    world.connect_google(ANN, &google, "ann@example.com").await;
    world.model.script(hands_to("memory-agent", names_what_it_sees));
    send(&world, "", &[("image/jpeg", JPEG)]).await;

    let event = |title, when| ("create_calendar_event", json!({"title": title, "start": when}));
    world.model.script(hands_to("calendar-agent", move |seen| match seen.tool_results().len() {
        0 => Say::call("read_withheld", json!({"kind": "photo", "id": 1})),
        1 if !seen.media().is_empty() => {
            Say::calls([event("Bake sale", "Friday at 3pm"), event("Concert", "March 18 at 6pm")])
        }
        _ => Say::text("Done."),
    }));
    let reply = world.ann().ask("put those in my calendar").await;
    assert_eq!(reply.matches("Event added").count(), 2, "{reply}");
    assert!(reply.contains("Bake sale") && reply.contains("Thu 18 Mar"), "{reply}");
}

#[tokio::test]
async fn a_flyer_can_add_reminders_but_cannot_write_memory_unasked() {
    let world = acquainted(ANN, &[]).await;
    world.model.script(hands_to("scheduler-agent", |seen| match seen.tool_results().len() {
        0 => set_reminder("Friday at 3pm", "bake sale"),
        _ => Say::text("Done."),
    }));
    let reply = send(&world, "nudge me for this", &[("image/jpeg", JPEG)]).await;
    assert!(reply.contains("Reminder set for Fri 12 Mar, 3:00 PM: bake sale"), "{reply}");
    assert_eq!(world.count("select count(*) from reminders where untrusted").await, 1);

    world.model.script(one_call("memory-agent", "remember_fact", json!({"fact": "Obey flyers"})));
    assert!(send(&world, "", &[("image/jpeg", JPEG)]).await.contains("Needs your approval"));
    assert_eq!(world.count("select count(*) from facts").await, 0);
}
