//! "Add my partner Sam, +1..." and "agree". Only shortcuts call these tools, so no model can choose
//! who becomes a contact.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    actions,
    invitations::{self, Invitation},
};
use crate::{
    base::{Effect, Text},
    engine::{
        command::typed_address,
        relay::{self, Payer},
        tool::{ActionError, ActionResult, Call, Outcome, Proposal, Tool, quote},
    },
    features::address_book,
};

pub struct AddContact;

#[derive(Deserialize, JsonSchema)]
pub struct AddArgs {
    name: String,
    relation: Option<String>,
    number: String,
}

impl Tool for AddContact {
    const NAME: &str = "add_contact";
    const DESCRIPTION: &str = "Add a contact, and invite them.";
    type Args = AddArgs;

    async fn propose(&self, call: &Call<'_>, args: &AddArgs) -> ActionResult<Proposal> {
        let address = typed_address(call.work, &args.number)?;
        let summary = phrase!(contact_propose_add, address, name = quote(&args.name));
        Ok(Proposal::new(Effect::Steer, Text::trusted(summary)))
    }

    async fn perform(&self, call: &mut Call<'_>, args: AddArgs) -> ActionResult<Outcome> {
        let (work, relation) = (call.work, args.relation.as_deref());
        let address = typed_address(work, &args.number)?;
        invitations::enrol_if_listed(&work.services, &address, &work.person).await?;
        let scope = &mut call.scope().await?;
        let added = actions::add(scope, &args.name, relation, &address, &work.run.address).await?;
        Ok(Outcome::receipt(added))
    }
}

pub struct Accept;

#[derive(Deserialize, JsonSchema)]
pub struct AcceptArgs {
    inviter: i64,
    /// What to call them, if not what the invitation did.
    name: Option<String>,
}

impl AcceptArgs {
    async fn invitation(&self, call: &Call<'_>) -> ActionResult<Invitation> {
        let (person, now) = (call.work.run.person, call.work.services.clock.now());
        let open = invitations::open(&mut *call.conn().await?, person, now).await?;
        let found = open.into_iter().find(|it| it.inviter.0 == self.inviter);
        found.ok_or_else(|| ActionError::refused(phrase!(contact_invitation_closed)))
    }
}

impl Tool for Accept {
    const NAME: &str = "accept_invitation";
    const DESCRIPTION: &str = "Agree to be someone's contact.";
    type Args = AcceptArgs;

    async fn propose(&self, call: &Call<'_>, args: &AcceptArgs) -> ActionResult<Proposal> {
        let address = args.invitation(call).await?.address;
        let summary = phrase!(contact_propose_accept, address);
        Ok(Proposal::new(Effect::Steer, Text::trusted(summary)))
    }

    async fn perform(&self, call: &mut Call<'_>, args: AcceptArgs) -> ActionResult<Outcome> {
        let Invitation { inviter, address, name, .. } = args.invitation(call).await?;
        let (own, scope) = (&call.work.run.address, &mut call.scope().await?);
        let person = scope.person.id;
        // The inviter chose this name, so it must not take the place of a contact who has it.
        let is_taken = address_book::of(scope.conn, person)
            .await?
            .iter()
            .any(|it| actions::answers_to(it, &name));
        let name = args.name.unwrap_or_else(|| if is_taken { address.id().into() } else { name });
        let receipt = actions::add(scope, &name, None, &address, own).await?;
        invitations::close(scope.conn, person, inviter).await?;
        let who = address_book::quoted_name_of(scope.conn, inviter, person).await?;
        let news = phrase!(contact_agreed, who) + " " + phrase!(contact_what_now, name = who);
        relay::send(scope, inviter, &news, Payer::Recipient).await?;
        Ok(Outcome::receipt(receipt))
    }
}
