//! `/safe`, the switch that makes every change in a thread ask first.

use crate::{
    base::Text,
    engine::{
        command::{About, Command},
        conversation::threads,
        reply::Reply,
        run::Work,
        tool::{ActionError, ActionResult, Scope},
    },
};

pub struct Safe;

impl Command for Safe {
    fn about(&self) -> About {
        About {
            name: "safe",
            aliases: &[],
            arguments: "on|off",
            summary: "ask before every change",
        }
    }

    async fn run(
        &self,
        work: &Work,
        scope: &mut Scope<'_>,
        arguments: &str,
    ) -> ActionResult<Reply> {
        let safe = match arguments.to_lowercase().as_str() {
            "" => work.thread.safe,
            "on" => true,
            "off" => false,
            _ => return Err(ActionError::refused("Say on or off.")),
        };
        threads::set_safe(scope.conn, scope.thread, safe).await?;
        Ok(Text::trusted(match safe {
            true => "Safe mode is on. I ask before every change.",
            false => "Safe mode is off. I ask only before risky changes.",
        })
        .into())
    }
}
