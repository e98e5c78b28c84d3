//! Decides whose text this is, and whether they may text at all.

use chrono_tz::Tz;

use super::Arrival;
use crate::{
    channels::Inbound,
    config,
    domain::{Address, Channel, Person, PersonId},
    services::Services,
    store::{Conn, addresses, arrivals, people},
    when,
};

/// The person behind a text, locked, if they may text.
pub async fn admit(
    conn: &mut Conn,
    services: &Services,
    inbound: &Inbound,
    arrival: Arrival,
) -> sqlx::Result<Option<Person>> {
    let Inbound { from, alias, .. } = inbound;
    let allowed = &services.config.allowed_senders;
    let listed = arrival == Arrival::Operator
        || allowed.allows(from)
        || alias.as_ref().is_some_and(|alias| allowed.allows(alias));
    let owner = match (people::owner(conn, from).await?, alias) {
        (None, Some(alias)) => people::owner(conn, alias).await?,
        (owner, _) => owner,
    };
    let id = match owner {
        Some(id) if listed || is_vouched_for(conn, services, id, inbound).await? => id,
        // A text delivered again must not bring back someone who has been erased.
        None if listed && !arrivals::is_known(conn, &inbound.provider_id).await? => {
            let zone = services.config.default_timezone.or_else(|| match from.channel() {
                Channel::Local => config::machine_zone(),
                _ => when::guess_zone(from.phone()?),
            });
            people::enrol(conn, from, zone.unwrap_or(Tz::UTC), services.clock.now()).await?
        }
        _ => return Ok(None),
    };
    let person = people::lock(conn, id).await?;
    // They are still known if WhatsApp later gives the user id alone.
    if let Some(alias) = alias {
        addresses::link(conn, id, alias).await?;
    }
    Ok(Some(person).filter(|person| !person.blocked))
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
