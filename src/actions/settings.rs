//! A person's name. Every prompt shows it, so it is short and stays on one line.

use super::{ActionResult, Scope, bounded, quote, undo::Reversal};
use crate::{
    domain::{Text, one_line},
    store::people,
};

const LONGEST_NAME: usize = 80;

pub async fn set_name(scope: &mut Scope<'_>, name: &str) -> ActionResult<Text> {
    let name = bounded("name", &one_line(name), LONGEST_NAME)?;
    people::set_name(scope.conn, scope.person.id, Some(&name)).await?;
    let receipt = Text::trusted(format!("Name set to {}.", quote(&name)));
    let before = scope.person.name.replace(name);
    Ok(scope.record(receipt, Reversal::Name(before)).await?)
}
