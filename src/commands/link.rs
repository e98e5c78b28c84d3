//! `/link` and `/unlink`: one person at several addresses.

use super::{About, Command};
use crate::{
    actions::{ActionError, ActionResult, Scope, link},
    base::{Address, Text},
    engine::reply::Reply,
    store::addresses,
    tools::Work,
};

pub struct Link;

impl Link {
    /// What follows `/link`, if that is what `text` is.
    pub fn code_in(text: &str) -> Option<&str> {
        super::after(text.trim().strip_prefix('/')?.trim_start(), "link")
            .filter(|it| !it.is_empty())
    }
}

impl Command for Link {
    fn about(&self) -> About {
        About {
            name: "link",
            aliases: &[],
            arguments: "[code]",
            summary: "add another number or app",
        }
    }

    async fn run(&self, work: &Work, scope: &mut Scope<'_>, code: &str) -> ActionResult<Reply> {
        match code {
            "" => link::offer(scope, &work.run.address).await.map(Reply::from),
            _ => link::outcome(scope, code, &work.run.address).await.map(Reply::from),
        }
    }
}

pub struct Unlink;

impl Command for Unlink {
    fn about(&self) -> About {
        About { name: "unlink", aliases: &[], arguments: "[address]", summary: "remove one" }
    }

    async fn run(&self, work: &Work, scope: &mut Scope<'_>, typed: &str) -> ActionResult<Reply> {
        if !typed.is_empty() {
            return link::unlink(scope, &typed_address(work, typed)?, &work.run.address)
                .await
                .map(Reply::from);
        }
        let known = addresses::of(scope.conn, scope.person.id).await?;
        let lines: Vec<_> = known.iter().map(|known| known.address.to_string()).collect();
        Ok(Text::trusted(format!("Your addresses:\n{}", lines.join("\n"))).into())
    }
}

/// An address as the person typed it, where a number may lack the country code of their own.
pub(super) fn typed_address(work: &Work, typed: &str) -> ActionResult<Address> {
    Address::typed(typed, work.run.address.phone())
        .map_err(|error| ActionError::refused(format!("That is {error}.")))
}
