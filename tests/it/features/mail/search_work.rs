//! A search over ten times the mail is not ten times the work. Work is counted, never timed.

use chrono::TimeDelta;
use reqwest::Method;
use textaide::connectors::mail::Mailbox;

use super::{
    provider::{Provider, Shelf, at, mail},
    searching::{parse, subjects},
};
use crate::support::mail_servers::relay::{Quirk, Relay};

const NOW: &str = "2027-03-08T15:00:00Z";
const QUERIES: [&str; 2] = ["", "invoice"];

/// Four mails a day. Each subject is the mail's age in mails, and every other one is an invoice.
fn file(provider: &Provider, shelf: Shelf, ages: impl Iterator<Item = i64>) {
    for age in ages {
        let raw = mail("jo@work.example", &age.to_string(), ["invoice", "x"][age as usize % 2]);
        provider.file(shelf, at(NOW) - TimeDelta::hours(6 * age), &raw);
    }
}

/// For each query: the commands given, the mails that the server matched, and those it sent.
async fn imap_work(mails: i64) -> Vec<[usize; 3]> {
    let provider = Provider::imap().await;
    file(&provider, Shelf::Read, (0..mails / 2).rev());
    file(&provider, Shelf::Archived, (mails / 2..mails).rev());
    let Provider::Imap(servers) = &provider else { unreachable!() };
    let mut work = Vec::new();
    for (query, newest) in QUERIES.into_iter().zip([["0", "1", "2"], ["0", "2", "4"]]) {
        assert_eq!(subjects(&servers.mailbox(), query, 3).await, newest);
        let relay = Relay::start(servers.imap.plain, Quirk::None).await;
        let mut mailbox = servers.mailbox();
        mailbox.imap.port = relay.port;
        assert_eq!(mailbox.search(&parse(query).unwrap(), 15).await.unwrap().len(), 15);

        let said = relay.transcript();
        // Only the first search may make the server read mail of any age.
        let searches: Vec<_> = said.commands.iter().filter(|it| it.contains(" SEARCH ")).collect();
        assert!(searches[0].contains(&format!(" UID {}:{}", mails / 2 - 99, mails / 2)));
        assert!(searches[1..].iter().all(|it| it.contains(" SINCE ")), "{searches:?}");
        let matched = said.responses.iter().filter_map(|it| it.strip_prefix("* SEARCH"));
        work.push([
            said.commands.iter().filter(|it| !it.ends_with("LOGOUT")).count(),
            matched.flat_map(str::split_whitespace).count(),
            said.responses.iter().filter(|it| it.contains(" FETCH (")).count(),
        ]);
    }
    work
}

#[tokio::test]
async fn on_imap() {
    let (small, large) = (imap_work(300).await, imap_work(3_000).await);
    println!("commands, matches and fetches: {small:?} in 300 mails, {large:?} in 3,000");
    for (small, large) in small.iter().zip(&large) {
        assert!(large[0] <= small[0] + 2, "{small:?} {large:?}");
        assert_eq!(large[1..], small[1..]);
    }
}

#[tokio::test]
async fn on_gmail() {
    let mut requests = Vec::new();
    for mails in [30, 300] {
        let provider = Provider::google().await;
        file(&provider, Shelf::Read, (0..mails).rev());
        for query in QUERIES {
            assert_eq!(subjects(&*provider.mailbox(), query, 10).await.len(), 10);
        }
        let Provider::Google(google) = &provider else { unreachable!() };
        requests.push(google.requests(Method::GET, "/messages").len());
    }
    assert_eq!(requests[0], requests[1]);
}

#[tokio::test]
async fn imap_finds_the_newest_behind_an_import_and_the_oldest_at_the_far_end() {
    let provider = Provider::imap().await;
    file(&provider, Shelf::Read, [0, 2].into_iter());
    file(&provider, Shelf::Archived, [1].into_iter());
    file(&provider, Shelf::Read, (3..350).rev());
    let mailbox = provider.mailbox();
    assert_eq!(subjects(&*mailbox, "", 4).await, ["0", "1", "2", "3"]);
    assert_eq!(subjects(&*mailbox, "subject:349", 4).await, ["349"]);
    assert_eq!(mailbox.search(&parse("").unwrap(), 800).await.unwrap().len(), 350);
}
