//! Connecting with an app password. Every server that a form here names is the test's own.

use std::collections::BTreeMap;

use serde_json::json;

use crate::features::mail::{
    provider::{at, mail},
    steps::*,
};
use crate::support::{
    FULL_POOL, World,
    accounts::PRIVATE_HOSTS,
    browser::{Browser, Screen},
    mail_servers::{ADDRESS, INBOX, MailServers, PASSWORD},
    radicale::{self, Radicale},
    scripts::one_call,
};

const ACCOUNTS: &str = "select count(*) from accounts";

type Fields = BTreeMap<&'static str, String>;

fn mail_form(servers: &MailServers, changes: &[(&'static str, &str)]) -> Fields {
    let (imap, smtp) = (servers.imap.plain.to_string(), servers.smtp.plain.to_string());
    let usual = [
        ("address", ADDRESS),
        ("password", PASSWORD),
        ("mail", "true"),
        ("imap_host", "127.0.0.1"),
        ("imap_port", &imap),
        ("imap_security", "none"),
        ("smtp_host", "127.0.0.1"),
        ("smtp_port", &smtp),
        ("smtp_security", "none"),
    ];
    usual.iter().chain(changes).map(|&(name, value)| (name, value.to_owned())).collect()
}

async fn submit(world: &World, link: &str, form: &Fields) -> (u16, String) {
    page(world.http.post(link).form(form)).await
}

#[tokio::test]
async fn in_a_browser_a_wrong_password_is_corrected_and_the_request_resumes() {
    let (servers, world) = (MailServers::start().await, World::with(&[PRIVATE_HOSTS]).await);
    let raw = mail("jo@example.org", "Lunch", "Noon?");
    servers.file(INBOX, raw.as_bytes(), at("2027-03-08T14:00:00Z"), "");
    let (answer, _) = using(&world, "get_emails", json!({})).await;

    let browser = Browser::start(Screen::Phone).await;
    browser.open(&link_in(&answer)).await;
    assert!(!browser.text("main").await.contains("Continue with Google"));
    browser.click("#other").await;
    browser.click("#calendar").await;
    browser.review("connect-other").await;
    browser.click("#calendar").await;
    for (name, value) in mail_form(&servers, &[("password", "not it")]) {
        match name {
            "mail" => {}
            "imap_security" | "smtp_security" => {
                browser.click(&format!("#{name} [value=none]")).await
            }
            _ => browser.fill(&format!("#{name}"), &value).await,
        }
    }
    browser.click("button").await;
    browser.sees("turned down for incoming mail and outgoing mail").await;
    browser.review("connect-wrong").await;
    assert!(!browser.client.source().await.unwrap().contains("not it"));
    assert_eq!(world.count(ACCOUNTS).await, 0);

    browser.fill("#password", PASSWORD).await;
    browser.click("button").await;
    browser.sees("I am carrying on with what you asked.").await;
    world.settle().await;
    assert_eq!(subjects(&emails(&last_result(&world))), ["Lunch"]);
    assert!(servers.submitted().is_empty());
    let everything = "select encode(secret, 'escape') || servers::text from accounts
                      union all select body from messages";
    assert!(!world.column(everything).await.concat().contains(r#"pass\"#));
}

#[tokio::test]
async fn in_a_browser_each_preset_fills_in_its_servers() {
    let world = World::start().await;
    let (link, browser) = (new_link(&world).await, Browser::start(Screen::Phone).await);
    let presets = [
        ("icloud", "imap.mail.me.com smtp.mail.me.com 587 starttls https://caldav.icloud.com"),
        ("fastmail", "imap.fastmail.com smtp.fastmail.com 465 tls https://caldav.fastmail.com"),
        ("gmail", "imap.gmail.com smtp.gmail.com 465 tls "),
    ];
    let filled = "const form = new FormData(document.forms[0]);
        return ['imap_host', 'smtp_host', 'smtp_port', 'smtp_security', 'caldav_url']
            .map((name) => form.get(name)).join(' ')";
    browser.open(&link).await;
    for (key, servers) in presets {
        browser.click(&format!("#{key}")).await;
        browser.find("form").await;
        assert_eq!(browser.run(filled).await, servers);
        browser.review(&format!("connect-{key}")).await;
        browser.click(".back").await;
    }
}

#[tokio::test]
async fn a_calendar_can_be_connected_alone_and_one_failure_stores_nothing() {
    let (servers, radicale) = tokio::join!(MailServers::start(), Radicale::start());
    let world = World::with(&[PRIVATE_HOSTS]).await;
    let link = new_link(&world).await;
    let calendar = [("calendar", "true"), ("caldav_url", radicale.url.as_str())];
    let (status, text) = submit(&world, &link, &mail_form(&servers, &calendar)).await;
    assert!(status == 422 && text.contains("turned down for the calendar."), "{text}");
    assert_eq!(world.count(ACCOUNTS).await, 0);

    let alone = [calendar[0], calendar[1], ("mail", "false"), ("password", radicale::PASSWORD)];
    let (status, text) = submit(&world, &link, &mail_form(&servers, &alone)).await;
    assert!(status == 200 && text.contains("ann@example.com for calendar."), "{text}");
}

#[tokio::test]
async fn mail_and_a_calendar_that_are_connected_one_after_the_other_both_work() {
    let (servers, radicale) = tokio::join!(MailServers::start(), Radicale::start());
    let world = World::with(&[PRIVATE_HOSTS]).await;
    let raw = mail("jo@example.org", "Lunch", "Noon?");
    servers.file(INBOX, raw.as_bytes(), at("2027-03-08T14:00:00Z"), "");
    let mail = mail_form(&servers, &[]);
    let calendar = [
        ("calendar", "true"),
        ("caldav_url", radicale.url.as_str()),
        ("mail", "false"),
        ("password", radicale::PASSWORD),
    ];
    let calendar = mail_form(&servers, &calendar);
    submit(&world, &new_link(&world).await, &mail).await;
    let mail_id = newest_id(&world).await;

    // Renewing either leaves the other alone too.
    for (form, new, kept) in [
        (&calendar, "calendar", "mail"),
        (&mail, "mail", "calendar"),
        (&calendar, "calendar", "mail"),
    ] {
        assert_eq!(submit(&world, &new_link(&world).await, form).await.0, 200);
        world.settle().await;
        let receipt = format!("Connected {ADDRESS} ({new}). I still have {ADDRESS} ({kept}).");
        assert_eq!(world.ann().heard().pop().unwrap(), receipt);
        assert_eq!(newest_id(&world).await, mail_id);
        let event = json!({"title": "Lunch", "start": "Friday at 1"});
        world.model.script(one_call("calendar-agent", "create_calendar_event", event));
        world.ann().ask("about my diary").await;
        assert!(!last_result(&world).is_error, "{}", last_result(&world).content);
    }
    assert_eq!(world.count(ACCOUNTS).await, 2);
    assert!(!radicale.documents().is_empty());

    let receipt = world.ann().ask("/disconnect 2").await;
    assert_eq!(
        receipt,
        format!("Disconnected {ADDRESS} (calendar). I still have {ADDRESS} (mail).")
    );
    assert_eq!(newest_id(&world).await, mail_id);
}

#[tokio::test]
async fn private_hosts_are_refused_unless_the_operator_allows_them() {
    let (servers, world) = (MailServers::start().await, World::start().await);
    let link = new_link(&world).await;
    let (imap, smtp) = (servers.imap.tls.to_string(), servers.smtp.tls.to_string());
    for host in ["127.0.0.1", "localhost"] {
        let caldav = format!("https://{host}:{imap}/");
        let encrypted = [
            ("imap_host", host),
            ("imap_port", &imap),
            ("imap_security", "tls"),
            ("smtp_host", host),
            ("smtp_port", &smtp),
            ("smtp_security", "tls"),
            ("calendar", "true"),
            ("caldav_url", &caldav),
        ];
        let (_, text) = submit(&world, &link, &mail_form(&servers, &encrypted)).await;
        assert_eq!(text.matches("has a private address").count(), 3, "{text}");
    }
    let (_, text) = submit(&world, &link, &mail_form(&servers, &[])).await;
    assert!(text.contains("must be encrypted"), "{text}");
    assert_eq!(world.count(ACCOUNTS).await, 0);
}

#[tokio::test]
async fn a_bad_form_says_what_is_wrong_and_keeps_what_was_typed() {
    let (servers, world) = (MailServers::start().await, World::with(&[PRIVATE_HOSTS]).await);
    let link = new_link(&world).await;
    let cases = [
        (("address", "<script>alert(1)</script>"), "Enter your email address"),
        (("password", " "), "Enter the app password"),
        (("username", "ann\r\nA LOGOUT"), "not a user name"),
        (("mail", "false"), "Tick mail, calendar or both"),
        (("imap_host", "two words"), "Incoming mail (IMAP): enter the server"),
        (("smtp_port", "70000"), "Outgoing mail (SMTP): enter a port"),
        (("calendar", "true"), "Enter the calendar"),
    ];
    for (change, words) in cases {
        let (status, text) = submit(&world, &link, &mail_form(&servers, &[change])).await;
        assert!(status == 422 && text.contains(words), "{change:?}: {text}");
        assert!(text.contains(&servers.imap.plain.to_string()) && !text.contains("<script>alert"));
    }
}

#[tokio::test]
async fn a_link_connects_once_and_checks_ten_passwords_at_most() {
    let (servers, world) =
        (MailServers::start().await, World::with(&[FULL_POOL, PRIVATE_HOSTS]).await);
    let (link, form) = (new_link(&world).await, mail_form(&servers, &[]));
    let no_such_scheme =
        [("mail", "false"), ("calendar", "true"), ("caldav_url", "ftp://localhost")];
    for _ in 0..10 {
        assert_eq!(submit(&world, &link, &mail_form(&servers, &no_such_scheme)).await.0, 422);
    }
    assert_eq!(submit(&world, &link, &form).await.0, 404);

    let link = new_link(&world).await;
    let (one, other) = tokio::join!(submit(&world, &link, &form), submit(&world, &link, &form));
    assert_eq!((one.0.min(other.0), one.0.max(other.0)), (200, 404));
    world.settle().await;
    assert_eq!(world.ann().heard_with("Connected ann@example.com (mail).").len(), 1);
}

#[tokio::test]
async fn a_revoked_password_brings_a_link() {
    let (servers, world) = (MailServers::start().await, World::with(&[PRIVATE_HOSTS]).await);
    submit(&world, &new_link(&world).await, &mail_form(&servers, &[])).await;
    servers.change_imap_password().await;
    let (answer, _) = using(&world, "get_emails", json!({})).await;
    assert!(answer.starts_with("ann@example.com no longer lets me in."), "{answer}");
}

#[tokio::test]
async fn the_form_suits_a_calendar_request_and_names_a_wrong_address() {
    let world = World::with(&[PRIVATE_HOSTS]).await;
    world.model.script(one_call(
        "calendar-agent",
        "list_calendar_events",
        json!({"when": "today"}),
    ));
    let link = link_in(&world.ann().ask("am I free today?").await);
    let form = page(world.http.get(format!("{link}?with=other"))).await.1;
    assert!(form.contains("checked>Calendar") && !form.contains("checked>Mail"), "{form}");

    // A server of the test's own that hangs up, and one that has no calendars.
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let dead = format!("http://{}/", listener.local_addr().unwrap());
    tokio::spawn(async move { while listener.accept().await.is_ok() {} });
    for url in [dead, world.url("/nothing")] {
        let fields = [
            ("address", ADDRESS),
            ("password", PASSWORD),
            ("calendar", "true"),
            ("caldav_url", &url),
        ];
        let (status, form) =
            submit(&world, &link, &fields.map(|(name, it)| (name, it.to_owned())).into()).await;
        let fault = form.split_once("The check of the calendar failed").expect(&form).1;
        let fault = fault.split_once("</p>").unwrap().0;
        assert!(
            status == 422 && fault.contains("address") && !fault.contains("not answering"),
            "{fault}"
        );
    }
}
