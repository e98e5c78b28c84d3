//! Admits texts, and commits each with its run and its job. Texts of different people that arrive
//! together share one transaction.

use std::sync::Arc;

use anyhow::{Context, Result};
use async_trait::async_trait;
use sqlx::Connection;

use super::{
    Arrival,
    intake::{self, Disposition, Intake, Opening},
    overtake::{self, overtake},
    sender,
    senders::{self, SenderState, Sending},
};
use crate::{
    base::{Channel, MessageKind, Person, Text},
    channels::Inbound,
    db::{
        Batched, Conn, batch,
        queue::{self, Claim},
    },
    engine::{
        conversation::{NewMessage, Row, media, messages, threads},
        jobs,
        outbox::Part,
        people,
        run::Subject,
        services::Services,
    },
    features::settings::Link,
};

pub struct Incoming {
    pub services: Arc<Services>,
    pub inbound: Inbound,
    pub arrival: Arrival,
}

pub enum Accepted {
    /// It has a run, whose job the caller holds unless it must wait its turn.
    Opened(Box<Subject>, Option<Claim>),
    /// There is nothing for the caller to do but return this reply, which is often empty.
    Settled(Vec<Part>),
}

/// A text, with its sender locked.
struct Admitted<'a>(&'a Incoming, Person, SenderState);

#[async_trait]
impl Batched for Incoming {
    type Outcome = Accepted;

    /// Takes the first text of each person who is known, free and allowed.
    async fn together(conn: &mut Conn, batch: &[&Self]) -> Result<Vec<Option<Accepted>>> {
        let mut tx = conn.begin().await?;
        let addresses: Vec<_> = batch.iter().map(|text| text.inbound.from.to_string()).collect();
        let mut locked = people::lock_owners(&mut tx, &addresses).await?;
        // Read after the locks, so that all which their last holders wrote is seen.
        let sendings: Vec<_> = batch.iter().map(|text| text.sending()).collect();
        let standings = senders::standings(&mut tx, &sendings).await?;

        let (mut admitted, mut taken) = (Vec::new(), vec![false; batch.len()]);
        for (place, standing) in standings.into_iter().enumerate() {
            let text @ Self { services, inbound, arrival } = batch[place];
            if let Some(standing) = standing
                && let Some(at) = locked.iter().position(|person| person.id == standing.person)
                && let person = locked.swap_remove(at)
                && text.link_code().is_none()
                && sender::let_in(&mut tx, services, &person, inbound, *arrival).await?
            {
                admitted.push(Admitted(text, person, standing));
                taken[place] = true;
            }
        }
        let accepted = accept(&mut tx, admitted).await?;
        tx.commit().await?;
        Ok(batch::spread(&taken, accepted))
    }

    async fn alone(&self, conn: &mut Conn) -> Result<Accepted> {
        let Self { services, inbound, arrival } = self;
        let mut tx = conn.begin().await?;
        if let Some(code) = self.link_code() {
            people::redeem(&mut tx, code, &inbound.from, services.clock.now()).await?;
        }
        let accepted = match sender::admit(&mut tx, services, inbound, *arrival).await? {
            Some(person) => {
                let standing = senders::standings(&mut tx, &[self.sending()]).await?.pop();
                let standing = standing.flatten().filter(|it| it.person == person.id);
                let standing = standing.context("the sender's address has just changed hands")?;
                accept(&mut tx, vec![Admitted(self, person, standing)]).await?.pop()
            }
            None => intake::ignore_stranger(&mut tx, self).await.map(|()| None)?,
        };
        tx.commit().await?;
        Ok(accepted.unwrap_or(Accepted::Settled(Vec::new())))
    }
}

impl Incoming {
    fn sending(&self) -> Sending<'_> {
        Sending { from: &self.inbound.from, provider_id: &self.inbound.provider_id }
    }

    fn link_code(&self) -> Option<&str> {
        let counts = !self.is_untrusted() && self.arrival != Arrival::Expired;
        Link::code_in(&self.inbound.body).filter(|_| counts)
    }

    /// Whether someone else may have written it. Twilio's log does not mark a WhatsApp forward.
    pub fn is_untrusted(&self) -> bool {
        self.inbound.forwarded
            || (self.arrival, self.inbound.from.channel()) == (Arrival::Backlog, Channel::WhatsApp)
    }
}

/// One outcome for each text. No two may be of one person.
async fn accept(conn: &mut Conn, texts: Vec<Admitted<'_>>) -> Result<Vec<Accepted>> {
    if texts.is_empty() {
        return Ok(Vec::new());
    }
    let people: Vec<_> = texts.iter().map(|Admitted(_, person, _)| person.id).collect();
    let mut threads = threads::open(conn, &people).await?;
    let (mut heard, mut openings, mut replies) = (Vec::new(), Vec::new(), Vec::new());
    for Admitted(text, person, standing) in texts {
        let open = threads.extract_if(.., |thread| thread.person == person.id).collect();
        let intake = Intake::new(conn, text, person, open);
        replies.push(match intake.take(&standing, &mut heard).await? {
            Disposition::Settled(reply) => Some(reply),
            Disposition::Opens(opening) => {
                openings.push(opening);
                None
            }
        });
    }
    senders::note(conn, &heard).await?;
    let mut opened = open_runs(conn, openings).await?.into_iter();
    let outcome = |reply: Option<_>| reply.map(Accepted::Settled).or_else(|| opened.next());
    Ok(replies.into_iter().filter_map(outcome).collect())
}

async fn open_runs(conn: &mut Conn, openings: Vec<Opening<'_>>) -> sqlx::Result<Vec<Accepted>> {
    if openings.is_empty() {
        return Ok(Vec::new());
    }
    let runs: Vec<_> = openings.iter().map(|it| (&it.subject.run, it.wait)).collect();
    let claims = jobs::open_runs_held(conn, &runs).await?;
    let waiting = openings.iter().zip(&claims).filter(|(_, claim)| claim.is_none());
    let overtakes = waiting
        .filter_map(|(it, _)| overtake::job_for(&it.subject.run, it.subject.person.zone, it.wait));
    queue::jobs::send(conn, &overtakes.collect::<Vec<_>>()).await?;

    let runs: Vec<_> = runs.into_iter().map(|(run, _)| run).collect();
    let texts: Vec<_> = runs.iter().map(|run| Text::marked(&run.request, run.untrusted)).collect();
    let rows: Vec<_> = (openings.iter().zip(&runs).zip(&texts))
        .map(|((opening, run), text)| Row {
            message: NewMessage::of_run(run, MessageKind::Text, text, run.said_at),
            provider_id: Some(opening.provider_id),
        })
        .collect();
    let messages = messages::insert(conn, &rows).await?;

    let mut accepted = Vec::new();
    for ((opening, claim), message) in openings.into_iter().zip(claims).zip(messages) {
        let Opening { subject, attached, at, .. } = opening;
        for file in attached {
            media::insert(conn, message, &file.location, &file.content_type, at).await?;
        }
        accepted.push(Accepted::Opened(subject, claim));
    }
    Ok(accepted)
}
