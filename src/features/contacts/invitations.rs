//! Invites someone who may already text here, so that one reply of theirs completes the agreement.
//! The inviter learns nothing of whether an invitation went out, and a stranger is never texted.

use chrono::{DateTime, TimeDelta, Utc};

use crate::{
    base::{Address, Person, PersonId, ThreadId, config::AllowedSenders},
    db::Conn,
    engine::{
        Services, people,
        relay::{self, Payer},
        tool::{Scope, quote},
    },
    features::address_book,
};

/// For this long an invitation can be accepted, and the same person cannot send another.
pub const LIFETIME: TimeDelta = TimeDelta::days(30);
/// That one person is sent in a day, by everyone together.
const MOST_IN_A_DAY: i64 = 3;
const LONGEST_NAME: usize = 20;

pub struct Invitation {
    pub inviter: PersonId,
    pub address: Address,
    pub name: String,
    after_message: i64,
}

/// Makes a person of an address that the operator has listed, so that it can be invited before it
/// has texted. Hold no transaction.
pub async fn enrol_if_listed(
    services: &Services,
    address: &Address,
    inviter: &Person,
) -> sqlx::Result<()> {
    let allowed = &services.config.allowed_senders;
    if *allowed == AllowedSenders::Everyone || !allowed.allows(address) {
        return Ok(());
    }
    let mut tx = services.pool.begin().await?;
    let guest = people::enrol(&mut tx, address, inviter.zone, services.clock.now()).await?;
    people::language::start_invited(&mut tx, &services.config, guest, address, Some(inviter))
        .await?;
    tx.commit().await
}

/// `own` is the address by which the other person will know the inviter.
pub async fn invite(scope: &mut Scope<'_>, address: &Address, own: &Address) -> sqlx::Result<()> {
    let Some(guest) = people::owner(scope.conn, address).await? else { return Ok(()) };
    if people::get(scope.conn, guest).await?.held {
        return Ok(());
    }
    let name = first_name(scope.person);
    let stored = sqlx::query!(
        "insert into invitations (person_id, inviter_id, address, name, after_message, created_at)
         select $1, $2, $3, $4, coalesce((select max(id) from messages where person_id = $1), 0), $5
         where (select count(*) from invitations
                where person_id = $1 and created_at > $5::timestamptz - interval '1 day') < $7
         on conflict (person_id, inviter_id) do update
         set address = $3, name = $4, after_message = excluded.after_message, created_at = $5,
             is_open = true
         where invitations.created_at <= $6",
        guest.0,
        scope.person.id.0,
        own.to_string(),
        name.as_deref().unwrap_or(own.id()),
        scope.now,
        scope.now - LIFETIME,
        MOST_IN_A_DAY,
    );
    if stored.execute(&mut **scope.conn).await?.rows_affected() == 0 {
        return Ok(());
    }
    let text = match name {
        Some(name) => phrase!(invitation_named, who = quote(&format!("{name} ({own})"))),
        None => phrase!(invitation_unnamed, who = quote(&own.to_string())),
    };
    // A charge to the inviter would show in their usage, and so tell them who is a user.
    relay::send(scope, guest, &text, Payer::Recipient).await
}

/// One word of letters. It becomes the other person's name for them, which prompts may show.
fn first_name(person: &Person) -> Option<String> {
    let word = person.name.as_deref().filter(|_| !person.name_untrusted)?.split(' ').next()?;
    let is_plain = word.chars().all(|c| c.is_alphabetic() || c == '-' || c == '\'');
    (is_plain && (1..=LONGEST_NAME).contains(&word.chars().count())).then(|| word.to_owned())
}

/// Those that the person can accept: their inviters still name them, and they have not answered.
pub async fn open(
    conn: &mut Conn,
    person: PersonId,
    now: DateTime<Utc>,
) -> sqlx::Result<Vec<Invitation>> {
    let all = sqlx::query_as!(
        Invitation,
        r#"select inviter_id as inviter, address as "address: _", name, after_message
           from invitations
           where person_id = $1 and is_open and created_at > $2
             and exists(select from contact_names where person_id = inviter_id and other_id = $1)
           order by created_at"#,
        person.0,
        now - LIFETIME,
    );
    let mut open = Vec::new();
    for invitation in all.fetch_all(&mut *conn).await? {
        if !address_book::agree(conn, person, invitation.inviter).await? {
            open.push(invitation);
        }
    }
    Ok(open)
}

pub async fn close(conn: &mut Conn, person: PersonId, inviter: PersonId) -> sqlx::Result<()> {
    sqlx::query!(
        "update invitations set is_open = false where person_id = $1 and inviter_id = $2",
        person.0,
        inviter.0
    )
    .execute(conn)
    .await
    .map(drop)
}

impl Invitation {
    /// Whether it is all that we have said in the thread since, and interrupted no question of ours,
    /// so that "yes" can only answer it.
    pub async fn is_last_word(&self, conn: &mut Conn, thread: ThreadId) -> sqlx::Result<bool> {
        sqlx::query_scalar!(
            r#"select count(*) = 1 and bool_and(kind = 'notice') and not exists(
                          select from messages where id = $2 and question is not null) as "is_last!"
               from messages
               where thread_id = $1 and id > $2 and kind not in ('text', 'acknowledgement')"#,
            thread.0,
            self.after_message,
        )
        .fetch_one(conn)
        .await
    }
}
