//! Reminders, indexed by when each is next due.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use crate::{
    base::{Address, MessageId, PersonId, ThreadId, id},
    db::Conn,
    when::Schedule,
};

id!(ReminderId, i64);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum ReminderKind {
    /// Sends its text as it stands.
    Say,
    /// Starts a run with its text as the request. `workflow:NAME` runs that workflow.
    Prompt,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum ReminderState {
    Live,
    /// It waits for its person, or the contact who set it, to be let back in.
    Held,
    Paused,
    Done,
    Deleted,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reminder {
    pub id: ReminderId,
    pub person: PersonId,
    pub thread: ThreadId,
    pub address: Address,
    pub kind: ReminderKind,
    pub text: String,
    pub schedule: Json<Schedule>,
    /// The words that `schedule` was read from at `said_at`.
    pub phrase: String,
    pub said_at: DateTime<Utc>,
    pub state: ReminderState,
    pub next_at: DateTime<Utc>,
    pub fired_at: Option<DateTime<Utc>>,
    /// The reminder of which this is a snooze, a nag or an extra run.
    pub follows: Option<ReminderId>,
    /// `None` unless it repeats until done: then, how many texts have gone before this one.
    pub nags: Option<i16>,
    /// False if someone else chose the time, which then gives way to quiet hours.
    pub self_timed: bool,
    pub untrusted: bool,
    /// The contact who set it. It lasts only as long as the two agree.
    #[serde(default)]
    pub sender: Option<PersonId>,
    /// Whether the recipient has changed or snoozed it, and so pays in place of the sender.
    #[serde(default)]
    pub adopted: bool,
    pub version: i32,
}

impl Reminder {
    /// The reminder that the person set: this one, or the one that it follows.
    pub fn origin(&self) -> ReminderId {
        self.follows.unwrap_or(self.id)
    }

    pub fn is_task(&self) -> bool {
        self.kind == ReminderKind::Prompt
    }

    /// Who pays for its texts.
    pub fn payer(&self) -> PersonId {
        self.sender.filter(|_| !self.adopted).unwrap_or(self.person)
    }

    /// Whether [`current`] would list it.
    pub fn is_current(&self) -> bool {
        matches!(self.state, ReminderState::Live | ReminderState::Held | ReminderState::Paused)
    }
}

/// A checked query for whole reminders.
macro_rules! select {
    ($rest:literal, $($argument:expr),+ $(,)?) => {
        sqlx::query_as!(
            Reminder,
            r#"select id, person_id as person, thread_id as thread, address as "address: _",
                      kind as "kind: _", text, schedule as "schedule: _", phrase, said_at,
                      state as "state: _", next_at, fired_at, follows as "follows: _", nags,
                      self_timed, untrusted, sender_id as "sender: _", adopted, version
               from reminders "# + $rest,
            $($argument),+
        )
    };
}

/// Stores a new reminder. Its `id` and `version` are the database's to choose.
pub async fn insert(
    conn: &mut Conn,
    reminder: &Reminder,
    now: DateTime<Utc>,
) -> sqlx::Result<ReminderId> {
    sqlx::query_scalar!(
        r#"insert into reminders (person_id, thread_id, address, kind, text, schedule, phrase, said_at,
                                  state, next_at, follows, nags, self_timed, untrusted, created_at,
                                  sender_id, adopted)
           values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17)
           returning id as "id: ReminderId""#,
        reminder.person.0,
        reminder.thread.0,
        reminder.address.to_string(),
        reminder.kind as ReminderKind,
        reminder.text,
        &reminder.schedule as _,
        reminder.phrase,
        reminder.said_at,
        reminder.state as ReminderState,
        reminder.next_at,
        reminder.follows.map(|id| id.0),
        reminder.nags,
        reminder.self_timed,
        reminder.untrusted,
        now,
        reminder.sender.map(|id| id.0),
        reminder.adopted,
    )
    .fetch_one(conn)
    .await
}

/// Writes all that a person can change.
pub async fn save(conn: &mut Conn, reminder: &Reminder) -> sqlx::Result<()> {
    sqlx::query!(
        "update reminders
         set text = $2, schedule = $3, phrase = $4, said_at = $5, state = $6, next_at = $7,
             nags = $8, self_timed = $9, untrusted = $10, adopted = $11, version = version + 1
         where id = $1",
        reminder.id.0,
        reminder.text,
        &reminder.schedule as _,
        reminder.phrase,
        reminder.said_at,
        reminder.state as ReminderState,
        reminder.next_at,
        reminder.nags,
        reminder.self_timed,
        reminder.untrusted,
        reminder.adopted,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Notes that these have fired, each with its next time if it has one. No form is made stale.
pub async fn mark_fired(
    conn: &mut Conn,
    fired: &[(ReminderId, Option<DateTime<Utc>>)],
    now: DateTime<Utc>,
) -> sqlx::Result<()> {
    let (ids, times): (Vec<_>, Vec<_>) = fired.iter().map(|(id, next)| (id.0, *next)).unzip();
    sqlx::query!(
        "update reminders
         set fired_at = $3, next_at = coalesce(fired.next_at, reminders.next_at),
             state = case when fired.next_at is null then 'done' else state end
         from unnest($1::bigint[], $2::timestamptz[]) as fired (id, next_at)
         where reminders.id = fired.id",
        &ids,
        &times as _,
        now,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Notes that the reminder's present time stands for one at which it may have been sent already.
pub async fn set_in_doubt(conn: &mut Conn, id: ReminderId) -> sqlx::Result<()> {
    sqlx::query!("update reminders set in_doubt_at = next_at where id = $1", id.0)
        .execute(conn)
        .await
        .map(drop)
}

pub async fn is_in_doubt(conn: &mut Conn, id: ReminderId) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"select coalesce(in_doubt_at = next_at, false) as "it!" from reminders where id = $1"#,
        id.0
    )
    .fetch_one(conn)
    .await
}

/// One of the person's reminders, in any state.
pub async fn find(
    conn: &mut Conn,
    person: PersonId,
    id: ReminderId,
) -> sqlx::Result<Option<Reminder>> {
    select!("where person_id = $1 and id = $2", person.0, id.0).fetch_optional(conn).await
}

/// The person's live, held and paused reminders, soonest first.
pub async fn current(conn: &mut Conn, person: PersonId) -> sqlx::Result<Vec<Reminder>> {
    select!(
        "where person_id = $1 and state in ('live', 'held', 'paused') order by next_at, id",
        person.0
    )
    .fetch_all(conn)
    .await
}

/// The current reminders that a person has set for contacts.
pub async fn sent_by(conn: &mut Conn, sender: PersonId) -> sqlx::Result<Vec<Reminder>> {
    select!("where sender_id = $1 and state in ('live', 'held', 'paused') order by id", sender.0)
        .fetch_all(conn)
        .await
}

/// Whether this is the first of its person's reminders to be paused on `occasion`.
pub async fn is_first_paused(
    conn: &mut Conn,
    reminder: &Reminder,
    occasion: &str,
) -> sqlx::Result<bool> {
    sqlx::query!(
        "update reminders set pause_told = $3
         where id = $1 and not exists(select from reminders where person_id = $2 and pause_told = $3)",
        reminder.id.0,
        reminder.person.0,
        occasion,
    )
    .execute(conn)
    .await
    .map(|done| done.rows_affected() == 1)
}

/// Moves a reminder on to its next time, or ends it, without its having fired.
pub async fn pass_over(
    conn: &mut Conn,
    id: ReminderId,
    next_at: Option<DateTime<Utc>>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "update reminders set next_at = coalesce($2, next_at),
                              state = case when $2 is null then 'done' else state end
         where id = $1",
        id.0,
        next_at,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// The snoozes, nags and extra runs of a reminder that are still to come.
pub async fn follow_ups(conn: &mut Conn, origin: ReminderId) -> sqlx::Result<Vec<Reminder>> {
    select!("where follows = $1 and state in ('live', 'held', 'paused') order by id", origin.0)
        .fetch_all(conn)
        .await
}

/// The plain reminder that last went out in a thread, with any that went within the same minute.
pub async fn last_fired(conn: &mut Conn, thread: ThreadId) -> sqlx::Result<Vec<Reminder>> {
    select!(
        "where thread_id = $1 and kind = 'say' and fired_at > (
             select max(fired_at) - interval '1 minute' from reminders
             where thread_id = $1 and kind = 'say')
         order by fired_at, id",
        thread.0,
    )
    .fetch_all(conn)
    .await
}

/// The reminder that sent a message. It is found by its words and its time, so that firing need
/// store no link for the few messages that are ever quoted.
pub async fn sender_of(conn: &mut Conn, message: MessageId) -> sqlx::Result<Option<Reminder>> {
    select!(
        "where id = (
             select it.id from messages message
             join reminders it on it.thread_id = message.thread_id and it.fired_at >= message.sent_at
             where message.id = $1 and message.kind = 'reminder' and it.kind = 'say'
               and (strpos(body, it.text) > 0 or it.fired_at = message.sent_at)
             order by strpos(body, it.text) > 0 desc, length(it.text) desc, it.fired_at, it.id
             limit 1)",
        message.0,
    )
    .fetch_optional(conn)
    .await
}

/// How many reminders of their own a person has.
pub struct Count {
    pub all: i64,
    pub prompts: i64,
}

pub async fn count(conn: &mut Conn, person: PersonId) -> sqlx::Result<Count> {
    sqlx::query_as!(
        Count,
        r#"select count(*) as "all!", count(*) filter (where kind = 'prompt') as "prompts!"
           from reminders where person_id = $1 and state in ('live', 'held', 'paused') and follows is null"#,
        person.0,
    )
    .fetch_one(conn)
    .await
}

/// These people's reminders that are due, in order.
pub async fn due(
    conn: &mut Conn,
    people: &[PersonId],
    now: DateTime<Utc>,
    limit: i64,
) -> sqlx::Result<Vec<Reminder>> {
    let people: Vec<_> = people.iter().map(|person| person.0).collect();
    select!(
        "where person_id = any($1) and state = 'live' and next_at <= $2
         order by next_at, id limit $3",
        &people,
        now,
        limit,
    )
    .fetch_all(conn)
    .await
}

/// A moment at which something falls due for someone: a reminder, or the end of a trip.
pub struct Upcoming {
    pub person: PersonId,
    pub at: DateTime<Utc>,
}

/// What falls due by `horizon`, soonest first. It reads only the start of two indexes.
pub async fn upcoming(
    conn: &mut Conn,
    horizon: DateTime<Utc>,
    limit: i64,
) -> sqlx::Result<Vec<Upcoming>> {
    sqlx::query_as!(
        Upcoming,
        r#"(select person_id as "person!", next_at as "at!" from reminders
            where state = 'live' and next_at <= $1 order by next_at limit $2)
           union all (select id, home_at from people where home_at <= $1 order by home_at limit $2)
           order by 2"#,
        horizon,
        limit,
    )
    .fetch_all(conn)
    .await
}

/// Holds or releases a person's reminders, and those that they set for others. One that two people
/// have a part in stays held while either is.
pub async fn set_held(conn: &mut Conn, person: PersonId, held: bool) -> sqlx::Result<()> {
    sqlx::query!(
        "update reminders set state = case when $2 then 'held' else 'live' end
         where (person_id = $1 or sender_id = $1) and state = case when $2 then 'live' else 'held' end
           and ($2 or not exists(select from people where held and id in (person_id, sender_id)))",
        person.0,
        held,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Has these reminders answer in `thread` from now on.
pub async fn move_to_thread(
    conn: &mut Conn,
    thread: ThreadId,
    ids: &[ReminderId],
) -> sqlx::Result<()> {
    sqlx::query!("update reminders set thread_id = $1 where id = any($2)", thread.0, ids as _)
        .execute(conn)
        .await
        .map(drop)
}

/// Everyone's.
pub async fn count_live(conn: &mut Conn) -> sqlx::Result<i64> {
    sqlx::query_scalar!(r#"select count(*) as "count!" from reminders where state = 'live'"#)
        .fetch_one(conn)
        .await
}
