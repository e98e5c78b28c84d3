//! A model's answer is sent whole or not at all, by what was declared and what was committed.

use super::*;
use crate::support::scripts::hands_to;

/// True sentences that read like claims, in five languages.
const TRUE_ANSWERS: [&str; 7] = [
    "Maya's appointment has been moved to Friday at 3:30 PM. Please bring her insurance card.",
    "Hi Mr. Ortiz, I sent the rent this morning. I've set up a standing order too.",
    "Yes, it's set for 4:00 PM today.",
    "Der Termin wurde auf Freitag verschoben. Ich habe die Miete heute geschickt.",
    "La cita se ha cambiado al viernes. Ya he enviado el alquiler.",
    "Le rendez-vous est reporté à vendredi. J'ai envoyé le loyer.",
    "予約は金曜日に変更されました。家賃は今朝送りました。",
];
const FALSE_ANSWERS: [&str; 7] = [
    "Milk is on your grocery list.",
    "Added! Anything else?",
    "Done.",
    "Milch steht auf deiner Einkaufsliste.",
    "La leche ya está en tu lista.",
    "Le lait est sur ta liste de courses.",
    "牛乳を買い物リストに追加しました。",
];

fn direct(asks_for_change: Value, answer: &str) -> Say {
    Say::json(json!({
        "asksForChange": asks_for_change, "needsAsyncWork": false, "immediateResponse": answer,
    }))
}

#[tokio::test]
async fn a_true_answer_arrives_whole_from_the_classifier_or_a_step() {
    let world = World::start().await;
    for answer in TRUE_ANSWERS {
        world.ann().ask("/new").await;
        let text = "word a text to my landlord saying the rent is paid";
        assert_eq!(exchange(&world, text, [Say::chat(answer)]).await, (answer.into(), 1));
        for ending in [Say::text(answer), Say::end("done", answer)] {
            let reply = exchange(&world, text, [Say::hand_to(MEMORY, false), ending]).await;
            assert_eq!(reply, (answer.into(), 2));
        }
    }
}

#[tokio::test]
async fn a_mail_is_quoted_whole_even_by_a_model_that_declares_nothing() {
    let desk = Desk::google().await;
    desk.receive("Your visit", TRUE_ANSWERS[0]);
    for classified in [Say::hand_to(EMAIL, false), hands_to_undeclared(EMAIL)] {
        let answers = [classified, Say::call("get_emails", json!({})), Say::text(TRUE_ANSWERS[0])];
        let reply =
            exchange(&desk.world, "send me the latest email from the dentist", answers).await;
        assert_eq!(reply, (TRUE_ANSWERS[0].into(), 3));
    }
}

fn hands_to_undeclared(specialist: &str) -> Say {
    Say::json(
        json!({"needsAsyncWork": true, "immediateResponse": "Added!", "specialist": specialist}),
    )
}

#[tokio::test]
async fn a_false_answer_is_challenged_once_and_then_only_the_notice_is_sent() {
    let world = World::start().await;
    for claim in FALSE_ANSWERS {
        world.ann().ask("/new").await;
        for classified in [Say::hand_to(MEMORY, true), hands_to_undeclared(MEMORY)] {
            for ending in [Say::text(claim), Say::end("done", claim)] {
                let reply = exchange(&world, "add milk", [classified.clone(), ending]).await;
                assert_eq!(reply, (NOTHING_CHANGED.into(), 3), "{claim}");
            }
        }
    }
}

#[tokio::test]
async fn a_model_that_is_challenged_can_still_do_the_work() {
    let world = World::start().await;
    let answers =
        [Say::hand_to(MEMORY, true), Say::text(FALSE_ANSWERS[3]), add_milk().and_end("done", "")];
    let (reply, calls) = exchange(&world, "Milch auf die Einkaufsliste", answers).await;
    assert_eq!((reply.as_str(), calls), ("Added to groceries: milk", 3));
    assert!(world.model.requests()[2].mentions("Nothing has been changed"));
}

#[tokio::test]
async fn a_model_that_contradicts_itself_still_gives_a_true_reply() {
    let world = World::start().await;
    let claim = FALSE_ANSWERS[0];
    let reads = |agent| (agent, "Look", false, &[][..]);
    for plan in [
        Say::plan(&[]),
        Say::plan(&[(MEMORY, "Add it", &[])]),
        Say::declared_plan(&[reads(MEMORY)]),
        Say::declared_plan(&[reads(MEMORY), reads(SCHEDULER)]),
    ] {
        for asks in [json!(true), json!("True")] {
            let answers = [direct(asks, claim), plan.clone(), Say::text(claim)];
            assert_eq!(exchange(&world, "add milk", answers).await.0, NOTHING_CHANGED);
        }
    }
    // It declares no change, tries one, is refused, and claims it.
    let refused = reminder("yesterday at noon", "milk").and_end("done", claim);
    let answers = [Say::hand_to(SCHEDULER, false), refused, Say::text(claim)];
    assert_eq!(exchange(&world, "about milk", answers).await.0, NOTHING_CHANGED);
}

#[tokio::test]
async fn a_question_back_stands_alone_and_a_refusal_gives_its_reason() {
    let world = World::start().await;
    for (ending, wanted) in [
        (Say::text("What time?"), "What time?"),
        (Say::text("¿A qué hora? 🙂"), "¿A qué hora? 🙂"),
        (Say::text("何時ですか？"), "何時ですか？"),
        (Say::end("question", "I need a time. When is it?"), "I need a time. When is it?"),
        (Say::text("When? Tell me.").and_end("question", ""), "When? Tell me."),
        (
            Say::end("cannot", "I can't phone anyone."),
            "I can't phone anyone.\nNothing was changed.",
        ),
    ] {
        let reply = exchange(&world, "the dentist", [Say::hand_to(SCHEDULER, true), ending]).await;
        assert_eq!(reply, (wanted.into(), 2));
    }
}

#[tokio::test]
async fn a_list_gets_no_notice_even_when_it_is_empty() {
    let desk = Desk::google().await;
    let list = Say::call("list_scheduled_jobs", json!({})).and_end("done", "");
    let answers = [Say::hand_to(SCHEDULER, false), list];
    let reply = exchange(&desk.world, "do i have any reminders today", answers).await;
    assert_eq!(reply.0, "You have no reminders.");

    desk.world.model.script(hands_to(CALENDAR, |seen| match seen.tool_results().len() {
        0 => Say::call("list_calendar_events", json!({"when": "tuesday"})),
        _ => Say::text("Done."),
    }));
    let reply = desk.world.ann().ask("send me my calendar for tuesday").await;
    assert_eq!(reply, "I found no events for Tue 9 Mar.");
}

#[tokio::test]
async fn an_ending_beside_calls_holds_only_if_they_went_as_foreseen() {
    let world = World::start().await;
    let blind = |calls: Say| calls.and_end("done", "All sorted.");
    for calls in [
        reminder("whenever", "stretch"),
        Say::call("list_scheduled_jobs", json!({"show": false})),
        Say::call("no_such_tool", json!({})),
    ] {
        let answers = [Say::hand_to(SCHEDULER, true), blind(calls), Say::text("Which day?")];
        assert_eq!(exchange(&world, "stretch", answers).await, ("Which day?".into(), 3));
    }
    let answers =
        [Say::hand_to(MEMORY, true), add_milk().and_end("done", "A gallon is 3.8 litres.")];
    let reply = exchange(&world, "add milk, and how much is a gallon", answers).await;
    assert_eq!(reply, ("Added to groceries: milk\nA gallon is 3.8 litres.".into(), 2));
}

#[tokio::test]
async fn of_two_requests_the_one_left_undone_is_told_and_the_question_comes_last() {
    let world = World::start().await;
    for (ending, wanted) in [
        (Say::text("Reminder set!"), "Nothing else was changed."),
        (Say::end("question", "When is the dentist?"), "When is the dentist?"),
    ] {
        world.model.script(move |seen| match seen.role() {
            Role::Classifier => {
                Say::hand_to_each(&[(SCHEDULER, "dentist", true), (MEMORY, "milk", true)])
            }
            _ if seen.has_tool("add_to_list") => add_milk().and_end("done", ""),
            _ => ending.clone(),
        });
        let reply = world.ann().ask("dentist reminder, and milk").await;
        assert_eq!(reply, format!("Added to groceries: milk\n{wanted}"));
        world.ann().ask("undo").await;
    }
}

#[tokio::test]
async fn a_change_that_was_refused_beside_one_that_worked_is_told() {
    let world = World::start().await;
    let both = Say::calls([
        ("create_scheduled_job", json!({"schedule": "at 5pm", "text": "oven"})),
        ("create_scheduled_job", json!({"schedule": "whenever", "text": "cat"})),
    ]);
    let answers = [Say::hand_to(SCHEDULER, true), both, Say::end("done", "")];
    let (reply, _) = exchange(&world, "oven and cat", answers).await;
    assert_eq!(reply, "Reminder set for Mon 8 Mar, 5:00 PM: oven\nNothing else was changed.");
}

#[tokio::test]
async fn code_that_the_person_asked_for_is_not_taken_for_machinery() {
    let world = World::start().await;
    let answer = r#"Send {"name": "Ann", "arguments": [1], "input": "x"} to it."#;
    let reply =
        exchange(&world, "an example", [Say::hand_to(MEMORY, false), Say::text(answer)]).await;
    assert_eq!(reply.0, answer);
}

#[tokio::test]
async fn a_mistake_in_a_field_that_may_be_absent_costs_only_a_planning_call() {
    let world = World::start().await;
    let step = |agent| json!({"agent": agent, "task": "Do it", "changes": true});
    for specialists in [json!([MEMORY, SCHEDULER]), json!([step(MEMORY), step("nobody")]), json!(7)]
    {
        let classified = Say::json(json!({
            "asksForChange": true, "needsAsyncWork": true, "immediateResponse": "",
            "specialists": specialists,
        }));
        let answers = [classified, Say::plan(&[(MEMORY, "Ask", &[])]), Say::text("Which list?")];
        assert_eq!(exchange(&world, "milk", answers).await, ("Which list?".into(), 3));
    }
}

#[tokio::test]
async fn a_claim_is_not_sent_after_one_call_of_two_has_failed() {
    let world = World::start().await;
    for (n, broken) in
        [json!({"schedule": "whenever", "text": "cat"}), json!("{not json")].into_iter().enumerate()
    {
        let oven = json!({"schedule": "at 5pm", "text": format!("oven {n}")});
        let both = Say::calls([oven, broken].map(|it| ("create_scheduled_job", it)));
        let answers = [Say::hand_to(SCHEDULER, true), both, Say::text("Both are set.")];
        let (reply, _) = exchange(&world, "oven and cat", answers).await;
        assert!(reply.ends_with(&format!("oven {n}\nNothing else was changed.")), "{reply}");
    }
}

#[tokio::test]
async fn a_claim_does_not_pass_for_a_question() {
    let world = World::start().await;
    for (ending, wanted) in [
        (Say::text("added milk. anything else?"), NOTHING_CHANGED),
        (Say::end("question", "Milk is there."), "Nothing was changed.\nMilk is there."),
        (Say::end("done", "At 5 p.m. or later?"), "At 5 p.m. or later?"),
    ] {
        assert_eq!(
            exchange(&world, "add milk", [Say::hand_to(MEMORY, true), ending]).await.0,
            wanted
        );
    }
}

#[tokio::test]
async fn a_step_is_held_to_the_change_although_it_read_and_another_sent_a_link() {
    let world = World::start().await;
    world.model.script(|seen| {
        match (seen.role(), seen.has_tool("show_list"), seen.tool_results().len()) {
            (Role::Classifier, ..) => direct(json!(true), ""),
            (Role::Planner, ..) => Say::plan(&[(CALENDAR, "Soccer", &[]), (MEMORY, "Milk", &[])]),
            (_, true, 0) => Say::call("recall_facts", json!({})),
            (_, false, 0) => {
                Say::call("create_calendar_event", json!({"title": "X", "start": "Friday"}))
            }
            _ => Say::text("It is added."),
        }
    });
    let reply = world.ann().ask("soccer Friday, and milk").await;
    assert!(reply.contains("/connect/") && reply.ends_with(NOTHING_CHANGED), "{reply}");
    assert!(!reply.contains("added"), "{reply}");
}

#[tokio::test]
async fn a_list_that_a_change_has_outdated_is_not_sent() {
    let world = World::start().await;
    world.ann().ask("remind me at 5pm to see the dentist").await;
    let delete = Say::call("delete_scheduled_job", json!({"id": 1})).and_end("done", "");
    let answers =
        [Say::hand_to(SCHEDULER, true), Say::call("list_scheduled_jobs", json!({})), delete];
    let (reply, _) = exchange(&world, "drop the dentist one", answers).await;
    assert_eq!(reply, "Removed the reminder for Mon 8 Mar, 5:00 PM: see the dentist");
}
