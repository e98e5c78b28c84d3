use mail_parser::MessageParser;
use textaide::connectors::{
    AccountError,
    mail::{BadMail, EmailAddress, Filed, Letter, Mailbox, Outgoing, Query},
};
use uuid::Uuid;

use super::{
    provider::{Provider, Shelf, at, on_every_provider},
    reading::read,
};
use crate::support::{
    google::Fault,
    mail_servers::{ADDRESS, MailServers, SENT},
};

const NOW: &str = "2027-03-08T15:00:00Z";

on_every_provider!(
    a_mail_arrives_as_written_and_can_be_looked_up,
    a_mail_is_told_from_others_with_the_same_words,
    a_reply_joins_its_thread,
    a_draft_is_stored_and_not_sent,
    a_send_without_an_answer_is_not_repeated,
);

fn outgoing(letter: Letter) -> Outgoing {
    Outgoing {
        letter,
        from: ADDRESS.parse().unwrap(),
        key: Uuid::new_v4(),
        date: at(NOW),
        files: Vec::new(),
    }
}

pub fn note_to(recipients: &[&str]) -> Outgoing {
    let to: Vec<String> = recipients.iter().map(|&address| address.to_owned()).collect();
    outgoing(Letter::new(&to, &[], "Note", "Hello").unwrap())
}

async fn a_mail_arrives_as_written_and_can_be_looked_up(provider: Provider) {
    let body = format!("Grüße\n.\nRCPT TO:<eve@evil.example>\r.\r..two\n{}", "long ".repeat(400));
    let (to, cc) = (["Jo <jo@Work.example>".to_owned()], ["kim@bücher.example".to_owned()]);
    let mail = outgoing(Letter::new(&to, &cc, "Bcc: é <b>", &body).unwrap());
    let mailbox = provider.mailbox();
    assert_eq!(mailbox.has_filed(Filed::Sent, &mail).await, Ok(false));

    mailbox.send(&mail).await.unwrap();

    let [raw] = provider.sent().try_into().unwrap();
    let sent = read(raw.as_bytes());
    let keeps_message_id = matches!(provider, Provider::Imap(_));
    assert_eq!(sent.message_id == Some(mail.message_id()), keeps_message_id);
    assert!(!raw.replace("\r\n", "").contains(['\r', '\n']), "{raw:?}");
    assert_eq!(sent.to[0].address, "jo@work.example");
    assert_eq!(sent.cc[0].address, "kim@xn--bcher-kva.example");
    assert_eq!(sent.subject, "Bcc: é <b>");
    assert_eq!(sent.text, body.replace('\r', "\n").trim());
    assert_eq!(mailbox.has_filed(Filed::Sent, &mail).await, Ok(true));
    if let Provider::Imap(servers) = provider {
        assert_eq!(servers.submitted()[0].to, ["jo@work.example", "kim@xn--bcher-kva.example"]);
        assert_eq!(servers.filed(SENT).len(), 1);
    }
}

async fn a_mail_is_told_from_others_with_the_same_words(provider: Provider) {
    let mailbox = provider.mailbox();
    let [unsent, first] = [(); 2].map(|()| note_to(&["jo@work.example"]));
    mailbox.send(&first).await.unwrap();
    for _ in 0..5 {
        mailbox.send(&note_to(&["jo@work.example"])).await.unwrap();
    }
    assert_eq!(mailbox.has_filed(Filed::Sent, &first).await, Ok(true));
    assert_eq!(mailbox.has_filed(Filed::Sent, &unsent).await, Ok(false));
}

#[test]
fn a_reply_without_recipients_goes_to_the_other_party() {
    let reply = |headers: &str| {
        let original = read(format!("{headers}\n\nHi").as_bytes());
        let letter = Letter::reply(&original, ADDRESS, &[], &[], "Well?")?;
        let list = |all: &[EmailAddress]| all.iter().map(|it| format!("{it} ")).collect::<String>();
        Ok::<_, BadMail>(format!("{}/ {}", list(letter.to()), list(letter.cc())).trim().to_owned())
    };
    for (headers, expected) in [
        ("From: jo@a.example\nTo: ann@example.com, al@a.example", "jo@a.example /"),
        (
            "From: Ann@Example.com\nTo: jo@a.example, ann@example.com\nCc: al@a.example",
            "jo@a.example / al@a.example",
        ),
        ("From: ann@example.com\nReply-To: ann@b.example\nCc: al@a.example", "al@a.example /"),
        ("From: ann@example.com\nTo: ann@example.com", "ann@example.com /"),
        // As a web site's contact form writes it.
        ("From: ann@example.com\nTo: ann@example.com\nReply-To: jo@a.example", "jo@a.example /"),
    ] {
        assert_eq!(reply(headers), Ok(expected.to_owned()), "{headers}");
    }
    let hidden = "From: ann@example.com\nTo: undisclosed-recipients:;";
    assert_eq!(reply(hidden), Err(BadMail::Recipients));
}

async fn a_reply_joins_its_thread(provider: Provider) {
    let original = "From: jo@work.example\r\nReply-To: desk@work.example\r\nSubject: Report\r\n\
        Message-ID: <2@work.example>\r\nReferences: <1@work.example>\r\n\r\nWhen?";
    provider.file(Shelf::Unread, at(NOW), original);
    let mailbox = provider.mailbox();
    let id = mailbox.search(&Query::default(), 1).await.unwrap().remove(0);
    let letter =
        Letter::reply(&mailbox.read(&id).await.unwrap(), ADDRESS, &[], &[], "Friday.").unwrap();

    mailbox.send(&outgoing(letter)).await.unwrap();

    let [raw] = provider.sent().try_into().unwrap();
    let reply = read(raw.as_bytes());
    assert_eq!((&*reply.subject, &*reply.to[0].address), ("Re: Report", "desk@work.example"));
    assert_eq!(reply.references, ["1@work.example", "2@work.example"]);
    let headers = MessageParser::new().parse(&raw).unwrap();
    assert_eq!(headers.in_reply_to().as_text(), Some("2@work.example"));
    if let Provider::Google(google) = provider {
        assert!(google.mails(ADDRESS).iter().all(|mail| mail.thread_id == id));
    }
}

async fn a_draft_is_stored_and_not_sent(provider: Provider) {
    let (mailbox, mail) = (provider.mailbox(), note_to(&["jo@work.example"]));

    mailbox.save_draft(&mail).await.unwrap();

    assert_eq!((provider.drafts().len(), provider.sent().len()), (1, 0));
    assert_eq!(mailbox.has_filed(Filed::Draft, &mail).await, Ok(true));
    assert_eq!(mailbox.has_filed(Filed::Sent, &mail).await, Ok(false));
}

async fn a_send_without_an_answer_is_not_repeated(provider: Provider) {
    provider.disturb_send(Fault::FailAfter);
    let outcome = provider.mailbox().send(&note_to(&["jo@work.example"])).await;
    assert_eq!((outcome, provider.sent().len()), (Err(AccountError::OutcomeUnknown), 1));
}

#[tokio::test]
async fn one_refused_recipient_stops_the_whole_mail() {
    let servers = MailServers::start().await;
    let outcome =
        servers.mailbox().send(&note_to(&["jo@work.example", "nobody@work.example"])).await;

    let refusal = "the mail server refused the address nobody@work.example";
    assert_eq!(outcome, Err(AccountError::refused(refusal)));
    assert!(servers.submitted().is_empty() && servers.filed(SENT).is_empty());
}

#[tokio::test]
async fn a_failure_before_the_final_dot_or_a_clear_refusal_means_not_sent() {
    let servers = MailServers::start().await;
    for (to, error) in [
        ("busy@work.example", AccountError::Unavailable),
        ("drop@work.example", AccountError::Unavailable),
        ("full@work.example", AccountError::refused("the mail server rejected the mail")),
    ] {
        assert_eq!(servers.mailbox().send(&note_to(&["jo@work.example", to])).await, Err(error));
    }
    assert!(servers.submitted().is_empty() && servers.filed(SENT).is_empty());
}

#[test]
fn nothing_in_a_letter_can_add_a_header_or_a_recipient() {
    let addresses = [
        "",
        "jo",
        "jo@work",
        "@work.example",
        "jo@work.example, eve@evil.example",
        "jo@work.example>\r\nRCPT TO:<eve@evil.example",
        "jo\r\n@work.example",
        "jo@[10.0.0.1]",
        "A <jo@work.example>, B <eve@evil.example>",
        "j o@work.example",
        "jo@work..example",
    ];
    for address in addresses {
        assert!(address.parse::<EmailAddress>().is_err(), "{address}");
    }
    let jo = ["jo@work.example".to_owned()];
    assert_eq!(Letter::new(&jo, &[], "Hi\r\nBcc: eve@evil.example", ""), Err(BadMail::Subject));
    assert_eq!(Letter::new(&jo, &[], "Hi", &"x".repeat(10_001)), Err(BadMail::Body));
    assert_eq!(Letter::new(&[], &jo, "Hi", ""), Err(BadMail::Recipients));
}
