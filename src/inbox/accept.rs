//! Admits a text, and commits it with its run and its job in one transaction.

use chrono_tz::Tz;
use uuid::Uuid;

use super::{
    Arrival,
    rate::{self, Pace},
    route,
};
use crate::{
    channels::Inbound,
    domain::{Address, MessageKind, Person, Run, Text},
    outbox::{self, NewMessage, Part},
    queue,
    services::Services,
    store::{self, Conn, jobs::Claim, messages, people, threads},
    when,
};

const TOO_FAST: &str = "You are texting faster than I can take, so I missed that one and will \
                        miss any more for a moment. Please wait a minute and send it again.";

pub enum Accepted {
    /// The caller holds the run's job.
    Ours(Run, Claim),
    /// There is nothing for the caller to do but return this reply, which is often empty.
    Settled(Vec<Part>),
}

pub async fn accept(
    services: &Services,
    inbound: &Inbound,
    arrival: Arrival,
) -> anyhow::Result<Accepted> {
    let mut tx = services.pool.begin().await?;
    let accepted = match sender(&mut tx, services, &inbound.from, arrival).await? {
        Some(person) => take(&mut tx, services, &person, inbound, arrival).await?,
        None => {
            tracing::info!("ignored a text from a sender who is not allowed");
            Accepted::Settled(Vec::new())
        }
    };
    tx.commit().await?;
    Ok(accepted)
}

/// The person behind an address, locked, if they may text.
async fn sender(
    conn: &mut Conn,
    services: &Services,
    from: &Address,
    arrival: Arrival,
) -> sqlx::Result<Option<Person>> {
    let listed = arrival == Arrival::Operator || services.config.allowed_senders.allows(from);
    let id = match people::owner(conn, from).await? {
        Some(id) if listed || people::is_invited(conn, from).await? => id,
        None if listed => {
            let zone = services.config.default_timezone.or_else(|| when::guess_zone(from.phone()?));
            people::enrol(conn, from, zone.unwrap_or(Tz::UTC), services.clock.now()).await?
        }
        _ => return Ok(None),
    };
    Ok(Some(people::lock(conn, id).await?).filter(|person| !person.blocked))
}

async fn take(
    conn: &mut Conn,
    services: &Services,
    person: &Person,
    inbound: &Inbound,
    arrival: Arrival,
) -> anyhow::Result<Accepted> {
    if messages::is_known(conn, &inbound.provider_id).await? {
        let reply = store::outbox::inline_reply(conn, person.id, &inbound.provider_id).await?;
        return Ok(Accepted::Settled(reply));
    }
    let now = services.clock.now();
    let said_at = inbound.sent_at.map_or(now, |sent_at| sent_at.min(now));
    people::heard_from(conn, person.id, &inbound.from, inbound.to.as_ref(), said_at).await?;

    let pace = match arrival {
        Arrival::Operator => Pace::Fine,
        Arrival::Webhook => {
            rate::count(conn, person.id, services.config.rate_limit_per_minute, now).await?
        }
    };
    match pace {
        Pace::Fine => {}
        Pace::StillTooFast => return Ok(Accepted::Settled(Vec::new())),
        Pace::TooFast => {
            let notice = NewMessage {
                person: person.id,
                thread: threads::main(conn, person.id).await?,
                run: None,
                kind: MessageKind::Notice,
                address: &inbound.from,
                text: &Text::trusted(TOO_FAST),
                sent_at: now,
            };
            return Ok(Accepted::Settled(outbox::post_inline(conn, &notice).await?));
        }
    }

    let route = route::route(conn, services, person, &inbound.body).await?;
    let run = Run {
        id: Uuid::now_v7().into(),
        person: person.id,
        thread: route.thread,
        address: inbound.from.clone(),
        kind: route.kind,
        request: route.request,
        agent: route.agent,
        untrusted: false,
        said_at,
        quotes: None,
    };
    let claim = queue::open_run_held(conn, &run).await?;
    let text = Text::marked(&run.request, run.untrusted);
    let message = NewMessage::of_run(&run, MessageKind::Text, &text, said_at);
    messages::insert(conn, &message, Some(&inbound.provider_id)).await?;
    Ok(claim.map_or(Accepted::Settled(Vec::new()), |claim| Accepted::Ours(run, claim)))
}
