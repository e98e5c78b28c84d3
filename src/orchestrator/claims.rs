//! Spots English that asks for an action or claims one. Only receipts may claim, so a model's
//! claims are dropped whether or not they are true.

use unicode_segmentation::UnicodeSegmentation;

use crate::domain::words;

const OPENERS: &str = "ok okay sure alright great perfect yes yep and also so now please pls hey \
                       hi actually then just can could would will you";
const INTERJECTIONS: &str = "ok okay sure alright great perfect yes yep and also so got it";
const ORDERS: &str = "remind remember forget schedule reschedule cancel delete remove snooze \
                      unschedule rename undo";
/// Orders only with one of [`THINGS`], since "add 2 and 2" is talk.
const WEAK_ORDERS: &str = "set add create put move change update make send save book pause resume \
                           stop skip clear";
const THINGS: &str = "reminder reminders alarm timer event meeting appointment calendar list email \
                      mail invite invitation timezone zone name job task note page";
const DONE: &str = "set scheduled rescheduled created added saved stored noted remembered sent \
                    emailed forwarded deleted removed cancelled canceled updated changed moved \
                    booked forgotten forgot paused resumed snoozed ticked marked put made \
                    undone undid reverted";
const PROMISED: &str = "remind remember ping notify alert nudge forget text";
const FILLER: &str = "have has had is was are were been now just already also successfully gone \
                      ahead and all be sure to definitely make";
/// What someone says who is about to do a job.
const UNDERTAKEN: &str = "add set save store schedule create send email delete remove cancel \
                          update change move book check look search";
const UNDER_WAY: &str = "adding setting saving scheduling creating sending deleting removing updating \
                         changing checking searching";

fn has(list: &str, word: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|listed| listed == word.as_bytes())
}

/// `words` without those at its start that are in `list`.
fn after<'a>(words: &'a [String], list: &str) -> &'a [String] {
    &words[words.iter().take_while(|word| has(list, word)).count()..]
}

fn starts_with(words: &[String], list: &str) -> bool {
    words.first().is_some_and(|word| has(list, word))
}

/// Whether the person's text asks for something to be changed.
pub fn asks_for_change(text: &str) -> bool {
    text.unicode_sentences().map(words).any(|words| match after(&words, OPENERS) {
        // "Remind me what I said" and "remember when we met?" are questions.
        [_, rest @ ..] if starts_with(after(rest, "me"), "what who when where how why") => false,
        [call, me, _] if call == "call" && me == "me" => true,
        [verb, me, ..] if me == "me" && has("ping nudge notify alert wake", verb) => true,
        [verb, rest @ ..] if has(WEAK_ORDERS, verb) => rest.iter().any(|word| has(THINGS, word)),
        [verb, _, ..] => has(ORDERS, verb),
        _ => false,
    })
}

/// How sure it is that a sentence claims an action.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// "Your meeting was moved" may be a claim, or only a report of what was read.
    Impersonal,
    /// "I've set it", "I'll remind you", "Done."
    Personal,
}

pub fn claims_action(text: &str) -> bool {
    text.unicode_sentences().any(|sentence| claim_in(sentence).is_some())
}

/// Whether `text` opens by saying that work is under way or will follow, which no final answer may.
pub fn promises_work(text: &str) -> bool {
    // These ask something first, or go on to give what they announce.
    if text.trim_end().ends_with('?') || text.contains(": ") {
        return false;
    }
    let mut all = text.unicode_sentences().flat_map(clauses);
    let opening = all.find(|clause| !after(clause, INTERJECTIONS).is_empty()).unwrap_or_default();
    let opening: Vec<_> = after(&opening, INTERJECTIONS).iter().map(String::as_str).collect();
    match opening[..] {
        ["on", "it"] | ["im" | "working", "on", "it"] => true,
        ["one", "moment"] | ["please", "wait", "a", "moment"] => true,
        ["ill", "give", ref rest @ ..] => rest.iter().any(|word| has("nudge shout ping", word)),
        ["ill", ref rest @ ..] | ["i", "will", ref rest @ ..] | ["let", "me", ref rest @ ..] => {
            rest.iter().find(|word| !has(FILLER, word)).is_some_and(|verb| has(UNDERTAKEN, verb))
        }
        ["im", verb, ..] | ["i", "am", verb, ..] => has(UNDER_WAY, verb),
        _ => false,
    }
}

/// `text` without the sentences whose claim is at least `least`.
pub fn without_claims(text: &str, least: Claim) -> String {
    let kept = text.split_sentence_bounds().filter(|sentence| claim_in(sentence) < Some(least));
    kept.collect::<String>().trim().to_owned()
}

fn claim_in(sentence: &str) -> Option<Claim> {
    if sentence.trim_end().ends_with('?') {
        return None;
    }
    clauses(sentence).filter_map(|clause| claim_of(&clause)).max()
}

fn clauses(sentence: &str) -> impl Iterator<Item = Vec<String>> {
    sentence.split([',', ';', ':', '\u{2014}']).map(words)
}

fn claim_of(clause: &[String]) -> Option<Claim> {
    let opening = after(clause, INTERJECTIONS);
    let says_done =
        matches!(after(opening, "all its thats youre is"), [word] if has("done set", word));
    let speaks_of_self = (0..clause.len()).any(|at| match &clause[at..] {
        [i, will, rest @ ..] if i == "i" && will == "will" => promises(rest),
        [ill, rest @ ..] if ill == "ill" => promises(rest),
        [i, rest @ ..] if has("i ive", i) => starts_with(after(rest, FILLER), DONE),
        [you, rest @ ..] if has("you youll", you) => {
            starts_with(after(rest, "will be get receive a"), "reminded reminder notified")
        }
        _ => false,
    });
    if says_done || speaks_of_self {
        return Some(Claim::Personal);
    }
    // "Reminder set", "Your reminder to call Jo has been created", "Saved!"
    let subject = after(opening, "your the a an new that this");
    let of_a_thing = subject.iter().take(2).any(|word| has(THINGS, word))
        && subject.windows(2).any(|pair| {
            (has(THINGS, &pair[0]) || has("is been was are were now successfully", &pair[0]))
                && has(DONE, &pair[1])
        });
    let bare = matches!(after(opening, "its thats has been is"), [verb, rest @ ..]
        if has(DONE, verb) && !has("put made", verb)
            && (verb != "set" || starts_with(rest, "for")));
    // "The plants are now reminded", whatever the subject.
    let just_now = clause.windows(3).any(|it| {
        has("is are", &it[0]) && it[1] == "now" && (has(DONE, &it[2]) || it[2] == "reminded")
    });
    (of_a_thing || bare || just_now).then_some(Claim::Impersonal)
}

fn promises(words: &[String]) -> bool {
    match after(words, FILLER) {
        [send, rest @ ..] if send == "send" => rest.iter().any(|word| word == "reminder"),
        words => starts_with(words, PROMISED),
    }
}
