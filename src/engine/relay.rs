//! Texts that one person causes for another. The sender's transaction only queues one, and a job
//! then locks the recipient and posts it. Nobody holds two people's locks, so two people who write
//! to each other at once cannot deadlock.

use super::{
    conversation::{NewMessage, threads},
    jobs::{self, Job},
    outbox::{self, Terms},
    people::addresses,
    services::Services,
    tool::Scope,
};
use crate::{
    base::{MessageKind, PersonId, Text, Words},
    db::queue::Lease,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Payer {
    Sender,
    Recipient,
}

/// Queues `body` for `to`. It arrives as untrusted text, so it is in none of their prompts unasked.
pub async fn send(
    scope: &mut Scope<'_>,
    to: PersonId,
    body: impl Into<Words>,
    payer: Payer,
) -> sqlx::Result<()> {
    let (sender, body): (_, Words) = (scope.person.id, body.into());
    let relay = sqlx::query_scalar!(
        "with noted as (
             update people set relayed_to = relayed_to || $1::bigint
             where id = $2 and $1 <> all(relayed_to))
         insert into relays (person_id, sender_id, sender_pays, body, words)
         values ($1, $2, $3, $4, $5) returning id",
        to.0,
        sender.0,
        payer == Payer::Sender,
        body.as_str(),
        body.to_stored(),
    )
    .fetch_one(&mut **scope.conn)
    .await?;
    let job = Job::Relay { person: to, relay }.behind(format!("relay:{sender}:{to}"));
    jobs::enqueue(scope.conn, &[job]).await.map(drop)
}

/// Posts a relay to the address that its recipient last used.
pub async fn deliver(
    services: &Services,
    person: PersonId,
    relay: i64,
    lease: Lease,
) -> anyhow::Result<()> {
    let waiting = sqlx::query!("select id from relays where id = $1", relay);
    if waiting.fetch_optional(&mut *services.conn().await?).await?.is_none() {
        // One of the two has been erased.
        return Ok(services.discard(&lease).await?);
    }
    let (mut tx, recipient) = services.lock_for(&lease, person).await?;
    let taken = sqlx::query!(
        "delete from relays where id = $1 returning sender_id, sender_pays, body, words",
        relay
    );
    let taken = taken.fetch_optional(&mut *tx).await?.filter(|_| !recipient.held);
    let open = addresses::of(&mut tx, person).await?.into_iter().find(|it| !it.opted_out);
    if let Some((taken, open)) = taken.zip(open) {
        let payer = if taken.sender_pays { PersonId(taken.sender_id) } else { person };
        let message = NewMessage {
            person,
            thread: threads::main(&mut tx, person).await?,
            run: None,
            kind: MessageKind::Notice,
            address: &open.address,
            text: &services
                .harmless(Text::marked(Words::from_stored(taken.body, taken.words), true)),
            sent_at: services.clock.now(),
        };
        outbox::post_on(&mut tx, &message, Terms::paid_by(payer, person)).await?;
    }
    lease.finish(&mut tx).await?;
    Ok(tx.commit().await?)
}
