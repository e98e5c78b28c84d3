//! Joins another address to a person by a code that they carry from one to the other. The code
//! cannot be guessed, works once, and never costs anyone their data.

use chrono::{DateTime, TimeDelta, Utc};

use super::{
    addresses, erasure_store,
    export::{self, export},
    held,
    link_codes::{self, LinkCode},
    store,
};
use crate::{
    base::{Address, MessageKind, PersonId, Text},
    db::Conn,
    engine::{
        conversation::{NewMessage, threads},
        outbox,
        tool::{ActionError, ActionResult, Reversal, Scope},
    },
};

const LIFETIME: TimeDelta = TimeDelta::minutes(10);
/// No character can be mistaken for another. Twelve of them make 59 bits.
const ALPHABET: &[u8] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";
const CODE_LENGTH: usize = 12;

/// What someone has who has only talked, or given their name and zone. A row in any other table is
/// data that joining would lose.
const ONLY_TALK: &[&str] = &[
    "people",
    "addresses",
    "threads",
    "runs",
    "steps",
    "journal",
    "messages",
    "outbox",
    "media",
    "model_calls",
    "usage",
    "link_codes",
    "connect_links",
    "waiting_requests",
    "exports",
    "changes",
    "approvals",
    "audit",
    "idempotency_keys",
];

const BAD_CODE: &str = "That code is wrong, used or expired. Send /link from your usual address \
                        for a new one.";
const HAS_DATA: &str = "This address has data of its own, such as reminders, facts or pages, which \
                        linking would lose. Link the other way round by sending /link here, or \
                        /erase this one first.";
const BUSY: &str = "I was still working on something here. Please send the code again.";

/// Makes a code, and says how to use it.
pub async fn offer_link(scope: &mut Scope<'_>, asked_from: &Address) -> ActionResult<Text> {
    let pick = |_| char::from(ALPHABET[rand::random_range(0..ALPHABET.len())]);
    let code: String = (0..CODE_LENGTH).map(pick).collect();
    link_codes::issue(scope.conn, scope.person.id, &code, asked_from, scope.now + LIFETIME).await?;
    Ok(Text::trusted(format!(
        "Within {} minutes, send this from your other number or app:\n/link {}-{}-{}\n\
         Give it to nobody: whoever sends it gets all that is yours here.",
        LIFETIME.num_minutes(),
        &code[..4],
        &code[4..8],
        &code[8..],
    )))
}

/// The code as it is stored, however it was typed.
fn canonical(typed: &str) -> String {
    typed.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_uppercase()).collect()
}

fn is_open(code: &LinkCode, now: DateTime<Utc>) -> bool {
    code.used_by.is_none() && now < code.expires_at
}

/// Joins `from` to the code's person if nothing stands in the way. This comes before the sender is
/// admitted, so it must run in a transaction that has locked nobody.
pub async fn redeem(
    conn: &mut Conn,
    typed: &str,
    from: &Address,
    now: DateTime<Utc>,
) -> sqlx::Result<()> {
    let code = canonical(typed);
    let found = link_codes::find(conn, &code).await?.filter(|found| is_open(found, now));
    let Some(LinkCode { person, asked_from, .. }) = found else { return Ok(()) };
    let earlier = store::owner(conn, from).await?;
    if earlier == Some(person) {
        return Ok(());
    }
    // In the order of their ids, so that two people linking to each other cannot deadlock.
    let mut both: Vec<_> = earlier.into_iter().chain([person]).collect();
    both.sort();
    for id in both {
        if store::lock(conn, id).await?.blocked {
            return Ok(());
        }
    }
    if let Some(earlier) = earlier
        && (link_codes::is_busy(conn, earlier).await? || has_data(conn, earlier).await?)
    {
        return Ok(());
    }
    if !link_codes::spend(conn, &code, from).await? {
        return Ok(());
    }
    if let Some(earlier) = earlier {
        link_codes::hand_over(conn, earlier, person).await?;
        erasure_store::erase(conn, earlier).await?;
    }
    addresses::link(conn, person, from).await?;

    let notice = format!("{from} is now linked to you. If that was not you, send /unlink {from}");
    let notice = NewMessage {
        person,
        thread: threads::main(conn, person).await?,
        run: None,
        kind: MessageKind::Notice,
        address: &asked_from,
        text: &Text::trusted(notice),
        sent_at: now,
    };
    outbox::post(conn, &notice).await
}

/// Says what [`redeem`] made of the code that `from` sent.
pub async fn link_outcome(
    scope: &mut Scope<'_>,
    typed: &str,
    from: &Address,
) -> ActionResult<Text> {
    let person = scope.person.id;
    Ok(Text::trusted(match link_codes::find(scope.conn, &canonical(typed)).await? {
        Some(code) if code.used_by.as_ref() == Some(from) && code.person == person => {
            "Linked. Your reminders, memory and accounts are now here too."
        }
        Some(code) if is_open(&code, scope.now) => match code.person == person {
            true => "This address is yours already. Send the code from the other one.",
            false if has_data(scope.conn, person).await? => HAS_DATA,
            false => BUSY,
        },
        _ => BAD_CODE,
    }))
}

async fn has_data(conn: &mut Conn, person: PersonId) -> sqlx::Result<bool> {
    for table in export::tables(conn).await? {
        if !ONLY_TALK.contains(&table.as_str())
            && !export::rows(conn, person, &table).await?.is_empty()
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Takes an address away. Whatever was to be sent there goes to another of the person's.
pub async fn unlink(
    scope: &mut Scope<'_>,
    address: &Address,
    from: &Address,
) -> ActionResult<Text> {
    if address.is_same_or_twin(from) {
        return Err(ActionError::refused("Send that from an address that you are keeping."));
    }
    if !addresses::remove(scope.conn, scope.person.id, address).await? {
        return Err(ActionError::refused("That is not one of your addresses."));
    }
    held::review(scope).await?;
    Ok(scope.record(Text::trusted(format!("Unlinked {address}.")), Reversal::Impossible).await?)
}
