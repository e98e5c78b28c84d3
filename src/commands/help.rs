//! `/start` and `/help`, generated from the list of commands.

use async_trait::async_trait;

use super::{About, COMMANDS, Command, welcome};
use crate::{
    actions::{ActionResult, Scope},
    domain::Text,
    tools::Work,
};

const INTRODUCTION: &str = "Text me in your own words, such as \"remind me at 5pm to call mom\". \
                            \"undo\" takes back my last change.";

pub struct Help;

#[async_trait]
impl Command for Help {
    fn about(&self) -> About {
        About { name: "help", aliases: &[], arguments: "", summary: "this list" }
    }

    async fn run(&self, _: &Work, _: &mut Scope<'_>, _: &str) -> ActionResult<Text> {
        Ok(with_commands(INTRODUCTION))
    }
}

pub struct Start;

#[async_trait]
impl Command for Start {
    fn about(&self) -> About {
        About { name: "start", aliases: &[], arguments: "", summary: "the welcome" }
    }

    async fn run(&self, _: &Work, scope: &mut Scope<'_>, _: &str) -> ActionResult<Text> {
        Ok(with_commands(&welcome::text(scope.person)))
    }
}

fn with_commands(lead: &str) -> Text {
    let usages: Vec<_> = COMMANDS.iter().map(|command| command.about().usage()).collect();
    Text::trusted(format!("{lead}\n{}", usages.join("\n")))
}
