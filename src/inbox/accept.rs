//! Admits a text, and commits it with its run and its job in one transaction. A text that is
//! turned away is noted too, so that catch-up does not bring it back.

use chrono::{DateTime, Utc};
use uuid::Uuid;

use super::{
    Arrival, attachments,
    rate::{self, Pace},
    route, sender,
};
use crate::{
    actions::link,
    channels::{Inbound, Keyword, Reaction},
    commands::Link,
    domain::{Channel, MessageKind, Person, Run, RunKind, Text},
    outbox::{self, NewMessage, Part},
    queue,
    services::Services,
    store::{self, Conn, addresses, arrivals, jobs::Claim, media, messages, threads},
};

const TOO_FAST: &str = "You are texting faster than I can take, so I missed that one and will \
                        miss any more for a moment. Please wait a minute and send it again.";

pub enum Accepted {
    /// The caller holds the run's job.
    Ours(Run, Claim),
    /// There is nothing for the caller to do but return this reply, which is often empty.
    Settled(Vec<Part>),
}

const NO_REPLY: Accepted = Accepted::Settled(Vec::new());

pub async fn accept(
    services: &Services,
    inbound: &Inbound,
    arrival: Arrival,
) -> anyhow::Result<Accepted> {
    let mut tx = services.pool.begin().await?;
    let now = services.clock.now();
    let said_at = inbound.sent_at.map_or(now, |sent_at| sent_at.min(now));
    if let Some(code) = Link::code_in(&inbound.body).filter(|_| !inbound.forwarded) {
        link::redeem(&mut tx, code, &inbound.from, now).await?;
    }
    let person = sender::admit(&mut tx, services, inbound, arrival).await?;
    let mut intake = Intake { conn: &mut tx, services, inbound, arrival, now, said_at };
    let accepted = match person {
        Some(person) => intake.take(&person).await?,
        None => intake.ignore_stranger().await?,
    };
    tx.commit().await?;
    Ok(accepted)
}

/// One text on its way in.
struct Intake<'a> {
    conn: &'a mut Conn,
    services: &'a Services,
    inbound: &'a Inbound,
    arrival: Arrival,
    now: DateTime<Utc>,
    said_at: DateTime<Utc>,
}

impl Intake<'_> {
    async fn take(&mut self, person: &Person) -> anyhow::Result<Accepted> {
        let Inbound { provider_id, from, to, .. } = self.inbound;
        if arrivals::is_known(self.conn, provider_id).await? {
            let reply = store::outbox::inline_reply(self.conn, person.id, provider_id).await?;
            return Ok(Accepted::Settled(reply));
        }
        let opted_out =
            addresses::heard_from(self.conn, person.id, from, to.as_ref(), self.said_at).await?;
        if let Some(consents) = self.inbound.consent(opted_out) {
            return Ok(self.note_keyword(person, consents).await?);
        }
        // Only someone who has unblocked the bot can write to it.
        if opted_out && from.channel() == Channel::Telegram {
            addresses::set_consent(self.conn, person.id, from, true, self.now).await?;
        }
        if self.is_reaction(person).await? {
            return Ok(self.pass_over().await?);
        }
        let pace = match self.arrival {
            Arrival::Operator | Arrival::Backlog => Pace::Fine,
            Arrival::Webhook | Arrival::Update => {
                let limit = self.services.config.rate_limit_per_minute;
                rate::count(self.conn, person.id, limit, self.now).await?
            }
        };
        match pace {
            Pace::Fine => self.open_run(person).await,
            Pace::TooFast => Ok(self.warn_of_pace(person).await?),
            Pace::StillTooFast => Ok(self.pass_over().await?),
        }
    }

    async fn is_reaction(&mut self, person: &Person) -> sqlx::Result<bool> {
        Ok(match Reaction::read(self.inbound) {
            Some(Reaction::Possible(quote)) => {
                arrivals::quotable(self.conn, person.id).await?.iter().any(|it| quote.is_of(it))
            }
            Some(Reaction::Certain) => true,
            None => false,
        })
    }

    async fn open_run(&mut self, person: &Person) -> anyhow::Result<Accepted> {
        let inbound = self.inbound;
        let body = match inbound.keyword {
            Some(Keyword::Help) => "/help".to_owned(),
            // With these words in front, an outsider's text is no command, code or shortcut.
            _ if inbound.forwarded => format!("[Forwarded] {}", inbound.body),
            _ => inbound.body.clone(),
        };
        let quoted = match &inbound.quotes {
            Some(provider_id) => arrivals::quoted(self.conn, person.id, provider_id).await?,
            None => None,
        };
        let thread = quoted.as_ref().map(|quoted| quoted.thread);
        let body = Text::marked(body, inbound.forwarded);
        let route = route::route(self.conn, self.services, person, &body, thread).await?;
        let attached = if route.kind == RunKind::Text { &inbound.media[..] } else { &[] };
        let run = Run {
            id: Uuid::now_v7().into(),
            person: person.id,
            thread: route.thread,
            address: inbound.from.clone(),
            kind: route.kind,
            request: match attached {
                [] => route.request,
                _ => attachments::mark_pending(&route.request),
            },
            agent: route.agent,
            untrusted: inbound.forwarded,
            said_at: self.said_at,
            quotes: quoted.map(|quoted| quoted.id),
        };
        let claim = queue::open_run_held(self.conn, &run).await?;
        let text = Text::marked(&run.request, run.untrusted);
        let message = NewMessage::of_run(&run, MessageKind::Text, &text, self.said_at);
        let message = messages::insert(self.conn, &message, Some(&inbound.provider_id)).await?;
        for file in attached {
            media::insert(self.conn, message, &file.location, &file.content_type, self.now).await?;
        }
        tracing::info!(run = %run.id, person = %person.id, "accepted a text");
        Ok(claim.map_or(NO_REPLY, |claim| Accepted::Ours(run, claim)))
    }

    /// Twilio has answered the keyword already. It is stored for the operator to see.
    async fn note_keyword(&mut self, person: &Person, consents: bool) -> sqlx::Result<Accepted> {
        let inbound = self.inbound;
        addresses::set_consent(self.conn, person.id, &inbound.from, consents, self.said_at).await?;
        tracing::info!(person = %person.id, "opted {}", if consents { "back in" } else { "out" });
        let message = NewMessage {
            person: person.id,
            thread: threads::main(self.conn, person.id).await?,
            run: None,
            kind: MessageKind::Text,
            address: &inbound.from,
            text: &Text::trusted(&inbound.body),
            sent_at: self.said_at,
        };
        messages::insert(self.conn, &message, Some(&inbound.provider_id)).await.map(|_| NO_REPLY)
    }

    async fn warn_of_pace(&mut self, person: &Person) -> sqlx::Result<Accepted> {
        self.pass_over().await?;
        let notice = NewMessage {
            person: person.id,
            thread: threads::main(self.conn, person.id).await?,
            run: None,
            kind: MessageKind::Notice,
            address: &self.inbound.from,
            text: &Text::trusted(TOO_FAST),
            sent_at: self.now,
        };
        match self.arrival {
            Arrival::Webhook => {
                outbox::post_inline(self.conn, &notice).await.map(Accepted::Settled)
            }
            _ => outbox::post(self.conn, &notice).await.map(|()| NO_REPLY),
        }
    }

    async fn ignore_stranger(&mut self) -> sqlx::Result<Accepted> {
        // People know their own number, but Telegram shows them their id nowhere.
        let from = &self.inbound.from;
        let address = (from.channel() == Channel::Telegram).then(|| from.to_string());
        tracing::info!(address, "ignored a text from a sender who is not allowed");
        self.pass_over().await
    }

    async fn pass_over(&mut self) -> sqlx::Result<Accepted> {
        if self.inbound.from.channel().is_twilio() {
            arrivals::pass_over(self.conn, &self.inbound.provider_id, self.said_at).await?;
        }
        Ok(NO_REPLY)
    }
}
