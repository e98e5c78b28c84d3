//! Forwarding and replying to all. Code chooses the files and the addresses, and the approval names
//! each of them.

use axum::http::Method;
use mail_parser::{MessageParser, MimeHeaders};
use serde_json::json;

use super::{
    agent_sending::{approve, killed_approving},
    files::{BINARY, PNG, mail_with},
    provider::{Provider, Shelf, on_every_provider},
    steps::*,
};
use crate::support::{google::Fault, until};

on_every_provider!(
    a_forward_carries_the_text_and_every_file,
    a_forward_keeps_layout_pictures_and_invitations,
    a_forward_can_be_saved_as_a_draft,
    a_reply_to_all_goes_to_everyone_but_the_person,
    a_forward_is_not_sent_again_after_a_crash,
);

async fn a_forward_carries_the_text_and_every_file(provider: Provider) {
    let world = provider.world().await;
    let large: Vec<u8> = (0..=255).cycle().take(4_500_000).collect();
    let files: [(_, _, &[u8]); 3] = [
        ("../Plan für März.png", "image/png", PNG),
        ("sums.csv", "text/csv", b"a,1\nb,2\r\n.\r\n"),
        ("film.bin", BINARY, &large),
    ];
    provider.file(Shelf::Unread, world.clock.now(), &mail_with("Trip", &files));
    let forward =
        json!({"forward": newest_id(&world).await, "to": ["al@example.org"], "body": "FYI"});
    let (question, _) = using(&world, "send_email", forward).await;
    let shown = "To: al@example.org\nSubject: Fwd: Trip\nForwards the whole mail from Jo <jo@example.org>\n\
                 Attached: Plan für März.png\nAttached: sums.csv\nAttached: film.bin\n\nFYI";
    assert!(question.replace("[.]", ".").contains(shown), "{question}");
    assert!(provider.sent().is_empty());

    assert_eq!(approve(&world, &question).await, "Mail sent to al@example.org: Fwd: Trip");
    let [raw] = provider.sent().try_into().unwrap();
    let sent = MessageParser::new().parse(&raw).unwrap();
    let text = sent.body_text(0).unwrap().replace('\r', "");
    assert!(
        text.starts_with(
            "FYI\n\n---------- Forwarded message ----------\nFrom: Jo <jo@example.org>"
        )
    );
    assert!(text.trim_end().ends_with("See attached.") && sent.in_reply_to().is_empty(), "{text}");
    let got: Vec<_> =
        sent.attachments().map(|it| (it.attachment_name().unwrap(), it.contents())).collect();
    assert!(got == files.map(|(name, _, bytes)| (name.trim_start_matches("../"), bytes)));
    let unmarked = "select count(*) from messages where body like '%Trip%' and not untrusted";
    assert_eq!(world.count(unmarked).await, 0);
}

async fn a_forward_can_be_saved_as_a_draft(provider: Provider) {
    let world = provider.world().await;
    provider.file(
        Shelf::Unread,
        world.clock.now(),
        &mail_with("Trip", &[("map.png", BINARY, PNG)]),
    );
    let forward = json!({"forward": newest_id(&world).await, "to": ["al@example.org"]});
    let (answer, _) = using(&world, "draft_email", forward).await;
    assert_eq!(answer, "Draft saved, not sent, to al@example[.]org: Fwd: Trip");
    let [draft] = provider.drafts().try_into().unwrap();
    assert_eq!(MessageParser::new().parse(&draft).unwrap().attachment(0).unwrap().contents(), PNG);
}

async fn a_reply_to_all_goes_to_everyone_but_the_person(provider: Provider) {
    let world = provider.world().await;
    let cases = [
        (
            Shelf::Unread,
            "From: jo@example.org\r\nTo: ANN@example.com, Al <al@example.org>\r\n\
             Cc: JO@example.org, ann+club@example.com, bo@example.org, al@example.org",
            "To: jo@example.org\nCc: al@example.org, bo@example.org, cy@example.org\n",
        ),
        (
            Shelf::Unread,
            "From: jo@example.org\r\nReply-To: club@example.org\r\nTo: undisclosed-recipients:;",
            "To: club@example.org\nCc: cy@example.org\n",
        ),
        (
            Shelf::Sent,
            "From: alias@example.com\r\nTo: jo@example.org\r\nCc: bo@example.org, alias@example.com",
            "To: jo@example.org\nCc: bo@example.org, cy@example.org\n",
        ),
    ];
    for (number, (shelf, headers, shown)) in cases.into_iter().enumerate() {
        provider.file(
            shelf,
            world.clock.now(),
            &format!("{headers}\r\nSubject: case{number}\r\n\r\nHi\r\n"),
        );
        let mails =
            found(&world, json!({"query": format!("in:anywhere subject:case{number}")})).await;
        let id = &mails[0]["email_id"];
        let reply =
            json!({"reply_to": id, "reply_all": true, "cc": ["cy@example.org"], "body": "Yes"});
        let (question, _) = using(&world, "send_email", reply).await;
        assert!(question.contains(shown), "{question}");
        approve(&world, &question).await;
        let raw = provider.sent().pop().unwrap();
        let sent = MessageParser::new().parse(&raw).unwrap();
        let [to, cc] = [sent.to(), sent.cc()].map(|all| {
            all.unwrap().iter().map(|it| it.address().unwrap()).collect::<Vec<_>>().join(", ")
        });
        assert_eq!(format!("To: {to}\nCc: {cc}\n"), shown);
    }
}

async fn a_forward_is_not_sent_again_after_a_crash(provider: Provider) {
    provider.file(
        Shelf::Unread,
        chrono::Utc::now(),
        &mail_with("Trip", &[("map.png", BINARY, PNG)]),
    );
    let id = provider.mailbox().search(&Default::default(), 1).await.unwrap().remove(0);
    provider.disturb_send(Fault::HangAfter);
    let forward = json!({"forward": id, "to": ["al@example.org"]});
    let world = killed_approving(&provider, forward, || !provider.sent().is_empty()).await;
    let told = world.ann().heard_with("to al@example.org: Fwd: Trip");
    assert_eq!((told.len(), provider.sent().len()), (1, 1), "{:?}", world.ann().heard());
}

#[tokio::test]
async fn a_forward_that_cannot_go_whole_does_not_go() {
    let provider = Provider::google().await;
    let world = provider.world().await;
    let id_of = async |subject: &str, raw: String| {
        provider.file(Shelf::Unread, world.clock.now(), &raw);
        found(&world, json!({"query": format!("subject:{subject}")})).await[0]["email_id"].clone()
    };
    let many = id_of("Many", mail_with("Many", &[("a.png", BINARY, PNG); 21])).await;
    let one = id_of("Single", mail_with("Single", &[("a.png", BINARY, PNG)])).await;
    for (arguments, words) in [
        (json!({"forward": many, "to": ["al@example.org"]}), "more than 20 attachments"),
        (json!({"forward": one}), "between 1 and 20 recipients"),
        (json!({"forward": many, "reply_to": many, "body": "x"}), "not both"),
        (json!({"reply_all": true, "body": "x"}), "needs reply_to"),
        (json!({"to": ["al@example.org"], "subject": "Hi"}), "needs a body"),
    ] {
        let (_, result) = using(&world, "send_email", arguments).await;
        assert!(result.is_error && result.content.contains(words), "{}", result.content);
    }
    let torn = mail_with("Torn", &[("a.png", BINARY, PNG)]).replace("iVBOR", "*!*!*");
    let forward = json!({"forward": id_of("Torn", torn).await, "to": ["al@example.org"]});
    let (_, result) = using(&world, "send_email", forward).await;
    assert!(result.is_error && result.content.contains("is damaged"), "{}", result.content);
    let parts = "--b\r\n\r\nHi\r\n".repeat(501);
    let maze = format!(
        "From: jo@example.org\r\nSubject: Maze\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n{parts}--b--\r\n"
    );
    let forward = json!({"forward": id_of("Maze", maze).await, "to": ["al@example.org"]});
    let (_, result) = using(&world, "send_email", forward).await;
    assert!(result.is_error && result.content.contains("too complex"), "{}", result.content);
    assert!(provider.sent().is_empty());
}

async fn a_forward_keeps_layout_pictures_and_invitations(provider: Provider) {
    let world = provider.world().await;
    let html = "<table><tr><td>Plan</td></tr></table><img src=\"cid:map@x\">";
    let raw = format!(
        "From: jo@example.org\r\nSubject: Plan\r\nContent-Type: multipart/related; boundary=a\r\n\r\n\
         --a\r\nContent-Type: multipart/alternative; boundary=b\r\n\r\n\
         --b\r\n\r\nPlan\r\n    one   two\r\n--b\r\nContent-Type: text/html\r\n\r\n{html}\r\n\
         --b\r\nContent-Type: text/calendar; method=REQUEST\r\n\r\nBEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\n\
         UID:plan\r\nSUMMARY:Plan\r\nDTSTART:20270310T150000Z\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n--b--\r\n\
         --a\r\nContent-Type: image/png; name=map.png\r\nContent-ID: <map@x>\r\n\r\nmap\r\n--a--\r\n"
    );
    provider.file(Shelf::Unread, world.clock.now(), &raw);
    let forward =
        json!({"forward": newest_id(&world).await, "to": ["al@example.org"], "body": "<FYI>"});
    let (question, _) = using(&world, "send_email", forward).await;
    let shown = "Attached: map.png\nAttached: invite.ics\n";
    assert!(question.replace("[.]", ".").contains(shown), "{question}");
    approve(&world, &question).await;

    let [raw] = provider.sent().try_into().unwrap();
    let sent = MessageParser::new().parse(&raw).unwrap();
    assert!(sent.body_text(0).unwrap().contains("\n    one   two"));
    let markup = sent.body_html(0).unwrap();
    assert!(markup.contains("&lt;FYI&gt;") && markup.contains(html), "{markup}");
    let [map, invitation] = [0, 1].map(|at| sent.attachment(at).unwrap());
    assert_eq!(map.content_id(), Some("map@x"));
    assert!(String::from_utf8_lossy(invitation.contents()).contains("UID:plan"));
}

#[tokio::test]
async fn a_slow_forward_holds_up_no_reading_and_no_small_forward() {
    let (slow, other) = (Provider::google().await, Provider::google().await);
    let (slow_world, world) = (slow.world().await, other.world().await);
    let long = "word ".repeat(120_000);
    let large = mail_with("Large", &[("a.txt", "text/plain", long.as_bytes())]);
    slow.file(Shelf::Unread, slow_world.clock.now(), &large);
    other.file(Shelf::Unread, world.clock.now(), &large);
    let large_id = newest_id(&world).await;
    other.file(Shelf::Unread, world.clock.now(), &mail_with("Small", &[]));
    let small_id = found(&world, json!({"query": "subject:Small"})).await[0]["email_id"].clone();
    let Provider::Google(google) = &slow else { unreachable!() };
    google.fail_next(Method::POST, "/messages/send", Fault::HangAfter);
    let forward = json!({"forward": newest_id(&slow_world).await, "to": ["al@example.org"]});
    let (question, _) = using(&slow_world, "send_email", forward).await;

    let meanwhile = async {
        until("the upload is under way", async || !slow.sent().is_empty()).await;
        let (_, read) =
            using(&world, "read_attachment", json!({"email_id": large_id, "name": "a.txt"})).await;
        assert!(read.content.contains("word word"), "{}", read.content);
        let forward = json!({"forward": small_id, "to": ["al@example.org"]});
        approve(&world, &using(&world, "send_email", forward).await.0).await
    };
    tokio::select! {
        answer = approve(&slow_world, &question) => panic!("{answer}"),
        answer = meanwhile => assert_eq!(answer, "Mail sent to al@example.org: Fwd: Small"),
    }
}
