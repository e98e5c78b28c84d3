//! Reminders and messages between two people, each of whom has named the other as a contact. What one writes
//! reaches the other marked as an outsider's text, so it is in none of their prompts unasked.
//! The sender pays for them, and they end when the agreement does.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::invitations;
use crate::{
    base::{Address, Person, PersonId, Text, Words},
    db::Conn,
    engine::{
        budget,
        conversation::threads,
        people::{self, addresses},
        relay::{self, Payer},
        tool::{ActionError, ActionResult, Reversal, Scope, Undone, bounded, quote},
    },
    features::{
        address_book::{self, Contact},
        lists,
        reminders::{self, NewReminder, Reminder, ReminderId, ReminderKind, ReminderState},
    },
};

const LONGEST_NAME: usize = 40;
const LONGEST_MESSAGE: usize = 1000;
const MOST_CONTACTS: usize = 20;

/// Someone who takes reminders from the person.
pub struct Recipient {
    /// What the sender calls them.
    pub name: String,
    pub person: Person,
    address: Address,
    /// What they call the sender.
    sender_name: String,
}

/// "my partner" and "partner" are one name.
fn tidy(name: &str) -> ActionResult<String> {
    let mut words = name.split_whitespace().peekable();
    words.next_if(|word| word.eq_ignore_ascii_case("my"));
    bounded(phrase!(contact_field_name), &words.collect::<Vec<_>>().join(" "), LONGEST_NAME)
}

fn is_called(contact: &Contact, name: &str) -> bool {
    contact.name.to_lowercase() == name.to_lowercase()
}

/// By their name, their relation, or both: "Sam", "partner", "partner Sam".
pub fn answers_to(contact: &Contact, name: &str) -> bool {
    let is_related = |relation: &String| {
        let both = format!("{relation} {}", contact.name.to_lowercase());
        [relation, &both].contains(&&name.to_lowercase())
    };
    is_called(contact, name) || contact.relation.as_ref().is_some_and(is_related)
}

/// The one contact that `said` means.
pub fn called<'a>(all: &'a [Contact], said: &str) -> Option<&'a Contact> {
    let name = tidy(said).ok()?;
    let mut related = all.iter().filter(|contact| answers_to(contact, &name));
    let only = related.next().filter(|_| related.next().is_none());
    all.iter().find(|contact| is_called(contact, &name)).or(only)
}

/// Names a contact, and invites them if they have not named the person.
/// `own` is the address that the other person would have to name in return.
pub async fn add(
    scope: &mut Scope<'_>,
    name: &str,
    relation: Option<&str>,
    address: &Address,
    own: &Address,
) -> ActionResult<Text> {
    let (name, person) = (tidy(name)?, scope.person.id);
    if people::owner(scope.conn, address).await? == Some(person) {
        return Err(ActionError::refused(phrase!(contact_own_address)));
    }
    let all = address_book::of(scope.conn, person).await?;
    let before = all.iter().find(|contact| is_called(contact, &name));
    let name = before.map_or(name, |known| known.name.clone());
    let relation = relation.or(before.and_then(|known| known.relation.as_deref()));
    if before.is_none() && all.len() >= MOST_CONTACTS {
        return Err(ActionError::refused(phrase!(contact_too_many, limit = MOST_CONTACTS)));
    }
    let receipt = phrase!(contact_added, address, name = quote(&name));
    let after = Contact { name, relation: relation.map(str::to_owned), address: address.clone() };
    let receipt = change(scope, &after.name, before, Some(&after), receipt).await?;
    let is_agreed = match people::owner(scope.conn, address).await? {
        Some(other) => address_book::agree(scope.conn, person, other).await?,
        None => false,
    };
    let next = if is_agreed {
        phrase!(contact_both_agreed) + " " + phrase!(contact_what_now, name = quote(&after.name))
    } else {
        invitations::invite(scope, address, own).await?;
        phrase!(contact_invited, own)
    };
    Ok(Text::join([receipt, Text::trusted(next)], "\n"))
}

pub async fn remove(scope: &mut Scope<'_>, name: &str) -> ActionResult<Text> {
    let contact = find(scope.conn, scope.person.id, name).await?;
    Ok(remove_found(scope, &contact).await?)
}

pub async fn remove_found(scope: &mut Scope<'_>, contact: &Contact) -> sqlx::Result<Text> {
    let receipt = phrase!(contact_removed, name = quote(&contact.name));
    change(scope, &contact.name, Some(contact), None, receipt).await
}

async fn change(
    scope: &mut Scope<'_>,
    name: &str,
    before: Option<&Contact>,
    after: Option<&Contact>,
    receipt: Words,
) -> sqlx::Result<Text> {
    let (relation, address) =
        (after.and_then(|it| it.relation.as_deref()), after.map(|it| &it.address));
    address_book::set(scope.conn, scope.person.id, name, relation, address).await?;
    // Recorded first, so that undo has brought the contact back by the time it rejoins the lists.
    let left = lists::leave_unagreed(scope).await?;
    let ended = end_unagreed(scope.conn, scope.person.id).await?;
    let receipt = match ended.len() {
        0 => receipt,
        count => receipt + " " + phrase!(contact_reminders_ended, count),
    };
    let reversal = ContactBefore {
        name: name.to_owned(),
        before: before.map(|it| it.address.clone()),
        relation: before.and_then(|it| it.relation.clone()),
        ended,
    };
    Ok(Text::join([scope.record(Text::trusted(receipt), reversal).await?, left], "\n"))
}

/// A reminder that ended with an agreement. Its row may be the other person's, so undo keeps only
/// this much of it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Ended {
    person: PersonId,
    id: ReminderId,
    was_paused: bool,
}

/// Ends the reminders, in both directions, between a person and anyone who is no longer a contact.
async fn end_unagreed(conn: &mut Conn, person: PersonId) -> sqlx::Result<Vec<Ended>> {
    let mut between = reminders::current(conn, person).await?;
    between.extend(reminders::sent_by(conn, person).await?);
    let pair = |reminder: &Reminder| Some((reminder.sender?, reminder.person));
    let mut ended = Vec::new();
    for (sender, recipient) in between.iter().filter_map(pair).collect::<BTreeSet<_>>() {
        if address_book::agree(conn, sender, recipient).await? {
            continue;
        }
        for reminder in between.iter().filter(|it| pair(it) == Some((sender, recipient))) {
            let deleted = Reminder { state: ReminderState::Deleted, ..reminder.clone() };
            reminders::save(conn, &deleted).await?;
            let was_paused = reminder.state == ReminderState::Paused;
            ended.push(Ended { person: recipient, id: reminder.id, was_paused });
        }
    }
    Ok(ended)
}

/// Gives a name its earlier address, and brings back the reminders that ended with it.
pub async fn restore(
    scope: &mut Scope<'_>,
    name: &str,
    relation: Option<&str>,
    address: Option<&Address>,
    ended: &[Ended],
) -> sqlx::Result<()> {
    address_book::set(scope.conn, scope.person.id, name, relation, address).await?;
    for &Ended { person, id, was_paused } in ended {
        let Some(reminder) = reminders::find(scope.conn, person, id).await? else {
            continue;
        };
        let recipient = people::get(scope.conn, person).await?;
        let ahead = Some(reminder.next_at).filter(|at| *at > scope.now);
        let next_at = ahead.or_else(|| reminders::next_time(&reminder, scope.now, &recipient));
        let Some(next_at) = next_at else { continue };
        let state = if was_paused { ReminderState::Paused } else { ReminderState::Live };
        reminders::save(scope.conn, &Reminder { state, next_at, ..reminder }).await?;
    }
    end_unagreed(scope.conn, scope.person.id).await.map(drop)
}

async fn find(conn: &mut Conn, person: PersonId, name: &str) -> ActionResult<Contact> {
    let name = tidy(name)?;
    let all = address_book::of(conn, person).await?;
    if let Some(contact) = called(&all, &name) {
        return Ok(contact.clone());
    }
    let names: Vec<_> = all.iter().map(|contact| quote(&contact.name)).collect();
    let name = quote(&name);
    Err(ActionError::refused(match names.is_empty() {
        true => phrase!(contact_unknown, name),
        false => phrase!(contact_unknown_among, name, names = names.join(", ")),
    }))
}

/// Refuses alike whether the contact has not agreed or is unknown here, as who uses this service
/// is not the sender's to find out.
pub async fn recipient(
    conn: &mut Conn,
    sender: PersonId,
    own: &Address,
    name: &str,
) -> ActionResult<Recipient> {
    let Contact { name, address, .. } = find(conn, sender, name).await?;
    let not_agreed = || ActionError::refused(phrase!(contact_not_agreed, name = quote(&name), own));
    let id = people::owner(conn, &address).await?.ok_or_else(not_agreed)?;
    let person = people::get(conn, id).await?;
    let senders = addresses::of(conn, sender).await?;
    let is_sender =
        |contact: &Contact| senders.iter().any(|it| contact.address.is_same_or_twin(&it.address));
    let agreed = address_book::of(conn, id).await?.into_iter().find(is_sender);
    let agreed = agreed.filter(|_| !person.held).ok_or_else(not_agreed)?;
    let open = addresses::of(conn, id).await?.into_iter().find(|it| it.heard && !it.opted_out);
    let address = open.ok_or_else(|| ActionError::refused(phrase!(contact_opted_out)))?.address;
    Ok(Recipient { name, person, address, sender_name: agreed.name })
}

/// Sets a reminder that is the recipient's own to snooze or delete. `when` is read on their clock.
pub async fn remind(
    scope: &mut Scope<'_>,
    mut to: Recipient,
    text: &str,
    when: &str,
) -> ActionResult<Text> {
    let signed = phrase!(contact_reminder_signed, text = text.trim(), sender = to.sender_name);
    let signed = signed.in_locale(&to.person.locale());
    let new = NewReminder::new(ReminderKind::Say, &signed, when, to.address);
    let new = NewReminder { sender: Some(scope.person.id), ..new };
    // Their row is not locked: two people who remind each other at once would deadlock.
    let mut theirs = Scope {
        services: scope.services,
        thread: threads::main(scope.conn, to.person.id).await?,
        conn: scope.conn,
        person: &mut to.person,
        run: None,
        untrusted: true,
        now: scope.now,
        said_at: scope.said_at,
    };
    let made = reminders::make(&mut theirs, new).await?;
    reminders::note_sent(scope, made.id, text.trim()).await?;
    let zone = to.person.zone;
    let (name, when, text) = (quote(&to.name), reminders::timing(&made, zone), quote(text.trim()));
    let receipt = match zone == scope.person.zone {
        true => phrase!(contact_reminder_set, name, when, text),
        false => phrase!(contact_reminder_set_their_time, name, when, text),
    };
    Ok(scope.record(Text::trusted(receipt), SentReminder(to.person.id, made.id)).await?)
}

/// Texts the contact now, at the sender's cost.
pub async fn message(scope: &mut Scope<'_>, to: &Recipient, text: &str) -> ActionResult<Text> {
    let text = quote(&bounded(phrase!(contact_field_message), text, LONGEST_MESSAGE)?);
    let (caps, today) = (&scope.services.config.budgets, scope.now.date_naive());
    if budget::cap_on_texts(scope.conn, caps, scope.person.id, &to.address, today).await?.is_some()
    {
        return Err(ActionError::Told(phrase!(contact_over_budget)));
    }
    let signed = format!("{}: {text}", quote(&to.sender_name));
    relay::send(scope, to.person.id, &signed, Payer::Sender).await?;
    let receipt = phrase!(contact_sent, name = quote(&to.name), text);
    Ok(scope.record_final(Text::trusted(receipt)).await?)
}

/// A contact's name, the address that it had, and the reminders that the change ended.
#[derive(Serialize, Deserialize)]
pub struct ContactBefore {
    name: String,
    before: Option<Address>,
    #[serde(default)]
    relation: Option<String>,
    ended: Vec<Ended>,
}

impl Reversal for ContactBefore {
    fn tag() -> &'static str {
        "agreement"
    }

    async fn reverse(self, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        let Self { name, before, relation, ended } = self;
        restore(scope, &name, relation.as_deref(), before.as_ref(), &ended).await?;
        Ok(Undone::Adding(lists::leave_unagreed(scope).await?))
    }
}

/// A reminder that was set for this other person.
#[derive(Serialize, Deserialize)]
pub struct SentReminder(PersonId, ReminderId);

impl Reversal for SentReminder {
    fn tag() -> &'static str {
        "sent_reminder"
    }

    async fn reverse(self, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        let found = reminders::find(scope.conn, self.0, self.1).await?;
        let Some(reminder) = found.filter(Reminder::is_current) else { return Ok(Undone::TooLate) };
        reminders::save(scope.conn, &Reminder { state: ReminderState::Deleted, ..reminder })
            .await?;
        Ok(Undone::AsBefore)
    }
}
