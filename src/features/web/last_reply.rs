//! What the run behind a thread's last reply left for the next text.

use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};

use crate::{
    base::{Effect, Text, Trust},
    engine::{
        run::{JournalPath, Work},
        tool::{ActionResult, Call, Outcome, Proposal, Tool},
    },
};

/// That run's journal entry under `path`.
pub async fn entry<T: DeserializeOwned>(
    work: &Work,
    path: &JournalPath,
) -> sqlx::Result<Option<T>> {
    let stored = sqlx::query_scalar!(
        r#"select value::text as "value!" from journal
           where path = $2 and run_id = (
               select run_id from messages
               where thread_id = $1 and kind not in ('text', 'acknowledgement')
               order by id desc limit 1)"#,
        work.run.thread.0,
        path.to_string(),
    );
    let stored = stored.fetch_optional(&mut *work.services.conn().await?).await?;
    Ok(stored.and_then(|value| serde_json::from_str(&value).ok()))
}

/// A tool, so that only a step that needs the answer takes its mark.
pub struct ReadLastAnswer;

#[derive(Deserialize, JsonSchema)]
pub struct LastAnswerArgs {}

impl Tool for ReadLastAnswer {
    const NAME: &str = "read_last_answer";
    const DESCRIPTION: &str = "Read your last answer, for a follow-up.";
    const ONLY_READS: bool = true;
    type Args = LastAnswerArgs;

    async fn propose(&self, _: &Call<'_>, _: &LastAnswerArgs) -> ActionResult<Proposal> {
        Ok(Proposal::new(Effect::Read, Text::trusted("Read my last answer from the web")))
    }

    async fn perform(&self, call: &mut Call<'_>, _: LastAnswerArgs) -> ActionResult<Outcome> {
        let (work, path) = (call.work, JournalPath::WEB_ANSWER);
        let Some(answer) = entry::<String>(work, &path).await? else {
            return Ok(Outcome::read("The last reply is not one you can read.", Trust::Trusted));
        };
        work.note_links(vec![&answer]).await?;
        Ok(Outcome::read(answer, Trust::Web))
    }
}
