//! What the model saw. Only the words are kept, since a full run's requests would fill the memory.

use std::{cell::RefCell, collections::HashSet, time::Duration};

use tokio::time::sleep;

use super::{
    memory::SECRET,
    traffic::{labels, owner},
    web,
};
use crate::support::World;

#[derive(Default)]
pub struct Prompts(RefCell<Vec<Prompt>>);

struct Prompt {
    text: String,
    is_on_web: bool,
    has_secret: bool,
}

impl Prompts {
    pub fn collect(&self, world: &World) {
        let prompts = world.model.take_requests().into_iter().map(|seen| Prompt {
            text: seen.text(),
            is_on_web: seen.has_tool(web::TOOL),
            has_secret: seen.mentions(SECRET),
        });
        self.0.borrow_mut().extend(prompts);
    }

    pub async fn collect_during<T>(&self, world: &World, work: impl Future<Output = T>) -> T {
        let mut work = Box::pin(work);
        loop {
            tokio::select! {
                done = &mut work => return done,
                () = sleep(Duration::from_secs(1)) => self.collect(world),
            }
        }
    }

    pub fn count_with(&self, words: &str) -> usize {
        self.0.borrow().iter().filter(|prompt| prompt.text.contains(words)).count()
    }

    /// The prompts that mix people, and those of web steps that hold a fact or any history.
    pub fn leaks(&self) -> Vec<String> {
        assert!(self.count_with(SECRET) > 0, "no prompt has the fact that web steps must not see");
        let mut leaks = Vec::new();
        for Prompt { text, is_on_web, has_secret } in self.0.borrow().iter() {
            let people: HashSet<_> = labels(text).map(owner).collect();
            if people.len() > 1 {
                leaks.push(format!("a prompt with {people:?}"));
            }
            let context = text.split(web::TASK).next().unwrap();
            if *is_on_web && (*has_secret || labels(context).next().is_some()) {
                leaks.push(format!("a web step saw {text:?}"));
            }
        }
        leaks
    }
}
