//! A person's name. Every prompt shows it, so it is short and stays on one line.

use serde::{Deserialize, Serialize};

use crate::{
    base::{Text, one_line},
    engine::{
        people,
        tool::{ActionResult, Reversal, Scope, Undone, bounded, quote},
    },
};

const LONGEST_NAME: usize = 80;

pub async fn set_name(scope: &mut Scope<'_>, name: &str) -> ActionResult<Text> {
    let name = bounded(phrase!(settings_field_name), &one_line(name), LONGEST_NAME)?;
    let receipt = Text::trusted(phrase!(settings_name_set, name = quote(&name)));
    replace_name(scope, Some(name), receipt).await
}

pub async fn remove_name(scope: &mut Scope<'_>) -> ActionResult<Text> {
    replace_name(scope, None, Text::trusted(phrase!(settings_name_removed))).await
}

async fn replace_name(
    scope: &mut Scope<'_>,
    name: Option<String>,
    receipt: Text,
) -> ActionResult<Text> {
    let (before, was_untrusted) = (scope.person.name.clone(), scope.person.name_untrusted);
    let untrusted = scope.untrusted && name.is_some();
    write_name(scope, name, untrusted).await?;
    Ok(match before {
        Some(before) if was_untrusted => scope.record(receipt, UntrustedNameBefore(before)).await?,
        before => scope.record(receipt, NameBefore(before)).await?,
    })
}

pub async fn write_name(
    scope: &mut Scope<'_>,
    name: Option<String>,
    untrusted: bool,
) -> sqlx::Result<()> {
    (scope.person.name, scope.person.name_untrusted) = (name, untrusted);
    people::set_name(scope.conn, scope.person).await
}

#[derive(Serialize, Deserialize)]
pub struct NameBefore(Option<String>);

impl Reversal for NameBefore {
    fn tag() -> &'static str {
        "name"
    }

    async fn reverse(self, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        write_name(scope, self.0, false).await?;
        Ok(Undone::AsBefore)
    }
}

#[derive(Serialize, Deserialize)]
pub struct UntrustedNameBefore(String);

impl Reversal for UntrustedNameBefore {
    fn tag() -> &'static str {
        "untrusted_name"
    }

    async fn reverse(self, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        write_name(scope, Some(self.0), true).await?;
        Ok(Undone::AsBefore)
    }
}
