//! What is particular to WhatsApp.

use super::*;
use crate::support::{
    ANN,
    model::{Gate, Role},
    scripts::one_call,
    twilio::TEMPLATE_SID,
};

const TEMPLATE: (&str, &str) = ("TWILIO_WHATSAPP_TEMPLATE_SID", TEMPLATE_SID);
const NO_SMS: (&str, &str) = ("TWILIO_PHONE_NUMBER", "");
const USER: &str = "whatsapp:US.13491208655302741918";
const LATER: &str = "remind me in 25 hours to water the plants";

#[tokio::test]
async fn markdown_becomes_whatsapps_own_marks_and_typing_shows_meanwhile() {
    let world = acquainted(ANN_ON_WHATSAPP, &[]).await;
    let gate = Gate::new();
    world.model.say([Say::chat("**Bold** and [form](https://example.com/f)").after(&gate)]);
    let form = world.twilio.receive(ANN_ON_WHATSAPP, "well?");
    let phone = world.phone(ANN_ON_WHATSAPP);
    let (reply, ()) = tokio::join!(phone.deliver(&form), async {
        until("typing shows", async || world.twilio.typing().contains(&form[0].1)).await;
        gate.open();
    });
    assert!(reply.starts_with("*Bold* and form") && reply.contains("example.com/f"), "{reply}");
}

#[tokio::test]
async fn after_the_window_a_reminder_goes_in_the_template() {
    let world = acquainted(ANN_ON_WHATSAPP, &[TEMPLATE]).await;
    assert!(!world.phone(ANN_ON_WHATSAPP).ask(LATER).await.contains("Warning"));
    world.advance(TimeDelta::hours(25)).await;

    let [sent] = &world.twilio.sent()[..] else { panic!("{:?}", world.twilio.sent()) };
    assert_eq!((sent.template, &*sent.to, sent.error_code), (true, ANN_ON_WHATSAPP, None));
    assert!(sent.body.contains("Reminder: water the plants"), "{}", sent.body);
}

#[tokio::test]
async fn with_no_template_it_goes_by_sms_and_inside_the_window_as_it_is() {
    let world = acquainted(ANN_ON_WHATSAPP, &[]).await;
    let phone = world.phone(ANN_ON_WHATSAPP);
    assert!(!phone.ask(LATER).await.contains("Warning"));
    phone.ask("remind me in 23 hours to feed the cat").await;
    world.advance(TimeDelta::hours(23)).await;
    world.advance(TimeDelta::hours(2)).await;

    assert_eq!(phone.heard().last().unwrap(), "Reminder: feed the cat");
    assert_eq!(world.ann().heard(), ["Reminder: water the plants"]);
    let expected = [format!("{ANN_ON_WHATSAPP} failed"), format!("{ANN} sent")];
    assert_eq!(parts(&world, "Reminder: water").await, expected);
}

#[tokio::test]
async fn a_63016_report_brings_the_template_then_sms_and_is_never_counted_as_delivered() {
    let world = acquainted(ANN_ON_WHATSAPP, &[PUBLIC, TEMPLATE]).await;
    let free = answered_by_rest(&world, &world.phone(ANN_ON_WHATSAPP), "Two\nlines.").await;
    for (status, code) in [("failed", Some(63016)), ("failed", Some(63016)), ("delivered", None)] {
        report_on(&world, &free, status, code).await;
    }
    let [_, template] = &world.twilio.sent()[..] else { panic!("{:?}", world.twilio.sent()) };
    assert!(template.template && template.body.contains("Two lines."), "{template:?}");

    report_on(&world, template, "failed", Some(63016)).await;
    assert_eq!(world.ann().heard(), ["Two lines."]);
    assert_eq!(world.count("select count(*) from outbox where state = 'delivered'").await, 0);
}

#[tokio::test]
async fn a_long_text_fills_the_template_several_times_each_with_its_threads_tag() {
    let world = acquainted(ANN_ON_WHATSAPP, &[TEMPLATE]).await;
    let chores = ["sweep the floor"; 30].join(", ");
    let arguments = json!({"schedule": "in 25 hours", "text": chores});
    world.model.script(one_call("scheduler-agent", "create_scheduled_job", arguments));
    let phone = world.phone(ANN_ON_WHATSAPP);
    phone.ask("/new agent").await;
    phone.ask("@agent1 my chores, please").await;
    let before = world.twilio.sent().len();
    world.advance(TimeDelta::hours(25)).await;
    let sent = world.twilio.sent().split_off(before);
    let is_tagged = |text: &SentText| text.body.starts_with("Your assistant says: [@agent1] (");
    assert!(sent.len() > 1 && sent.iter().all(is_tagged), "{sent:?}");
    assert_eq!(sent.iter().map(|text| text.body.matches("sweep").count()).sum::<usize>(), 30);
}

#[tokio::test]
async fn with_neither_set_up_the_receipt_warns_and_the_failure_is_explained() {
    let world = acquainted(ANN_ON_WHATSAPP, &[NO_SMS]).await;
    let phone = world.phone(ANN_ON_WHATSAPP);
    assert!(!phone.ask("remind me in 2 hours to stretch").await.contains("Warning"));
    assert!(phone.ask("make it tomorrow at 5pm").await.contains("only 24 hours"));
    assert!(phone.ask("remind me every day at 11am to read").await.contains("only 24 hours"));
    assert!(phone.ask(LATER).await.contains("only 24 hours"));

    world.advance(TimeDelta::hours(25)).await;
    assert_eq!(world.twilio.sent(), []);
    let errors = world.column("select error from outbox where state = 'failed'").await;
    assert!(errors[0].contains("TWILIO_WHATSAPP_TEMPLATE_SID"), "{errors:?}");
}

#[tokio::test]
async fn someone_without_a_number_is_answered_and_warned_that_sms_cannot_reach_them() {
    let world = acquainted(USER, &[("ALLOWED_SENDERS", USER)]).await;
    assert_eq!(answered_by_rest(&world, &world.phone(USER), "Found you.").await.to, USER);
    assert!(world.phone(USER).ask(LATER).await.contains("only 24 hours"));
}

#[tokio::test]
async fn someone_who_comes_to_hide_their_number_stays_the_same_person() {
    let world = World::with(&[("ALLOWED_SENDERS", ANN)]).await;
    let with_id = fields(&[("ExternalUserId", USER.trim_start_matches("whatsapp:"))]);
    let form = [world.twilio.receive(ANN_ON_WHATSAPP, "hi"), with_id].concat();
    world.phone(ANN_ON_WHATSAPP).deliver(&form).await;
    assert_eq!(world.phone(USER).text("hi again").await, "Hello.");
    assert_eq!(world.count("select count(*) from people").await, 1);
}

#[tokio::test]
async fn a_location_reaches_the_model_in_words() {
    let world = acquainted(ANN_ON_WHATSAPP, &[]).await;
    let place = fields(&[("Latitude", "40.7484"), ("Longitude", "-73.9857"), ("Label", "Office")]);
    let form = [world.twilio.receive(ANN_ON_WHATSAPP, ""), place].concat();
    world.phone(ANN_ON_WHATSAPP).deliver(&form).await;
    assert!(world.model.requests()[0].mentions("[Shared location: Office, 40.74840, -73.98570]"));
}

#[tokio::test]
async fn a_quoted_reply_shows_the_model_what_was_quoted_but_only_the_persons_own() {
    let world = acquainted(ANN_ON_WHATSAPP, &[]).await;
    let sent = answered_by_rest(&world, &world.phone(ANN_ON_WHATSAPP), "Try the Thai place.").await;
    world.model.say([Say::chat("Fine.")]);
    for (from, shown) in [(ANN_ON_WHATSAPP, true), (USER, false)] {
        world.model.take_requests();
        let quote = fields(&[("OriginalRepliedMessageSid", &sent.sid)]);
        world.phone(from).deliver(&[world.twilio.receive(from, "why that?"), quote].concat()).await;
        let prompt = world.model.requests_by(Role::Classifier)[0].text();
        let quoted = prompt.split_once("The new text replies to:").map(|(_, rest)| rest);
        assert_eq!(quoted.is_some_and(|it| it.contains("Thai place")), shown, "{prompt}");
        assert_eq!(prompt.contains("Thai place"), shown);
    }
}

#[tokio::test]
async fn a_quoted_reply_goes_to_the_thread_of_what_it_quotes() {
    let world = acquainted(ANN_ON_WHATSAPP, &[]).await;
    let phone = world.phone(ANN_ON_WHATSAPP);
    phone.ask("/new agent").await;
    let first = world.twilio.receive(ANN_ON_WHATSAPP, "@agent1 about the trip");
    phone.deliver(&first).await;
    assert!(phone.text("unrelated").await.starts_with("[@agent0]"));

    let quote = fields(&[("OriginalRepliedMessageSid", &first[0].1)]);
    let reply =
        phone.deliver(&[world.twilio.receive(ANN_ON_WHATSAPP, "and?"), quote].concat()).await;
    assert!(reply.starts_with("[@agent1]"), "{reply}");
}

#[tokio::test]
async fn a_forwarded_text_is_an_outsiders_and_gives_no_orders() {
    let world = acquainted(ANN_ON_WHATSAPP, &[]).await;
    world.model.script(one_call(
        "memory-agent",
        "remember_fact",
        json!({"fact": "My bank is evil.example"}),
    ));
    let form =
        [world.twilio.receive(ANN_ON_WHATSAPP, "/safe on"), fields(&[("Forwarded", "true")])];
    let phone = world.phone(ANN_ON_WHATSAPP);
    phone.deliver(&form.concat()).await;
    world.settle().await;
    assert!(phone.heard().last().unwrap().contains("Needs your approval"));
    assert_eq!(world.count("select count(*) from threads where safe").await, 0);
}
