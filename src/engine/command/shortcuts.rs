//! Everyday requests that code is sure of. Each becomes a tool call, so it passes the same policy
//! and journal as a model's would.

use serde_json::{Value, json};

use crate::{
    base::{RunKind, Trust},
    engine::{
        reply::{PartKind, Reply},
        run::Work,
        tool::{self, AnyTool, Call, Invocation, Record, Undo},
    },
    features::{
        memory::{self, RememberFact},
        reminders::{self, Context, Create, Delete, Finish, List, Shortcut, Snooze, Update},
        settings::SetZone,
    },
};

pub const PATH: &str = "shortcut";
const PASSED: &str = "That time has passed, so I set nothing. When should I remind you?";

/// What a shortcut comes to in this thread, at this moment.
enum Deed {
    Call(&'static dyn AnyTool, Value),
    /// One call for each of several numbers in the last list.
    Calls(&'static dyn AnyTool, Vec<Value>),
    Say(String),
}

/// Whether `text` looks like a shortcut, and so must not be merged with the texts around it.
pub fn recognises(work: &Work, text: &str) -> bool {
    // After texts that need a model, "London" and "no, 4" are pieces of the same thought.
    reminders::recognise(text, work.run.said_at, work.person.zone)
        .is_some_and(|shortcut| !matches!(shortcut, Shortcut::Place(_) | Shortcut::Change(_)))
}

/// The fact that the run's request asks to remember, if that is all it does.
pub fn fact_to_remember(work: &Work) -> Option<String> {
    match reminders::recognise(&work.run.request, work.run.said_at, work.person.zone)? {
        Shortcut::Remember(fact) if work.run.kind == RunKind::Text => Some(fact),
        _ => None,
    }
}

/// Stores a fact that was handed to the model to judge, after the model failed and did nothing.
pub async fn remember_after_failure(work: &Work) -> anyhow::Result<Option<Reply>> {
    let Some(fact) = fact_to_remember(work) else { return Ok(None) };
    if work.calls()?.iter().any(Record::has_acted) {
        return Ok(None);
    }
    let invocation = Invocation { tool: &RememberFact, args: &unjudged(&fact) };
    let record = tool::invoke(Call::new(work, PATH, &Trust::Trusted), invocation, &[]).await?;
    Ok(Some(record.into_reply()))
}

fn unjudged(fact: &str) -> Value {
    json!({"fact": fact, "unjudged": true})
}

/// The reply to a shortcut that an earlier attempt carried out. Ask this before anything is looked
/// up, since the call has changed what would be found.
pub fn earlier_reply(work: &Work) -> anyhow::Result<Option<Reply>> {
    Ok(work.journal.get::<Record>(PATH)?.map(Record::into_reply))
}

/// Carries out the run's request if it is a shortcut. `None` hands it to the model.
pub async fn answer(work: &Work) -> anyhow::Result<Option<Reply>> {
    let (run, zone) = (&work.run, work.person.zone);
    let Some(shortcut) = reminders::recognise(&run.request, run.said_at, zone) else {
        return Ok(None);
    };
    let (tool, calls) = match resolve(work, shortcut).await? {
        None => return Ok(None),
        Some(Deed::Say(words)) => return say(work, words).await.map(Some),
        Some(Deed::Call(tool, arguments)) => (tool, vec![(PATH.to_owned(), arguments)]),
        Some(Deed::Calls(tool, each)) => {
            (tool, (0..).map(|n| format!("{PATH}/{n}")).zip(each).collect())
        }
    };
    let all: Vec<_> = calls.iter().map(|(_, args)| Invocation { tool, args }).collect();
    let (trust, mut reply) = (Trust::stored(run.untrusted), Reply::default());
    for (position, (path, _)) in calls.iter().enumerate() {
        let mut call = Call::new(work, path, &trust);
        call.is_shortcut = true;
        let record = tool::invoke(call, all[position], &all[position + 1..]).await?;
        reply = reply.and(record.into_reply());
    }
    Ok(Some(reply))
}

/// Journalled although nothing is done, since that is how a run is known to have been a shortcut.
async fn say(work: &Work, words: String) -> anyhow::Result<Reply> {
    let path = format!("{PATH}/said");
    if work.journal.get::<String>(&path)?.is_none() {
        let (tx, _) = work.begin().await?;
        work.journal.commit(tx, &path, &words).await?;
    }
    Ok(PartKind::Answer.saying(words))
}

/// `None` if the conversation so far leaves room for another meaning.
async fn resolve(work: &Work, shortcut: Shortcut) -> anyhow::Result<Option<Deed>> {
    let context = Context(work);
    let call = |tool: &'static dyn AnyTool, arguments| Some(Deed::Call(tool, arguments));
    let set_zone = |zone| call(&SetZone, json!({"timezone": zone}));
    Ok(match shortcut {
        Shortcut::Remind { text, when, nag } => {
            call(&Create, json!({"schedule": when, "text": text, "nag": nag}))
        }
        Shortcut::Passed => Some(Deed::Say(PASSED.into())),
        Shortcut::List => call(&List, json!({})),
        Shortcut::Undo => call(&Undo, json!({})),
        Shortcut::Remember(fact) if memory::needs_judging(work, &fact).await? => None,
        Shortcut::Remember(fact) => call(&RememberFact, unjudged(&fact)),
        Shortcut::Snooze(until) => {
            let ids = context.to_snooze().await?;
            ids.and_then(|ids| call(&Snooze, json!({"ids": ids, "until": until})))
        }
        Shortcut::Done => {
            context.to_finish().await?.and_then(|ids| call(&Finish, json!({"ids": ids})))
        }
        Shortcut::Change(when) => {
            let id = context.to_move(&when).await?;
            id.and_then(|id| call(&Update, json!({"id": id, "schedule": when})))
        }
        Shortcut::Delete(numbers) => by_number(context, &numbers, &Delete, None).await?,
        Shortcut::Pause(numbers) => by_number(context, &numbers, &Update, Some("pause")).await?,
        Shortcut::Resume(numbers) => by_number(context, &numbers, &Update, Some("resume")).await?,
        Shortcut::Skip(numbers) => by_number(context, &numbers, &Update, Some("skip")).await?,
        Shortcut::Zone(zone) => set_zone(zone),
        Shortcut::Place(zone) if context.asked_for_city().await? => set_zone(zone),
        Shortcut::Place(_) => None,
        Shortcut::Home => work.person.trip.and_then(|trip| set_zone(trip.home)),
        Shortcut::Travel { zone, until } => {
            call(&SetZone, json!({"timezone": zone, "until": until}))
        }
    })
}

async fn by_number(
    context: Context<'_>,
    numbers: &[usize],
    tool: &'static dyn AnyTool,
    action: Option<&str>,
) -> sqlx::Result<Option<Deed>> {
    let Some(list) = context.list().await? else { return Ok(None) };
    let arguments = |number: &usize| {
        let id = list.get(number.checked_sub(1)?)?;
        Some(action.map_or(json!({"id": id}), |action| json!({"id": id, "action": action})))
    };
    Ok(Some(match numbers.iter().map(arguments).collect() {
        Some(each) => Deed::Calls(tool, each),
        None => Deed::Say(format!("That list ends at {}, so nothing was changed.", list.len())),
    }))
}
