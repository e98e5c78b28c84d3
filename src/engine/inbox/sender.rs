//! Decides whose text this is, and whether they may text at all.

use chrono_tz::Tz;

use super::{
    arrivals,
    incoming::{Arrival, Incoming},
};
use crate::{
    base::{Address, Channel, Person, PersonId, config},
    channels::Inbound,
    db::Conn,
    engine::{
        people::{self, Locked, addresses, held},
        services::Services,
    },
    when,
};

/// Attaches an unknown address to its person, if they may text. Enrols a new sender who is on the
/// allowlist.
pub async fn register(text @ Incoming { services, inbound, .. }: &Incoming) -> sqlx::Result<bool> {
    let (Inbound { from, alias, .. }, mut tx) = (inbound, services.pool.begin().await?);
    let owner = match (people::owner(&mut tx, from).await?, alias) {
        (None, Some(alias)) => people::owner(&mut tx, alias).await?,
        (owner, _) => owner,
    };
    let id = match owner {
        Some(id) => id,
        // A text delivered again must not bring back someone who has been erased.
        None if is_listed(text) && !arrivals::is_known(&mut tx, &inbound.provider_id).await? => {
            let zone = services.config.default_timezone.or_else(|| match from.channel() {
                Channel::Local => config::machine_zone(),
                _ => when::guess_zone(from.phone()?),
            });
            people::enrol(&mut tx, from, zone.unwrap_or(Tz::UTC), services.clock.now()).await?
        }
        None => return Ok(false),
    };
    let (mut tx, person) = Locked::person(tx, id).await?;
    let may_text = let_in(&mut tx, text, &person).await?;
    if may_text {
        addresses::ensure(&mut tx, id, from).await?;
    }
    tx.commit().await.map(|()| may_text)
}

/// Whether a person who is known may send this text.
pub async fn let_in(
    conn: &mut Locked,
    text @ Incoming { services, inbound, .. }: &Incoming,
    person: &Person,
) -> sqlx::Result<bool> {
    let is_allowed = is_listed(text) || is_vouched_for(conn, services, person.id, inbound).await?;
    // They are still known if WhatsApp later gives the user id alone.
    if let Some(alias) = inbound.alias.as_ref().filter(|_| is_allowed) {
        addresses::link(conn, person.id, alias).await?;
    }
    // A new alias, or a copy with a newer list, may let in someone who was held.
    if is_allowed && person.held {
        held::review_locked(conn, services, person.id).await?;
    }
    Ok(is_allowed && !person.blocked)
}

fn is_listed(Incoming { services, inbound, arrival }: &Incoming) -> bool {
    let allowed = &services.config.allowed_senders;
    *arrival == Arrival::Operator
        || allowed.allows(&inbound.from)
        || inbound.alias.as_ref().is_some_and(|alias| allowed.allows(alias))
}

/// Whether an address that is not listed was invited, or is linked to one that may text.
async fn is_vouched_for(
    conn: &mut Conn,
    services: &Services,
    person: PersonId,
    inbound: &Inbound,
) -> sqlx::Result<bool> {
    let twin = inbound.from.twin();
    let names = [Some(&inbound.from), twin.as_ref(), inbound.alias.as_ref()];
    let is_listed = |address: &Address| {
        address.channel() == Channel::Local || services.config.allowed_senders.allows(address)
    };
    let known = addresses::of(conn, person).await?;
    let any_may_text = known.iter().any(|known| known.invited || is_listed(&known.address));
    let mut theirs = known.iter().filter(|known| names.contains(&Some(&known.address)));
    Ok(theirs.any(|known| known.invited || (known.linked && any_may_text)))
}
