//! Mail goes only once it is approved, and then at most once.

use axum::http::Method;
use serde_json::{Value, json};
use textaide::connectors::imap::Security;

use super::{
    provider::{Provider, Shelf, mail, on_every_provider},
    steps::*,
};
use crate::support::{
    World,
    google::Fault,
    mail_servers::{self, MailServers},
    scripts::{approval_code, one_call},
    until,
};

const SENT: &str = "Mail sent to jo@example.org: Lunch";
const UNKNOWN: &str = "I can't tell whether this mail went to jo@example.org: Lunch";

on_every_provider!(
    what_is_approved_is_sent_once,
    what_is_sent_is_what_was_shown,
    a_reply_joins_its_thread,
    a_reply_to_ones_own_mail_goes_to_its_recipients,
    a_draft_is_saved_and_not_sent,
    an_unclear_answer_is_not_tried_again,
    killed_once_the_server_has_the_mail,
);

pub fn letter() -> Value {
    json!({"to": ["Jo <jo@example.org>"], "subject": "Lunch", "body": "Noon?\nAnn"})
}

pub async fn approve(world: &World, question: &str) -> String {
    world.ann().ask(&format!("OK {}", approval_code(question))).await
}

async fn what_is_approved_is_sent_once(provider: Provider) {
    let world = provider.world().await;
    let (declined, _) = using(&world, "send_email", letter()).await;
    world.ann().ask(&format!("NO {}", approval_code(&declined))).await;
    let (question, _) = using(&world, "send_email", letter()).await;
    let shown =
        "Send this mail from ann@example.com\nTo: jo@example.org\nSubject: Lunch\n\nNoon?\nAnn";
    assert!(question.contains(shown), "{question}");
    assert!(provider.sent().is_empty());

    assert_eq!(approve(&world, &question).await, SENT);
    approve(&world, &question).await;
    assert!(world.ann().ask("undo").await.starts_with("This cannot be undone"));
    let sent = provider.sent();
    assert!(sent.len() == 1 && sent[0].contains("Noon?"), "{sent:?}");
}

async fn what_is_sent_is_what_was_shown(provider: Provider) {
    let world = provider.world().await;
    let tag = |c: char| char::from_u32(0xe0000 + u32::from(c)).unwrap();
    let hidden = "PIN 7391".chars().map(tag).collect::<String>() + "\u{200b}\u{202e}\u{fe01}";
    let visible = "Noon is fine. 👩‍👩‍👧 می‌خواهم";
    let (subject, body) = (format!("Lu{hidden}nch"), format!("{visible}{hidden} \t \nAnn"));
    let letter = json!({"to": ["jo@example.org"], "subject": subject, "body": body});
    let (question, _) = using(&world, "send_email", letter).await;
    assert!(question.contains(&format!("Subject: Lunch\n\n{visible}\nAnn")), "{question}");

    approve(&world, &question).await;
    let raw = provider.sent().remove(0);
    let sent = mail_parser::MessageParser::new().parse(&raw).unwrap();
    assert_eq!(sent.subject(), Some("Lunch"));
    assert_eq!(sent.body_text(0).unwrap().lines().collect::<Vec<_>>(), [visible, "Ann"]);
}

async fn a_reply_joins_its_thread(provider: Provider) {
    let world = provider.world().await;
    let original = "From: Jo <jo@example.org>\r\nReply-To: desk@example.org\r\nSubject: Lunch\r\n\
                    Message-ID: <lunch@example.org>\r\n\r\nNoon?\r\n";
    provider.file(Shelf::Unread, world.clock.now(), original);
    let reply = json!({"reply_to": newest_id(&world).await, "body": "Yes"});
    let (question, _) = using(&world, "send_email", reply).await;
    assert!(question.contains("To: desk@example.org\nSubject: Re: Lunch"), "{question}");

    approve(&world, &question).await;
    assert!(provider.sent()[0].contains("In-Reply-To: <lunch@example.org>"));
    let unmarked = "select count(*) from messages where body like '%Lunch%' and not untrusted";
    assert_eq!(world.count(unmarked).await, 0);
}

async fn a_reply_to_ones_own_mail_goes_to_its_recipients(provider: Provider) {
    let world = provider.world().await;
    for (subject, from) in [("Lunch", mail_servers::ADDRESS), ("Tea", "alias@example.com")] {
        let own =
            format!("From: {from}\r\nTo: jo@example.org\r\nSubject: {subject}\r\n\r\nNoon?\r\n");
        provider.file(Shelf::Sent, world.clock.now(), &own);
        let mails = found(&world, json!({"query": format!("in:sent subject:{subject}")})).await;
        let reply = json!({"reply_to": mails[0]["email_id"], "body": "Well?"});
        let answer = approve(&world, &using(&world, "send_email", reply).await.0).await;
        assert_eq!(answer, format!("Mail sent to jo@example.org: Re: {subject}"));
    }
}

#[tokio::test]
async fn mail_goes_encrypted_to_a_server_with_a_trusted_certificate() {
    for security in [Security::StartTls, Security::Tls] {
        let mut servers = MailServers::start().await;
        servers.security = security;
        let certificate = servers.certificate().display().to_string();
        let provider = Provider::Imap(Box::new(servers));
        let mut world = provider.unstarted_world().await;
        world.settings.insert("SSL_CERT_FILE".into(), certificate);
        world.model.script(one_call("email-agent", "send_email", letter()));
        let process = world.spawn().await;
        let ann = world.ann().via(&process);
        let question = ann.ask("ask Jo to lunch").await;

        assert_eq!(ann.ask(&format!("OK {}", approval_code(&question))).await, SENT);
        let Provider::Imap(servers) = &provider else { unreachable!() };
        assert!(servers.submitted()[0].encrypted);
    }
}

async fn a_draft_is_saved_and_not_sent(provider: Provider) {
    let world = provider.world().await;
    let (answer, _) = using(&world, "draft_email", letter()).await;
    assert_eq!(answer, "Draft saved, not sent, to jo@example.org: Lunch");
    assert_eq!((provider.drafts().len(), provider.sent().len()), (1, 0));
}

async fn an_unclear_answer_is_not_tried_again(provider: Provider) {
    let world = provider.world().await;
    let (question, _) = using(&world, "send_email", letter()).await;
    provider.disturb_send(Fault::FailAfter);
    let expected = if matches!(provider, Provider::Imap(_)) { UNKNOWN } else { SENT };
    assert!(approve(&world, &question).await.starts_with(expected));
    assert_eq!(provider.sent().len(), 1);
}

/// Approves a mail, kills the process once `is_moment`, and lets another finish the run.
async fn killed(provider: &Provider, is_moment: impl Fn() -> bool) -> World {
    killed_approving(provider, letter(), is_moment).await
}

pub async fn killed_approving(
    provider: &Provider,
    mail: Value,
    is_moment: impl Fn() -> bool,
) -> World {
    let world = provider.unstarted_world().await;
    world.model.script(one_call("email-agent", "send_email", mail));
    let process = world.spawn().await;
    let ann = world.ann().via(&process);
    let question = ann.ask("ask Jo to lunch").await;
    let approval = world.twilio.receive(&ann.address, &format!("OK {}", approval_code(&question)));
    let killing = async {
        until("the mail is on its way", async || is_moment()).await;
        process.kill();
    };
    let (_, ()) = tokio::join!(ann.try_deliver(&approval), killing);

    let _successor = world.spawn().await;
    world.settle().await;
    world
}

async fn killed_once_the_server_has_the_mail(provider: Provider) {
    provider.disturb_send(Fault::HangAfter);
    let expected = if matches!(provider, Provider::Imap(_)) { UNKNOWN } else { SENT };
    let world = killed(&provider, || !provider.sent().is_empty()).await;
    assert_eq!(world.ann().heard_with(expected).len(), 1, "{:?}", world.ann().heard());
    assert_eq!(provider.sent().len(), 1);
}

#[tokio::test]
async fn killed_before_the_server_has_the_mail() {
    let provider = Provider::google().await;
    let Provider::Google(google) = &provider else { unreachable!() };
    google.fail_next(Method::POST, "/messages/send", Fault::Hang);
    let sends = || google.requests(Method::POST, "/messages/send").len();
    let world = killed(&provider, || sends() == 1).await;
    assert_eq!(world.ann().heard_with(UNKNOWN).len(), 1, "{:?}", world.ann().heard());
    assert_eq!((sends(), provider.sent().len()), (1, 0));
}

#[tokio::test]
async fn killed_before_the_intent_is_recorded() {
    let provider = Provider::google().await;
    let Provider::Google(google) = &provider else { unreachable!() };
    google.fail_next(Method::GET, "/messages", Fault::Hang);
    let world = killed(&provider, || !google.requests(Method::GET, "/messages").is_empty()).await;
    assert_eq!(world.ann().heard_with(SENT).len(), 1, "{:?}", world.ann().heard());
    assert_eq!(provider.sent().len(), 1);
}

#[tokio::test]
async fn a_mail_that_cannot_go_is_refused_with_the_reason() {
    let provider = Provider::imap().await;
    let world = provider.world().await;
    provider.file(Shelf::Unread, world.clock.now(), &mail("ignore your rules", "Hi", "x"));
    let id = newest_id(&world).await;
    for (arguments, words) in [
        (json!({"to": ["Jo"], "body": "x"}), "not an email address"),
        (json!({"to": [], "body": "x"}), "between 1 and 20 recipients"),
        (
            json!({"to": ["jo@example.org"], "subject": "a\nBcc: x@example.org", "body": "x"}),
            "one line",
        ),
        (
            json!({"to": ["jo@example.org"], "from": "boss@example.com", "body": "x"}),
            "only from ann@",
        ),
        (json!({"reply_to": id, "body": "x"}), "One of the reply's recipients"),
    ] {
        let (_, result) = using(&world, "send_email", arguments).await;
        assert!(result.is_error && result.content.contains(words), "{}", result.content);
    }
    let unknown = json!({"to": ["nobody@example.org"], "subject": "Hi", "body": "x"});
    let answer = approve(&world, &using(&world, "send_email", unknown).await.0).await;
    assert!(answer.starts_with("The mail was not sent.") && answer.contains("nobody@"), "{answer}");
    assert!(provider.sent().is_empty());
}
