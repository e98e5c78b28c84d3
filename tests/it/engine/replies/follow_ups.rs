//! A model can see its conversation, without seeing what outsiders wrote in it.

use chrono::TimeDelta;

use super::*;
use crate::{
    features::calendar::desk::CREATE,
    support::{ANN, model::Gate},
};

#[tokio::test]
async fn yes_goes_to_the_agent_that_asked_however_the_classifier_guesses() {
    let desk = Desk::google().await;
    let world = &desk.world;
    for guess in [Say::work("On it."), Say::chat("Great!"), Say::hand_to("photo-agent", true)] {
        let offer = Say::end("question", "It is a school flyer. Add these five dates?");
        world.model.say([Say::hand_to("photo-agent", false), offer]);
        let photo = [("image/jpeg", &b"\xff\xd8\xff\xe0 a flyer"[..])];
        world.ann().deliver(&world.twilio.receive_with_media(ANN, "", &photo)).await;
        world.settle().await;
        assert_has(&world.model.take_requests()[0].system, "photo-agent: reads photos");

        world.model.script(move |seen| match (seen.role(), seen.tool_results().len()) {
            (Role::Classifier, _) => guess.clone(),
            (_, 0) => Say::calls(["message", "photo"].map(|kind| {
                let id: i64 = id_after(seen, &format!("[withheld {kind} ")).parse().unwrap();
                ("read_withheld", json!({"kind": kind, "id": id}))
            })),
            _ => Say::calls((15..20).map(|day| {
                (CREATE, json!({"title": "Book week", "start": format!("{day} March at 9am")}))
            }))
            .and_end("done", ""),
        });
        assert_eq!(world.ann().ask("yes").await.matches("Book week").count(), 5);
        let requests = world.model.take_requests();
        assert_eq!(requests.len(), 3);
        assert!(requests[0].mentions("(by photo-agent, asks a question)"));
        assert!(!requests[0].mentions("five dates") && requests[2].mentions("five dates"));
        assert_eq!(requests[2].media(), ["image/jpeg"]);
        world.ann().ask("undo").await;
        world.ann().ask("/new").await;
    }
}

#[tokio::test]
async fn an_untrusted_step_sees_its_receipt_and_the_reminder_moves_without_a_code() {
    let desk = Desk::google().await;
    let world = &desk.world;
    desk.receive("Zoo trip", "Return the permission slip by Friday.");
    let answers = [
        Say::work("On it."),
        Say::declared_plan(&[(EMAIL, "Find it", false, &[]), (SCHEDULER, "Set it", true, &[0])]),
        Say::call("get_emails", json!({})),
        Say::end("done", "The slip is due on Friday."),
        reminder("Friday", "permission slip"),
        Say::end("done", ""),
    ];
    let (reply, calls) = exchange(world, "remind me of what school wants", answers).await;
    let receipt = "Reminder set for Fri 12 Mar, 9:00 AM: permission slip";
    assert_eq!((reply, calls), (format!("{receipt}\nThe slip is due on Friday."), 6));
    let last = world.model.requests().pop().unwrap();
    assert_has(&last.tool_results()[0].content, receipt);
    assert_has(&last.text(), "It came across:\nemail_id ");

    // The step has to read the outsider's words to know which reminder is meant.
    let read = Say::call("read_withheld", json!({"kind": "reminder", "id": 1}));
    let update = Say::call("update_scheduled_job", json!({"id": 1, "schedule": "tomorrow at 8pm"}));
    let answers = [Say::hand_to(SCHEDULER, true), read, update.and_end("done", "")];
    let (reply, _) = exchange(world, "move the permission slip reminder", answers).await;
    assert_eq!(reply, "Moved the reminder to Tue 9 Mar, 8:00 PM: permission slip");
    assert_has(&world.model.requests()[1].text(), "\nreminder id 1, Fri 12 Mar");
}

#[tokio::test]
async fn a_mail_that_was_shown_is_read_again_by_its_id() {
    let desk = Desk::google().await;
    desk.receive("Zoo trip", "The bus leaves at 8:15.");
    let search = Say::call("get_emails", json!({}));
    exchange(&desk.world, "any mail", [Say::hand_to(EMAIL, false), search, Say::text("One.")])
        .await;

    desk.world.model.take_requests();
    desk.world.model.script(|seen| match (seen.role(), seen.tool_results().pop()) {
        (Role::Classifier, _) => Say::hand_to(EMAIL, false),
        (_, None) => Say::call("read_email", json!({"email_id": id_after(seen, "email_id ")})),
        (_, Some(mail)) => Say::text(if mail.content.contains("8:15") { "8:15." } else { "No." }),
    });
    assert_eq!(desk.world.ann().ask("when does the bus leave").await, "8:15.");
    assert!(desk.world.model.requests()[..2].iter().all(|seen| !seen.mentions("Zoo")));
}

#[tokio::test]
async fn of_texts_that_waited_each_counts_from_when_it_was_sent() {
    let world = World::start().await;
    let (gate, ann) = (Gate::new(), world.ann());
    let held = gate.clone();
    world.model.script(move |seen| match (seen.role(), seen.text().ends_with("in 3 hours")) {
        (Role::Classifier, true) => Say::hand_to(SCHEDULER, true),
        (Role::Classifier, false) => Say::hand_to(MEMORY, false),
        (_, true) => reminder("in 3 hours", "oven").and_end("done", ""),
        (_, false) => Say::text("Noted.").after(&held),
    });
    ann.begin("something slow").await;
    for (minutes, text) in [(0, "first thought"), (1, "second thought"), (119, "oven in 3 hours")] {
        world.set_time(world.clock.now() + TimeDelta::minutes(minutes));
        ann.text(text).await;
    }
    gate.open();
    world.settle().await;
    assert_eq!(ann.heard().pop().unwrap(), "Reminder set for Mon 8 Mar, 3:00 PM: oven");
    let joined = world.model.wait_for(|seen| seen.mentions("first thought\nsecond thought")).await;
    assert_has(&joined.text(), "It was sent Mon 8 Mar, 10:00 AM.");
}

#[tokio::test]
async fn a_tag_starts_the_next_free_thread_and_says_so_once() {
    let world = World::start().await;
    let ann = world.ann();
    let reply = ann.ask("@agent1 plan Maya's party").await;
    assert_eq!(reply, "[@agent1] Started @agent1, a new thread.\nHello.");
    assert_eq!(ann.ask("@agent1 and the cake").await, "[@agent1] Hello.");
    for wrong in ["@agent7 hi", "@agent2 /close"] {
        assert_has(&ann.ask(wrong).await, "so I did nothing");
    }
    assert_eq!(world.count("select count(*) from threads").await, 2);
}

#[tokio::test]
async fn thanks_after_a_withheld_question_gets_no_notice() {
    let desk = Desk::google().await;
    desk.receive("Zoo trip", "Can Maya come?");
    let search = Say::call("get_emails", json!({}));
    let answers = [Say::hand_to(EMAIL, false), search, Say::text("Jo asks: can Maya come?")];
    exchange(&desk.world, "any mail", answers).await;
    let answers = [Say::chat("Any time."), Say::text("You are welcome.")];
    assert_eq!(exchange(&desk.world, "thanks", answers).await.0, "You are welcome.");
}
