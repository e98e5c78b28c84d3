//! The fixed plans, on request and on a schedule.

use chrono::TimeDelta;
use reqwest::Method;
use serde_json::json;

use crate::features::calendar::{
    desk::{Desk, assert_has},
    fixtures::{all_day, new_event, timed},
};
use crate::support::{
    ANN, NO_MODEL, World,
    accounts::PRIVATE_HOSTS,
    at,
    google::{FakeGoogle, Fault},
    mail_servers::{INBOX, MailServers},
    model::{Role, Say, Seen},
    scripts::{call_then_done, hands_to, one_call},
};

const SCHEDULE: &str = "create_scheduled_job";

async fn busy_day() -> Desk<FakeGoogle> {
    let desk = Desk::google().await;
    desk.diary.create(&new_event("Standup", timed("2027-03-08 11:00", 30))).await;
    desk.diary.create(&new_event("Fair", all_day("2027-03-09", 1))).await;
    desk.receive("Permission slip", "Please sign it by Friday.");
    desk.world.ann().ask("remind me at 5pm to call mom").await;
    desk
}

async fn schedule(world: &World, when: &str, prompt: &str) -> String {
    let arguments = json!({"schedule": when, "prompt": prompt});
    world.model.script(one_call("scheduler-agent", SCHEDULE, arguments));
    world.ann().ask("about that routine").await
}

/// The scheduler, which sets a reminder for each "X by DAY." in each mail that it is given.
fn follows_up(seen: &Seen) -> Say {
    let text = seen.text();
    let mails = text.split("email_id: ").skip(1).filter(|_| seen.tool_results().is_empty());
    let mut calls = Vec::new();
    for mail in mails {
        let body = mail.lines().find_map(|line| line.strip_prefix("Text: ")).unwrap();
        for (what, day) in body.split('.').filter_map(|it| it.trim().split_once(" by ")) {
            let id = mail.lines().next();
            calls.push((SCHEDULE, json!({"schedule": day, "text": what, "email_id": id})));
        }
    }
    if calls.is_empty() { Say::text("Done.") } else { Say::calls(calls) }
}

#[tokio::test]
async fn a_briefing_on_request_takes_one_model_call_and_lists_each_source() {
    let desk = busy_day().await;
    desk.world.model.say([Say::text("The slip is due on Friday.")]);
    assert_eq!(
        desk.world.ann().ask("My morning briefing, please").await,
        "Today's events, Mon 8 Mar:\n11:00 AM to 11:30 AM: Standup\n\n\
         Reminders:\n- Mon 8 Mar, 5:00 PM: call mom\n\n\
         Unread mail:\n- Jo: Permission slip\n\n\
         The slip is due on Friday."
    );
    let [remark] = desk.world.model.requests().try_into().unwrap();
    assert!(remark.tools.is_empty() && remark.mentions("sign it by Friday"));
}

#[tokio::test]
async fn the_classifier_can_name_a_workflow_and_nothing_is_planned() {
    let desk = busy_day().await;
    desk.world.model.script(hands_to("daily-summary", |_| Say::text("Done.")));
    let summary = desk.world.ann().ask("how did today go, and what's next?").await;
    for part in ["Standup", "Mail today:\n- Jo", "Tomorrow's events, Tue 9 Mar:\nall day: Fair"] {
        assert_has(&summary, part);
    }
    assert!(summary.ends_with("call mom"), "{summary}");
    assert!(desk.world.model.requests_by(Role::Planner).is_empty());
}

#[tokio::test]
async fn a_scheduled_briefing_runs_each_day_even_with_the_model_down() {
    let desk = busy_day().await;
    schedule(&desk.world, "every day at 7am", "workflow:morning-briefing").await;
    desk.world.model.take_requests();
    desk.world.model.say([Say::status(400)]);
    for _ in 0..2 {
        desk.world.advance(TimeDelta::days(1)).await;
    }
    let briefings = desk.world.ann().heard_with("Today's events");
    assert_eq!(briefings.len(), 2);
    assert_has(&briefings[0], "all day: Fair");
    assert_has(&briefings[1], "Today's events, Wed 10 Mar: none.");
    assert!(desk.world.model.requests().iter().all(|seen| seen.role() == Role::Writer));
}

#[tokio::test]
async fn an_unknown_workflow_cannot_be_scheduled_or_run() {
    let world = World::start().await;
    assert_has(&schedule(&world, "daily at 7", "workflow:tidy-up").await, "Nothing was changed.");
    let refusal = world.model.requests().pop().unwrap().tool_results().remove(0).content;
    assert_has(&refusal, "morning-briefing, daily-summary, email-to-reminders");

    schedule(&world, "daily at 7", "workflow:daily-summary").await;
    let id = world.count("select id from reminders").await;
    let arguments = json!({"id": id, "text": "workflow:tidy-up"});
    world.model.script(one_call("scheduler-agent", "update_scheduled_job", arguments));
    world.ann().ask("about that routine").await;
    assert_eq!(world.column("select text from reminders").await, ["workflow:daily-summary"]);

    assert_has(&world.ann().ask("workflow:tidy-up").await, "There is no such workflow");
}

#[tokio::test]
async fn when_the_calendar_fails_the_briefing_says_so_and_no_model_can_invent_a_day() {
    let desk = busy_day().await;
    desk.server.fail_next(Method::GET, "/events", Fault::Reject(404, "notFound"));
    desk.world.model.say([Say::text("You have a free day, apart from lunch with Sam.")]);
    let briefing = desk.world.ann().ask("morning briefing").await;
    assert!(briefing.contains("slip\n\nI couldn't read your calendar."), "{briefing}");
    assert!(briefing.contains("call mom\n\nUnread mail:\n- Jo: Permission slip"), "{briefing}");
    assert!(!briefing.contains("events"), "{briefing}");
    let states = desk.world.column("select state from steps order by position").await;
    assert_eq!(states, ["failed", "done", "done"]);
}

#[tokio::test]
async fn when_the_mail_fails_each_workflow_says_so() {
    let desk = busy_day().await;
    for request in ["morning briefing", "daily summary", "workflow:email-to-reminders"] {
        desk.server.fail_next(Method::GET, "/messages", Fault::Reject(404, "notFound"));
        let reply = desk.world.ann().ask(request).await;
        assert_has(&reply, "I couldn't read your mail. ann@example.com");
        assert_eq!(reply.contains("Standup"), !request.contains("reminders"), "{reply}");
    }
}

#[tokio::test]
async fn a_briefing_needs_neither_a_model_nor_an_account() {
    let world = World::with(&NO_MODEL).await;
    world.ann().ask("remind me at 5pm to call mom").await;
    let briefing = world.ann().ask("morning briefing").await;
    assert_has(&briefing, "No calendar is connected.");
    assert_has(&briefing, "5:00 PM: call mom");
}

#[tokio::test]
async fn yes_answers_the_question_that_a_briefing_ended_with() {
    let desk = busy_day().await;
    let (world, question) = (&desk.world, "Shall I remind you of the slip on Thursday?");
    world.model.say([Say::text(question)]);
    assert!(world.ann().ask("morning briefing").await.ends_with(question));

    world.model.take_requests();
    world.model.script(hands_to("scheduler-agent", move |seen| match seen.tool_results().len() {
        0 => {
            let text = seen.text();
            let (_, stub) = text.rsplit_once("[withheld message ").unwrap();
            let id: i64 = stub.split_once(']').unwrap().0.parse().unwrap();
            Say::call("read_withheld", json!({"kind": "message", "id": id}))
        }
        1 if seen.mentions(question) => {
            Say::call(SCHEDULE, json!({"schedule": "Thursday", "text": "sign the slip"}))
        }
        _ => Say::text("Done."),
    }));
    assert_has(
        &world.ann().ask("yes").await,
        "Reminder set for Thu 11 Mar, 9:00 AM: sign the slip",
    );
    let classifier = world.model.requests_by(Role::Classifier).remove(0);
    assert!(
        classifier.mentions("] (by scheduler-agent, asks a question)")
            && !classifier.mentions("slip")
    );
}

async fn reminds_once_from_the_day_that_the_mail_was_sent(world: &World) {
    world.model.script(follows_up);
    let receipts = world.ann().ask("workflow:email-to-reminders").await;
    assert_has(&receipts, "Reminder set for Fri 30 Jan, 9:00 AM: Send the report");
    assert_has(&receipts, "Reminder set for Wed 28 Jan, 9:00 AM: Draft the proposal");
    assert_eq!(world.model.take_requests().len(), 2);

    assert_has(&world.ann().ask("email to reminders").await, "There is no new mail");
    assert_eq!(world.count("select count(*) from reminders where untrusted").await, 2);
    assert!(world.model.requests().is_empty());
}

const TUESDAYS_MAIL: &str = "From: Jo <jo@example.net>\r\nSubject: Two things\r\n\
    Date: Tue, 27 Jan 2026 10:00:00 -0500\r\n\r\n\
    Send the report by Friday. Draft the proposal by Wednesday.\r\n";

#[tokio::test]
async fn gmail_is_reminded_of_once() {
    let desk = Desk::google().await;
    desk.world.set_time(at("2026-01-28T13:00:00Z"));
    desk.file(TUESDAYS_MAIL, at("2026-01-27T15:00:00Z"));
    reminds_once_from_the_day_that_the_mail_was_sent(&desk.world).await;
}

#[tokio::test]
async fn imap_mail_is_reminded_of_once() {
    let settings = [PRIVATE_HOSTS];
    let (servers, world) = tokio::join!(MailServers::start(), World::with(&settings));
    world.connect_imap(ANN, &servers).await;
    world.set_time(at("2026-01-28T13:00:00Z"));
    servers.file(INBOX, TUESDAYS_MAIL.as_bytes(), at("2026-01-27T15:00:00Z"), "");
    reminds_once_from_the_day_that_the_mail_was_sent(&world).await;
}

#[tokio::test]
async fn on_a_schedule_only_new_mail_is_read_and_only_news_is_texted() {
    let desk = Desk::google().await;
    let (world, ann) = (&desk.world, desk.world.ann());
    schedule(world, "every day at noon", "workflow:email-to-reminders").await;
    world.model.script(follows_up);
    desk.receive("Slip", "Sign the slip by Friday.");
    world.advance(TimeDelta::hours(2)).await;
    assert_eq!(ann.heard_with("Sign the slip").len(), 1);

    let (texts, calls) = (ann.heard().len(), world.model.requests().len());
    world.advance(TimeDelta::days(1)).await;
    assert_eq!((ann.heard().len(), world.model.requests().len()), (texts, calls));

    desk.receive("Fees", "Pay the fees by Saturday.");
    world.advance(TimeDelta::days(1)).await;
    let texts = world.column("select text from reminders where kind = 'say' order by id").await;
    assert_eq!(texts, ["Sign the slip", "Pay the fees"]);
}

#[tokio::test]
async fn after_a_run_that_failed_halfway_only_mail_without_a_reminder_is_read_again() {
    let desk = Desk::google().await;
    desk.receive("Slip", "Sign the slip by Friday.");
    desk.receive("Fees", "Pay the fees by Saturday.");
    desk.world.model.script(|seen| {
        let text = seen.text();
        let slip = text.split("email_id: ").find(|mail| mail.contains("Subject: Slip")).unwrap();
        let id = slip.lines().next();
        let arguments = json!({"schedule": "Friday", "text": "Sign the slip", "email_id": id});
        match seen.tool_results().len() {
            0 => call_then_done(seen, SCHEDULE, arguments),
            _ => Say::status(400),
        }
    });
    assert_has(&desk.world.ann().ask("email to reminders").await, "couldn't finish");

    desk.world.model.script(follows_up);
    desk.world.ann().ask("email to reminders").await;
    let texts = desk.world.column("select text from reminders order by id").await;
    assert_eq!(texts, ["Sign the slip", "Pay the fees"]);
}

#[tokio::test]
async fn a_reminder_that_names_none_of_the_mails_is_refused_so_a_failure_cannot_double_it() {
    let desk = Desk::google().await;
    desk.receive("Slip", "Sign the slip by Friday.");
    desk.receive("Fees", "Pay the fees by Saturday.");
    desk.world.model.script(|seen| match seen.tool_results().len() {
        0 => Say::call(SCHEDULE, json!({"schedule": "Thursday", "text": "The slip"})),
        _ => Say::status(400),
    });
    desk.world.ann().ask("email to reminders").await;
    let mut results = desk.world.model.take_requests().pop().unwrap().tool_results();
    assert_has(&results.remove(0).content, "Give the email_id");

    desk.world.model.script(follows_up);
    desk.world.ann().ask("email to reminders").await;
    let texts = desk.world.column("select text from reminders order by text").await;
    assert_eq!(texts, ["Pay the fees", "Sign the slip"]);
}

#[tokio::test]
async fn mail_that_names_no_day_gets_one_reminder_for_tomorrow_though_its_run_fails() {
    let desk = Desk::google().await;
    desk.receive("Slip", "Please sign the slip.");
    desk.world.advance(TimeDelta::days(2)).await;
    desk.world.model.script(|seen| {
        let text = seen.text();
        let id = text.split("email_id: ").nth(1).unwrap().lines().next();
        let day = text.split("has passed, use \"").nth(1).unwrap().split('"').next();
        let arguments = json!({"schedule": day, "text": "Sign the slip", "email_id": id});
        match seen.tool_results().len() {
            0 => Say::call(SCHEDULE, arguments),
            _ => Say::status(400),
        }
    });
    let answer = desk.world.ann().ask("email to reminders").await;
    assert_has(&answer, "Reminder set for Thu 11 Mar, 9:00 AM: Sign the slip");
    assert_has(&answer, "couldn't finish");
    assert_has(&desk.world.ann().ask("email to reminders").await, "There is no new mail");
}

#[tokio::test]
async fn a_schedule_that_names_the_workflow_in_plain_words_sets_reminders_too() {
    let desk = Desk::google().await;
    schedule(&desk.world, "every day at noon", "email to reminders").await;
    desk.world.model.script(follows_up);
    desk.receive("Slip", "Sign the slip by Friday.");
    desk.world.advance(TimeDelta::hours(2)).await;
    let texts = desk.world.column("select text from reminders where kind = 'say'").await;
    assert_eq!(texts, ["Sign the slip"]);
}

#[tokio::test]
async fn a_missing_permission_is_told_without_words_meant_for_the_model() {
    let desk = busy_day().await;
    desk.world.connect_google(ANN, &desk.server, "ann@work.example").await;
    for path in ["/messages", "/events"] {
        desk.server.fail_next(Method::GET, path, Fault::Reject(403, "insufficientPermissions"));
    }
    desk.world.model.say([Say::text("A quiet day.")]);
    desk.world.ann().text("My morning briefing, please").await;
    desk.world.settle().await;
    let heard = desk.world.ann().heard().join("\n");
    assert_has(&heard, "Some mail may be missing.");
    assert_eq!(heard.matches("permission was not granted").count(), 2, "{heard}");
    assert!(!heard.contains("The person") && !heard.contains("mention a link"), "{heard}");
}
