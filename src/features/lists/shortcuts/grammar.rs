//! The ways in which people ask for something to be done to a list.

use super::{
    meaning::ListShortcut,
    phrases::{Named, QUOTES, is_personal, items, named},
};
use crate::{
    engine::command::{AnyShortcut, Sent, Typed, asks_for_more},
    features::lists::{items::ItemState, tools::Action},
};

const WISHES: &str = "i want to|i need to|i'd like to|i would like to|let's|lets|go ahead and|just";
const ONTO: &str = "to|on|onto|on to|in|into";
const OFF: &str = "from|off|off of|off from|out of|on|in";

pub fn recognise(words: Typed, _: Sent) -> Option<Box<dyn AnyShortcut>> {
    if asks_for_more(words) || is_for_a_contact(words) {
        return None;
    }
    let words = words.skip(WISHES).without_ending("for me|for us|too|as well");
    let shortcut = show(words)
        .or_else(|| add(words))
        .or_else(|| mark_on_list(words))
        .or_else(|| whole_list(words))
        .or_else(|| mark_anywhere(words))?;
    Some(Box::new(shortcut))
}

/// "Tell Sam I updated the list" and "add Sam on +1 212 555 0102" only look like texts about a list.
fn is_for_a_contact(words: Typed) -> bool {
    let is_message = words.after("tell|text").is_some_and(|rest| {
        !rest.starts_with("me|us|what|the")
            && (rest.contains("i|i'm|i'll|i've|we|we're|we'll|we've") || rest.text().contains(':'))
    });
    let gives_number = words.cuts().any(|(before, rest)| {
        let number = rest.cuts().find(|(_, it)| it.starts_with("as")).map_or(rest, |it| it.0);
        before.ends_with("on")
            && !number.text().contains(char::is_alphabetic)
            && number.text().chars().filter(char::is_ascii_digit).count() >= 7
    });
    is_message || gives_number || words.contains("to my contacts|to contacts")
}

/// The words before one of `joints`, and the list that is named after it.
fn before_list<'a>(words: Typed<'a>, joints: &str) -> Option<(Typed<'a>, Named)> {
    let readings = words.cuts().skip(1).filter_map(|(before, rest)| {
        let rest = rest.after(joints)?;
        Some((before, named(rest)?, rest.starts_with("my|our|the")))
    });
    let best = readings.min_by_key(|(_, list, is_marked)| (!list.is_sure(), !is_marked))?;
    Some((best.0, best.1))
}

fn add(words: Typed) -> Option<ListShortcut> {
    const VERBS: &str = "add|put|stick|throw|pop|include|append|write|write down|jot down|note";
    if let Some(rest) = words.after("i need|we need|i want") {
        let (wanted, list) = before_list(rest, "on|added to|put on")?;
        let is_plain = !matches!(list, Named::IfKept(_))
            && !wanted.starts_with("to|you")
            && !words.is_question();
        return Some(ListShortcut::Add { list, items: items(wanted).filter(|_| is_plain)? });
    }
    let list_first = |rest: Typed, joint: &str| {
        let (list, wanted) = rest
            .cuts()
            .find(|(list, _)| list.ends_with("list|groceries") || list.typed().ends_with(':'))?;
        Some(ListShortcut::Add { list: named(list)?, items: items(wanted.skip(joint))? })
    };
    if let Some(rest) = words.after("update") {
        return list_first(rest, "with").filter(|_| rest.contains("list with"));
    }
    let rest = words.after(VERBS)?;
    if let Some(rest) = rest.after(ONTO) {
        return list_first(rest, "-");
    }
    let (wanted, list) = before_list(rest, "to a new|on a new|in a new")
        .filter(|(_, list)| list.is_sure())
        .or_else(|| before_list(rest, ONTO))?;
    let items = items(wanted.without_ending("back|down"))?;
    // "War and Peace" is one book.
    let is_of_titles = words.ends_with(
        "reading list|book list|books list|books|movie list|movies list|movies|watch list|watchlist",
    );
    let may_be_one = is_of_titles && items.len() > 1 && wanted.contains("and|&");
    (!may_be_one).then_some(ListShortcut::Add { list, items })
}

fn show(words: Typed) -> Option<ListShortcut> {
    const VERBS: &str = "show|read|read out|read back|tell|give|send|text|open|open up|check|view|\
        see|display|list|pull up|bring up|look at|let me see|let me hear|can i see|can i have";
    let words = words.without_ending("now|right now|today|for today|so far|again|to me|out");
    if words.starts_with("check") && words.contains("off") {
        return None;
    }
    let told = words.after(VERBS).map(|rest| rest.skip("me|us"));
    let rest = told.unwrap_or(words);
    let all = rest.skip("what|which|what are").skip("all|all of").skip("my|our|the");
    if all.after("lists").is_some_and(|it| it.skip("do i have|do we have|i have").is_empty()) {
        return Some(ListShortcut::Show(None));
    }
    if let Some(list) = rest.after("do i have a|do we have a|did i make a|did i start a") {
        return Some(ListShortcut::Show(Some(named(list).filter(Named::is_sure)?)));
    }
    let rest = rest.without_ending("are|is|items|contents");
    let told = told.map(|_| rest);
    let contents = rest
        .after(
            "what|what's|whats|how many|everything|anything|is there anything|do i have anything",
        )
        .or(rest.after("the items|all the items|items|the contents|what are the items"))
        .map(|it| it.skip("else|all|items|the items|things").skip("is|are|do|have|did"))
        .map(|it| it.skip("i|we").skip("still").skip("have|got|put|need|there").skip("left|listed"))
        .and_then(|it| it.after("on|in|of|from"));
    let says = rest.after("what does").map(|it| it.without_ending("say|have|contain|look like"));
    let holds = || {
        let rest = words.after("is|are")?;
        rest.cuts().skip(1).find_map(|(_, it)| it.after("on").filter(|it| it.ends_with("list")))
    };
    let asked = rest.after("what is|what's|whats").filter(|it| it.ends_with("list"));
    // A bare name may be the answer to "which list?".
    let bare =
        (words.is_question() && words.ends_with("list") && is_personal(words)).then_some(words);
    let said = contents.or(says).or(asked).or(told).or_else(holds).or(bare)?;
    let list = named(said)?;
    // "check the oven" is seldom about a list, and must not be kept from the texts around it.
    if contents.is_none() && !list.is_sure() && !said.contains("list") && !words.starts_with("show")
    {
        return None;
    }
    Some(ListShortcut::Show(Some(if is_personal(said) { list } else { list.only_if_kept() })))
}

/// "take milk off the list", "cross off eggs on groceries".
fn mark_on_list(words: Typed) -> Option<ListShortcut> {
    let (rest, state) = marking(words)?;
    let (wanted, list) = before_list(rest, OFF)?;
    let is_plain = !words.starts_with("take|check|mark") || words.contains("off|out|from|done");
    let wanted = wanted.without_ending("off|out|done|as done|as bought");
    Some(ListShortcut::Mark { list: Some(list), items: items(wanted).filter(|_| is_plain)?, state })
}

/// "got the milk", "tick off eggs". The items themselves must say which list is meant.
fn mark_anywhere(words: Typed) -> Option<ListShortcut> {
    let got = words.skip("i|we|i've|we've").skip("just|already").after("got|bought|picked up");
    let (rest, state) = got.map(|rest| (rest, ItemState::Ticked)).or_else(|| marking(words))?;
    let is_plain = match words.keys().next()? {
        "check" | "cross" | "take" | "strike" => words.contains("off"),
        "mark" => words.ends_with("off|done|bought"),
        // These may as well mean a reminder, a fact or an event of that name.
        "delete" | "erase" | "drop" | "cancel" | "get" => false,
        _ => true,
    };
    let wanted = rest.without_ending("off|done|as done|as bought");
    let items = items(wanted).filter(|_| is_plain && !words.is_question())?;
    Some(ListShortcut::Mark { list: None, items, state })
}

fn marking(words: Typed) -> Option<(Typed, ItemState)> {
    const VERBS: [(&str, ItemState); 3] = [
        ("remove|delete|erase|take|drop|scratch|cancel|get rid of", ItemState::Removed),
        ("tick|check|cross|mark|strike", ItemState::Ticked),
        ("untick|uncheck|unmark", ItemState::Open),
    ];
    VERBS.iter().find_map(|&(verbs, state)| Some((words.after(verbs)?.skip("off|out"), state)))
}

fn whole_list(words: Typed) -> Option<ListShortcut> {
    let change = |action, list: Typed| {
        // "Delete groceries" may mean a reminder, and "clear the list" any list at all.
        let is_called_list = list.contains("list");
        let list = named(list).filter(|list| *list != Named::TheOne)?;
        let is_plain = is_called_list || action != Action::Delete;
        is_plain.then_some(ListShortcut::Change { list, action, new_name: None })
    };
    if let Some(rest) = words.after("rename") {
        let (list, name) = rest.cuts().skip(1).find_map(|(list, rest)| {
            let name = rest.after("to|as").filter(|_| !list.is("my|our|the"))?;
            Some((named(list)?, name)).filter(|_| !name.is_empty() && !name.starts_with("do"))
        })?;
        if name.contains("and|then") {
            return None;
        }
        let new_name = Some(name.text().trim_matches(QUOTES).to_owned());
        return Some(ListShortcut::Change { list, action: Action::Rename, new_name });
    }
    if let Some(rest) = words.after("start|create|make") {
        let rest = rest.skip("me").after("a|a new|new")?;
        // "Make a packing list" may ask for its items too.
        let is_empty = !words.starts_with("make") || words.contains("new|called|named");
        return change(Action::Create, rest)
            .filter(|_| is_empty && named(rest).is_some_and(|it| it.is_sure()));
    }
    if let Some(rest) = words.after("stop sharing|unshare") {
        return change(Action::Leave, rest);
    }
    if let Some(rest) = words.after("leave") {
        // "Leave work" is not about the list called work.
        let is_list = rest.contains("list") || named(rest).is_some_and(|it| it.is_sure());
        return change(Action::Leave, rest).filter(|_| is_list);
    }
    let rest =
        words.after("clear|clear out|empty|wipe|reset|delete|remove|erase|get rid of|trash")?;
    let ticked =
        rest.skip("all").skip("the").after("ticked|checked|checked off|done|completed|bought");
    if let Some(rest) = ticked {
        return change(Action::ClearTicked, rest.skip("items|ones|things").after(OFF)?);
    }
    match rest.after("everything|all|all items|all the items").and_then(|it| it.after(OFF)) {
        Some(list) => change(Action::Clear, list),
        None if words.starts_with("clear|empty|wipe|reset") => change(Action::Clear, rest),
        None => change(Action::Delete, rest),
    }
}
