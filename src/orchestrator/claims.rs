//! Spots English that asks for an action or claims one. Only receipts may claim, so a model's
//! claims are dropped whether or not they are true.

use unicode_segmentation::UnicodeSegmentation;

use crate::domain::words;

const OPENERS: &str = "ok okay sure alright great perfect yes yep and also so now please pls hey \
                       hi actually then just can could would will you";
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

fn has(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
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

/// `text` without the sentences whose claim is at least `least`.
pub fn without_claims(text: &str, least: Claim) -> String {
    let kept = text.split_sentence_bounds().filter(|sentence| claim_in(sentence) < Some(least));
    kept.collect::<String>().trim().to_owned()
}

fn claim_in(sentence: &str) -> Option<Claim> {
    if sentence.trim_end().ends_with('?') {
        return None;
    }
    sentence.split([',', ';', ':', '\u{2014}']).filter_map(|clause| claim_of(&words(clause))).max()
}

fn claim_of(clause: &[String]) -> Option<Claim> {
    let opening = after(clause, "ok okay sure alright great perfect yes yep and also so got it");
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
    (of_a_thing || bare).then_some(Claim::Impersonal)
}

fn promises(words: &[String]) -> bool {
    match after(words, FILLER) {
        [send, rest @ ..] if send == "send" => rest.iter().any(|word| word == "reminder"),
        words => starts_with(words, PROMISED),
    }
}
