//! `/export` and `/erase`. Each only asks; the person's approval does the rest.

use serde_json::json;

use crate::{
    base::{Effect, Text},
    engine::{
        command::{About, Command},
        reply::Reply,
        run::Work,
        tool::{self, ActionResult, Proposal, Scope, Tool},
    },
    tools::personal,
};

pub struct Export;

impl Command for Export {
    fn about(&self) -> About {
        About { name: "export", aliases: &[], arguments: "", summary: "download all your data" }
    }

    async fn run(&self, _: &Work, scope: &mut Scope<'_>, _: &str) -> ActionResult<Reply> {
        ask_about::<personal::Export>(scope).await
    }
}

pub struct Erase;

impl Command for Erase {
    fn about(&self) -> About {
        About { name: "erase", aliases: &[], arguments: "", summary: "erase all your data" }
    }

    async fn run(&self, _: &Work, scope: &mut Scope<'_>, _: &str) -> ActionResult<Reply> {
        ask_about::<personal::Erase>(scope).await
    }
}

async fn ask_about<T: Tool>(scope: &mut Scope<'_>) -> ActionResult<Reply> {
    let proposal = Proposal::new(Effect::Reach, Text::trusted(T::DESCRIPTION));
    tool::question(scope, T::NAME, &json!({}), proposal).await
}
