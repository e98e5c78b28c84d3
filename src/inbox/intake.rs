//! Decides what becomes of one text from someone who may send it. A text that is turned away is
//! noted too, so that catch-up does not bring it back.

use anyhow::Result;
use chrono::{DateTime, Utc};
use uuid::Uuid;

use super::{
    Arrival,
    accept::Incoming,
    attachments,
    rate::{self, Pace},
    route::{self, Sender},
};
use crate::{
    channels::{Inbound, Keyword, Media, Reaction},
    domain::{Channel, MessageKind, Person, Run, RunKind, Text, Thread},
    outbox::{self, NewMessage, Part, Posting},
    store::{
        self, Conn, addresses, arrivals,
        messages::{self, Row},
        senders::{Heard, Standing},
        threads,
    },
    tools::Subject,
};

const TOO_FAST: &str = "You are texting faster than I can take, so I missed that one and will \
                        miss any more for a moment. Please wait a minute and send it again.";

pub enum Verdict<'a> {
    Opens(Opening<'a>),
    /// All that it needs has been written, and this is the reply.
    Settled(Vec<Part>),
}

/// A run that has yet to be stored, and its text.
pub struct Opening<'a> {
    pub subject: Box<Subject>,
    pub provider_id: &'a str,
    pub attached: &'a [Media],
    pub at: DateTime<Utc>,
}

const NO_REPLY: Verdict = Verdict::Settled(Vec::new());

pub struct Intake<'a, 'c> {
    conn: &'c mut Conn,
    text: &'a Incoming,
    person: Person,
    /// Their open threads, the main one first.
    open: Vec<Thread>,
    now: DateTime<Utc>,
    said_at: DateTime<Utc>,
}

impl<'a, 'c> Intake<'a, 'c> {
    pub fn new(conn: &'c mut Conn, text: &'a Incoming, person: Person, open: Vec<Thread>) -> Self {
        let now = text.services.clock.now();
        Self { conn, text, person, open, now, said_at: said_at(&text.inbound, now) }
    }

    /// Adds to `heard` unless the text is a repeat.
    pub async fn take(
        mut self,
        standing: &Standing,
        heard: &mut Vec<Heard<'a>>,
    ) -> Result<Verdict<'a>> {
        let Incoming { services, inbound, arrival } = self.text;
        let Inbound { provider_id, from, to, .. } = inbound;
        let (person, allowance) = (self.person.id, standing.allowance);
        if standing.is_repeat {
            let reply = store::outbox::inline_reply(self.conn, person, provider_id).await?;
            return Ok(Verdict::Settled(reply));
        }
        let hearing =
            heard.push_mut(Heard { person, from, to: to.as_ref(), at: self.said_at, allowance });
        if let Some(consents) = inbound.consent(standing.opted_out) {
            return Ok(self.note_keyword(consents).await?);
        }
        // Only someone who has unblocked the bot can write to it.
        if standing.opted_out && from.channel() == Channel::Telegram {
            addresses::set_consent(self.conn, person, from, true, self.now).await?;
        }
        if self.is_reaction().await? {
            return Ok(self.pass_over().await?);
        }
        let pace;
        (pace, hearing.allowance) = match arrival {
            Arrival::Operator | Arrival::Backlog => (Pace::Fine, allowance),
            Arrival::Webhook | Arrival::Update => {
                rate::count(allowance, services.config.rate_limit_per_minute, self.now)
            }
        };
        match pace {
            Pace::Fine => self.opening().await.map(Verdict::Opens),
            Pace::TooFast => Ok(self.warn_of_pace().await?),
            Pace::StillTooFast => Ok(self.pass_over().await?),
        }
    }

    async fn is_reaction(&mut self) -> sqlx::Result<bool> {
        Ok(match Reaction::read(&self.text.inbound) {
            Some(Reaction::Possible(quote)) => {
                let quotable = arrivals::quotable(self.conn, self.person.id).await?;
                quotable.iter().any(|it| quote.is_of(it))
            }
            Some(Reaction::Certain) => true,
            None => false,
        })
    }

    async fn opening(self) -> Result<Opening<'a>> {
        let Self { conn, text: Incoming { services, inbound, .. }, person, open, now, said_at } =
            self;
        let body = match inbound.keyword {
            Some(Keyword::Help) => "/help".to_owned(),
            // With these words in front, an outsider's text is no command, code or shortcut.
            _ if inbound.forwarded => format!("[Forwarded] {}", inbound.body),
            _ => inbound.body.clone(),
        };
        let quoted = match &inbound.quotes {
            Some(provider_id) => arrivals::quoted(conn, person.id, provider_id).await?,
            None => None,
        };
        let thread = quoted.as_ref().map(|quoted| quoted.thread);
        let body = Text::marked(body, inbound.forwarded);
        let sender = Sender { person: &person, open: &open };
        let route = route::route(conn, services, sender, &body, thread).await?;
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
            said_at,
            quotes: quoted.map(|quoted| quoted.id),
        };
        let thread = match open.into_iter().find(|thread| thread.id == run.thread) {
            Some(thread) => thread,
            None => threads::get(conn, run.thread).await?,
        };
        let subject = Box::new(Subject { run, person, thread });
        Ok(Opening { subject, provider_id: &inbound.provider_id, attached, at: now })
    }

    /// Twilio has answered the keyword already. It is stored for the operator to see.
    async fn note_keyword(self, consents: bool) -> sqlx::Result<Verdict<'a>> {
        let (inbound, person) = (&self.text.inbound, self.person.id);
        addresses::set_consent(self.conn, person, &inbound.from, consents, self.said_at).await?;
        tracing::info!(%person, "opted {}", if consents { "back in" } else { "out" });
        let message = NewMessage {
            person,
            thread: threads::main(self.conn, person).await?,
            run: None,
            kind: MessageKind::Text,
            address: &inbound.from,
            text: &Text::trusted(&inbound.body),
            sent_at: self.said_at,
        };
        let row = Row { message, provider_id: Some(&inbound.provider_id) };
        messages::insert(self.conn, &[row]).await.map(|_| NO_REPLY)
    }

    async fn warn_of_pace(mut self) -> sqlx::Result<Verdict<'a>> {
        self.pass_over().await?;
        let message = NewMessage {
            person: self.person.id,
            thread: threads::main(self.conn, self.person.id).await?,
            run: None,
            kind: MessageKind::Notice,
            address: &self.text.inbound.from,
            text: &Text::trusted(TOO_FAST),
            sent_at: self.now,
        };
        let notice = Posting { message, inline: self.text.arrival == Arrival::Webhook };
        let inline = outbox::post_all(self.conn, &[notice]).await?;
        Ok(Verdict::Settled(inline.into_iter().flatten().collect()))
    }

    async fn pass_over(&mut self) -> sqlx::Result<Verdict<'a>> {
        pass_over(self.conn, &self.text.inbound, self.now).await.map(|()| NO_REPLY)
    }
}

pub async fn ignore_stranger(conn: &mut Conn, text: &Incoming) -> sqlx::Result<()> {
    // People know their own number, but Telegram shows them their id nowhere.
    let from = &text.inbound.from;
    let address = (from.channel() == Channel::Telegram).then(|| from.to_string());
    tracing::info!(address, "ignored a text from a sender who is not allowed");
    pass_over(conn, &text.inbound, text.services.clock.now()).await
}

async fn pass_over(conn: &mut Conn, inbound: &Inbound, now: DateTime<Utc>) -> sqlx::Result<()> {
    if inbound.from.channel().is_twilio() {
        arrivals::pass_over(conn, &inbound.provider_id, said_at(inbound, now)).await?;
    }
    Ok(())
}

fn said_at(inbound: &Inbound, now: DateTime<Utc>) -> DateTime<Utc> {
    inbound.sent_at.map_or(now, |sent_at| sent_at.min(now))
}
