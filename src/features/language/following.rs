//! Moves a person to the language that the classifier says they wrote in, where the text bears it out.

use serde_json::{Value, json};

use super::wordings::{self, keys};
use crate::{
    base::{LanguageSetting, Person, RunKind, is_unspaced_script},
    engine::{
        people,
        plan::Observation,
        run::{JournalPath, Work},
    },
};

const PATH: JournalPath = JournalPath::named("language");
const FEWEST_WORDS: usize = 3;
/// What opens and closes words that are not the person's own. Brackets hold an attachment's stub.
const ENCLOSURES: [(char, &str); 6] =
    [('"', "\"”"), ('“', "”\""), ('„', "“”\""), ('«', "»"), ('»', "«"), ('[', "]")];

pub const LANGUAGE: Observation = Observation {
    field: "language",
    schema: || json!({"type": "string", "description": "BCP 47; empty for a lone word, quote or translation"}),
    guidance: "",
    take: |work, request, tag| Box::pin(follow(work, request, tag)),
};

async fn follow(work: &Work, request: &str, tag: &Value) -> anyhow::Result<()> {
    let Some(heard) = tag.as_str().and_then(LanguageSetting::spoken) else { return Ok(()) };
    let code = heard.language();
    let would_move =
        |it: &Person| !it.language.is_fixed && it.language.code.as_deref() != Some(code);
    if !would_move(&work.person)
        || work.run.kind != RunKind::Text
        || work.run.untrusted
        || !shows_language(request)
        // A resumed run must not take back what another thread has heard since.
        || work.journal.get::<String>(&PATH)?.is_some()
    {
        return Ok(());
    }
    let (mut tx, mut person) = work.begin().await?;
    if would_move(&person) {
        people::language::move_to(
            &mut person.language,
            Some(code),
            &work.services.config,
            &work.run.address,
        );
        people::language::set(&mut tx, &person).await?;
    }
    work.journal.commit(tx, &PATH, &code).await
}

/// Whether it has enough words of the person's own, and does not ask for a translation.
fn shows_language(request: &str) -> bool {
    let own = own_words(request);
    let mut sentence = format!(" {} ", keys(&own).join(" "));
    let listed = |list: &'static str| {
        let of_list = wordings::all().filter(move |it| it.list == list);
        of_list.map(|it| format!(" {} ", keys(it.text).join(" ")))
    };
    let mut courtesies: Vec<String> = listed("courtesy").collect();
    courtesies.sort_by_key(|it| std::cmp::Reverse(it.len()));
    for courtesy in &courtesies {
        sentence = sentence.replace(courtesy.as_str(), " ");
    }
    let spaced = sentence.split(' ').filter(|word| word.contains(char::is_alphabetic)).count();
    let unspaced = sentence.chars().filter(|c| is_unspaced_script(*c)).count() / 2;
    spaced + unspaced >= FEWEST_WORDS
        && !listed("translate").any(|opening| sentence.starts_with(opening.as_str()))
}

/// `request` without quotations, links and addresses.
fn own_words(request: &str) -> String {
    let lines = request.lines().filter(|line| !line.trim_start().starts_with('>'));
    let words = lines.flat_map(str::split_whitespace);
    let words: Vec<_> = words.filter(|word| !word.contains("://") && !word.contains('@')).collect();
    let (mut own, mut closers) = (String::new(), None::<&str>);
    for c in words.join(" ").chars() {
        closers = match closers {
            Some(closers) => Some(closers).filter(|it| !it.contains(c)),
            None => {
                own.push(c);
                ENCLOSURES.iter().find(|it| it.0 == c).map(|it| it.1)
            }
        };
    }
    own
}
