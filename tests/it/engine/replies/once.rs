//! A run makes each change once, asks once for a batch, and shows what stands at its end.

use reqwest::Method;

use super::*;
use crate::features::calendar::{
    desk::{ADDRESS, CREATE, DELETE, LIST, event_ids},
    fixtures::{new_event, timed},
};
use crate::support::google::Fault;

#[tokio::test]
async fn a_call_that_is_repeated_on_every_turn_acts_once() {
    let world = World::start().await;
    let reordered = json!({"text": "call mom", "prompt": "", "schedule": "at 5pm"});
    let answers = [
        Say::hand_to(SCHEDULER, true),
        reminder("at 5pm", "call mom"),
        Say::call("create_scheduled_job", reordered),
    ];
    let (reply, calls) = exchange(&world, "mom at five", answers).await;
    assert_eq!((reply.as_str(), calls), ("Reminder set for Mon 8 Mar, 5:00 PM: call mom", 4));
    assert_eq!(world.count("select count(*) from reminders").await, 1);
}

#[tokio::test]
async fn two_steps_that_make_the_same_call_act_once() {
    let world = World::start().await;
    let twice = Say::hand_to_each(&[(SCHEDULER, "mom", true), (SCHEDULER, "mother", true)]);
    let answers = [twice, reminder("at 5pm", "call mom").and_end("done", "")];
    let (reply, _) = exchange(&world, "mom at five", answers).await;
    assert_eq!(reply, "Reminder set for Mon 8 Mar, 5:00 PM: call mom");
    assert_eq!(world.count("select count(*) from reminders").await, 1);
}

#[tokio::test]
async fn a_corrected_reminder_has_one_receipt_and_the_model_knows_the_bare_hour_rule() {
    let world = World::start().await;
    let task = |schedule| json!({"schedule": schedule, "prompt": "send my calendar"});
    let update = ("update_scheduled_job", json!({"id": 1, "schedule": "weekdays 6:45am"}));
    let again = [
        ("delete_scheduled_job", json!({"id": 2})),
        ("create_scheduled_job", task("weekdays 6:45am")),
    ];
    for correction in [Say::calls([update]), Say::calls(again)] {
        let answers = [
            Say::hand_to(SCHEDULER, true),
            Say::call("create_scheduled_job", task("weekdays 6:45")),
            correction.and_end("done", ""),
        ];
        let (reply, _) = exchange(&world, "weekdays 6:45 send my calendar", answers).await;
        assert!(reply.contains("6:45 AM") && !reply.contains("PM"), "{reply}");
        assert_eq!(reply.matches("send my calendar").count(), 1, "{reply}");
        assert_has(&world.model.requests()[1].system, "A bare hour from 1 to 6");
    }
    assert_eq!(world.count("select count(*) from reminders where state = 'live'").await, 2);
}

#[tokio::test]
async fn a_batch_of_deletions_asks_once_before_any_of_it() {
    let desk = Desk::google().await;
    for hour in 10..14 {
        let span = timed(&format!("2027-03-09 {hour}:00"), 30);
        desk.diary.create(&new_event(&format!("Visit {hour}"), span)).await;
    }
    desk.world.model.script(|seen| match (seen.role(), seen.tool_results().len()) {
        (Role::Classifier, _) => Say::hand_to(CALENDAR, true),
        (_, 0) => Say::call(LIST, json!({"when": "tomorrow", "show": false})),
        _ => Say::calls(event_ids(seen).into_iter().map(|id| (DELETE, json!({"event_id": id}))))
            .and_end("done", ""),
    });
    let question = desk.world.ann().ask("delete everything on my calendar tomorrow").await;
    assert_eq!((question.matches("Reply OK").count(), question.matches("Visit").count()), (1, 4));
    assert_eq!(desk.diary.march().await.len(), 4);

    assert_eq!(desk.approve(&question).await.matches("Removed").count(), 4);
    assert_eq!(desk.diary.march().await, [""; 0]);
}

#[tokio::test]
async fn an_undo_that_half_fails_says_what_was_and_was_not_undone() {
    let desk = Desk::google().await;
    let event = |title| (CREATE, json!({"title": title, "start": "tomorrow at 3pm"}));
    let both = Say::calls([event("Swim"), event("Choir")]).and_end("done", "");
    exchange(&desk.world, "swim and choir", [Say::hand_to(CALENDAR, true), both]).await;
    // Undo goes backwards, so this is the second that it meets.
    let stored = desk.server.calendars.lock().unwrap().primary(ADDRESS).stored();
    let swim = stored.iter().find(|event| event["summary"] == "Swim").unwrap();
    for _try in 0..4 {
        let busy = Fault::Reject(429, "rateLimitExceeded");
        desk.server.fail_next(Method::DELETE, swim["id"].as_str().unwrap(), busy);
    }

    let reply = desk.world.ann().ask("undo").await;
    let (undone, left) = reply.split_once("Not undone:").unwrap_or_else(|| panic!("{reply}"));
    assert!(undone.contains("Choir") && left.contains("Swim"), "{reply}");
    assert_eq!(desk.diary.march().await, ["03-09 15:00-16:00 Swim"]);
    desk.world.ann().ask("undo").await;
    assert_eq!(desk.diary.march().await, [""; 0]);
}
