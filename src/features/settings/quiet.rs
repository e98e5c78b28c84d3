//! Shows and sets quiet hours.

use serde::{Deserialize, Serialize};

use crate::{
    base::{QuietHours, Text},
    engine::{
        command::{About, Command},
        people,
        reply::Reply,
        run::Work,
        tool::{ActionError, ActionResult, Reversal, Scope, Undone},
    },
    when,
};

pub struct Quiet;

impl Command for Quiet {
    fn about(&self) -> About {
        About {
            name: "quiet",
            aliases: &[],
            arguments: "10pm-7am|off".into(),
            summary: phrase!(about_quiet),
        }
    }

    async fn run(&self, _: &Work, scope: &mut Scope<'_>, hours: &str) -> ActionResult<Reply> {
        match hours {
            "" => Ok(describe(scope.person.quiet).into()),
            _ => set(scope, read(hours)?).await.map(Reply::from),
        }
    }
}

/// Reads "10pm to 7am", or "off" as `None`.
pub fn read(phrase: &str) -> ActionResult<Option<QuietHours>> {
    if ["off", "none"].contains(&phrase.trim().to_lowercase().as_str()) {
        return Ok(None);
    }
    match when::night(phrase) {
        Some((from, until)) => Ok(Some(QuietHours { from, until })),
        None => Err(ActionError::refused(phrase!(settings_quiet_unread))),
    }
}

pub async fn set(scope: &mut Scope<'_>, quiet: Option<QuietHours>) -> ActionResult<Text> {
    people::set_quiet(scope.conn, scope.person.id, quiet).await?;
    let before = std::mem::replace(&mut scope.person.quiet, quiet);
    Ok(scope.record(describe(quiet), QuietBefore(before)).await?)
}

pub fn describe(quiet: Option<QuietHours>) -> Text {
    Text::trusted(match quiet {
        Some(QuietHours { from, until }) => phrase!(
            settings_quiet_hours,
            from = when::show_time(from),
            until = when::show_time(until)
        ),
        None => phrase!(settings_quiet_off),
    })
}

#[derive(Serialize, Deserialize)]
pub struct QuietBefore(Option<QuietHours>);

impl Reversal for QuietBefore {
    fn tag() -> &'static str {
        "quiet"
    }

    async fn reverse(self, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        people::set_quiet(scope.conn, scope.person.id, self.0).await?;
        Ok(Undone::AsBefore)
    }
}
