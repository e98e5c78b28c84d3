//! Past messages for models, except those that would reveal a fact the person had us forget.

use std::cmp::Reverse;

use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::types::Json;

use crate::{
    base::{MessageId, MessageKind, Thread, ThreadId},
    db::{Conn, by_place},
};

pub struct Past {
    pub id: MessageId,
    pub kind: MessageKind,
    pub body: String,
    pub untrusted: bool,
    pub sent_at: DateTime<Utc>,
    pub asks_a_question: bool,
    /// The specialist that wrote it, or that asked its question.
    pub agent: Option<String>,
    /// The approval codes that it asks for, which `body` leaves out.
    pub codes: Vec<String>,
    /// The ids of what it showed, one a line.
    pub mentions: Option<String>,
}

/// The newest `most` messages of a thread that its summary does not cover.
#[derive(Clone, Copy, Serialize)]
pub struct Span {
    pub(super) thread: ThreadId,
    after: MessageId,
    /// Where a second page begins.
    before: MessageId,
    most: usize,
}

impl Span {
    pub fn of(thread: &Thread, most: usize) -> Self {
        let (after, before) = (thread.summarised_through, MessageId(i64::MAX));
        Self { thread: thread.id, after, before, most }
    }
}

/// The messages of each span, oldest first. Texts that still await their answer are not history
/// yet. Commands never are, as they show other threads and skills, nor are cancelled requests,
/// which a model might take up again.
pub async fn recent(conn: &mut Conn, spans: &[Span]) -> sqlx::Result<Vec<Vec<Past>>> {
    let mut each = Vec::with_capacity(spans.len());
    for (span, mut page) in spans.iter().zip(pages(conn, spans).await?) {
        let (mut past, mut most) = (Vec::new(), span.most);
        loop {
            let last_of_full_page = page.get(most - 1).map(|(last, _)| last.id);
            past.extend(
                page.into_iter().filter_map(|(it, is_left_out)| (!is_left_out).then_some(it)),
            );
            let Some(before) = last_of_full_page.filter(|_| past.len() < span.most) else { break };
            // Doubled, so that a long run of commands takes few pages.
            most *= 2;
            page = pages(conn, &[Span { before, most, ..*span }])
                .await?
                .into_iter()
                .flatten()
                .collect();
        }
        past.truncate(span.most);
        past.reverse();
        each.push(past);
    }
    Ok(each)
}

/// The newest messages of each span, newest first, each with whether it is left out of history.
async fn pages(conn: &mut Conn, spans: &[Span]) -> sqlx::Result<Vec<Vec<(Past, bool)>>> {
    // Few are left out, and looking up each message's own run would double the cost.
    let rows = sqlx::query!(
        r#"with page as (
               select ordinality as place, message.*
               from rows from (jsonb_to_recordset($1) as (thread bigint, after bigint, before bigint,
                                                          most bigint)) with ordinality span,
               lateral (
                   select id, run_id, kind, coalesce(redacted, body) as body, untrusted, sent_at, agent,
                          codes, mentions, (question = 'open') is true as asks
                   from messages
                   where thread_id = thread and id > after and id < before and kind <> 'acknowledgement'
                   order by id desc limit most) message),
           their as (select array_agg(run_id) as runs from page)
           select place as "place!", id as "id!: MessageId", kind as "kind!: MessageKind",
                  body as "body!", untrusted as "untrusted!", sent_at as "sent_at!",
                  asks as "asks!", agent, codes as "codes!", mentions,
                  (run_id in (
                      select id from runs where id = any((select runs from their)::uuid[])
                          and (state in ('open', 'cancelled') or kind = 'command') is true
                      union all
                      select run_id from hidden_runs where run_id = any((select runs from their)::uuid[])
                  )) is true as "is_left_out!"
           from page"#,
        Json(spans) as _,
    )
    .map(|it| {
        let past = Past {
            id: it.id,
            kind: it.kind,
            body: it.body,
            untrusted: it.untrusted,
            sent_at: it.sent_at,
            asks_a_question: it.asks,
            agent: it.agent,
            codes: it.codes,
            mentions: it.mentions,
        };
        (it.place, (past, it.is_left_out))
    })
    .fetch_all(conn)
    .await?;
    let mut each = by_place(spans.len(), rows);
    each.iter_mut().for_each(|page| page.sort_unstable_by_key(|(message, _)| Reverse(message.id)));
    Ok(each)
}

/// Never a command or its reply, which may hold a code.
pub async fn find(conn: &mut Conn, thread: ThreadId, id: MessageId) -> sqlx::Result<Option<Past>> {
    sqlx::query_as!(
        Past,
        r#"select id, kind as "kind: _", coalesce(redacted, body) as "body!", untrusted, sent_at,
                  (question = 'open') is true as "asks_a_question!", agent, codes, mentions
           from messages message
           where thread_id = $1 and id = $2
             and id > (select cleared_through from threads where id = $1)
             and not exists(select from hidden_runs where run_id = message.run_id)
             and not exists(select from runs where id = message.run_id and kind = 'command')"#,
        thread.0,
        id.0,
    )
    .fetch_optional(conn)
    .await
}

/// Those of `ids` that a search of the thread may find, in the same order.
pub async fn among(conn: &mut Conn, thread: ThreadId, ids: &[i64]) -> sqlx::Result<Vec<Past>> {
    sqlx::query_as!(
        Past,
        r#"select id as "id!: MessageId", kind as "kind!: MessageKind", body as "body!",
                  untrusted as "untrusted!", sent_at as "sent_at!",
                  (question = 'open') is true as "asks_a_question!", agent as "agent?",
                  codes as "codes!", mentions as "mentions?"
           from searchable_messages where thread_id = $1 and id = any($2)
           order by array_position($2, id)"#,
        thread.0,
        ids,
    )
    .fetch_all(conn)
    .await
}
