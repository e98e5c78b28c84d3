//! Commands that people send as a sentence. Only a whole text counts; any other goes to a model,
//! which has tools for the same things.

use crate::base::words;

const COURTESIES: [&str; 5] = ["hi", "hey", "please", "pls", "so"];
const HELP: [&str; 6] = [
    "help",
    "what can you do",
    "what can you do for me",
    "what else can you do",
    "what can you help with",
    "what can you help me with",
];
/// These cannot wait for a model, which answers only once the work in question is over.
const STATUS: [&str; 7] = [
    "whats running",
    "whats still running",
    "what is running",
    "what is still running",
    "is anything still running",
    "anything still running",
    "what are you working on",
];
const ACCOUNTS: &str =
    "gmail google icloud mail email inbox mailbox calendar calendars account accounts";
const AROUND_ACCOUNTS: &str = "my our the a an another and to family work personal apple";

/// The command that `text` means.
pub fn meant_by(text: &str) -> Option<&'static str> {
    let mut words = words(text);
    words.retain(|word| !COURTESIES.contains(&word.as_str()));
    let sentence = words.join(" ");
    let is_in = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    let names_accounts = |rest: &str| {
        rest.split(' ').any(|word| is_in(ACCOUNTS, word))
            && rest.split(' ').all(|word| is_in(ACCOUNTS, word) || is_in(AROUND_ACCOUNTS, word))
    };
    match sentence.as_str() {
        sentence if HELP.contains(&sentence) => Some("/help"),
        sentence if STATUS.contains(&sentence) => Some("/status"),
        sentence => {
            sentence.strip_prefix("connect ").is_some_and(names_accounts).then_some("/connect")
        }
    }
}
