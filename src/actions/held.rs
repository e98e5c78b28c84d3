//! While someone may not text, nothing that they scheduled is sent, run or paid for. It all goes on
//! when they are let back in.

use futures::{TryStreamExt, future::ready};
use sqlx::PgPool;

use super::scope::Scope;
use crate::{
    base::{Address, Channel, PersonId, config::Config},
    db::Conn,
    store::{Access, held, people},
};

/// Holds or releases the person. Call it after any change to their addresses or their block.
pub async fn review(scope: &mut Scope<'_>) -> sqlx::Result<()> {
    scope.person.held = review_locked(scope.conn, scope.config, scope.person.id).await?;
    Ok(())
}

/// For start-up, when `ALLOWED_SENDERS` may have changed.
pub async fn review_everyone(pool: &PgPool, config: &Config) -> sqlx::Result<()> {
    let mut conn = pool.acquire().await?;
    let changed: Vec<_> = held::access(&mut conn, None)
        .try_filter(|access| ready(access.held != is_shut_out(config, access)))
        .map_ok(|access| access.person)
        .try_collect()
        .await?;
    for person in changed {
        let mut tx = pool.begin().await?;
        match people::lock(&mut tx, person).await {
            Err(sqlx::Error::RowNotFound) => continue,
            locked => locked?,
        };
        review_locked(&mut tx, config, person).await?;
        tx.commit().await?;
    }
    Ok(())
}

/// Returns whether the person, whose row must be locked, is now held.
pub async fn review_locked(
    conn: &mut Conn,
    config: &Config,
    person: PersonId,
) -> sqlx::Result<bool> {
    let found: Vec<_> = held::access(conn, Some(person)).try_collect().await?;
    let is_held = found.iter().all(|access| is_shut_out(config, access));
    held::set(conn, person, is_held).await?;
    Ok(is_held)
}

fn is_shut_out(config: &Config, access: &Access) -> bool {
    let is_listed = |address: Address| {
        address.channel() == Channel::Local || config.allowed_senders.allows(&address)
    };
    let mut addresses = access.addresses.iter().filter_map(|address| address.parse().ok());
    access.blocked || !(access.invited || addresses.any(is_listed))
}
