//! Decides what becomes of one text from someone who may send it. A text that is turned away is
//! noted too, so that catch-up does not bring it back.

use std::time::Duration;

use anyhow::Result;
use chrono::{DateTime, Utc};
use uuid::Uuid;

use super::{
    album, arrivals, attachments,
    auto_reply::{self, Candidate, Response},
    incoming::{Arrival, Incoming},
    rate::{self, MOST_WAITING},
    route::{self, Route, Sender},
    senders::{Allowance, Heard, SenderState, Streak},
};
use crate::{
    base::{
        MessageId, MessageKind, Person, Run, RunKind, Tag, Text, Thread, Words, clip, one_line,
    },
    channels::{Inbound, Keyword, Media, Reaction},
    db::Conn,
    engine::{
        command::{self, Meaning},
        conversation::{NewMessage, Row, messages, threads},
        outbox::{self, InlinePart, Posting},
        people::{Locked, addresses, language},
        run::Subject,
        services::Services,
        tool::{ApprovalText, quote},
    },
    when,
};

/// In characters, for a text quoted in a notice.
const LONGEST_EXCERPT: usize = 30;

pub enum Disposition<'a> {
    Opens(Opening<'a>),
    /// All that it needs has been written, and this is the reply.
    Settled(Vec<InlinePart>),
}

/// A run that has yet to be stored, and its text.
pub struct Opening<'a> {
    pub subject: Box<Subject>,
    pub services: &'a Services,
    /// `None` for a request from the operator, which any worker may take.
    pub provider_id: Option<&'a str>,
    pub attached: &'a [Media],
    pub album: Option<&'a str>,
    pub at: DateTime<Utc>,
    /// For how long the rate limit, or the rest of its album, holds it back.
    pub wait: Duration,
}

const NO_REPLY: Disposition = Disposition::Settled(Vec::new());

pub struct Intake<'a, 'c> {
    conn: &'c mut Locked,
    text: &'a Incoming,
    person: Person,
    /// Their open threads, the main one first.
    open: Vec<Thread>,
    now: DateTime<Utc>,
    said_at: DateTime<Utc>,
}

impl<'a, 'c> Intake<'a, 'c> {
    pub fn new(
        conn: &'c mut Locked,
        text: &'a Incoming,
        person: Person,
        open: Vec<Thread>,
    ) -> Self {
        let now = text.services.clock.now();
        Self { conn, text, person, open, now, said_at: said_at(&text.inbound, now) }
    }

    /// Adds to `heard` unless the text is a repeat.
    pub async fn take(
        mut self,
        state: &SenderState,
        heard: &mut Vec<Heard<'a>>,
    ) -> Result<Disposition<'a>> {
        let Incoming { inbound, arrival, .. } = self.text;
        let Inbound { provider_id, from, to, .. } = inbound;
        let &SenderState { person, allowance, streak, .. } = state;
        if state.is_repeat {
            let reply = outbox::inline_reply(self.conn, person, provider_id).await?;
            return Ok(Disposition::Settled(reply));
        }
        if self.person.language.code.is_none() {
            let config = &self.text.services.config;
            language::start_from_text(self.conn, config, &mut self.person, inbound).await?;
        }
        let hearing = heard.push_mut(Heard {
            person,
            from,
            to: to.as_ref(),
            at: self.said_at,
            allowance,
            streak,
        });
        if let Some(consents) = inbound.consent(state.opted_out) {
            return Ok(self.note_keyword(consents).await?);
        }

        if state.opted_out && from.channel().capabilities().opts_out_by_blocking {
            addresses::set_consent(self.conn, person, from, true, self.now).await?;
        }
        if self.is_reaction().await? {
            return Ok(self.pass_over().await?);
        }
        if let Some(notice) = self.asks_to_resend() {
            return Ok(self.refuse(notice).await?);
        }

        let (route, quotes) = self.route().await?;
        if *arrival == Arrival::Operator {
            return self.open(route, quotes, Duration::ZERO).await;
        }
        if route.kind == RunKind::Text
            && album::join(self.conn, person, self.text, &route.request, self.now).await?
        {
            return Ok(NO_REPLY);
        }
        let mut allowance = allowance;
        let turn = match arrival {
            Arrival::Webhook | Arrival::Update => {
                let (config, text) = (&self.text.services.config, (person, route.kind));
                rate::take_turn(self.conn, config, text, &mut allowance, self.now).await?
            }
            _ => Some(rate::Turn::default()),
        };
        let Some(turn) = turn else {
            hearing.allowance.warned = true;
            return Ok(self.refuse_overflow(&route, allowance.warned).await?);
        };
        let response;
        (response, hearing.streak) = self.judge(state, &route, turn);
        match response {
            Response::Answer => {
                hearing.allowance = Allowance { warned: false, ..allowance };
                self.open(route, quotes, turn.wait).await
            }
            Response::Stop(notice) => {
                tracing::warn!(%person, "stopped answering what looks like an auto-responder");
                Ok(self.refuse(notice).await?)
            }
            Response::Ignore => Ok(self.pass_over().await?),
        }
    }

    /// The notice for a text that was found too late to be taken as it was meant.
    fn asks_to_resend(&self) -> Option<Words> {
        let Incoming { inbound, arrival, .. } = self.text;
        let sent_at = || when::show(self.said_at, self.person.zone);
        if *arrival == Arrival::Expired {
            return Some(phrase!(texts_missed, until = sent_at()));
        }
        let body = inbound.body.as_str();
        let gives_an_order = || {
            command::is_command(body)
                || ApprovalText::read(body).decisions.is_some()
                || Tag::of_thread(body).or_else(|| Tag::opening(body)).is_some()
        };
        (self.text.is_untrusted() && !inbound.forwarded && gives_an_order())
            .then(|| phrase!(order_came_late, sent = sent_at()))
    }

    fn judge(&self, state: &SenderState, route: &Route, turn: rate::Turn) -> (Response, Streak) {
        let request = route.request.as_str();
        let abilities = self.text.services.abilities();
        let is_command = || {
            request.strip_prefix('/').and_then(|it| abilities.command(it)).is_some()
                || abilities.command_in_words(&self.person, request).is_some()
        };
        if route.kind == RunKind::Approval || (route.kind == RunKind::Command && is_command()) {
            return (Response::Answer, Streak::default());
        }
        let shortcut = abilities.shortcut_from(&self.person, request, self.said_at);
        let candidate = Candidate {
            request: self.text.inbound.media.is_empty().then_some(request),
            is_shortcut: shortcut.is_some_and(|it| it.meaning() != Meaning::BareAnswer),
            has_model: self.text.services.models.is_some(),
            said_at: self.said_at,
            turn,
        };
        auto_reply::judge(&self.text.services.config, state, &candidate)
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

    /// Also returns the message that the text quotes.
    async fn route(&mut self) -> Result<(Route, Option<MessageId>)> {
        let Incoming { services, inbound, .. } = self.text;
        let body = match inbound.keyword {
            Some(Keyword::Help) => "/help".to_owned(),
            // With these words in front, an outsider's text is no command, code or shortcut.
            _ if inbound.forwarded => format!("[Forwarded] {}", inbound.body),
            _ => inbound.body.clone(),
        };
        let quoted = match &inbound.quotes {
            Some(provider_id) => arrivals::quoted(self.conn, self.person.id, provider_id).await?,
            None => None,
        };
        let thread = quoted.as_ref().map(|quoted| quoted.thread);
        let body = Text::marked(body, self.text.is_untrusted());
        let sender = Sender { person: &self.person, open: &self.open };
        let route = route::route(self.conn, services, sender, &body, thread).await?;
        Ok((route, quoted.map(|quoted| quoted.id)))
    }

    async fn open(
        self,
        route: Route,
        quotes: Option<MessageId>,
        wait: Duration,
    ) -> Result<Disposition<'a>> {
        let Self { conn, text: text @ Incoming { inbound, .. }, person, open, now, said_at } = self;
        let attached = if route.kind == RunKind::Text { &inbound.media[..] } else { &[] };
        let album = inbound.album.as_deref().filter(|_| !attached.is_empty());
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
            untrusted: text.is_untrusted(),
            said_at,
            quotes,
        };
        let thread = match open.into_iter().find(|thread| thread.id == run.thread) {
            Some(thread) => thread,
            None => threads::get(conn, run.thread).await?,
        };
        let subject = Box::new(Subject { run, person, thread });
        Ok(Disposition::Opens(Opening {
            subject,
            services: &text.services,
            provider_id: Some(&inbound.provider_id),
            attached,
            album,
            at: now,
            wait: if album.is_some() { wait.max(album::WAIT) } else { wait },
        }))
    }

    /// The provider has answered the keyword already. It is stored for the operator to see.
    async fn note_keyword(self, consents: bool) -> sqlx::Result<Disposition<'a>> {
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
        let row = Row::received(message, Some(&inbound.provider_id));
        messages::insert(self.conn, &[row]).await.map(|_| NO_REPLY)
    }

    /// Of several texts in a row that find no room, only the first gets a notice.
    async fn refuse_overflow(
        mut self,
        route: &Route,
        is_told: bool,
    ) -> sqlx::Result<Disposition<'a>> {
        if is_told {
            return self.pass_over().await;
        }
        // Notices are history, which must hold no outsider's words and no code.
        let named: Words = match route.kind == RunKind::Text && !self.text.is_untrusted() {
            true => {
                format!("\"{}\"", quote(&clip(&one_line(&route.request), LONGEST_EXCERPT))).into()
            }
            false => phrase!(last_text),
        };
        let notice = phrase!(texts_overflow, count = MOST_WAITING, text = named);
        self.refuse(notice).await
    }

    async fn refuse(mut self, notice: Words) -> sqlx::Result<Disposition<'a>> {
        self.pass_over().await?;
        let message = NewMessage {
            person: self.person.id,
            thread: threads::main(self.conn, self.person.id).await?,
            run: None,
            kind: MessageKind::Notice,
            address: &self.text.inbound.from,
            text: &Text::trusted(notice),
            sent_at: self.now,
        };
        let notice =
            Posting { message, inline: self.text.arrival == Arrival::Webhook, notes: None };
        let inline = outbox::post_all(self.conn, &[notice]).await?;
        Ok(Disposition::Settled(inline.into_iter().flatten().collect()))
    }

    async fn pass_over(&mut self) -> sqlx::Result<Disposition<'a>> {
        pass_over(self.conn, &self.text.inbound, self.now).await.map(|()| NO_REPLY)
    }
}

pub async fn ignore_stranger(conn: &mut Conn, text: &Incoming) -> sqlx::Result<()> {
    // The log is then the only place where the operator can learn it.
    let from = &text.inbound.from;
    let address = from.channel().capabilities().hides_address.then(|| from.to_string());
    tracing::info!(address, "ignored a text from a sender who is not allowed");
    pass_over(conn, &text.inbound, text.services.clock.now()).await
}

async fn pass_over(conn: &mut Conn, inbound: &Inbound, now: DateTime<Utc>) -> sqlx::Result<()> {
    if inbound.from.channel().capabilities().has_log {
        arrivals::pass_over(conn, &inbound.provider_id, said_at(inbound, now)).await?;
    }
    Ok(())
}

fn said_at(inbound: &Inbound, now: DateTime<Utc>) -> DateTime<Utc> {
    inbound.sent_at.map_or(now, |sent_at| sent_at.min(now))
}
