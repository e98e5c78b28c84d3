//! `/contact`, by which two people agree to reach each other.

use super::actions;
use crate::{
    base::Text,
    engine::{
        command::{self, About, Command, typed_address},
        reply::Reply,
        run::Work,
        tool::{ActionError, ActionResult, Scope, quote},
    },
    features::address_book,
};

pub struct ManageContacts;

impl Command for ManageContacts {
    fn about(&self) -> About {
        About {
            name: "contact",
            aliases: &["contacts"],
            arguments: phrase!(contact_arguments),
            summary: phrase!(about_contact),
        }
    }

    async fn run(
        &self,
        work: &Work,
        scope: &mut Scope<'_>,
        arguments: &str,
    ) -> ActionResult<Reply> {
        if let Some(name) = command::after(arguments, "remove") {
            return actions::remove(scope, name).await.map(Reply::from);
        }
        if let Some(at) = arguments.to_ascii_lowercase().find(" as ") {
            let address = typed_address(work, &arguments[..at])?;
            let name = &arguments[at + " as ".len()..];
            return actions::add(scope, name, None, &address, &work.run.address)
                .await
                .map(Reply::from);
        }
        if !arguments.is_empty() {
            return Err(ActionError::refused(phrase!(contact_incomplete)));
        }
        let all = address_book::of(scope.conn, scope.person.id).await?;
        let lines: Vec<_> =
            all.iter().map(|it| format!("{}: {}", quote(&it.name), it.address)).collect();
        let listed = if lines.is_empty() { phrase!(contact_none) } else { lines.join("\n").into() };
        Ok(Text::trusted(listed).into())
    }
}
