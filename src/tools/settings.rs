//! The config agent's tools.

use std::sync::Arc;

use async_trait::async_trait;
use chrono_tz::Tz;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{AnyTool, Call, Outcome, Proposal, Tool};
use crate::{
    actions::{ActionError, ActionResult, quote, settings},
    domain::{Effect, Text},
    when,
};

pub fn tools() -> Vec<Arc<dyn AnyTool>> {
    vec![Arc::new(SetName), Arc::new(SetZone)]
}

struct SetName;

#[derive(Deserialize, JsonSchema)]
struct NameArgs {
    name: String,
}

#[async_trait]
impl Tool for SetName {
    const NAME: &str = "set_user_name";
    const DESCRIPTION: &str = "Set what the person is called.";
    type Args = NameArgs;

    async fn propose(&self, _: &Call<'_>, args: &NameArgs) -> ActionResult<Proposal> {
        let summary = format!("Set your name to {}", quote(&args.name));
        Ok(Proposal::new(Effect::Steer, Text::trusted(summary)))
    }

    async fn perform(&self, call: &mut Call<'_>, args: NameArgs) -> ActionResult<Outcome> {
        settings::set_name(&mut call.scope().await?, &args.name).await.map(Outcome::receipt)
    }
}

struct SetZone;

#[derive(Deserialize, JsonSchema)]
struct ZoneArgs {
    /// An IANA name such as Europe/London, or a large city.
    timezone: String,
}

impl ZoneArgs {
    fn zone(&self) -> ActionResult<Tz> {
        when::find_zone(&self.timezone).ok_or_else(|| {
            ActionError::refused("That zone is unknown. Give an IANA name such as Europe/London.")
        })
    }
}

#[async_trait]
impl Tool for SetZone {
    const NAME: &str = "set_user_timezone";
    const DESCRIPTION: &str = "Set the person's time zone.";
    type Args = ZoneArgs;

    async fn propose(&self, _: &Call<'_>, args: &ZoneArgs) -> ActionResult<Proposal> {
        let summary = format!("Set your time zone to {}", args.zone()?);
        Ok(Proposal::new(Effect::Steer, Text::trusted(summary)))
    }

    async fn perform(&self, call: &mut Call<'_>, args: ZoneArgs) -> ActionResult<Outcome> {
        settings::set_zone(&mut call.scope().await?, args.zone()?).await.map(Outcome::receipt)
    }
}
