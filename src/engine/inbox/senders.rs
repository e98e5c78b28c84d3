//! The state of a sender that is read and updated when their text arrives.

use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::types::Json;

use crate::{
    base::{Address, PersonId, Run},
    db::Conn,
};

#[derive(Serialize)]
pub struct Sending<'a> {
    pub from: &'a Address,
    pub provider_id: &'a str,
}

pub struct SenderState {
    pub person: PersonId,
    /// Whether this same text was already stored or rejected.
    pub is_repeat: bool,
    pub opted_out: bool,
    pub allowance: Allowance,
    pub streak: Streak,
    pub last_text: Option<LastText>,
    /// When we last wrote to them.
    pub last_said_at: Option<DateTime<Utc>>,
}

/// How much of their rate limit a person has used.
#[derive(Clone, Copy, Serialize)]
pub struct Allowance {
    /// Their own limit, where the operator has set one.
    pub per_minute: Option<i32>,
    /// When their allowance of texts is full again, and when that of commands is.
    pub refilled_at: Option<DateTime<Utc>>,
    pub commands_refilled_at: Option<DateTime<Utc>>,
    /// Whether they have been told of a refusal since the last text that was taken.
    pub warned: bool,
}

/// The signs that a machine is answering us.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Streak {
    /// How often in a row their last text has come.
    pub repeats: i32,
    /// How many texts in a row came right after a message of ours.
    pub quick_turns: i32,
    /// When they were told that we stop answering.
    pub stopped_at: Option<DateTime<Utc>>,
}

pub struct LastText {
    pub body: String,
    pub sent_at: DateTime<Utc>,
    /// Whether we have written since.
    pub was_followed: bool,
    /// Whether its run called a tool. That is looked up only during a streak.
    pub led_to_work: bool,
}

/// One for each text, or `None` where its address is nobody's.
pub async fn states(
    conn: &mut Conn,
    texts: &[Sending<'_>],
) -> sqlx::Result<Vec<Option<SenderState>>> {
    sqlx::query!(
        r#"select person_id as "person?", is_repeat as "is_repeat?", opted_out as "opted_out?",
                  rate_limit, rate_refilled_at, commands_refilled_at, rate_warned as "rate_warned?",
                  repeats as "repeats?", quick_turns as "quick_turns?", loop_stopped_at,
                  theirs.body as "last_text?", theirs.sent_at as "last_text_at?",
                  ours.sent_at as "last_said_at?", (ours.id > theirs.id) is true as "was_followed!",
                  case when repeats > 1 or quick_turns > 0 then (select count(tool) > 0
                           from journal where run_id = theirs.run_id)
                  end is true as "led_to_work!"
           from rows from (jsonb_to_recordset($1) as ("from" text, provider_id text))
               with ordinality sent
           left join lateral (
               select person_id, opted_out_at is not null as opted_out,
                      rate_limit, rate_refilled_at, commands_refilled_at, rate_warned,
                      repeats, quick_turns, loop_stopped_at,
                      exists(select from messages where provider_id = sent.provider_id)
                          or exists(select from passed_over where provider_id = sent.provider_id)
                          as is_repeat
               from addresses, lateral (select * from people where id = person_id limit 1) person
               where address = sent."from" limit 1) sender on true
           -- A range, so that only the index by person gives this order, and never the primary key.
           left join lateral (
               select id, run_id, body, sent_at from messages
               where person_id between sender.person_id and sender.person_id and kind = 'text'
               order by person_id desc, id desc limit 1) theirs on true
           left join lateral (
               select id, sent_at from messages
               where person_id between sender.person_id and sender.person_id and kind <> 'text'
               order by person_id desc, id desc limit 1) ours on true
           order by ordinality"#,
        Json(texts) as _,
    )
    .map(|row| {
        let last_text = row.last_text.zip(row.last_text_at).map(|(body, sent_at)| LastText {
            body,
            sent_at,
            was_followed: row.was_followed,
            led_to_work: row.led_to_work,
        });
        Some(SenderState {
            person: row.person?.into(),
            is_repeat: row.is_repeat?,
            opted_out: row.opted_out?,
            allowance: Allowance {
                per_minute: row.rate_limit,
                refilled_at: row.rate_refilled_at,
                commands_refilled_at: row.commands_refilled_at,
                warned: row.rate_warned?,
            },
            streak: Streak {
                repeats: row.repeats?,
                quick_turns: row.quick_turns?,
                stopped_at: row.loop_stopped_at,
            },
            last_text,
            last_said_at: row.last_said_at,
        })
    })
    .fetch_all(conn)
    .await
}

/// How many of the person's texts the rate limit is holding back, or how many of their commands
/// and approval codes.
pub async fn held_back(conn: &mut Conn, person: PersonId, commands: bool) -> sqlx::Result<i32> {
    sqlx::query_scalar!(
        r#"select count(*)::integer as "count!" from runs
           where thread_id = any(array(select id from threads where person_id = $1))
             and state = 'open' and was_delayed and (kind in ('command', 'approval')) = $2
             and (select read_ct = 0 and vt > clock_timestamp()
                  from pgmq.q_jobs where msg_id = job_id)"#,
        person.0,
        commands,
    )
    .fetch_one(conn)
    .await
}

/// A person texted our address `to` from theirs, and was left with `allowance`.
#[derive(Serialize)]
pub struct Heard<'a> {
    pub person: PersonId,
    pub from: &'a Address,
    pub to: Option<&'a Address>,
    pub at: DateTime<Utc>,
    #[serde(flatten)]
    pub allowance: Allowance,
    #[serde(flatten)]
    pub streak: Streak,
}

/// Takes at most one for each person.
pub async fn note(conn: &mut Conn, heard: &[Heard<'_>]) -> sqlx::Result<()> {
    sqlx::query!(
        r#"with heard as (
               select * from jsonb_to_recordset($1) as heard(
                   person bigint, "from" text, "to" text, at timestamptz,
                   refilled_at timestamptz, commands_refilled_at timestamptz, warned boolean,
                   repeats integer, quick_turns integer, stopped_at timestamptz)),
           counted as (
               update people set (rate_refilled_at, commands_refilled_at, rate_warned,
                                  repeats, quick_turns, loop_stopped_at) =
                   (select refilled_at, heard.commands_refilled_at, warned,
                           heard.repeats, heard.quick_turns, stopped_at
                    from heard where person = id)
               where id = any(array(select person from heard)))
           update addresses set (our_address, last_heard_at) =
               (select coalesce("to", our_address), greatest(at, last_heard_at)
                from heard where "from" = address)
           where address = any(array(select "from" from heard))"#,
        Json(heard) as _,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// The texts that were refused at a daily cap, counted from `since`.
pub struct Refusals {
    pub count: i32,
    pub since: DateTime<Utc>,
}

/// Counts the text of `run`, once. A count that began before `expired` starts afresh.
pub async fn count_refusal(
    conn: &mut Conn,
    run: &Run,
    now: DateTime<Utc>,
    expired: DateTime<Utc>,
) -> sqlx::Result<Refusals> {
    sqlx::query_as!(
        Refusals,
        r#"update people
           set cap_refusals = case when cap_refused_run = $2 then cap_refusals
                                   when cap_refusals_since > $4 then cap_refusals + 1 else 1 end,
               cap_refusals_since = case when cap_refusals_since > $4 then cap_refusals_since
                                         else $3 end,
               cap_refused_run = $2
           where id = $1 returning cap_refusals as count, cap_refusals_since as "since!""#,
        run.person.0,
        run.id.0,
        now,
        expired,
    )
    .fetch_one(conn)
    .await
}
