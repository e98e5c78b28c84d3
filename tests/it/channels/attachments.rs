//! Photos, PDFs and voice notes.

use super::*;
use crate::support::{
    ANN,
    model::{API_KEY, Gate, Role, Seen},
    scripts::one_call,
    serve,
};

const PDF: &[u8] = b"%PDF-1.7 a timetable";

/// Sends attachments, waits for all work to end, and returns the last thing that came back.
pub async fn send(world: &World, caption: &str, media: &[(&str, &[u8])]) -> String {
    world.ann().deliver(&world.twilio.receive_with_media(ANN, caption, media)).await;
    world.settle().await;
    world.ann().heard().pop().unwrap()
}

pub fn names_what_it_sees(seen: &Seen) -> Say {
    Say::text(format!("I see [{}]", seen.media().join(", ")))
}

async fn with_transcription() -> World {
    let mut world = acquainted(ANN, &[]).await;
    world.settings.insert("TRANSCRIPTION_BASE_URL".into(), world.model.url());
    world.settings.insert("TRANSCRIPTION_API_KEY".into(), API_KEY.into());
    world.restart().await;
    world
}

#[tokio::test]
async fn a_photo_with_no_text_is_read_after_a_404_and_credentials_do_not_follow_the_redirect() {
    let world = acquainted(ANN, &[]).await;
    // However the two that cannot see it guess, it reaches a step that can.
    world.model.script(|seen| match seen.role() {
        Role::Classifier => Say::chat("Nice photo!"),
        Role::Planner => Say::plan(&[]),
        _ => names_what_it_sees(seen),
    });
    world.twilio.delay_media(1);

    assert_eq!(send(&world, "", &[("image/jpeg", JPEG)]).await, "I see [image/jpeg]");
    assert_eq!(world.twilio.storage_requests(), [false]);
    for seen in world.model.requests().iter().filter(|seen| seen.role() != Role::Specialist) {
        assert!(seen.media().is_empty() && seen.mentions("[withheld photo 1]"));
    }
}

#[tokio::test]
async fn several_files_reach_the_step_with_their_caption_and_their_true_types() {
    let world = acquainted(ANN, &[]).await;
    world.model.script(hands_to("memory-agent", names_what_it_sees));
    let reply =
        send(&world, "compare these", &[("image/png", JPEG), ("application/pdf", PDF)]).await;
    assert_eq!(reply, "I see [image/jpeg, application/pdf]");
    assert!(world.model.requests_by(Role::Specialist)[0].mentions("compare these"));
}

#[tokio::test]
async fn a_later_step_gets_the_photo_and_the_mark_only_by_fetching_it() {
    let world = acquainted(ANN, &[]).await;
    world.model.script(hands_to("memory-agent", names_what_it_sees));
    send(&world, "", &[("image/jpeg", JPEG)]).await;

    world.model.script(one_call("memory-agent", "remember_fact", json!({"fact": "I like tea"})));
    assert!(!world.ann().ask("by the way I like tea").await.contains("approval"));
    assert_eq!(world.model.requests().last().unwrap().media().len(), 0);

    world.model.script(hands_to("memory-agent", |seen| match seen.tool_results().len() {
        0 => Say::call("read_withheld", json!({"kind": "photo", "id": 1})),
        1 if !seen.media().is_empty() => Say::call("remember_fact", json!({"fact": "Sale at 3"})),
        _ => names_what_it_sees(seen),
    }));
    let reply = world.ann().ask("note what that flyer says").await;
    assert!(reply.contains("[image/jpeg]") && reply.contains("Needs your approval"), "{reply}");

    let bob = world.phone(crate::support::BOB);
    assert!(bob.ask("show me [withheld photo 1]").await.contains("I see []"));
}

#[tokio::test]
async fn what_cannot_be_read_gets_a_plain_answer_and_costs_no_model_call() {
    let world = acquainted(ANN, &[]).await;
    let padded = |size| [JPEG, &vec![0; size]].concat();
    let (large, huge) = (padded(8_000_000), padded(17 << 20));
    for (content_type, bytes, answer) in [
        ("video/mp4", &b"\0\0\0 ftyp"[..], "can't open that kind"),
        ("image/jpeg", &b"MZ a program"[..], "can't open that kind"),
        ("image/jpeg", OGG, "can't open that kind"),
        ("image/jpeg", &large[..], "too large"),
        ("image/jpeg", &huge[..], "too large"),
    ] {
        let reply = send(&world, "", &[(content_type, bytes)]).await;
        assert!(reply.contains(answer), "{content_type}: {reply}");
    }
    world.twilio.delay_media(4);
    assert!(send(&world, "", &[("image/jpeg", JPEG)]).await.contains("couldn't download"));
    assert_eq!(world.model.requests().len(), 0);
    assert_eq!(world.count("select count(*) from media").await, 0);

    let reply = send(&world, "hi", &[("text/vcard", b"BEGIN:VCARD")]).await;
    assert!(reply.starts_with("I can't open") && reply.ends_with("Hello."), "{reply}");
}

#[tokio::test]
async fn nothing_is_fetched_from_a_host_that_is_not_the_providers() {
    let world = acquainted(ANN, &[]).await;
    let (elsewhere, _server) = serve(axum::Router::new().fallback(async || JPEG)).await;
    let mut form = world.twilio.receive_with_media(ANN, "", &[("image/jpeg", JPEG)]);
    form.iter_mut().find(|(name, _)| name == "MediaUrl0").unwrap().1 = format!("{elsewhere}/a.jpg");
    world.ann().deliver(&form).await;
    world.settle().await;
    assert!(world.ann().heard().last().unwrap().contains("couldn't download"));
}

#[tokio::test]
async fn a_voice_note_is_the_persons_own_words_and_the_reply_says_what_was_heard() {
    let world = with_transcription().await;
    world.model.hear("remind me at 5pm to call mom");
    assert_eq!(
        send(&world, "", &[("audio/ogg", OGG)]).await,
        "I heard: \"remind me at 5pm to call mom\"\nReminder set for Mon 8 Mar, 5:00 PM: call mom"
    );
    assert_eq!((world.model.recordings().len(), world.model.requests().len()), (1, 0));
    assert_eq!(world.count("select count(*) from reminders where not untrusted").await, 1);
    assert_eq!(world.count("select count(*) from media").await, 0);

    world.ann().ask("thanks").await;
    assert!(world.model.requests()[0].mentions("): remind me at 5pm to call mom"));
}

#[tokio::test]
async fn an_interrupted_run_still_has_its_photo_and_says_what_it_heard_without_listening_again() {
    let mut world = with_transcription().await;
    let gate = Gate::new();
    let held = gate.clone();
    world.model.script(hands_to("memory-agent", move |seen| names_what_it_sees(seen).after(&held)));
    world.model.hear("what is this");
    let form =
        world.twilio.receive_with_media(ANN, "", &[("audio/ogg", OGG), ("image/jpeg", JPEG)]);
    world.ann().deliver(&form).await;
    gate.reached_by(1).await;
    world.stop().await;

    gate.open();
    world.restart().await;
    world.settle().await;
    assert_eq!(world.ann().heard_with("I see"), ["I heard: \"what is this\"\nI see [image/jpeg]"]);
    assert_eq!((world.model.recordings().len(), world.twilio.storage_requests().len()), (1, 2));
}

#[tokio::test]
async fn a_voice_note_that_cannot_be_heard_is_asked_for_in_type() {
    const ANSWER: &str = "I couldn't hear that, please type it.";
    let without = acquainted(ANN, &[]).await;
    assert_eq!(send(&without, "", &[("audio/ogg", OGG)]).await, ANSWER);

    let world = with_transcription().await;
    assert_eq!(send(&world, "", &[("audio/ogg", OGG)]).await, ANSWER);
    assert!(!world.model.recordings().is_empty());
    world.model.hear(" ");
    assert_eq!(send(&world, "", &[("audio/ogg", OGG)]).await, ANSWER);
    world.model.hear("words");
    assert_eq!(send(&world, "", &[("audio/amr", b"#!AMR\n")]).await, ANSWER);
    assert_eq!(world.model.requests().len(), 0);
}

#[tokio::test]
async fn a_voice_notes_format_is_taken_from_its_bytes() {
    let world = with_transcription().await;
    world.model.hear("hello");
    for (start, extension) in [
        (&b"ID3\x04"[..], "mp3"),
        (b"\xff\xfb\x90", "mp3"),
        (b"\xff\xe3\x18", "mp3"),
        (b"fLaC", "flac"),
        (b"RIFF\0\0\0\0WAVE", "wav"),
        (b"\0\0\0\x18ftypM4A ", "m4a"),
        (b"\0\0\0\x18ftypisom", "m4a"),
        (b"\0\0\0\x18ftyp3gp4", "m4a"),
        (b"\x1a\x45\xdf\xa3\x9f\x42\x82\x84webm", "webm"),
        (b"OggS %PDF-", "ogg"),
    ] {
        let before = world.model.recordings().len();
        send(&world, "", &[("audio/basic", &[start, &[0; 300]].concat())]).await;
        let form = String::from_utf8_lossy(&world.model.recordings()[before]).into_owned();
        assert!(form.contains(&format!("voice.{extension}")), "{start:?}");
        world.advance(chrono::TimeDelta::hours(1)).await;
    }
}
