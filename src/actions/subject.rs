//! Tells when a new fact must be a correction of an old one.

use crate::domain::words;

/// Things of which a person has one at a time.
const ONE_OF_A_KIND: &[&str] = &[
    "address",
    "age",
    "birthday",
    "code",
    "combination",
    "email",
    "employer",
    "favorite",
    "favourite",
    "name",
    "number",
    "password",
    "pin",
    "plate",
    "size",
];
/// Roles that one person fills, so that a new name replaces the old.
const ROLES: &[&str] = &[
    "accountant",
    "barber",
    "boss",
    "boyfriend",
    "dentist",
    "doctor",
    "girlfriend",
    "gp",
    "hairdresser",
    "husband",
    "landlord",
    "lawyer",
    "manager",
    "mechanic",
    "optician",
    "partner",
    "pediatrician",
    "plumber",
    "teacher",
    "therapist",
    "vet",
    "wife",
];
const FILLERS: &[&str] =
    &["i", "my", "our", "the", "their", "user", "users", "person", "persons", "new", "now"];

/// The words of a fact that carry its meaning, whether the person or a model put it in words.
pub fn gist(fact: &str) -> String {
    let mut words = words(fact);
    words.retain(|word| !FILLERS.contains(&word.as_str()));
    words.join(" ")
}

/// What a fact is about, if that can have only one value. "My dentist is Lee" has such a subject;
/// "my dentist is away" and "my sister is Ann" have none.
pub fn subject(fact: &str) -> Option<String> {
    let gist = gist(fact);
    let words: Vec<_> = gist.split(' ').collect();
    match words.as_slice() {
        ["live" | "lives", "in" | "at", ..] => return Some("home".into()),
        ["work" | "works", "at" | "for", ..] => return Some("employer".into()),
        _ => {}
    }
    let (topic, _) = gist.split_once(" is ")?;
    let has = |kinds: &[&str]| topic.split(' ').any(|word| kinds.contains(&word));
    let value = fact.split_once(" is ").map_or("", |(_, value)| value.trim_start_matches("now "));
    let names_someone = value.starts_with(char::is_uppercase) && value.split(' ').count() <= 3;
    (has(ONE_OF_A_KIND) || (has(ROLES) && names_someone)).then(|| topic.to_owned())
}
