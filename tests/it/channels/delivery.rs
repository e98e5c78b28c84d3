//! What becomes of a text after it has left: reports, lost replies, retries and order.

use super::*;
use crate::support::{
    ANN,
    twilio::{NUMBER, SERVICE_SID},
};

#[tokio::test]
async fn reports_in_any_order_and_any_number_end_in_one_state() {
    let world = acquainted(ANN, &[PUBLIC]).await;
    let good = answered_by_rest(&world, &world.ann(), "Good news.").await;
    assert_eq!(parts(&world, "Good news").await, [format!("{ANN} sent")]);
    for status in ["delivered", "sent", "delivered", "queued", "something new"] {
        report_on(&world, &good, status, None).await;
    }
    assert_eq!(parts(&world, "Good news").await, [format!("{ANN} delivered")]);

    let bad = answered_by_rest(&world, &world.ann(), "Bad news.").await;
    for (status, code) in [("undelivered", Some(30034)), ("sent", None), ("undelivered", None)] {
        report_on(&world, &bad, status, code).await;
    }
    assert_eq!(parts(&world, "Bad news").await, [format!("{ANN} failed")]);
    let errors = world.column("select error from outbox where error_code = 30034").await;
    assert!(errors[0].contains("registered for A2P 10DLC"), "{errors:?}");
}

#[tokio::test]
async fn a_report_that_overtakes_the_answer_to_its_send_stands() {
    let world = acquainted(ANN, &[PUBLIC]).await;
    world.model.script(consults("memory-agent", |_| Say::text("Quick.")));
    let send = world.twilio.hold_next();
    world.ann().text_for_rest("what do you know?").await;
    send.arrived().await;
    let part = world.count("select max(id) from outbox").await;
    report(&world, &format!("{}/webhook/status?part={part}", PUBLIC.1), "SM1", "delivered", None)
        .await;
    send.release();
    world.settle().await;
    assert_eq!(parts(&world, "Quick").await, [format!("{ANN} delivered")]);
}

#[tokio::test]
async fn a_report_needs_a_signature_but_no_part_in_its_url() {
    let world = acquainted(ANN, &[PUBLIC]).await;
    let sent = answered_by_rest(&world, &world.ann(), "News.").await;
    let form = fields(&[("MessageSid", &sent.sid), ("MessageStatus", "failed")]);
    let unsigned = world.http.post(world.url("/webhook/status")).form(&form);
    assert_eq!(unsigned.send().await.unwrap().status(), 403);
    assert_eq!(world.ann().post("/webhook/status", &form[..1].to_vec()).await.status(), 400);

    let callback = format!("{}/webhook/status", PUBLIC.1);
    report(&world, &callback, "SMunknown", "failed", None).await;
    report(&world, &format!("{callback}?part=999"), "SMunknown", "failed", None).await;
    report(&world, &callback, &sent.sid, "read", None).await;
    assert_eq!(parts(&world, "News").await, [format!("{ANN} delivered")]);
}

#[tokio::test]
async fn a_twiml_reply_names_its_callback_and_a_report_settles_it() {
    let world = acquainted(ANN, &[PUBLIC]).await;
    world.model.say([Say::chat("In TwiML.")]);
    let response = world.ann().post("/webhook/sms", &world.twilio.receive(ANN, "hey")).await;
    let xml = response.text().await.unwrap();
    let twiml = roxmltree::Document::parse(&xml).unwrap();
    let callback = twiml.descendants().find_map(|node| node.attribute("action")).unwrap();

    report(&world, callback, "SM1", "delivered", None).await;
    let_pass(&world, TimeDelta::minutes(1)).await;
    assert_eq!(parts(&world, "In TwiML").await, [format!("{ANN} delivered")]);
    assert_eq!(world.twilio.sent(), []);
}

#[tokio::test]
async fn only_the_twiml_reply_that_twilio_never_got_is_sent_again() {
    let world = acquainted(ANN, &[]).await;
    world.model.say([Say::chat("Same words.")]);
    world.ann().text("one").await;
    // The response is dropped on the way, so Twilio neither logs nor sends it.
    world.ann().post("/webhook/sms", &world.twilio.receive(ANN, "two")).await;

    world.advance(TimeDelta::minutes(1)).await;
    until("the reply is sent", async || !world.twilio.sent().is_empty()).await;
    let_pass(&world, TimeDelta::minutes(20)).await;
    assert_eq!(world.ann().heard_with("Same words.").len(), 2);
    assert_eq!(world.twilio.sent().len(), 1);
}

#[tokio::test]
async fn while_the_log_cannot_be_read_no_reply_is_taken_for_lost() {
    let world = acquainted(ANN, &[("TWILIO_CATCH_UP", "off")]).await;
    world.twilio.fail_listings(1);
    let_pass(&world, TimeDelta::minutes(1)).await;
    until("the reply is found", async || {
        world.advance(TimeDelta::minutes(5)).await;
        parts(&world, "Hello").await == [format!("{ANN} sent")]
    })
    .await;
    assert_eq!(world.twilio.sent(), []);
}

#[tokio::test]
async fn a_lost_reply_whose_late_review_fails_is_reviewed_again_in_a_minute() {
    let world = acquainted(ANN, &[("TWILIO_CATCH_UP", "off")]).await;
    world.model.say([Say::chat("Lost words.")]);
    world.ann().post("/webhook/sms", &world.twilio.receive(ANN, "two")).await;
    let next_review = "select review_at::text from outbox where body = 'Lost words.'";
    let first = world.column(next_review).await;

    world.twilio.fail_listings(1);
    world.advance(TimeDelta::minutes(6)).await;
    until("it is taken for review", async || world.column(next_review).await != first).await;
    world.advance(TimeDelta::minutes(1)).await;
    until("the reply is sent", async || world.ann().heard_with("Lost words.").len() == 1).await;
}

#[tokio::test]
async fn after_an_unclear_send_the_log_is_read_before_any_resend() {
    let world = acquainted(ANN, &[("TWILIO_CATCH_UP", "off")]).await;
    world.twilio.drop_next_reply();
    world.twilio.fail_listings(1);
    let sent = answered_by_rest(&world, &world.ann(), "Only once.").await;
    assert_eq!(world.twilio.attempts(), 1);
    let stored = world.column("select provider_id from outbox where state = 'sent'").await;
    assert_eq!(stored, [sent.sid]);
}

#[tokio::test]
async fn a_text_that_the_carrier_dropped_is_sent_once_more_and_no_more() {
    let world = acquainted(ANN, &[PUBLIC]).await;
    let first = answered_by_rest(&world, &world.ann(), "Are you there?").await;
    report_on(&world, &first, "undelivered", Some(30003)).await;
    report_on(&world, &first, "undelivered", Some(30003)).await;
    assert_eq!(world.twilio.sent().len(), 1);

    world.advance(TimeDelta::minutes(5)).await;
    until("it is sent again", async || world.twilio.sent().len() == 2).await;
    report_on(&world, &world.twilio.sent()[1], "undelivered", Some(30003)).await;
    let_pass(&world, TimeDelta::hours(1)).await;
    assert_eq!(parts(&world, "Are you there").await, vec![format!("{ANN} failed"); 2]);
}

#[tokio::test]
async fn a_failure_whose_report_was_lost_is_found_in_the_log_and_takes_another_channel() {
    let world = acquainted(ANN_ON_WHATSAPP, &[]).await;
    let sent = answered_by_rest(&world, &world.ann(), "Filtered.").await;
    world.twilio.set_status(&sent.sid, "undelivered", Some(30007));

    world.advance(TimeDelta::minutes(1)).await;
    let whatsapp = world.phone(ANN_ON_WHATSAPP);
    until("it goes by WhatsApp", async || whatsapp.heard_with("Filtered.").len() == 1).await;
}

#[tokio::test]
async fn a_message_that_every_channel_refuses_comes_to_an_end() {
    let world = acquainted(ANN_ON_WHATSAPP, &[PUBLIC]).await;
    let by_sms = answered_by_rest(&world, &world.ann(), "Doomed.").await;
    report_on(&world, &by_sms, "undelivered", Some(30007)).await;
    report_on(&world, &world.twilio.sent()[1], "failed", Some(63015)).await;
    let failed = [ANN, ANN_ON_WHATSAPP].map(|address| format!("{address} failed"));
    assert_eq!(parts(&world, "Doomed").await, failed);
}

#[tokio::test]
async fn a_quick_answer_does_not_overtake_an_earlier_one_that_is_still_unsent() {
    let world = acquainted(ANN, &[]).await;
    world.model.script(consults("memory-agent", |_| Say::text("First.")));
    let send = world.twilio.hold_next();
    world.ann().text_for_rest("what do you know?").await;
    send.arrived().await;

    world.model.say([Say::chat("Second.")]);
    assert_eq!(world.ann().text("and then?").await, "");
    assert!(world.ann().text("/safe").await.contains("Safe mode"));
    send.release();
    world.settle().await;
    let sent: Vec<_> = world.twilio.sent().into_iter().map(|text| text.body).collect();
    assert_eq!(sent, ["First.", "Second."]);
}

#[tokio::test]
async fn a_messaging_service_sends_from_the_number_that_was_texted() {
    let settings = [("TWILIO_MESSAGING_SERVICE_SID", SERVICE_SID), ("TWILIO_PHONE_NUMBER", "")];
    let world = acquainted(ANN, &settings).await;
    let sent = answered_by_rest(&world, &world.ann(), "Pooled.").await;
    assert_eq!((sent.service.as_deref(), &*sent.from), (Some(SERVICE_SID), NUMBER));
}
