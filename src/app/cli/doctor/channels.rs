//! Whether a text from a phone can get in, and an answer out.

use super::finding::{Finding, Subject};
use crate::{
    app::cli::probe::is_textaide,
    base::config::Config,
    channels::{
        Channels,
        twilio::{SANDBOX_NUMBER, webhook_url},
    },
};

const TWILIO: Subject = Subject("twilio");
const WEBHOOK: Subject = Subject("webhook");
const TELEGRAM: Subject = Subject("telegram");
const PUBLIC_URL: Subject = Subject("public url");
const CHECK_TWILIO: &str =
    "Copy TWILIO_ACCOUNT_SID and TWILIO_AUTH_TOKEN from Twilio's console, and check the network.";
const POINT_NUMBER: &str = "Run `textaide setup --point-number`.";

pub async fn twilio(config: &Config, http: &reqwest::Client) -> Vec<Finding> {
    let Some(twilio) = Channels::new(config, http.clone()).twilio else {
        return vec![TWILIO.off("TWILIO_ACCOUNT_SID and TWILIO_AUTH_TOKEN add SMS and WhatsApp")];
    };
    vec![match twilio.account().await {
        Err(error) => TWILIO.failed(error.for_operator(), CHECK_TWILIO),
        Ok(account) if account.status != "active" => TWILIO.failed(
            format!("the account is {}", account.status),
            "Reactivate it in Twilio's console.",
        ),
        Ok(account) if account.kind == "Trial" => TWILIO.failed(
            "a trial account sends only Twilio's own templates, so no answer would arrive",
            "Upgrade the account in Twilio's console first. Telegram needs no paid account.",
        ),
        Ok(_) => TWILIO.passed("the credentials work"),
    }]
}

/// Where Twilio sends the number's texts.
pub async fn webhook(config: &Config, http: &reqwest::Client) -> Vec<Finding> {
    let Some((settings, twilio)) =
        config.twilio.as_ref().zip(Channels::new(config, http.clone()).twilio)
    else {
        return Vec::new();
    };
    let Some(public_url) = &config.public_url else {
        return vec![WEBHOOK.failed(
            "Twilio has no address to send texts to",
            "Set PUBLIC_URL to an https address that leads here, by a proxy or a tunnel.",
        )];
    };
    let by_hand = format!("In Twilio's console, make sure that it is {}", webhook_url(public_url));
    let Some(phone) = settings.phone_number.as_deref().filter(|phone| *phone != SANDBOX_NUMBER)
    else {
        return vec![
            WEBHOOK.warning("TWILIO_PHONE_NUMBER names no number of yours to check", by_hand),
        ];
    };
    let mut findings = vec![match twilio.find_number(phone).await {
        Err(error) => WEBHOOK.failed(error.for_operator(), CHECK_TWILIO),
        Ok(None) => WEBHOOK.failed(
            format!("this account has no number {phone}"),
            "Set TWILIO_PHONE_NUMBER to one of its numbers.",
        ),
        Ok(Some(number)) if number.has_application() => WEBHOOK.failed(
            format!("a TwiML application takes the texts of {phone}"),
            "In Twilio's console, configure the number with a webhook instead.",
        ),
        Ok(Some(number)) if !number.points_at(public_url) => {
            WEBHOOK.failed(format!("{phone} does not send its texts to PUBLIC_URL"), POINT_NUMBER)
        }
        Ok(Some(number)) if !number.retries() => {
            WEBHOOK.warning("Twilio will not retry a webhook that fails", POINT_NUMBER)
        }
        Ok(Some(_)) => WEBHOOK.passed(format!("{phone} sends its texts here, with retries")),
    }];
    if settings.messaging_service_sid.is_some() {
        findings.push(WEBHOOK.warning(
            "a Messaging Service can override the number's webhook",
            "In the service's Integration settings, choose to defer to the sender's webhook.",
        ));
    }
    findings
}

pub async fn telegram(config: &Config, http: &reqwest::Client) -> Vec<Finding> {
    let Some(telegram) = Channels::new(config, http.clone()).telegram else {
        return vec![TELEGRAM.off("TELEGRAM_BOT_TOKEN adds it")];
    };
    vec![match telegram.bot().await {
        Err(error) => {
            TELEGRAM.failed(error.for_operator(), "Copy TELEGRAM_BOT_TOKEN from @BotFather.")
        }
        Ok(_) if telegram.uses_webhook() && config.public_url.is_none() => TELEGRAM.failed(
            "a webhook needs a public address",
            "Set PUBLIC_URL, or unset TELEGRAM_WEBHOOK_SECRET to poll.",
        ),
        Ok(bot) => TELEGRAM.passed(format!("the bot is https://t.me/{}", bot.username)),
    }]
}

pub async fn public_url(config: &Config, http: &reqwest::Client) -> Vec<Finding> {
    let Some(url) = &config.public_url else {
        return vec![
            PUBLIC_URL.off("links to pages open only on this machine; PUBLIC_URL changes that"),
        ];
    };
    vec![if !is_textaide(http, url.as_str()).await {
        PUBLIC_URL.failed(
            format!("Textaide does not answer at {url}"),
            format!(
                "Start the service, and have your proxy or tunnel forward that address to {} \
                 with no redirect or sign-in.",
                config.bind
            ),
        )
    } else if url.scheme() == "https" {
        PUBLIC_URL.passed(format!("{url} leads to Textaide"))
    } else {
        PUBLIC_URL.warning(format!("{url} works, but unencrypted"), "Use an https address.")
    }]
}
