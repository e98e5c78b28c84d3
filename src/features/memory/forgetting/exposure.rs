//! Works out which exchanges and records would give a fact away.
//!
//! A text does if it holds most of the fact's parts. From the moment that the fact was first told,
//! so does a text with a code from it, and a model's answer with any telling part.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use futures::TryStreamExt;

use super::{
    parts::{Found, Parts, is_code, is_year_or_round},
    store::{self, Forgotten, Passage, Record, RecordKind, Summary},
};
use crate::{
    base::{MessageKind, RunId, ThreadId},
    db::Conn,
    engine::reply::LongAnswers,
};

/// A word that the person typed in this many unrelated exchanges is one of their everyday words.
/// Hiding every answer that has it would lose much of their history, and protect nothing.
const EVERYDAY: usize = 3;
/// Few, since a journal holds every mail and page that its run read.
const JOURNALS_AT_ONCE: usize = 20;

pub struct Exposure {
    /// The exchanges that give it away.
    pub runs: Vec<RunId>,
    parts: Parts,
    /// The parts that say nothing of this fact: everyday words, and those of facts that are kept.
    harmless: Found,
    /// The parts that each kept fact shares with it.
    kept: Vec<Found>,
    /// When the fact was first said.
    since: DateTime<Utc>,
}

/// The messages of one run, so far as they hold parts of the fact.
struct Exchange {
    typed: Found,
    /// What a model said in a thread that knew the fact.
    answered: Found,
    all: Found,
    at: DateTime<Utc>,
}

impl Exchange {
    /// What was answered, but for a year or an amount that the person had just brought up.
    fn volunteered(&self) -> Found {
        let is_echo = |part: &String| is_year_or_round(part) && self.typed.contains(part);
        self.answered.iter().filter(|part| !is_echo(part)).cloned().collect()
    }
}

impl Exposure {
    pub async fn of(conn: &mut Conn, fact: &Forgotten) -> sqlx::Result<Self> {
        let parts = Parts::of(&fact.text, &fact.stems);
        let kept = store::kept_facts(conn, fact).await?.into_iter();
        let kept = kept.map(|(text, stems)| parts.in_text(&text, stems));
        let kept: Vec<_> = kept.filter(|shared| !shared.is_empty()).collect();
        let harmless = kept.iter().flatten().cloned().collect();
        let exchanges = exchanges(conn, fact, &parts).await?;
        let mut exposure = Self { runs: Vec::new(), parts, harmless, kept, since: fact.created_at };

        let (telling, others): (Vec<_>, Vec<_>) = exchanges
            .iter()
            .partition(|&(&run, it)| exposure.holds_most(&it.all) || fact.saved_by == Some(run));
        exposure.since = telling.iter().map(|(_, it)| it.at).fold(exposure.since, Ord::min);

        let mut times_typed = HashMap::<_, usize>::new();
        for (_, exchange) in others {
            // A code that is typed again and again once it has been told is still that code.
            let counts = |part: &&String| exchange.at < exposure.since || !is_code(part);
            for part in exchange.typed.iter().filter(counts) {
                *times_typed.entry(part).or_default() += 1;
            }
        }
        let everyday = times_typed.into_iter().filter(|&(_, times)| times >= EVERYDAY);
        exposure.harmless.extend(everyday.map(|(part, _)| part.clone()));

        let gives_away = |it: &Exchange| {
            exposure.states_it(&it.all, it.at) || exposure.repeats_it(&it.volunteered(), it.at)
        };
        let runs = exchanges.iter().filter(|(_, it)| gives_away(it)).map(|(&run, _)| run);
        let runs = runs.chain(fact.saved_by).collect();
        Ok(Self { runs, ..exposure })
    }

    /// The records other than messages that give the fact away.
    pub async fn records(&self, conn: &mut Conn, fact: &Forgotten) -> sqlx::Result<Vec<Record>> {
        let mut records = Vec::new();
        let runs = store::journaled_runs(conn, fact).await?;
        for runs in runs.chunks(JOURNALS_AT_ONCE) {
            let entries = store::journal_passages(conn, fact, runs).await?;
            records.extend(entries.into_iter().filter_map(|entry| self.record_if_telling(entry)));
        }
        let mut passages = store::passages(conn, fact).await?;
        while let Some(passage) = passages.try_next().await? {
            records.extend(self.record_if_telling(passage));
        }
        Ok(records)
    }

    /// The long answers that give the fact away.
    pub async fn long_answers(
        &self,
        conn: &mut Conn,
        fact: &Forgotten,
        kept: LongAnswers,
    ) -> sqlx::Result<Vec<Record>> {
        let (mut records, mut after) = (Vec::new(), 0);
        loop {
            let answers = (kept.kept_after)(conn, fact.person, after).await?;
            let Some(last) = answers.last() else { return Ok(records) };
            after = last.id;
            let passages = store::answer_passages(conn, fact, answers).await?;
            records.extend(passages.into_iter().filter_map(|it| self.record_if_telling(it)));
        }
    }

    fn record_if_telling(&self, passage: Passage) -> Option<Record> {
        let mut found = self.parts.in_text(&passage.text, passage.stems);
        let states_it = self.states_it(&found, passage.at);
        // A year alone is no reason to delete a record that the person can still open.
        found.retain(|part| passage.kind == RecordKind::Journal || !is_year_or_round(part));
        // Code writes a receipt, and its change may be about something else that is kept.
        let is_by_model = passage.kind != RecordKind::Change;
        let is_telling = states_it || (is_by_model && self.repeats_it(&found, passage.at));
        is_telling.then_some(Record { kind: passage.kind, key: passage.key })
    }

    /// The threads whose summaries hold a telling part. Its source may be a message that is gone.
    pub async fn summaries(
        &self,
        conn: &mut Conn,
        fact: &Forgotten,
    ) -> sqlx::Result<Vec<ThreadId>> {
        let summaries = store::summaries(conn, fact).await?.into_iter();
        let telling = summaries.filter_map(|Summary { thread, text, stems }| {
            let found = self.parts.in_text(&text, stems);
            (self.holds_most(&found) || !found.is_subset(&self.harmless)).then_some(thread)
        });
        Ok(telling.collect())
    }

    fn states_it(&self, found: &Found, at: DateTime<Utc>) -> bool {
        self.holds_most(found)
            || (at >= self.since && found.difference(&self.harmless).any(|part| is_code(part)))
    }

    fn holds_most(&self, found: &Found) -> bool {
        // "Tom's teacher at Lincoln school" has most of the words of "Maya's teacher at Lincoln school".
        let may_be_another =
            !self.parts.are_all(found) && self.kept.iter().any(|shared| found.is_subset(shared));
        self.parts.are_most(found) && !may_be_another
    }

    fn repeats_it(&self, found: &Found, at: DateTime<Utc>) -> bool {
        at >= self.since && !found.is_subset(&self.harmless)
    }
}

async fn exchanges(
    conn: &mut Conn,
    fact: &Forgotten,
    parts: &Parts,
) -> sqlx::Result<HashMap<RunId, Exchange>> {
    let (mut messages, mut exchanges) = (store::messages(conn, fact), HashMap::new());
    while let Some(message) = messages.try_next().await? {
        let found = parts.in_text(&message.body, message.stems);
        if found.is_empty() {
            continue;
        }
        let exchange = exchanges.entry(message.run).or_insert_with(|| Exchange {
            typed: Found::new(),
            answered: Found::new(),
            all: Found::new(),
            at: message.sent_at,
        });
        if message.kind == MessageKind::Text {
            exchange.typed.extend(found.iter().cloned());
        } else if message.was_prompted {
            exchange.answered.extend(found.iter().cloned());
        }
        exchange.all.extend(found);
    }
    Ok(exchanges)
}
