//! The tool that sends the link to the connect page.

use super::actions;
use crate::{
    base::Trust,
    engine::{
        reply::PartKind,
        tool::{ActionResult, Call, NoArguments, Outcome, Tool},
    },
};

pub struct ConnectAccount;

impl Tool for ConnectAccount {
    const NAME: &str = "connect_account";
    const DESCRIPTION: &str = "Send the link on which they connect any mailbox or calendar.";
    const ONLY_READS: bool = true;
    type Args = NoArguments;

    async fn perform(&self, call: &mut Call<'_>, _: NoArguments) -> ActionResult<Outcome> {
        let address = &call.work.run.address;
        let scope = &mut call.scope().await?;
        let offer = actions::offer_link(scope, address).await?;
        let outcome = Outcome::read("The link is added to your reply.", Trust::Trusted);
        Ok(outcome.showing(PartKind::Link, offer))
    }
}
