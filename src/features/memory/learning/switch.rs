//! Turns learning off and on for a person: by command, in plain words, or through a model.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    base::{Effect, PersonId, Text},
    db::Conn,
    engine::{
        command::{About, AnyShortcut, Command, Meaning, Sent, Shortcut, ShortcutAction, Typed},
        reply::Reply,
        run::Work,
        tool::{ActionError, ActionResult, Call, Outcome, Proposal, Reversal, Scope, Tool, Undone},
    },
};

pub async fn is_on(conn: &mut Conn, person: PersonId) -> sqlx::Result<bool> {
    sqlx::query_scalar!("select learns from people where id = $1", person.0).fetch_one(conn).await
}

async fn write(conn: &mut Conn, person: PersonId, on: bool) -> sqlx::Result<()> {
    sqlx::query!("update people set learns = $2 where id = $1", person.0, on)
        .execute(conn)
        .await
        .map(drop)
}

async fn set(scope: &mut Scope<'_>, on: bool) -> ActionResult<Text> {
    let before = is_on(scope.conn, scope.person.id).await?;
    write(scope.conn, scope.person.id, on).await?;
    Ok(scope.record(describe(on), LearningBefore(before)).await?)
}

fn describe(on: bool) -> Text {
    Text::trusted(match on {
        true => phrase!(learning_is_on),
        false => phrase!(learning_is_off),
    })
}

#[derive(Serialize, Deserialize)]
pub struct LearningBefore(bool);

impl Reversal for LearningBefore {
    fn tag() -> &'static str {
        "learning"
    }

    async fn reverse(self, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        write(scope.conn, scope.person.id, self.0).await?;
        Ok(Undone::Now(describe(self.0)))
    }
}

pub struct Learning;

impl Command for Learning {
    fn about(&self) -> About {
        About {
            name: "learning",
            aliases: &["learn"],
            arguments: "on|off".into(),
            summary: phrase!(about_learning),
        }
    }

    async fn run(&self, _: &Work, scope: &mut Scope<'_>, switch: &str) -> ActionResult<Reply> {
        let answer = match switch.trim().to_lowercase().as_str() {
            "" => describe(is_on(scope.conn, scope.person.id).await?),
            "on" => set(scope, true).await?,
            "off" => set(scope, false).await?,
            _ => return Err(ActionError::refused(phrase!(learning_give_on_or_off))),
        };
        Ok(answer.into())
    }
}

pub struct SetLearning;

#[derive(Deserialize, JsonSchema)]
pub struct LearningArgs {
    on: bool,
}

impl Tool for SetLearning {
    const NAME: &str = "set_learning";
    const DESCRIPTION: &str = "Turn remembering facts unasked on or off.";
    type Args = LearningArgs;

    async fn propose(&self, _: &Call<'_>, args: &LearningArgs) -> ActionResult<Proposal> {
        let summary = if args.on { phrase!(learning_turn_on) } else { phrase!(learning_turn_off) };
        Ok(Proposal::new(Effect::Steer, Text::trusted(summary)))
    }

    async fn perform(&self, call: &mut Call<'_>, args: LearningArgs) -> ActionResult<Outcome> {
        set(&mut call.scope().await?, args.on).await.map(Outcome::receipt)
    }
}

#[derive(Debug)]
struct Switch(bool);

pub fn recognise(words: Typed, _: Sent) -> Option<Box<dyn AnyShortcut>> {
    const OFF: &str = "stop learning|don't learn|dont learn|do not learn|turn off learning|\
                       turn learning off|switch off learning|disable learning|learning off";
    const ON: &str = "start learning|resume learning|turn on learning|turn learning on|\
                      turn learning back on|switch on learning|enable learning|learning on";
    let (on, rest) = match words.after(OFF) {
        Some(rest) => (false, rest),
        None => (true, words.after(ON)?),
    };
    let rest = rest
        .skip("things|facts|stuff|anything")
        .skip("about me|from me|from my texts|from my messages|from our chats|from what i say")
        .skip("again|anymore");
    (rest.is_empty() && !words.is_question()).then(|| Box::new(Switch(on)) as _)
}

impl Shortcut for Switch {
    fn meaning(&self) -> Meaning {
        Meaning::Certain
    }

    async fn resolve(&self, _: &Work) -> anyhow::Result<Option<ShortcutAction>> {
        Ok(Some(ShortcutAction::Call(&SetLearning, json!({"on": self.0}))))
    }
}
