//! The Twilio client against a fake that enforces Twilio's rules.

use chrono::Utc;
use textaide::{
    base::{PartId, config::Config},
    channels::{Channels, Failure, Outgoing, Transport, twilio::Twilio},
};

use crate::support::twilio::{FakeTwilio, NUMBER};

const ANN: &str = "+15551230000";

fn client(fake: &FakeTwilio, settings: &[(&'static str, &str)]) -> Twilio {
    let extra = settings.iter().map(|(name, value)| (*name, (*value).to_owned()));
    let config = Config::from_pairs(fake.settings().into_iter().chain(extra)).unwrap();
    Channels::new(&config, reqwest::Client::new()).twilio.unwrap()
}

fn text(body: &str) -> Outgoing {
    Outgoing::text(PartId(7), ANN.parse().unwrap(), None, body)
}

#[tokio::test]
async fn refusals_are_classed_and_explained_in_our_own_words() {
    let fake = FakeTwilio::start().await;
    let twilio = client(&fake, &[]);
    let retry = Failure::Retry { after: None };
    for (status, kind) in
        [(429, retry), (503, retry), (500, Failure::Unclear), (400, Failure::GiveUp)]
    {
        fake.fail_next(1, status);
        let error = twilio.send(&text("hi")).await.unwrap_err();
        assert_eq!(error.kind, kind);
        assert!(!error.explanation.contains("own wording"));
    }
    fake.receive(ANN, "stop");
    assert_eq!(twilio.send(&text("hi")).await.unwrap_err().kind, Failure::OptedOut);

    let wrong = client(&fake, &[("TWILIO_AUTH_TOKEN", &"f".repeat(32))]);
    assert!(wrong.account().await.unwrap_err().explanation.contains("TWILIO_AUTH_TOKEN"));
}

#[tokio::test]
async fn a_send_whose_reply_was_lost_is_found_pages_back_in_the_log() {
    let fake = FakeTwilio::start().await;
    let twilio = client(&fake, &[]);
    let since = Utc::now();
    fake.drop_next_reply();
    assert_eq!(twilio.send(&text("lost")).await.unwrap_err().kind, Failure::Unclear);
    for _ in 0..45 {
        fake.log_reply(ANN, "another");
    }

    let found = twilio.find_sent(&text("lost"), since).await.unwrap();
    assert_eq!(Vec::from_iter(found.iter().map(|sent| &sent.provider_id)), [&fake.sent()[0].sid]);
    assert_eq!(twilio.find_sent(&text("never sent"), since).await.unwrap(), []);
}

#[tokio::test]
async fn the_number_is_pointed_at_the_public_url_with_retries_on() {
    let fake = FakeTwilio::start().await;
    let twilio = client(&fake, &[]);
    let public_url = "https://bot.example/aide/".parse().unwrap();
    assert!(twilio.find_number(ANN).await.unwrap().is_none());
    let number = twilio.find_number(NUMBER).await.unwrap().unwrap();
    assert!(!number.points_at(&public_url));

    assert!(twilio.point_number(&number, &public_url).await.unwrap().points_at(&public_url));
    assert_eq!(fake.sms_url().unwrap(), "https://bot.example/aide/webhook/sms#rc=3&rp=ct,rt,5xx");
}
