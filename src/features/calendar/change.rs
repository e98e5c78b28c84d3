//! Changes or deletes an event: one occurrence, unless the series is asked for.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    fields::{LONGEST_LOCATION, LONGEST_NOTES, LONGEST_TITLE, addresses, field},
    ids::digest,
    links,
    plan::{self, Lead, Plan},
    reading::{find, opened},
    timing::{Said, TimeArgs},
    undo::EventChange,
    wording::{Wording, brief, detail, labelled, title},
};
use crate::{
    base::{Effect, Text, Words, one_line},
    connectors::calendar::{AgendaEntry, Edit, Event, EventKey, Extent, Revision},
    engine::tool::{
        ActionError, ActionResult, Call, Fate, Outcome, Proposal, Target, Tool, first_fate,
    },
    features::accounts::calendars,
};

const CHANGE: Lead = |details| phrase!(calendar_ask_change, details);
const CHANGED: Lead = |details| phrase!(calendar_did_change, details);
const DELETE: Lead = |details| phrase!(calendar_ask_delete, details);
const DELETED: Lead = |details| phrase!(calendar_did_remove, details);
/// An empty text cannot mean this, as small models send one for every argument that they skip.
const REMOVED: &str = "none";

pub struct Update;

#[derive(Deserialize, JsonSchema)]
pub struct UpdateArgs {
    event_id: String,
    series: Option<bool>,
    title: Option<String>,
    #[serde(flatten)]
    time: TimeArgs,
    /// "none" removes it.
    location: Option<String>,
    /// Replaces the notes. "none" removes them.
    notes: Option<String>,
    add_guests: Option<Vec<String>>,
    remove_guests: Option<Vec<String>>,
}

impl Tool for Update {
    const NAME: &str = "update_calendar_event";
    const DESCRIPTION: &str = "Change a listed event. Give only what changes: a time alone keeps \
                               the day, and a day alone the time.";
    type Args = UpdateArgs;

    async fn propose(&self, call: &Call<'_>, args: &UpdateArgs) -> ActionResult<Proposal> {
        Ok(call.plan(args.plan(call)).await?.propose(CHANGE, Effect::Change(1)))
    }

    async fn perform(&self, call: &mut Call<'_>, args: UpdateArgs) -> ActionResult<Outcome> {
        call.plan(args.plan(call)).await?.perform(call, CHANGE, CHANGED).await
    }
}

impl UpdateArgs {
    async fn plan(&self, call: &Call<'_>) -> ActionResult<Plan> {
        let zone = call.person().await?.zone;
        let calendars = calendars(call.work).await?;
        let AgendaEntry { account, event, calendar: kept_in } =
            find(&calendars, &self.event_id, zone).await?;
        let timing = self.time.changed(&event.span, Said { at: call.said_at, zone })?;
        let repeat = timing.as_ref().and_then(|timing| timing.repeat.as_ref());
        let edit = Edit {
            span: timing.as_ref().map(|timing| timing.span),
            rule: repeat.map(|repeat| repeat.rule.clone()),
            keep_before: repeat.map(|_| call.said_at.with_timezone(&zone)),
            ..self.edit(call.trust.is_untrusted())?
        };
        if edit == Edit::default() {
            return Err(ActionError::refused("Give something to change."));
        }
        let scope = scope(self.series == Some(true) || repeat.is_some());
        let calendar = opened(&calendars, account)?;
        let stored = links::in_edit(call, &edit);
        let revision = calendar.checked(calendar.plan_update(&event, scope, &stored).await).await?;

        let wording = Wording { zone, now: call.said_at };
        let new_time = edit.span.map(|span| wording.span_on_both_clocks(&span));
        let replaced = |label: Words, text: &Option<String>| match text.as_deref() {
            Some("") => labelled(label, Some(phrase!(calendar_detail_removed))),
            text => detail(label, text),
        };
        let repeats =
            labelled(phrase!(calendar_label_repeats), repeat.map(|repeat| repeat.words.clone()));
        let past = revision.then.as_ref().map(|_| phrase!(calendar_past_ones_stay));
        let repeats = Text::join([repeats, Text::trusted(past.unwrap_or_default())], "\n");
        let guests = [
            detail(phrase!(calendar_label_new_guests), Some(&edit.add_guests.join(", "))),
            detail(phrase!(calendar_label_former_guests), Some(&edit.remove_guests.join(", "))),
            who_is_told(&event, &revision, &edit.add_guests),
        ];
        let guests = Text::join(guests, "\n");
        let details = [
            heading(&event, scope, wording),
            labelled(phrase!(calendar_label_new_time), new_time),
            repeats.clone(),
            replaced(phrase!(calendar_label_new_title), &edit.title),
            replaced(phrase!(calendar_label_new_place), &edit.location),
            replaced(phrase!(calendar_label_new_notes), &edit.notes),
            guests.clone(),
        ];
        let target = target(&event, scope, Fate::Changed);
        let earlier = first_fate(&call.work.calls()?, &target.key);
        let after = edited(&event, &edit);
        // This receipt replaces any earlier one of the run, so it then says all that stands.
        let standing = |label: Words, new: &Option<String>, now: &str| match earlier {
            Some(_) if new.is_none() => Text { untrusted: !event.own, ..detail(label, Some(now)) },
            _ => replaced(label, new),
        };
        let receipt = [
            what_stands(&event, &after, scope, earlier, wording),
            repeats,
            standing(phrase!(calendar_label_place), &edit.location, &event.location),
            standing(phrase!(calendar_label_notes), &edit.notes, &event.notes),
            guests,
        ];
        let is_itself = |other: &Event| match scope {
            Extent::Occurrence => other.key == event.key,
            Extent::Series => other.key.item == event.key.item,
        };
        let clashes = match &edit.span {
            Some(span) => plan::clashes(&calendars, span, wording, is_itself).await?,
            None => Vec::new(),
        };
        Ok(Plan {
            reaches_others: revision.reaches_others,
            change: EventChange { account, revision, undone: Some(back(&event, scope, wording)) },
            details: Text::join(details, "\n"),
            clashes,
            only_moves_untrusted: !event.own
                && kept_in.owned
                && edit == Edit { span: edit.span, ..Edit::default() },
            receipt: Some(Text::join(receipt, "\n")),
            target: Some(target),
            // Moving a series gives its occurrences new ids.
            mention: (scope == Extent::Occurrence).then(|| wording.mention(&after)),
        })
    }

    /// All but the timing.
    fn edit(&self, untrusted: bool) -> ActionResult<Edit> {
        let removable = |text: String| if text == REMOVED { String::new() } else { text };
        let title = field("title", &self.title, LONGEST_TITLE)?.map(|title| one_line(&title));
        let location = field("location", &self.location, LONGEST_LOCATION)?.map(removable);
        let notes = field("text of the notes", &self.notes, LONGEST_NOTES)?.map(removable);
        Ok(Edit {
            untrusted: untrusted && [&title, &location, &notes].iter().any(|text| text.is_some()),
            add_guests: addresses(&self.add_guests)?,
            remove_guests: addresses(&self.remove_guests)?,
            title,
            location,
            notes,
            ..Edit::default()
        })
    }
}

pub struct Delete;

#[derive(Deserialize, JsonSchema)]
pub struct DeleteArgs {
    event_id: String,
    series: Option<bool>,
}

impl Tool for Delete {
    const NAME: &str = "delete_calendar_event";
    const DESCRIPTION: &str = "Delete a listed event.";
    type Args = DeleteArgs;

    async fn propose(&self, call: &Call<'_>, args: &DeleteArgs) -> ActionResult<Proposal> {
        Ok(call.plan(args.plan(call)).await?.propose(DELETE, Effect::Change(1)))
    }

    async fn perform(&self, call: &mut Call<'_>, args: DeleteArgs) -> ActionResult<Outcome> {
        call.plan(args.plan(call)).await?.perform(call, DELETE, DELETED).await
    }
}

impl DeleteArgs {
    async fn plan(&self, call: &Call<'_>) -> ActionResult<Plan> {
        let zone = call.person().await?.zone;
        let calendars = calendars(call.work).await?;
        let AgendaEntry { account, event, .. } = find(&calendars, &self.event_id, zone).await?;
        let (calendar, scope) = (opened(&calendars, account)?, scope(self.series == Some(true)));
        let revision = calendar.checked(calendar.plan_delete(&event, scope).await).await?;
        let wording = Wording { zone, now: call.said_at };
        let heading = heading(&event, scope, wording);
        Ok(Plan {
            details: Text::join([heading, who_is_told(&event, &revision, &[])], "\n"),
            reaches_others: revision.reaches_others,
            change: EventChange { account, revision, undone: Some(back(&event, scope, wording)) },
            clashes: Vec::new(),
            only_moves_untrusted: false,
            receipt: None,
            target: Some(target(&event, scope, Fate::Removed)),
            mention: None,
        })
    }
}

pub(super) fn scope(series: bool) -> Extent {
    if series { Extent::Series } else { Extent::Occurrence }
}

fn target(event: &Event, scope: Extent, fate: Fate) -> Target {
    let occurrence = event.key.occurrence.clone().filter(|_| scope == Extent::Occurrence);
    Target { key: digest(&EventKey { occurrence, ..event.key.clone() }), fate }
}

/// The event with its new time and title.
fn edited(event: &Event, edit: &Edit) -> Event {
    Event {
        title: edit.title.clone().unwrap_or_else(|| event.title.clone()),
        span: edit.span.unwrap_or(event.span),
        own: event.own && !edit.untrusted,
        ..event.clone()
    }
}

/// `span`, and how much of a series is meant.
fn with_extent(span: Words, event: &Event, scope: Extent) -> Words {
    match (event.repeats(), scope) {
        (false, _) => span,
        (true, Extent::Occurrence) => phrase!(calendar_just_this_one, span),
        (true, Extent::Series) => phrase!(calendar_whole_series, span),
    }
}

pub(super) fn heading(event: &Event, scope: Extent, wording: Wording) -> Text {
    let span = with_extent(wording.span(&event.span), event, scope);
    Text::marked(span + ": " + title(event), !event.own)
}

/// The first line of a receipt. `earlier` is what this run first did to the event, if anything.
fn what_stands(
    before: &Event,
    after: &Event,
    scope: Extent,
    earlier: Option<Fate>,
    wording: Wording,
) -> Text {
    let name = title(after);
    let span = with_extent(wording.span_on_both_clocks(&after.span), before, scope);
    let line = match earlier {
        Some(Fate::Made) => phrase!(calendar_did_add, details = span + ": " + name),
        _ if after.title != before.title => {
            phrase!(calendar_renamed, old = title(before), name, span)
        }
        _ if after.span != before.span => phrase!(calendar_moved, name, span),
        _ => phrase!(calendar_changed, name, span),
    };
    Text::marked(line, !after.own)
}

fn back(event: &Event, scope: Extent, wording: Wording) -> Text {
    let span = with_extent(wording.span(&event.span), event, scope);
    Text::marked(phrase!(calendar_back_as_before, name = title(event), span), !event.own)
}

/// Guests can add guests, so their addresses are outsiders' words even in the person's own event.
fn who_is_told(event: &Event, revision: &Revision, added: &[String]) -> Text {
    if event.guests.is_empty() {
        let has_others = revision.reaches_others && (added.is_empty() || !event.own);
        return if has_others {
            Text::trusted(phrase!(calendar_others_told))
        } else {
            Text::default()
        };
    }
    let guests: Vec<_> = event.guests.iter().map(|guest| brief(guest)).collect();
    Text { untrusted: true, ..detail(phrase!(calendar_label_guests), Some(&guests.join(", "))) }
}
