//! Admits texts, and commits each with its run and its job. Texts of different people that arrive
//! together share one transaction.

use anyhow::{Context, Result};
use sqlx::PgPool;

use super::{
    incoming::Incoming,
    intake::{self, Disposition, Intake, Opening},
    overtake, sender,
    senders::{self, SenderState, Sending},
};
use crate::{
    base::{MessageKind, Person, Text},
    db::{Batched, IfLocked, queue::Claim},
    engine::{
        conversation::{NewMessage, Row, media, messages, threads},
        jobs::{self, Start},
        outbox::InlinePart,
        people::{Locked, linking},
        run::Subject,
    },
};

pub enum Accepted {
    /// It has a run, whose job the caller holds unless it must wait its turn.
    Opened(Box<Subject>, Option<Claim>),
    /// There is nothing for the caller to do but return this reply, which is often empty.
    Settled(Vec<InlinePart>),
}

/// Commits a text, unless its sender may not text.
pub async fn store(text: Incoming) -> Result<Accepted> {
    let (services, inbound) = (&text.services, &text.inbound);
    if let Some(code) = text.link_code() {
        Box::pin(linking::redeem(services, code, &inbound.from)).await?;
    }
    if let Some(accepted) = services.batches.submit(text.clone()).await? {
        return Ok(accepted);
    }
    if !Box::pin(sender::register(&text)).await? {
        intake::ignore_stranger(&mut *services.conn().await?, &text).await?;
        return Ok(Accepted::Settled(Vec::new()));
    }
    services.batches.submit(text.clone()).await?.context("the sender has just been erased")
}

impl Batched for Incoming {
    /// `None` if the address is nobody's yet.
    type Outcome = Option<Accepted>;

    /// Takes the first text of each person.
    async fn run(
        pool: &PgPool,
        batch: &[&Self],
        if_locked: IfLocked,
    ) -> Result<Vec<Option<Self::Outcome>>> {
        let addresses: Vec<_> = batch.iter().map(|text| text.inbound.from.to_string()).collect();
        let (mut tx, mut locked) = Locked::owners(pool, &addresses, if_locked).await?;
        // Read after locking, to see what the locks' previous holders wrote.
        let sendings = batch.iter().map(|Self { inbound, .. }| Sending {
            from: &inbound.from,
            provider_id: &inbound.provider_id,
        });
        let states = senders::states(&mut tx, &sendings.collect::<Vec<_>>()).await?;
        let (mut admitted, mut places, mut outcomes) = (Vec::new(), Vec::new(), Vec::new());
        for (&text, state) in batch.iter().zip(states) {
            let Some(state) = state else {
                outcomes.push(Some(None));
                continue;
            };
            let person = locked.extract_if(.., |it| it.id == state.person).next();
            let outcome = match person {
                Some(person) if sender::let_in(&mut tx, text, &person).await? => {
                    admitted.push(Admitted(text, person, state));
                    places.push(outcomes.len());
                    None
                }
                Some(_) => {
                    intake::ignore_stranger(&mut tx, text).await?;
                    Some(Some(Accepted::Settled(Vec::new())))
                }
                None => None,
            };
            outcomes.push(outcome);
        }
        for (place, accepted) in places.into_iter().zip(accept(&mut tx, admitted).await?) {
            outcomes[place] = Some(Some(accepted));
        }
        tx.commit().await?;
        Ok(outcomes)
    }
}

/// A text, with its sender locked.
pub(super) struct Admitted<'a>(&'a Incoming, Person, SenderState);

/// One outcome for each text. Each must be from a different person.
pub(super) async fn accept(conn: &mut Locked, texts: Vec<Admitted<'_>>) -> Result<Vec<Accepted>> {
    if texts.is_empty() {
        return Ok(Vec::new());
    }
    let people: Vec<_> = texts.iter().map(|Admitted(_, person, _)| person.id).collect();
    let mut threads = threads::open(conn, &people).await?;
    let (mut heard, mut openings, mut replies) = (Vec::new(), Vec::new(), Vec::new());
    for Admitted(text, person, state) in texts {
        let open = threads.extract_if(.., |thread| thread.person == person.id).collect();
        let intake = Intake::new(conn, text, person, open);
        replies.push(match intake.take(&state, &mut heard).await? {
            Disposition::Settled(reply) => Some(reply),
            Disposition::Opens(opening) => {
                openings.push(opening);
                None
            }
        });
    }
    senders::note(conn, &heard).await?;
    let mut opened = store_openings(conn, openings).await?.into_iter();
    let outcome = |reply: Option<_>| reply.map(Accepted::Settled).or_else(|| opened.next());
    Ok(replies.into_iter().filter_map(outcome).collect())
}

pub(super) async fn store_openings(
    conn: &mut Locked,
    openings: Vec<Opening<'_>>,
) -> sqlx::Result<Vec<Accepted>> {
    if openings.is_empty() {
        return Ok(Vec::new());
    }
    let starts = openings.iter().map(|it| Start {
        run: &it.subject.run,
        delay: it.wait,
        claim: it.provider_id.is_some(),
    });
    let claims = jobs::open_runs(conn, &starts.collect::<Vec<_>>()).await?;
    let waiting = openings.iter().zip(&claims).filter(|(_, claim)| claim.is_none());
    let overtakes = waiting.filter_map(|(it, _)| {
        overtake::job_for(it.services, &it.subject.run, &it.subject.person, it.wait)
    });
    jobs::enqueue(conn, &overtakes.collect::<Vec<_>>()).await?;

    let runs: Vec<_> = openings.iter().map(|it| &it.subject.run).collect();
    let texts: Vec<_> = runs.iter().map(|run| Text::marked(&run.request, run.untrusted)).collect();
    let rows: Vec<_> = (openings.iter().zip(&runs).zip(&texts))
        .map(|((opening, run), text)| {
            let message = NewMessage::of_run(run, MessageKind::Text, text, run.said_at);
            Row::received(message, opening.provider_id)
        })
        .collect();
    let messages = messages::insert(conn, &rows).await?;

    let mut accepted = Vec::new();
    for ((opening, claim), message) in openings.into_iter().zip(claims).zip(messages) {
        let Opening { subject, attached, album, at, .. } = opening;
        for file in attached {
            media::insert(conn, message, file, album, at).await?;
        }
        accepted.push(Accepted::Opened(subject, claim));
    }
    Ok(accepted)
}
