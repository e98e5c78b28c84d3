//! Whether a long memory makes prompts larger or recall slower.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use textaide::{
    engine::conversation::history,
    features::memory::{self, Matching},
};

use crate::{
    phones::{Phones, number},
    report::{Report, percentile},
    rig::{Database, Rig},
};

/// Words that every row has, that some have, that one has, and that none has.
const SEARCHES: [&str; 6] = [
    "garden",
    "dentist",
    "ref000042",
    "submarine",
    "what did I say about the dentist in the garden",
    "piano ref000007 submarine",
];

pub async fn measure(rig: &Rig, report: &mut Report) -> Result<()> {
    let database = rig.database("recall").await?;
    let service = rig.serve(&database).await?;
    let phones = Phones { rig, service: &service };
    phones.enrol(2).await?;
    let (person, thread) = remember(&database, 0, 10_000, 100_000).await?;
    remember(&database, 1, 100, 100).await?;
    database.settle().await?;

    let prompt_of = async |person| {
        phones.talk(person).await?;
        anyhow::Ok(rig.fakes.traffic().classifier_bytes)
    };
    let (long, short) = (prompt_of(0).await?, prompt_of(1).await?);
    report.judge(
        "Prompt with 10,000 facts and 100,000 messages",
        &format!("{long} bytes; {short} with 100 of each"),
        "no larger",
        long <= short,
    );

    database.drained().await?;
    let conn = &mut *database.pool.acquire().await?;
    let mut times = Vec::new();
    for search in SEARCHES.iter().cycle().take(SEARCHES.len() * 50) {
        // What `recall_facts` does.
        let started = Instant::now();
        let facts =
            memory::search(conn, person.into(), thread.into(), search, Matching::AnyWord, 12)
                .await?;
        let messages = history::search(conn, thread.into(), search, 6).await?;
        times.push(started.elapsed());
        let should_find = *search != "submarine";
        ensure!([facts.len(), messages.len()].map(|n| n > 0) == [should_find; 2], "{search}");
    }
    report.time_under(
        "Recall among them, p99",
        percentile(&mut times, 99),
        Duration::from_millis(20),
    );
    Ok(())
}

/// Gives a person facts and messages, all of one length. Returns their id and their thread's.
async fn remember(
    database: &Database,
    person: usize,
    facts: u32,
    messages: u32,
) -> Result<(i64, i64)> {
    let address = number(person);
    let of_them =
        format!("from threads join addresses using (person_id) where address = '{address}'");
    let person = database.count(&format!("select person_id {of_them}")).await?;
    let thread = database.count(&format!("select id {of_them}")).await?;
    let text = "format('In the garden we spoke of the %s, ref%s',
        rpad((array['dentist', 'piano', 'school', 'holiday', 'car'])[n % 5 + 1], 7, '.'),
        lpad(n::text, 6, '0'))";
    let seed = format!(
        "insert into facts (person_id, text, untrusted, created_at)
         select {person}, {text}, false, now() from generate_series(1, {facts}) n;
         insert into messages (person_id, thread_id, kind, address, body, untrusted, sent_at)
         select {person}, {thread}, (array['text', 'answer'])[n % 2 + 1], '{address}', {text}, false, now()
         from generate_series(1, {messages}) n"
    );
    database.run(&seed).await?;
    Ok((person, thread))
}
