//! Lists in words. A model sees an untrusted item only as a stub.

use super::{
    items::{Item, ItemState},
    membership::others,
    names::list_key,
    store::List,
};
use crate::{
    base::{Text, words},
    engine::{conversation::stub, tool::quote},
};

/// Of the open items of one list, and of its ticked ones, in one text.
const MOST_SHOWN: usize = 60;

pub fn for_model(item: &Item) -> String {
    let ticked = if item.state == ItemState::Ticked { ", ticked" } else { "" };
    let text = if item.is_untrusted() { &stub("item", item.id) } else { &item.text };
    let list = if item.is_list_untrusted { &stub("list", item.list_id) } else { &item.list };
    format!("{text} ({list}{ticked})")
}

/// `items` are those of `list`.
pub fn for_person(list: &List, items: &[&Item]) -> Text {
    let named = |item: &&&Item| match &item.added_by {
        Some(who) => format!("{} ({})", quote(&item.text), quote(who)),
        None => quote(&item.text),
    };
    let in_state = |state| {
        let all: Vec<_> = items.iter().filter(|item| item.state == state).collect();
        let mut texts: Vec<_> = all.iter().take(MOST_SHOWN).map(named).collect();
        texts.extend(
            (all.len() > MOST_SHOWN).then(|| format!("and {} more", all.len() - MOST_SHOWN)),
        );
        Some(texts.join(", ")).filter(|texts| !texts.is_empty())
    };
    let left = in_state(ItemState::Open).unwrap_or("nothing".into());
    let ticked = in_state(ItemState::Ticked).map(|texts| format!("\nTicked: {texts}"));
    let shared = if list.is_shared() { format!(" (with {})", others(list)) } else { String::new() };
    let Text { body, untrusted } =
        list.line(|name| format!("Left on {name}{shared}: {left}{}", ticked.unwrap_or_default()));
    Text::marked(body, untrusted || items.iter().any(|item| item.is_untrusted()))
}

/// How to share `list`, if the person's `request` calls it "our" list and it is theirs alone.
pub fn sharing_advice(request: &str, list: &List) -> Text {
    let (said, key) = (words(request), list_key(&list.name));
    let is_ours = said.split(|word| word == "our").skip(1).any(|after| {
        (1..=after.len().min(4)).any(|length| {
            after[length - 1] == "list" || list_key(&after[..length].join(" ")) == key
        })
    });
    if !is_ours || list.is_shared() {
        return Text::default();
    }
    list.line(|name| format!("Only you can see this list. To share it: share {name} with NAME"))
}
