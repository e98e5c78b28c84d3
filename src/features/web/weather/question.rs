//! Asks which place is meant. The question is journalled with its run, so that code can take the
//! next text as the answer.

use serde::{Deserialize, Serialize};

use super::places;
use crate::{
    base::{Text, Trust},
    connectors::web::Place,
    engine::{
        reply::PartKind,
        run::{JournalPath, Progress, Work},
        tool::{ActionResult, Outcome},
    },
};

const PATH: JournalPath = JournalPath::named("weather-question");
const WHICH_TOWN: &str = "Which town are you in? Text its name or share your location, and I'll \
                          remember it for the weather.";
const ASKED: &str =
    "The person is being asked which place they mean. End the step as done, with no text.";

#[derive(Serialize, Deserialize)]
pub struct Question {
    /// Whether the answer is to be kept as their town.
    pub is_for_town: bool,
    /// The name that several places have.
    pub name: Option<String>,
    /// The time for which they want a forecast, if they want one.
    pub when: Option<String>,
}

pub async fn which_town(work: &Work, when: &str) -> ActionResult<Outcome> {
    let question = Question { is_for_town: true, name: None, when: Some(when.into()) };
    ask(work, &question, WHICH_TOWN.into()).await
}

pub async fn which_of(
    work: &Work,
    choices: &[Place],
    is_for_town: bool,
    when: Option<&str>,
) -> ActionResult<Outcome> {
    let name = choices.first().map(|place| place.name.clone());
    let labels: Vec<_> = choices.iter().map(|place| places::label_among(place, choices)).collect();
    let question = Question { is_for_town, name, when: when.map(Into::into) };
    ask(work, &question, format!("Which do you mean: {}?", labels.join(" or "))).await
}

async fn ask(work: &Work, question: &Question, words: String) -> ActionResult<Outcome> {
    let _alone = work.lock_call(&PATH.to_string()).await;
    if work.journal.get::<Question>(&PATH)?.is_none() {
        work.note(Progress::entry(&PATH, question)?).await;
    }
    Ok(Outcome::read(ASKED, Trust::Trusted).showing(PartKind::Question, Text::trusted(words)))
}

/// The question that the thread's last reply asked, if it was one of these.
pub async fn waiting(work: &Work) -> sqlx::Result<Option<Question>> {
    let stored = sqlx::query_scalar!(
        r#"select value::text as "value!" from journal
           where path = $2 and run_id = (
               select run_id from messages
               where thread_id = $1 and kind not in ('text', 'acknowledgement')
               order by id desc limit 1)"#,
        work.run.thread.0,
        PATH.to_string(),
    );
    let stored = stored.fetch_optional(&mut *work.services.conn().await?).await?;
    Ok(stored.and_then(|value| serde_json::from_str(&value).ok()))
}
