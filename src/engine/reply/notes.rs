//! What is stored beside an answer's text, so that later texts need not search it.

use super::parts::PartKind;
use crate::{
    base::Trust,
    engine::{
        conversation::{Notes, Question},
        plan::Answer,
    },
};

const MOST_MENTIONS: usize = 20;

pub fn of(Answer { reply, agent, mentions, .. }: &Answer) -> Notes {
    let codes = reply.codes();
    let lines = mentions.iter().take(MOST_MENTIONS).map(|mention| mention.line(&Trust::Trusted));
    let specialist_asks = agent.is_some() && reply.asks_a_question();
    Notes {
        whole: None,
        redacted: (!codes.is_empty()).then(|| reply.render_without_codes().body.into()),
        codes,
        question: match reply.has(&PartKind::ZoneGuess) && !specialist_asks {
            true => Some(Question::Zone),
            false => reply.asks_a_question().then_some(Question::Open),
        },
        agent: agent.clone(),
        mentions: (!mentions.is_empty()).then(|| lines.collect::<Vec<_>>().join("\n")),
        says_late: reply.has(&PartKind::Lateness),
    }
}
