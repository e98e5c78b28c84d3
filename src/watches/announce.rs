//! The texts that a watch sends. Outsiders decide how much mail there is, so there is a limit.

use chrono::TimeDelta;

use crate::{
    accounts::mail::{Email, MailId},
    actions::{
        accounts::{LINK_TERMS, issue_link, turned_down},
        quote,
    },
    domain::{MessageKind, Text, clip},
    outbox::{self, NewMessage},
    services::Services,
    store::{
        Conn,
        accounts::{self, Account},
        people,
        watches::{self, Watch},
    },
};

const MOST_A_DAY: i64 = 50;
/// These two in characters.
const LONGEST_HEADER: usize = 100;
const PREVIEW: usize = 140;

pub async fn mails(
    services: &Services,
    watch: &Watch,
    account: &Account,
    emails: &[Email],
) -> anyhow::Result<()> {
    let mut tx = services.pool.begin().await?;
    let person = people::lock(&mut tx, watch.person).await?.id;
    // It may have been stopped while the mailbox was answering.
    if watches::current(&mut tx, person).await?.iter().all(|it| it.id != watch.id) {
        return Ok(());
    }
    let now = services.clock.now();
    let mut sent = watches::announced_since(&mut tx, person, now - TimeDelta::days(1)).await?;
    for email in emails {
        let id = MailId::new(account.id, &email.stored.id).to_string();
        if !watches::note(&mut tx, person, &id, &email.fingerprint(), sent < MOST_A_DAY, now)
            .await?
        {
            continue;
        }
        sent += 1;
        let mut words = news(email);
        if sent == MOST_A_DAY {
            words += &format!(
                "\nThat makes {MOST_A_DAY} in a day, so I will pass over new mail for a while. \
                 /watches lists what I watch for."
            );
        }
        post(&mut tx, services, watch, Text::marked(words, true)).await?;
    }
    Ok(tx.commit().await?)
}

/// Says, once, that an account has turned its secret down.
pub async fn lockout(services: &Services, watch: &Watch, account: &Account) -> anyhow::Result<()> {
    let mut tx = services.pool.begin().await?;
    people::lock(&mut tx, watch.person).await?;
    if accounts::mark_turned_down(&mut tx, account).await? {
        let now = services.clock.now();
        let path = issue_link(&mut tx, watch.person, watch.thread, &watch.address, now).await?;
        let terms = Text::trusted(format!("{LINK_TERMS} Until then I can't watch its mail."));
        let text = Text::join([turned_down(account, &services.link(&path)), terms], "\n");
        post(&mut tx, services, watch, text).await?;
    }
    Ok(tx.commit().await?)
}

fn news(email: &Email) -> String {
    let from = clip(&email.from.to_string(), LONGEST_HEADER);
    let subject = if email.subject.is_empty() { "(no subject)" } else { &email.subject };
    let opening: Vec<_> = email.text.split_whitespace().take(PREVIEW).collect();
    let (subject, opening) = (clip(subject, LONGEST_HEADER), clip(&opening.join(" "), PREVIEW));
    let news = format!("New mail from {}: {}\n{}", quote(&from), quote(&subject), quote(&opening));
    news.trim_end().to_owned()
}

async fn post(conn: &mut Conn, services: &Services, watch: &Watch, text: Text) -> sqlx::Result<()> {
    let message = NewMessage {
        person: watch.person,
        thread: watch.thread,
        run: None,
        kind: MessageKind::Notice,
        address: &watch.address,
        text: &services.harmless(text),
        sent_at: services.clock.now(),
    };
    outbox::post(conn, &message).await
}
