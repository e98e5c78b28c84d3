//! `/connect` and `/disconnect`. No password or token ever travels by text.

use async_trait::async_trait;

use super::{About, Command};
use crate::{
    actions::{
        ActionError, ActionResult, Scope,
        accounts::{self, LINK_TERMS},
    },
    domain::Text,
    store::{self, accounts::Account},
    tools::Work,
};

pub struct Connect;

#[async_trait]
impl Command for Connect {
    fn about(&self) -> About {
        About {
            name: "connect",
            aliases: &["accounts"],
            arguments: "",
            summary: "add mail or a calendar",
        }
    }

    async fn run(&self, work: &Work, scope: &mut Scope<'_>, _: &str) -> ActionResult<Text> {
        let (person, address) = (scope.person.id, &work.run.address);
        let all = store::accounts::of_person(scope.conn, person).await?;
        let path =
            accounts::issue_link(scope.conn, person, scope.thread, address, scope.now).await?;
        let lead = match all.as_slice() {
            [] => "Connect your mail and calendar".into(),
            all => format!("Connected:\n{}\nAdd or renew an account", numbered(all)),
        };
        Ok(Text::trusted(format!("{lead} here: {}\n{LINK_TERMS}", work.services.link(&path))))
    }
}

pub struct Disconnect;

#[async_trait]
impl Command for Disconnect {
    fn about(&self) -> About {
        About {
            name: "disconnect",
            aliases: &[],
            arguments: "[address|number|all]",
            summary: "remove an account",
        }
    }

    async fn run(&self, work: &Work, scope: &mut Scope<'_>, which: &str) -> ActionResult<Text> {
        let all = store::accounts::of_person(scope.conn, scope.person.id).await?;
        if all.is_empty() {
            return Ok(Text::trusted("No account is connected."));
        }
        let which = which.trim().to_lowercase();
        let takes_all = which == "all" || (which.is_empty() && all.len() == 1);
        let is_named = |&(number, account): &(u32, &Account)| {
            takes_all || which == account.address || which.parse() == Ok(number)
        };
        let named: Vec<_> = (1..).zip(&all).filter(is_named).collect();
        if named.is_empty() {
            return Err(ActionError::refused(format!("Which one?\n{}", numbered(&all))));
        }
        let mut receipts = Vec::new();
        for (_, account) in named {
            receipts.push(accounts::disconnect(scope, account).await?);
            // Google ends every grant for an account at once, and so another person's too.
            if !store::accounts::is_shared(scope.conn, account).await? {
                revoke_aside(work, account.clone());
            }
        }
        Ok(Text::join(receipts, "\n"))
    }
}

/// Only a courtesy, as our copy of the secret is gone either way, so nothing waits for it.
fn revoke_aside(work: &Work, account: Account) {
    let services = work.services.clone();
    tokio::spawn(async move {
        if let Err(error) = services.keyring.revoke(&account).await {
            tracing::info!(account = %account.id, "could not hand a grant back: {error}");
        }
    });
}

fn numbered(all: &[Account]) -> String {
    let lines = (1..).zip(all).map(|(number, it)| format!("{number}. {}", accounts::describe(it)));
    lines.collect::<Vec<_>>().join("\n")
}
