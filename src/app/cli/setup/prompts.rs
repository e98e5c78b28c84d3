//! The kinds of question that setup asks.

use anyhow::Result;
use dialoguer::{Input, Password};

use super::draft::Draft;
use crate::base::config::AllowedSenders;

const SENDERS: &str = "ALLOWED_SENDERS";

/// Asks until the answers pass their checks, or the operator keeps or drops them.
/// Returns the names of the settings that were written.
pub async fn settle(ask: fn(&mut Draft) -> Result<()>) -> Result<Vec<&'static str>> {
    loop {
        let mut draft = Draft::open()?;
        ask(&mut draft)?;
        let names = draft.names();
        let options: &[_] = match draft.config() {
            Ok(config) if draft.passes_checks(&config).await? => {
                return draft.save().map(|()| names);
            }
            Ok(_) => &["Try again", "Skip this", "Save it anyway"],
            Err(error) => {
                println!("{error}");
                &["Try again", "Skip this"]
            }
        };
        match choose("That did not work.", options)? {
            0 => {}
            1 => return Ok(Vec::new()),
            _ => return draft.save().map(|()| names),
        }
    }
}

pub fn allow(draft: &mut Draft, prompt: &str, prefix: &str) -> Result<()> {
    let current = draft.current(SENDERS);
    if !current.is_empty() {
        println!("Allowed already: {current}");
    }
    let typed = line(prompt, "")?;
    if typed == "*" {
        draft.set(SENDERS, typed);
    } else if !typed.is_empty() {
        add_senders(draft, &typed, prefix);
    }
    Ok(())
}

/// Adds to those who may text, so that setting up a second channel shuts nobody out of the first.
/// An entry that names no channel gets `prefix`: a bare Telegram id can look like a phone number.
pub fn add_senders(draft: &mut Draft, list: &str, prefix: &str) {
    let mut all: Vec<_> = AllowedSenders::entries(draft.current(SENDERS))
        .filter(|it| *it != "*")
        .map(String::from)
        .collect();
    for entry in AllowedSenders::entries(list) {
        let entry = if entry.contains(':') { entry.into() } else { format!("{prefix}{entry}") };
        if !all.contains(&entry) {
            all.push(entry);
        }
    }
    draft.set(SENDERS, all.join(","));
}

pub fn choose(question: &str, options: &[&str]) -> Result<usize> {
    println!("\n{question}");
    for (number, option) in (1..).zip(options) {
        println!("  {number}. {option}");
    }
    let listed = |number: &usize| {
        if (1..=options.len()).contains(number) { Ok(()) } else { Err("Type one of the numbers.") }
    };
    Ok(Input::new().with_prompt("Number").default(1).validate_with(listed).interact_text()? - 1)
}

pub fn text(draft: &mut Draft, name: &'static str, prompt: &str, example: &str) -> Result<()> {
    let current = draft.current(name);
    let answer = line(prompt, if current.is_empty() { example } else { current })?;
    if !answer.is_empty() {
        draft.set(name, answer);
    }
    Ok(())
}

pub fn secret(draft: &mut Draft, name: &'static str, prompt: &str) -> Result<()> {
    let current = draft.current(name).to_owned();
    let prompt = if current.is_empty() { prompt.into() } else { format!("{prompt} [as it is]") };
    let typed = Password::new().with_prompt(prompt).allow_empty_password(true).interact()?;
    draft.set(name, if typed.trim().is_empty() { current } else { typed });
    Ok(())
}

pub fn line(prompt: &str, default: &str) -> Result<String> {
    let input = Input::new().with_prompt(prompt).default(default.to_owned());
    Ok(input.show_default(!default.is_empty()).interact_text()?.trim().into())
}
