//! While someone may not text, nothing that they scheduled is sent, run or paid for. It all goes on
//! when they are let back in.

use futures::{TryStreamExt, future::ready, stream::BoxStream};

use super::locked::Locked;
use crate::{
    base::{Address, Channel, PersonId, config::Config},
    db::Conn,
    engine::{services::Services, tool::Scope},
};

/// Holds or releases the person. Call it after any change to their addresses or their block.
pub async fn review(scope: &mut Scope<'_>) -> sqlx::Result<()> {
    scope.person.held = review_locked(scope.conn, scope.services, scope.person.id).await?;
    Ok(())
}

/// For start-up, when `ALLOWED_SENDERS` may have changed.
pub async fn review_everyone(services: &Services) -> sqlx::Result<()> {
    let mut conn = services.conn().await?;
    let changed: Vec<_> = access(&mut conn, None)
        .try_filter(|access| ready(access.held != is_shut_out(&services.config, access)))
        .map_ok(|access| access.person)
        .try_collect()
        .await?;
    for person in changed {
        let (mut tx, _) = match services.lock(person).await {
            Err(sqlx::Error::RowNotFound) => continue,
            locked => locked?,
        };
        review_locked(&mut tx, services, person).await?;
        tx.commit().await?;
    }
    Ok(())
}

/// Returns whether the person is now held.
pub async fn review_locked(
    conn: &mut Locked,
    services: &Services,
    person: PersonId,
) -> sqlx::Result<bool> {
    let found: Vec<_> = access(conn, Some(person)).try_collect().await?;
    let is_held = found.iter().all(|access| is_shut_out(&services.config, access));
    sqlx::query!("update people set held = $2 where id = $1", person.0, is_held)
        .execute(&mut **conn)
        .await?;
    for follow in &services.abilities().on_hold {
        follow(conn, person, is_held).await?;
    }
    Ok(is_held)
}

fn is_shut_out(config: &Config, access: &Access) -> bool {
    let is_listed = |address: Address| {
        address.channel() == Channel::Local || config.allowed_senders.allows(&address)
    };
    let mut addresses = access.addresses.iter().filter_map(|address| address.parse().ok());
    access.blocked || !(access.invited || addresses.any(is_listed))
}

/// All that decides whether a person may text, apart from `ALLOWED_SENDERS`.
pub struct Access {
    pub person: PersonId,
    pub blocked: bool,
    pub invited: bool,
    pub addresses: Vec<String>,
    pub held: bool,
}

/// Of one person, or of everyone.
pub fn access(conn: &mut Conn, person: Option<PersonId>) -> BoxStream<'_, sqlx::Result<Access>> {
    sqlx::query_as!(
        Access,
        r#"select id as person, blocked, held, bool_or(invited) as "invited!",
                  array_agg(address) as "addresses!"
           from people join addresses on person_id = id
           where id between coalesce($1::bigint, 0) and coalesce($1, 9223372036854775807)
           group by id"#,
        person.map(|person| person.0),
    )
    .fetch(conn)
}
