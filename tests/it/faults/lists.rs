//! Each two neighbours share a list.

use futures::future::join_all;

use super::{
    chaos::Copies,
    pace::eventually,
    traffic::{address, labels, owner, tell},
};
use crate::support::World;

/// A text shows no more of a list.
const MOST_SHOWN: usize = 60;

fn partner(person: usize) -> usize {
    person ^ 1
}

pub async fn share(world: &World, copies: &Copies, people: usize) {
    let text = |turn: usize, person: usize| match turn {
        0 | 1 => format!("/contact {} as Sam", address(partner(person))),
        2 => "start a groceries list".to_owned(),
        _ => "share groceries with Sam".to_owned(),
    };
    for (turn, first) in [0, 1, 0, 0].into_iter().enumerate() {
        let senders = (first..people).step_by(2);
        join_all(senders.map(|person| tell(world, copies, person, text(turn, person)))).await;
        world.settle().await;
    }
}

/// Everyone asks for their list, and must see just what they and their partner have stored.
pub async fn assert_seen_by_members_only(world: &World, copies: &Copies, people: usize) {
    let stored = world.column("select text from list_items").await;
    for person in 0..people {
        tell(world, copies, person, "show groceries".into()).await;
        let shown = || world.phone(&address(person)).heard_with("Left on groceries (with Sam)");
        eventually("the shared list is shown", async || !shown().is_empty()).await;
        let text = shown().remove(0);
        let mut shown: Vec<_> = labels(&text).collect();
        shown.sort_unstable();
        shown.dedup();

        let members = [person, partner(person)].map(|member| format!("p{member}"));
        let is_theirs = |item: &&str| members.iter().any(|member| member == owner(item));
        let theirs: Vec<_> = stored.iter().map(String::as_str).filter(is_theirs).collect();
        assert!(shown.iter().all(|item| theirs.contains(item)), "p{person} saw {text:?}");
        assert_eq!(shown.len(), theirs.len().min(MOST_SHOWN), "p{person} saw {text:?}");
    }
}
