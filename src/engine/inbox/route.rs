//! Decides which thread and agent a text belongs to, and whether it waits its turn there.

use anyhow::Context;
use chrono::{DateTime, TimeDelta, Utc};

use crate::{
    base::{Person, RunKind, Tag, Text, Thread, ThreadId},
    db::Conn,
    engine::{
        command,
        conversation::{LastWord, MOST_OPEN, threads},
        services::Services,
        tool::{ApprovalText, approvals},
    },
};

/// This soon after a question any text answers it. Later only a short one does.
const ANY_ANSWER_WITHIN: TimeDelta = TimeDelta::minutes(15);
const SHORT_ANSWER_WITHIN: TimeDelta = TimeDelta::days(1);
const MOST_WORDS_IN_SHORT_ANSWER: usize = 5;

#[derive(Clone, Copy)]
pub struct Sender<'a> {
    pub person: &'a Person,
    /// Their open threads, the main one first.
    pub open: &'a [Thread],
}

pub struct Route {
    pub thread: ThreadId,
    pub kind: RunKind,
    /// The text without the tags that routed it.
    pub request: String,
    /// The primary agent that it asked for.
    pub agent: Option<String>,
}

/// `quoted` is the thread of the message that the text replies to, which counts as a tag would.
pub async fn route(
    conn: &mut Conn,
    services: &Services,
    sender: Sender<'_>,
    text: &Text,
    quoted: Option<ThreadId>,
) -> anyhow::Result<Route> {
    let now = services.clock.now();
    let Sender { person, open } = sender;
    let main = open.first().context("a person has no main thread")?;
    let to = |thread, kind, request: &str| Route {
        thread,
        kind,
        request: request.trim().to_owned(),
        agent: None,
    };
    let quoted = open.iter().find(|it| Some(it.id) == quoted);
    // An outsider's words choose no thread, and answer no command's questions.
    if text.untrusted {
        return Ok(to(quoted.unwrap_or(main).id, RunKind::Text, &text.body));
    }

    let text = text.body.as_str();
    let started;
    let (tagged, request) = match Tag::of_thread(text) {
        None => (quoted, text.trim().to_owned()),
        Some(tag) => match open.iter().find(|it| Some(it.number) == Tag::number(tag.name)) {
            Some(thread) => (Some(thread), tag.rest()),
            None => {
                started = start(conn, person, &tag, now).await?;
                // Code answers a wrong tag with what exists, as it would a wrong command.
                let Some(thread) = &started else { return Ok(to(main.id, RunKind::Command, text)) };
                (Some(thread), tag.rest())
            }
        },
    };
    let addressed = tagged.unwrap_or(main).id;
    if let Some(tag) = Tag::opening(&request).filter(|tag| !Tag::is_of_thread(tag.name)) {
        return Ok(match (services.library.primary(tag.name), tag.rest()) {
            (None, _) => to(addressed, RunKind::Command, &request),
            (Some(_), rest) if command::is_command(&rest) => to(addressed, RunKind::Command, &rest),
            (Some(agent), rest) => match thread_asking(conn, services, person, &rest, now).await? {
                Some(thread) => to(thread, RunKind::Approval, &rest),
                None => {
                    Route { agent: Some(agent.name.clone()), ..to(addressed, RunKind::Text, &rest) }
                }
            },
        });
    }
    if command::is_command(&request) || services.abilities().command_in_words(&request).is_some() {
        return Ok(to(addressed, RunKind::Command, &request));
    }
    if let Some(thread) = thread_asking(conn, services, person, &request, now).await? {
        return Ok(to(thread, RunKind::Approval, &request));
    }

    let thread = match tagged {
        Some(thread) => thread,
        None if open.len() == 1 => main,
        None => continued(conn, services, sender, &request, now).await?.unwrap_or(main),
    };
    Ok(to(
        thread.id,
        if thread.is_in_dialogue(now) { RunKind::Command } else { RunKind::Text },
        &request,
    ))
}

/// Starts the thread that `tag` names, if that is the next one free and there is work for it.
async fn start(
    conn: &mut Conn,
    person: &Person,
    tag: &Tag<'_>,
    now: DateTime<Utc>,
) -> sqlx::Result<Option<Thread>> {
    let Some(number) = Tag::number(tag.name).filter(|_| !command::is_command(&tag.rest())) else {
        return Ok(None);
    };
    match threads::start_numbered(conn, person.id, number, MOST_OPEN.into(), now).await? {
        Some(id) => threads::get(conn, id).await.map(Some),
        None => Ok(None),
    }
}

/// The thread whose request for approval `text` answers. A text that holds a live code counts even
/// if its meaning is unclear, so that the code reaches no prompt.
async fn thread_asking(
    conn: &mut Conn,
    services: &Services,
    person: &Person,
    text: &str,
    now: DateTime<Utc>,
) -> sqlx::Result<Option<ThreadId>> {
    let ApprovalText { codes, decisions } = ApprovalText::read(text);
    if codes.is_empty() {
        return Ok(None);
    }
    let issued = approvals::issued(conn, person.id, &codes, now).await?;
    let named = issued.iter().find(|call| codes.contains(&call.code));
    let asking = match decisions {
        // A code that was never issued may be a typo for a waiting one.
        Some(_) => named.or(issued.first()),
        None if services.abilities().shortcut(text, now, person.zone).is_some() => None,
        None => issued.iter().find(|call| call.is_waiting && codes.contains(&call.code)),
    };
    Ok(asking.map(|call| call.thread))
}

/// The thread that last texted, if `text` is a shortcut or answers its question.
async fn continued<'a>(
    conn: &mut Conn,
    services: &Services,
    Sender { person, open }: Sender<'a>,
    text: &str,
    now: DateTime<Utc>,
) -> sqlx::Result<Option<&'a Thread>> {
    let Some(last) = threads::last_word(conn, person.id).await? else { return Ok(None) };
    let shortcut = services.abilities().shortcut(text, now, person.zone);
    let is_shortcut = shortcut.is_some_and(|it| it.meaning().follows_the_last_thread());
    let thread = open.iter().find(|thread| thread.id == last.thread);
    Ok(thread
        .filter(|thread| thread.is_in_dialogue(now) || is_shortcut || answers(text, &last, now)))
}

fn answers(text: &str, last: &LastWord, now: DateTime<Utc>) -> bool {
    let is_short = text.split_whitespace().count() <= MOST_WORDS_IN_SHORT_ANSWER;
    let within = if is_short { SHORT_ANSWER_WITHIN } else { ANY_ANSWER_WITHIN };
    last.asks_a_question && !last.answers_command && now - last.sent_at <= within
}
