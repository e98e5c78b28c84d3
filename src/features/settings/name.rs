//! A person's name. Every prompt shows it, so it is short and stays on one line.

use crate::{
    base::{Text, one_line},
    engine::{
        people,
        tool::{ActionResult, Reversal, Scope, bounded, quote},
    },
};

const LONGEST_NAME: usize = 80;

pub async fn set_name(scope: &mut Scope<'_>, name: &str) -> ActionResult<Text> {
    let name = bounded("name", &one_line(name), LONGEST_NAME)?;
    let receipt = Text::trusted(format!("Name set to {}.", quote(&name)));
    let reversal = match scope.person.name.clone() {
        Some(before) if scope.person.name_untrusted => Reversal::UntrustedName(before),
        before => Reversal::Name(before),
    };
    let untrusted = scope.untrusted;
    write_name(scope, Some(name), untrusted).await?;
    Ok(scope.record(receipt, reversal).await?)
}

pub async fn write_name(
    scope: &mut Scope<'_>,
    name: Option<String>,
    untrusted: bool,
) -> sqlx::Result<()> {
    (scope.person.name, scope.person.name_untrusted) = (name, untrusted);
    people::set_name(scope.conn, scope.person).await
}
