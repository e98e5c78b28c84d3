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
        [(429, retry), (503, retry), (500, Failure::Unclear), (400, Failure::OtherChannel)]
    {
        fake.fail_next(1, status);
        let error = twilio.send(&text("hi")).await.unwrap_err();
        assert_eq!(error.kind, kind);
        assert!(!format!("{error} {error:?}").contains("own wording"));
        assert!(error.for_operator().ends_with("The provider said: Twilio's own wording"));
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

#[tokio::test]
async fn a_text_has_a_callback_only_where_twilio_can_reach_it() {
    let fake = FakeTwilio::start().await;
    for (url, has_callback) in [
        ("http://localhost:8080", false),
        ("http://127.0.0.1:8080", false),
        ("http://[::1]:8080", false),
        ("http://192.168.1.20", false),
        ("http://nas.local", false),
        ("https://my_bot.example", false),
        ("https://bot.example", true),
    ] {
        client(&fake, &[("PUBLIC_URL", url)]).send(&text("hi")).await.unwrap();
        assert_eq!(fake.sent().pop().unwrap().status_callback.is_some(), has_callback, "{url}");
    }
    assert_eq!(fake.attempts(), fake.sent().len());

    fake.refuse_next(400, 21609, "The StatusCallback URL is not valid");
    client(&fake, &[("PUBLIC_URL", "https://bot.example")]).send(&text("again")).await.unwrap();
    let sent = fake.sent().pop().unwrap();
    assert_eq!((&*sent.body, sent.status_callback), ("again", None));
}

#[tokio::test]
async fn a_trial_accounts_refusal_says_to_upgrade() {
    let fake = FakeTwilio::start().await;
    fake.set_trial(true);
    for to in [ANN.to_owned(), format!("whatsapp:{ANN}")] {
        let part = Outgoing { to: to.parse().unwrap(), ..text("hi") };
        let error = client(&fake, &[]).send(&part).await.unwrap_err();
        assert!(error.explanation.contains("Upgrade"), "{error}");
    }
}
