//! Joins another address to a person by a code that they carry from one to the other. The code
//! cannot be guessed, works once, and never costs anyone their data.

use chrono::{DateTime, TimeDelta, Utc};

use super::{
    addresses, erasure, export, held,
    link_codes::{self, LinkCode},
    locked::Locked,
    store,
};
use crate::{
    base::{Address, MessageKind, Text},
    db::IfLocked,
    engine::{
        conversation::{NewMessage, threads},
        outbox,
        services::Services,
        tool::{ActionError, ActionResult, Scope},
    },
};

const LIFETIME: TimeDelta = TimeDelta::minutes(10);
/// No character can be mistaken for another. Twelve of them make 59 bits.
const ALPHABET: &[u8] = b"23456789ABCDEFGHJKMNPQRSTUVWXYZ";
const CODE_LENGTH: usize = 12;

/// Makes a code, and says how to use it.
pub async fn offer_link(scope: &mut Scope<'_>, asked_from: &Address) -> ActionResult<Text> {
    let pick = |_| char::from(ALPHABET[rand::random_range(0..ALPHABET.len())]);
    let code: String = (0..CODE_LENGTH).map(pick).collect();
    link_codes::issue(scope.conn, scope.person.id, &code, asked_from, scope.now + LIFETIME).await?;
    let code = format!("{}-{}-{}", &code[..4], &code[4..8], &code[8..]);
    Ok(Text::trusted(phrase!(linking_offer, minutes = LIFETIME.num_minutes(), code)))
}

/// The code as it is stored, however it was typed.
fn canonical(typed: &str) -> String {
    typed.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_uppercase()).collect()
}

fn is_open(code: &LinkCode, now: DateTime<Utc>) -> bool {
    code.used_by.is_none() && now < code.expires_at
}

/// Joins `from` to the code's person if nothing stands in the way. This comes before the sender is
/// admitted.
pub async fn redeem(services: &Services, typed: &str, from: &Address) -> sqlx::Result<()> {
    let (code, now, mut conn) = (canonical(typed), services.clock.now(), services.conn().await?);
    let found = link_codes::find(&mut conn, &code).await?.filter(|found| is_open(found, now));
    let Some(LinkCode { person, asked_from, .. }) = found else { return Ok(()) };
    let earlier = store::owner(&mut conn, from).await?;
    if earlier == Some(person) {
        return Ok(());
    }
    drop(conn);
    let both: Vec<_> = earlier.into_iter().chain([person]).collect();
    let (mut tx, locked) = Locked::people(&services.pool, &both, IfLocked::Wait).await?;
    if locked.len() < both.len() || locked.iter().any(|it| it.blocked) {
        return Ok(());
    }
    let conn = &mut tx;
    if let Some(earlier) = earlier
        && (link_codes::is_busy(conn, earlier).await?
            || export::has_data(conn, services, earlier).await?)
    {
        return Ok(());
    }
    if !link_codes::spend(conn, &code, from).await? {
        return Ok(());
    }
    if let Some(earlier) = earlier {
        link_codes::hand_over(conn, earlier, person).await?;
        erasure::delete(conn, services, earlier).await?;
    }
    addresses::link(conn, person, from).await?;

    let notice = phrase!(linking_notice, address = from);
    let notice = NewMessage {
        person,
        thread: threads::main(conn, person).await?,
        run: None,
        kind: MessageKind::Notice,
        address: &asked_from,
        text: &Text::trusted(notice),
        sent_at: now,
    };
    outbox::post(conn, &notice).await?;
    tx.commit().await
}

/// Says what [`redeem`] made of the code that `from` sent.
pub async fn link_outcome(
    scope: &mut Scope<'_>,
    typed: &str,
    from: &Address,
) -> ActionResult<Text> {
    let person = scope.person.id;
    Ok(Text::trusted(match link_codes::find(scope.conn, &canonical(typed)).await? {
        Some(code) if code.used_by.as_ref() == Some(from) && code.person == person => {
            phrase!(linking_done)
        }
        Some(code) if is_open(&code, scope.now) => match code.person == person {
            true => phrase!(linking_same_address),
            false if export::has_data(scope.conn, scope.services, person).await? => {
                phrase!(linking_has_data)
            }
            false => phrase!(linking_busy),
        },
        _ => phrase!(linking_bad_code),
    }))
}

/// Takes an address away. Whatever was to be sent there goes to another of the person's.
pub async fn unlink(
    scope: &mut Scope<'_>,
    address: &Address,
    from: &Address,
) -> ActionResult<Text> {
    if address.is_same_or_twin(from) {
        return Err(ActionError::refused(phrase!(unlinking_own_address)));
    }
    if !addresses::remove(scope.conn, scope.person.id, address).await? {
        return Err(ActionError::refused(phrase!(unlinking_unknown)));
    }
    held::review(scope).await?;
    Ok(scope.record_final(Text::trusted(phrase!(unlinking_done, address))).await?)
}
