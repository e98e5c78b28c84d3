//! IMAP servers as providers set them up.

use textaide::connectors::{
    AccountError,
    mail::{Filed, Letter, Mailbox, SentCopy},
};

use super::{
    agent_sending::{approve, letter},
    provider::{Provider, at, mail},
    searching::{parse, subjects},
    sending::note_to,
    steps::using,
};
use crate::support::mail_servers::{
    ADDRESS, ARCHIVE, INBOX, MailServers, SENT,
    relay::{Quirk, Relay},
};

const NOW: &str = "2027-03-08T15:00:00Z";

/// Files a mail whose subject is its folder's name.
fn file_in(servers: &MailServers, folder: &str) {
    servers.add_folder(folder);
    servers.file(folder, mail("jo@example.org", folder, "x").as_bytes(), at(NOW), "S");
}

async fn sorted_subjects(mailbox: &dyn Mailbox, query: &str) -> Vec<String> {
    let mut found = subjects(mailbox, query, 9).await;
    found.sort();
    found
}

#[tokio::test]
async fn folders_without_flags_are_known_by_their_names() {
    for [sent, drafts, trash] in [
        [".Gesendet", ".Entw&APw-rfe", ".Papierkorb"],
        [".&AMk-l&AOk-ments envoy&AOk-s", ".INBOX.Brouillons", ".Corbeille"],
        [".&XfJT0ZAB-", ".&g0l6P3ux-", ".&XfJSIJZk-"],
    ] {
        let servers = MailServers::without_flags().await;
        for folder in [sent, trash, ".R&-D", ".Work.Sent"] {
            file_in(&servers, folder);
        }
        servers.add_folder(drafts);
        let (mailbox, folders) = (servers.mailbox(), servers.folders());
        assert_eq!(subjects(&mailbox, "in:sent", 9).await, [sent]);

        assert_eq!(mailbox.send(&note_to(&["jo@example.org"])).await, Ok(SentCopy::Filed));
        mailbox.save_draft(&note_to(&["jo@example.org"])).await.unwrap();
        assert_eq!((servers.filed(sent).len(), servers.filed(drafts).len()), (2, 1), "{sent}");
        assert_eq!(servers.folders(), folders);
        assert_eq!(sorted_subjects(&mailbox, "").await, [".R&-D", ".Work.Sent"]);
    }
}

#[tokio::test]
async fn of_two_sent_folders_both_are_searched_and_the_persons_own_is_written_to() {
    for (servers, own, other) in [
        (MailServers::start().await, SENT, ".Enviados"),
        (MailServers::without_flags().await, ".Gesendet", ".Sent"),
    ] {
        file_in(&servers, other);
        file_in(&servers, own);
        let mailbox = servers.mailbox();
        let found = sorted_subjects(&mailbox, "in:sent").await;
        assert_eq!(found, [own.min(other), own.max(other)]);

        mailbox.send(&note_to(&["jo@example.org"])).await.unwrap();
        assert_eq!((servers.filed(own).len(), servers.filed(other).len()), (2, 1));
    }
}

#[tokio::test]
async fn a_missing_folder_is_reported_and_not_made() {
    let servers = MailServers::without_flags().await;
    let (mailbox, note) = (servers.mailbox(), note_to(&["jo@example.org"]));
    let missing = |name| AccountError::refused(format!("this account has no {name} folder"));
    assert_eq!(mailbox.search(&parse("in:sent").unwrap(), 9).await, Err(missing("Sent")));
    assert_eq!(mailbox.save_draft(&note).await, Err(missing("Drafts")));
    assert_eq!(mailbox.has_filed(Filed::Sent, &note).await, Ok(false));

    let provider = Provider::Imap(Box::new(servers));
    let world = provider.world().await;
    let answer = approve(&world, &using(&world, "send_email", letter()).await.0).await;
    let expected = "Mail sent to jo@example.org: Lunch\n\
        I couldn't keep a copy: this account has no Sent folder.";
    assert_eq!((answer.as_str(), provider.sent().len()), (expected, 1));
    let Provider::Imap(servers) = provider else { unreachable!() };
    assert_eq!(servers.folders(), [""; 0]);
}

#[tokio::test]
async fn gmails_archived_mail_is_found_beside_a_label_called_archives() {
    let servers = MailServers::with_archive_as(r"\All").await;
    for folder in [ARCHIVE, ".Archives"] {
        servers.add_folder(folder);
        servers.file(folder, mail("jo@example.org", "Labelled", "x").as_bytes(), at(NOW), "S");
    }
    servers.file(ARCHIVE, mail("jo@example.org", "Archived", "x").as_bytes(), at(NOW), "S");
    assert_eq!(sorted_subjects(&servers.mailbox(), "from:jo").await, ["Archived", "Labelled"]);
}

#[tokio::test]
async fn mail_is_read_whether_the_server_demands_id_or_does_not_know_it() {
    let servers = MailServers::start().await;
    servers.file(INBOX, mail(ADDRESS, "Hello", "x").as_bytes(), at(NOW), "");
    for (quirk, is_refused) in [(Quirk::DemandsId, false), (Quirk::LacksId, true)] {
        let relay = Relay::start(servers.imap.plain, quirk).await;
        let mut mailbox = servers.mailbox();
        mailbox.imap.port = relay.port;
        assert_eq!(subjects(&mailbox, "", 9).await, ["Hello"]);
        let responses = relay.transcript().responses;
        assert_eq!(responses.iter().any(|line| line.contains(" BAD ")), is_refused);
    }
}

#[tokio::test]
async fn a_reply_to_mail_sent_from_an_alias_goes_to_its_recipients_wherever_it_is_found() {
    let servers = MailServers::with_archive_as(r"\All").await;
    servers.add_folder(".Enviados");
    let mailbox = servers.mailbox();
    let (alias, jo, kim) = ("alias@example.com", "jo@example.org", "kim@example.org");
    for (from, id, folders, query, recipient) in [
        (alias, "a", &[".Enviados"][..], "in:sent subject:Lunch", jo),
        (alias, "b", &[SENT, ARCHIVE], "in:anywhere subject:Dinner", jo),
        (kim, "c", &[ARCHIVE], "subject:Party", kim),
        // Someone else's mail with the id of a sent one.
        (kim, "b", &[ARCHIVE], "subject:Picnic", kim),
    ] {
        let subject = query.rsplit(':').next().unwrap();
        let raw = format!(
            "From: {from}\r\nTo: {jo}\r\nMessage-ID: <{id}@example.com>\r\nSubject: {subject}\r\n\r\nx"
        );
        for folder in folders {
            servers.file(folder, raw.as_bytes(), at(NOW), "S");
        }
        let found = mailbox.search(&parse(query).unwrap(), 9).await.unwrap();
        let original = mailbox.read(&found[0]).await.unwrap();
        let reply = Letter::reply(&original, ADDRESS, &[], &[], "Well?").unwrap();
        let to: Vec<_> = reply.to().iter().map(ToString::to_string).collect();
        assert_eq!(to, [recipient], "{query}");
    }
}
