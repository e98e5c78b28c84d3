//! What a text about a list comes to, given the lists that the person has. It comes to nothing
//! unless only one reading is fair.

use serde_json::json;

use super::phrases::Named;
use crate::{
    base::PersonId,
    db::Conn,
    engine::{
        command::{Meaning, Shortcut, ShortcutAction},
        run::Work,
        tool::quote,
    },
    features::lists::{
        items::{self, Item, ItemState},
        names::{item_key, item_words},
        store::{self, List},
        tools::{Action, AddToList, ChangeList, MarkItems, ShowList},
    },
};

#[derive(Debug)]
pub enum ListShortcut {
    Add {
        list: Named,
        items: Vec<String>,
    },
    /// `None` for all lists.
    Show(Option<Named>),
    Mark {
        list: Option<Named>,
        items: Vec<String>,
        state: ItemState,
    },
    Change {
        list: Named,
        action: Action,
        new_name: Option<String>,
    },
}

impl Named {
    /// The name to give a tool, and the list if the person has it. `None` if this may be no list.
    pub async fn resolve(&self, work: &Work) -> sqlx::Result<Option<(String, Option<List>)>> {
        let (conn, person) = (&mut *work.services.conn().await?, work.run.person);
        if let Self::Surely(name) | Self::IfKept(name) = self {
            let list = store::named(conn, person, name).await?;
            return Ok((list.is_some() || self.is_sure()).then(|| (name.clone(), list)));
        }
        let mut lists = store::lists(conn, person).await?;
        if let Some(list) = store::named(conn, person, "list").await? {
            lists = vec![list];
        } else if lists.len() > 1 && crate::base::words(&work.run.request).contains(&"our".into()) {
            lists.retain(List::is_shared);
        }
        // A name that someone else chose must not pass for the person's own words.
        let only = lists.pop().filter(|list| lists.is_empty() && !list.untrusted);
        Ok(only.map(|list| (list.name.clone(), Some(list))))
    }
}

impl Shortcut for ListShortcut {
    fn meaning(&self) -> Meaning {
        Meaning::Likely
    }

    async fn resolve(&self, work: &Work) -> anyhow::Result<Option<ShortcutAction>> {
        let named = match self {
            Self::Add { list, .. } | Self::Change { list, .. } => Some(list),
            Self::Show(list) | Self::Mark { list, .. } => list.as_ref(),
        };
        let (name, list) = match named {
            None => (None, None),
            Some(named) => match named.resolve(work).await? {
                Some((name, list)) => (Some(name), list),
                None => return Ok(None),
            },
        };
        let (conn, person) = (&mut *work.services.conn().await?, work.run.person);
        Ok(Some(match (self, &name) {
            (Self::Add { items, .. }, _) => {
                ShortcutAction::Call(&AddToList, json!({"list": name, "items": items}))
            }
            (Self::Change { action: Action::Create, .. }, _) => {
                ShortcutAction::Call(&ChangeList, json!({"list": name, "action": Action::Create}))
            }
            (_, Some(name)) if list.is_none() => no_such_list(conn, person, name).await?,
            (Self::Show(_), _) => ShortcutAction::Call(&ShowList, json!({"list": name})),
            (Self::Change { action, new_name, .. }, _) => {
                let arguments = json!({"list": name, "action": action, "new_name": new_name});
                ShortcutAction::Call(&ChangeList, arguments)
            }
            (Self::Mark { items: texts, state, .. }, _) => {
                let stored = match &list {
                    Some(list) => items::on(conn, person, list).await?,
                    None => items::all(conn, person).await?,
                };
                return Ok(marking(&stored, name.as_deref(), texts, *state));
            }
        }))
    }
}

async fn no_such_list(
    conn: &mut Conn,
    person: PersonId,
    name: &str,
) -> sqlx::Result<ShortcutAction> {
    let lists = store::lists(conn, person).await?;
    let own: Vec<_> = lists.iter().filter(|it| !it.untrusted).map(|it| quote(&it.name)).collect();
    let advice = match (lists.len(), own.len()) {
        (0, _) => phrase!(list_how_to_start, name = quote(name)),
        (all, named) if all == named => phrase!(list_yours, names = own.join(", ")),
        _ => phrase!(list_how_to_see),
    };
    Ok(ShortcutAction::Say(phrase!(list_unknown, name = quote(name)) + " " + advice))
}

/// Each of `texts` must be exactly one of `stored`. A near miss is for a model to judge.
fn marking(
    stored: &[Item],
    list: Option<&str>,
    texts: &[String],
    state: ItemState,
) -> Option<ShortcutAction> {
    let changing = stored.iter().filter(|item| list.is_some() || item.state != state);
    let keys: Vec<_> = changing.map(|item| item_key(&item.text)).collect();
    let matches = |text: &String| {
        let wanted = item_key(text);
        keys.iter().filter(|key| **key == wanted).count()
    };
    if texts.iter().all(|text| matches(text) == 1) {
        let arguments = json!({"list": list, "items": texts, "state": state});
        return Some(ShortcutAction::Call(&MarkItems, arguments));
    }
    let said: Vec<_> = texts.iter().flat_map(|text| item_words(text)).collect();
    let is_near = keys.iter().flat_map(|key| key.split(' ')).any(|word| {
        said.iter().any(|it| it.contains(char::is_numeric) || strsim::jaro_winkler(it, word) > 0.85)
    });
    let list = list.filter(|_| !is_near)?;
    let (name, items) = (quote(list), quote(&texts.join(", ")));
    Some(ShortcutAction::Say(phrase!(list_not_on, name, items)))
}
