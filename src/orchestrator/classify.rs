//! One fast call decides whether a text is simple talk. When in doubt it is work, since a wrong
//! guess that way costs only calls.

use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use super::{Briefing, claims, plan, prose, structured};
use crate::{
    agents::{self, CLASSIFIER, Payer},
    domain::Text,
    tools::Work,
};

const ACKNOWLEDGEMENT: &str = "On it.";
/// A longer acknowledgement would cost a second SMS segment, and is likely an answer.
const LONGEST_ACKNOWLEDGEMENT: usize = 140;

pub enum Classified {
    Talk(Text),
    Work { acknowledgement: Text, specialist: Option<String> },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Output {
    needs_async_work: bool,
    immediate_response: String,
    specialist: Option<String>,
}

pub async fn classify(work: &Work, briefing: &Briefing) -> anyhow::Result<Classified> {
    let mut request = CLASSIFIER.request(briefing.prompt());
    request.system += &plan::roster();
    request.schema = Some(json!({
        "type": "object",
        "properties": {
            "needsAsyncWork": {"type": "boolean"},
            "immediateResponse": {"type": "string"},
            "specialist": {"type": "string", "description": "A specialist's name, or empty"},
        },
        "required": ["needsAsyncWork", "immediateResponse", "specialist"],
        "additionalProperties": false,
    }));
    let deadline = work.deadline.min(Instant::now() + work.services.config.classifier_deadline);
    let payer = Payer { deadline, ..work.into() };
    let reply = agents::ask_once(&payer, "classify", &CLASSIFIER, &request).await?;
    let output = reply.ok().and_then(|reply| structured::read::<Output>(&reply).ok());

    let marked = |words: &str| Text::marked(words, work.run.untrusted);
    let Some(output) = output else {
        return Ok(Classified::Work { acknowledgement: marked(ACKNOWLEDGEMENT), specialist: None });
    };
    let words = prose::fit_to_send(&output.immediate_response);
    let usable = !words.is_empty() && !claims::claims_action(&words);
    if !output.needs_async_work && usable && !claims::asks_for_change(&briefing.request) {
        return Ok(Classified::Talk(marked(&words)));
    }
    let acknowledges =
        output.needs_async_work && usable && words.chars().count() <= LONGEST_ACKNOWLEDGEMENT;
    Ok(Classified::Work {
        acknowledgement: marked(if acknowledges { &words } else { ACKNOWLEDGEMENT }),
        specialist: output.specialist.filter(|name| agents::specialist(name).is_some()),
    })
}
