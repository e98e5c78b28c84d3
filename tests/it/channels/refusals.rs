//! What follows when Twilio or a carrier refuses a text.

use super::*;
use crate::support::{
    ANN,
    twilio::{AUTH_TOKEN, TEMPLATE_SID},
};

#[tokio::test]
async fn an_error_that_is_not_listed_tries_the_other_channel() {
    let world = acquainted(ANN_ON_WHATSAPP, &[PUBLIC]).await;
    let (sms, whatsapp) = (world.ann(), world.phone(ANN_ON_WHATSAPP));
    for (words, code) in [("First.", Some(30999)), ("Second.", None)] {
        let sent = answered_by_rest(&world, &sms, words).await;
        report_on(&world, &sent, "undelivered", code).await;
        assert_eq!(whatsapp.heard_with(words).len(), 1, "{words}");
    }
    world.twilio.refuse_next(400, 21999, "Something new");
    assert_eq!(answered_by_rest(&world, &whatsapp, "Third.").await.to, ANN);
}

#[tokio::test]
async fn a_template_that_fails_for_any_reason_goes_by_sms() {
    let template = ("TWILIO_WHATSAPP_TEMPLATE_SID", TEMPLATE_SID);
    let world = acquainted(ANN_ON_WHATSAPP, &[PUBLIC, template]).await;
    for code in [63999, 63049, 63003, 63024, 63041, 30004, 30008] {
        world.phone(ANN_ON_WHATSAPP).ask("remind me in 25 hours to water the plants").await;
        world.advance(TimeDelta::hours(25)).await;
        let sent = world.twilio.sent().pop().unwrap();
        assert!(sent.template, "{code}");
        report_on(&world, &sent, "undelivered", Some(code)).await;
        let sms = world.twilio.sent().pop().unwrap();
        assert_eq!((&*sms.to, &*sms.body), (ANN, "Reminder: water the plants"), "{code}");
    }
}

#[tokio::test]
async fn a_long_answer_with_an_emoji_is_split_or_linked_so_that_carriers_take_it() {
    let answer: &str = format!("{}🎉", "The party starts at noon. ".repeat(50)).leak();
    for (settings, texts) in [(&[][..], 3), (&[PUBLIC], 1)] {
        let world = acquainted(ANN, settings).await;
        let last = answered_by_rest(&world, &world.ann(), answer).await;
        let errors: Vec<_> = world.twilio.sent().iter().map(|it| it.error_code).collect();
        assert_eq!(errors, vec![None; texts]);
        assert_eq!(last.body.contains("Read it all"), texts == 1);
    }
}

#[tokio::test]
async fn a_text_that_a_carrier_finds_too_long_is_split_again_and_then_takes_the_other_channel() {
    let world = acquainted(ANN_ON_WHATSAPP, &[PUBLIC]).await;
    let answer: &str = ["Привет всем."; 40].join(" ").leak();
    let whole = answered_by_rest(&world, &world.ann(), answer).await;
    report_on(&world, &whole, "undelivered", Some(30019)).await;
    let [_, first, second] = &world.twilio.sent()[..] else { panic!("{:?}", world.twilio.sent()) };
    assert_eq!(format!("{} {}", &first.body[6..], &second.body[6..]), answer);

    report_on(&world, second, "undelivered", Some(30019)).await;
    let [.., last] = &world.twilio.sent()[..] else { panic!() };
    assert_eq!((&*last.to, &last.body), (ANN_ON_WHATSAPP, &second.body));
}

#[tokio::test]
async fn twilios_own_words_are_kept_without_the_key_and_never_texted() {
    let world = acquainted(ANN_ON_WHATSAPP, &[]).await;
    world.twilio.refuse_next(400, 21999, &format!("Account\0 with {AUTH_TOKEN}\nis in review"));
    let sent = answered_by_rest(&world, &world.phone(ANN_ON_WHATSAPP), "Noted.").await;
    assert_eq!(sent.body, "Noted.");
    let said = world.column("select provider_message from outbox where state = 'failed'").await;
    assert_eq!(said, ["Account with [key] is in review"]);
}
