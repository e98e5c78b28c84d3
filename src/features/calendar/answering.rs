//! Answers an invitation, at most once. After a crash or an unclear response the calendar is asked
//! what it holds, and the answer is never sent again.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    answers,
    change::{heading, scope},
    plan::Lead,
    reading::{find_invitation, opened},
    wording::{Wording, brief},
};
use crate::{
    base::{AccountId, Effect, Text},
    connectors::{
        AccountError,
        calendar::{AgendaEntry, Event, Rsvp},
    },
    engine::tool::{ActionError, ActionResult, Call, Outcome, Proposal, Tool, quote},
    features::accounts::calendars,
};

pub struct AnswerInvitation;

#[derive(Deserialize, JsonSchema)]
pub struct AnswerArgs {
    event_id: String,
    answer: Rsvp,
    series: Option<bool>,
}

#[derive(Serialize, Deserialize)]
struct Plan {
    account: AccountId,
    event: Event,
    /// The event's time and title.
    heading: Text,
    /// Whether its organiser is told.
    who: Text,
}

impl Tool for AnswerInvitation {
    const NAME: &str = "answer_invitation";
    const DESCRIPTION: &str = "Answer a listed invitation.";
    type Args = AnswerArgs;

    async fn propose(&self, call: &Call<'_>, args: &AnswerArgs) -> ActionResult<Proposal> {
        let plan = call.plan(args.plan(call)).await?;
        Ok(Proposal::new(Effect::Reach, plan.told(order(args.answer))))
    }

    async fn perform(&self, call: &mut Call<'_>, args: AnswerArgs) -> ActionResult<Outcome> {
        let plan = call.plan(args.plan(call)).await?;
        let (event, extent) = (&plan.event, scope(args.series == Some(true)));
        let calendars = calendars(call.work).await?;
        let calendar = opened(&calendars, plan.account)?;
        let sent = match call.is_first_try().await? {
            true => {
                calendar.answer(event, extent, args.answer, call.work.services.clock.now()).await
            }
            false => Err(AccountError::OutcomeUnknown),
        };
        let is_given = match sent {
            Err(AccountError::OutcomeUnknown) => match calendar.invitation(event, extent).await {
                Ok(invitation) => invitation.answer == Some(args.answer),
                Err(error) => error == AccountError::Gone && args.answer == Rsvp::Decline,
            },
            sent => calendar.checked(sent).await.map(|()| true)?,
        };
        let receipt = match is_given {
            true => plan.told(done(args.answer)),
            false => plan.heading.clone().map(|details| phrase!(calendar_answer_in_doubt, details)),
        };
        // A declined event is in no list, so this is how the next text can name it.
        let wording = Wording { zone: call.person().await?.zone, now: call.said_at };
        let mentions = vec![wording.mention(event)];
        let mut writing = call.scope().await?;
        answers::note(writing.conn, writing.person.id, (event, extent), args.answer, writing.now)
            .await?;
        let receipt = writing.record_final(receipt).await?;
        Ok(Outcome { mentions, ..Outcome::receipt(receipt) })
    }
}

impl AnswerArgs {
    async fn plan(&self, call: &Call<'_>) -> ActionResult<Plan> {
        let zone = call.person().await?.zone;
        let calendars = calendars(call.work).await?;
        let AgendaEntry { account, event, .. } =
            find_invitation(&calendars, &self.event_id, zone).await?;
        let (calendar, extent) = (opened(&calendars, account)?, scope(self.series == Some(true)));
        let invitation = calendar.checked(calendar.invitation(&event, extent).await).await?;
        if invitation.answer == Some(self.answer) {
            return Err(ActionError::refused(phrase!(calendar_answered_already)));
        }
        let organizer = quote(&brief(&invitation.organizer));
        let who = match invitation.tells_organizer {
            true => phrase!(calendar_organiser_told, organizer),
            false => phrase!(calendar_organiser_not_told, organizer),
        };
        let heading = heading(&event, extent, Wording { zone, now: call.said_at });
        Ok(Plan { account, event, heading, who: Text::marked(who, true) })
    }
}

impl Plan {
    fn told(&self, lead: Lead) -> Text {
        Text::join([self.heading.clone().map(lead), self.who.clone()], "\n")
    }
}

fn order(answer: Rsvp) -> Lead {
    match answer {
        Rsvp::Accept => |details| phrase!(calendar_ask_accept, details),
        Rsvp::Decline => |details| phrase!(calendar_ask_decline, details),
        Rsvp::Tentative => |details| phrase!(calendar_ask_maybe, details),
    }
}

fn done(answer: Rsvp) -> Lead {
    match answer {
        Rsvp::Accept => |details| phrase!(calendar_did_accept, details),
        Rsvp::Decline => |details| phrase!(calendar_did_decline, details),
        Rsvp::Tentative => |details| phrase!(calendar_did_maybe, details),
    }
}
