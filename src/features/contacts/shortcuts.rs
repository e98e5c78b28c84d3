//! Texts about contacts that code can answer without a model.

use serde_json::json;

use super::{
    actions, invitations,
    joining::{Accept, AddContact},
    tools::{MessageContact, ShareList},
};
use crate::{
    base::{is_among, words},
    engine::{
        command::{
            AnyShortcut, Meaning, Sent, Shortcut, ShortcutAction, Typed, asks_for_more,
            mentions_time,
        },
        run::Work,
    },
    features::{
        address_book,
        lists::{self, Named},
    },
};

const RELATIONS: &str = "partner|wife|husband|spouse|girlfriend|boyfriend|fiance|fiancee|mom|mum|\
    mother|dad|father|son|daughter|sister|brother|roommate|flatmate|housemate|friend|grandma|\
    grandpa|nanny|sitter|neighbor|neighbour";

#[derive(Debug)]
enum ContactShortcut {
    Add {
        name: String,
        relation: Option<String>,
        number: String,
    },
    /// `from` is an inviter's name or number. `is_bare` is for a "yes" that may answer anything.
    Agree {
        from: String,
        name: Option<String>,
        is_bare: bool,
    },
    Share {
        list: Named,
        who: String,
    },
    /// Each way to part the text into a contact and a message.
    Tell(Vec<(String, String)>),
}

pub fn recognise(words: Typed, _: Sent) -> Option<Box<dyn AnyShortcut>> {
    let shortcut =
        agree(words).or_else(|| add(words)).or_else(|| share(words)).or_else(|| tell(words))?;
    Some(Box::new(shortcut))
}

fn add(words: Typed) -> Option<ContactShortcut> {
    const AS_CONTACT: &str = "as a contact|as a new contact|as contact|to my contacts|to contacts";
    const BEFORE_NUMBER: &str = "at|on|number|phone|phone number|with number|with the number|\
        her number is|his number is|their number is";
    let rest = words.after("add|invite")?.without_ending(AS_CONTACT);
    let (before, number, after) = around_number(rest)?;
    let before = before.without_ending(BEFORE_NUMBER).without_ending(AS_CONTACT);
    let (who, role) = if before.is_empty() {
        // "Add +1 212 555 0102 as my work number" is not about a person.
        (after.after("as my|as our").filter(|it| it.starts_with(RELATIONS))?, before)
    } else if after.is_empty() {
        let is_role = |it: Typed| {
            it.starts_with("as")
                || it.typed().starts_with('(')
                || it.after("my|our").is_some_and(|it| it.starts_with(RELATIONS))
        };
        before.cuts().skip(1).find(|(_, it)| it.is_empty() || is_role(*it))?
    } else {
        (before, after)
    };
    let role = if role.is_empty() { None } else { Some(relation_in(role)?) };
    let is_contact =
        role.is_some() || words.starts_with("invite") || words.contains("contact|contacts");
    let who = who.without_ending(AS_CONTACT).skip("my|our|a|a new").skip("contact");
    let (relation, name) = match who.after(RELATIONS) {
        Some(name) if !name.is_empty() => (who.keys().next().map(str::to_owned), name),
        Some(_) => (None, who),
        // "Add order 5550102345" is not about a person.
        None if is_contact || number.text().starts_with('+') => (None, who),
        None => return None,
    };
    let is_name =
        (1..=2).contains(&name.len()) && !name.contains("to|list|this|that|me|him|her|them|it");
    is_name.then(|| ContactShortcut::Add {
        name: name.text().to_owned(),
        relation: role.or(relation),
        number: number.text().to_owned(),
    })
}

/// The words before a phone number, the number, and any "as my partner" after it.
fn around_number(words: Typed<'_>) -> Option<(Typed<'_>, Typed<'_>, Typed<'_>)> {
    words.cuts().find_map(|(before, rest)| {
        let (number, after) = rest.cuts().find(|(_, it)| it.is_empty() || it.starts_with("as"))?;
        let text = number.text();
        let is_number = text.chars().all(|c| c.is_ascii_digit() || "+()-. ".contains(c))
            && text.chars().filter(char::is_ascii_digit).count() >= 7;
        is_number.then_some((before, number.skip("-"), after))
    })
}

/// "partner", from "as my partner" or "(my partner)".
fn relation_in(role: Typed) -> Option<String> {
    let mut said = words(role.text());
    let relation = said.pop().filter(|last| RELATIONS.split('|').any(|it| it == last.as_str()))?;
    said.iter().all(|word| is_among("as my our a new", word)).then_some(relation)
}

fn agree(words: Typed) -> Option<ContactShortcut> {
    if words.is_question() {
        return None;
    }
    if words.is("yes|yep|yeah|sure") {
        return Some(ContactShortcut::Agree { from: String::new(), name: None, is_bare: true });
    }
    let rest = words.skip("yes").skip("i").after("agree|agreed|accept")?;
    let (from, name) = rest.cuts().find(|(_, it)| it.is_empty() || it.starts_with("as"))?;
    let name = name.after("as").map(|name| name.text().to_owned());
    let is_bare = !words.starts_with("agree");
    (from.len() <= 1).then(|| ContactShortcut::Agree { from: from.text().into(), name, is_bare })
}

fn share(words: Typed) -> Option<ContactShortcut> {
    let rest = words.after("share").filter(|_| !asks_for_more(words))?;
    let (list, who) = rest.cuts().rev().find_map(|(list, it)| Some((list, it.after("with")?)))?;
    let who = who.without_ending("too|as well|now|for me");
    let is_one = (1..=3).contains(&who.len()) && !who.contains("and|everyone|them|her|him|me");
    let (list, who) = (lists::named(list)?, who.text().to_owned());
    is_one.then_some(ContactShortcut::Share { list, who })
}

/// Only words that read right as they stand. "Tell Sam to call her" needs rewording, and "tell Sam
/// at 5 that..." a reminder.
fn tell(words: Typed) -> Option<ContactShortcut> {
    let rest = words.after("tell|text|message").filter(|it| !it.starts_with("me|us"))?;
    let readings = rest.cuts().skip(1).take(3).filter_map(|(who, said)| {
        let is_quoted = who.typed().ends_with(':');
        let said = if is_quoted { said } else { said.skip("that") };
        let stands = said.starts_with("i|i'm|im|i'll|i've|we|we're|we'll|we've")
            && !said.contains("he|she|him|her|his|they|them|their|he's|she's")
            && !has_words_for_us(said)
            && !asks_for_more(said)
            // "I'm home at 6" may say when to send it, but "I'll be home at 6" does not.
            && (!mentions_time(said) || said.contains("i'll|we'll|will|late|leaving|be"));
        let is_whole = !said.is_empty() && (is_quoted || stands);
        let message = if is_quoted { said.typed_to_end() } else { without_asking(said) };
        is_whole.then(|| (who.text().to_owned(), message.to_owned()))
    });
    Some(readings.collect::<Vec<_>>()).filter(|it| !it.is_empty()).map(ContactShortcut::Tell)
}

/// Whether a condition or a second request may follow the message. The contact must not get it.
fn has_words_for_us(said: Typed) -> bool {
    const REQUESTS: &str = "tell|text|message|ask|email|send|share|move|reschedule|schedule|book|\
        check|mark|tick|clear|snooze|change|update|create|make|find|look up|don't say|don't tell";
    said.contains("if|unless|when|once")
        || said.cuts().any(|(before, rest)| {
            (before.ends_with("and|then|but") || before.ends_clause())
                && rest.skip("please|can you|could you").starts_with(REQUESTS)
        })
}

/// The "?" of "can you tell Sam I'm late?" and a closing "please" are addressed to us.
fn without_asking(said: Typed<'_>) -> &str {
    let all = said.typed_to_end();
    let tail = words(all.get(said.typed().len()..).unwrap_or_default()).join(" ");
    let asks_us = matches!(tail.as_str(), "please" | "pls" | "plz")
        || (tail.is_empty() && all.ends_with('?'));
    // After a comma, they may belong to the message: "I'm at the shop, need anything?"
    if asks_us && !said.text().contains(',') { said.text() } else { all }
}

impl Shortcut for ContactShortcut {
    fn meaning(&self) -> Meaning {
        match self {
            Self::Agree { is_bare: true, .. } => Meaning::BareAnswer,
            Self::Agree { .. } | Self::Add { .. } => Meaning::ForEveryThread,
            Self::Share { .. } | Self::Tell(_) => Meaning::Likely,
        }
    }

    async fn resolve(&self, work: &Work) -> anyhow::Result<Option<ShortcutAction>> {
        Ok(match self {
            Self::Add { name, relation, number } => {
                let arguments = json!({"name": name, "relation": relation, "number": number});
                Some(ShortcutAction::Call(&AddContact, arguments))
            }
            Self::Agree { from, name, is_bare } => accepting(work, from, name, *is_bare).await?,
            Self::Share { list, who } => (list.resolve(work).await?).map(|(list, _)| {
                ShortcutAction::Call(&ShareList, json!({"list": list, "who": who}))
            }),
            Self::Tell(readings) => {
                let all =
                    address_book::of(&mut *work.services.conn().await?, work.run.person).await?;
                let known = readings.iter().find(|(who, _)| actions::called(&all, who).is_some());
                known.map(|(who, text)| {
                    ShortcutAction::Call(&MessageContact, json!({"who": who, "text": text}))
                })
            }
        })
    }
}

async fn accepting(
    work: &Work,
    from: &str,
    name: &Option<String>,
    is_bare: bool,
) -> sqlx::Result<Option<ShortcutAction>> {
    let (run, conn) = (&work.run, &mut *work.services.conn().await?);
    let mut open = invitations::open(conn, run.person, work.services.clock.now()).await?;
    let from = words(from);
    open.retain(|it| from.is_empty() || from == words(&it.name) || from == words(it.address.id()));
    Ok(match open.as_slice() {
        [] => None,
        [one] if is_bare && !one.is_last_word(conn, run.thread).await? => None,
        [one] => Some(ShortcutAction::Call(&Accept, json!({"inviter": one.inviter, "name": name}))),
        _ if is_bare => None,
        several => {
            let ways = several.iter().map(|it| format!("AGREE {}", it.address.id()));
            let ways = ways.map(crate::base::Words::from);
            let ways = ways.reduce(|others, last| phrase!(contact_either, others, last));
            Some(ShortcutAction::Say(phrase!(contact_several_invitations, ways)))
        }
    })
}
