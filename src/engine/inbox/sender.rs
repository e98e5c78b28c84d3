//! Decides whose text this is, and whether they may text at all.

use chrono_tz::Tz;

use super::{Arrival, arrivals};
use crate::{
    base::{Address, Channel, Person, PersonId, config},
    channels::Inbound,
    db::Conn,
    engine::{
        people::{self, addresses, held},
        services::Services,
    },
    when,
};

/// The person behind a text, locked, if they may text. A newcomer who is listed is enrolled.
pub async fn admit(
    conn: &mut Conn,
    services: &Services,
    inbound: &Inbound,
    arrival: Arrival,
) -> sqlx::Result<Option<Person>> {
    let Inbound { from, alias, .. } = inbound;
    let owner = match (people::owner(conn, from).await?, alias) {
        (None, Some(alias)) => people::owner(conn, alias).await?,
        (owner, _) => owner,
    };
    let id = match owner {
        Some(id) => id,
        // A text delivered again must not bring back someone who has been erased.
        None if is_listed(services, inbound, arrival)
            && !arrivals::is_known(conn, &inbound.provider_id).await? =>
        {
            let zone = services.config.default_timezone.or_else(|| match from.channel() {
                Channel::Local => config::machine_zone(),
                _ => when::guess_zone(from.phone()?),
            });
            people::enrol(conn, from, zone.unwrap_or(Tz::UTC), services.clock.now()).await?
        }
        None => return Ok(None),
    };
    let person = people::lock(conn, id).await?;
    if !let_in(conn, services, &person, inbound, arrival).await? {
        return Ok(None);
    }
    addresses::ensure(conn, id, from).await?;
    Ok(Some(person))
}

/// Whether a person who is known and locked may send this text.
pub async fn let_in(
    conn: &mut Conn,
    services: &Services,
    person: &Person,
    inbound: &Inbound,
    arrival: Arrival,
) -> sqlx::Result<bool> {
    let is_allowed = is_listed(services, inbound, arrival)
        || is_vouched_for(conn, services, person.id, inbound).await?;
    // They are still known if WhatsApp later gives the user id alone.
    if let Some(alias) = inbound.alias.as_ref().filter(|_| is_allowed) {
        addresses::link(conn, person.id, alias).await?;
    }
    // A new alias, or a copy with a newer list, may let in someone who was held.
    if is_allowed && person.held {
        held::review_locked(conn, &services.config, person.id).await?;
    }
    Ok(is_allowed && !person.blocked)
}

fn is_listed(services: &Services, inbound: &Inbound, arrival: Arrival) -> bool {
    let allowed = &services.config.allowed_senders;
    arrival == Arrival::Operator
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
