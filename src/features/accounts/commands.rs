//! `/connect` and `/disconnect`. No password or token ever travels by text.

use super::actions::{self, numbered};
use crate::{
    base::{Text, is_among},
    connectors::{Account, accounts},
    engine::{
        command::{About, Command},
        reply::{PartKind, Reply},
        run::Work,
        tool::{ActionError, ActionResult, Scope},
    },
};

pub struct Connect;

impl Command for Connect {
    fn about(&self) -> About {
        About {
            name: "connect",
            aliases: &["accounts"],
            arguments: "".into(),
            summary: phrase!(about_connect),
        }
    }

    fn is_meant_by(&self, sentence: &str) -> bool {
        const ACCOUNTS: &str = "gmail google icloud outlook hotmail microsoft mail email inbox \
                                mailbox calendar calendars account accounts";
        const AROUND: &str = "my our the a an another and to family work personal apple";
        sentence.strip_prefix("connect ").is_some_and(|rest| {
            rest.split(' ').any(|word| is_among(ACCOUNTS, word))
                && rest.split(' ').all(|word| is_among(ACCOUNTS, word) || is_among(AROUND, word))
        })
    }

    async fn run(&self, work: &Work, scope: &mut Scope<'_>, _: &str) -> ActionResult<Reply> {
        Ok(PartKind::Link.of(actions::offer_link(scope, &work.run.address).await?))
    }
}

pub struct Disconnect;

impl Command for Disconnect {
    fn about(&self) -> About {
        About {
            name: "disconnect",
            aliases: &[],
            arguments: phrase!(argument_account),
            summary: phrase!(about_disconnect),
        }
    }

    async fn run(&self, work: &Work, scope: &mut Scope<'_>, which: &str) -> ActionResult<Reply> {
        let all = accounts::of_person(scope.conn, scope.person.id).await?;
        if all.is_empty() {
            return Ok(Text::trusted(phrase!(accounts_none)).into());
        }
        let which = which.trim().to_lowercase();
        let takes_all = which == "all" || (which.is_empty() && all.len() == 1);
        let is_named = |&(number, account): &(u32, &Account)| {
            takes_all || which == account.address || which.parse() == Ok(number)
        };
        let named: Vec<_> = (1..).zip(&all).filter(is_named).collect();
        if named.is_empty() {
            return Err(ActionError::refused(phrase!(account_which) + "\n" + numbered(&all)));
        }
        let mut receipts = Vec::new();
        for (_, account) in named {
            receipts.push(actions::disconnect(scope, account).await?);
            // A provider may end every grant for an account at once, and so the others' too.
            if !work.services.keyring.may_revoke_others(account)
                || !accounts::has_other_sign_in(scope.conn, account).await?
            {
                revoke_aside(work, account.clone());
            }
        }
        Ok(Text::join(receipts, "\n").into())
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
