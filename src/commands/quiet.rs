//! `/quiet` shows and sets quiet hours.

use crate::{
    actions::quiet,
    engine::{
        command::{About, Command},
        reply::Reply,
        run::Work,
        tool::{ActionResult, Scope},
    },
};

pub struct Quiet;

impl Command for Quiet {
    fn about(&self) -> About {
        About { name: "quiet", aliases: &[], arguments: "10pm-7am|off", summary: "quiet hours" }
    }

    async fn run(&self, _: &Work, scope: &mut Scope<'_>, hours: &str) -> ActionResult<Reply> {
        match hours {
            "" => Ok(quiet::describe(scope.person.quiet).into()),
            _ => quiet::set(scope, quiet::read(hours)?).await.map(Reply::from),
        }
    }
}
