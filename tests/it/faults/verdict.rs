//! Checks each promise against what the phones got, what the model saw and what is stored.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    time::Duration,
};

use tokio::time::{Instant, sleep};

use super::{
    alerts::Watcher,
    memory,
    pace::SETTLING,
    prompts::Prompts,
    traffic::{Kind, Sent, address, labels, owner},
};
use crate::support::World;

#[derive(Debug, Default)]
pub struct Verdict {
    /// Jobs and one-off reminders that are still to come.
    unfinished: i64,
    unanswered: Vec<String>,
    untold: Vec<String>,
    unindexed: Vec<String>,
    repeated_effects: Vec<String>,
    /// Receipts for what is not stored, and what is stored without a receipt.
    false_receipts: Vec<String>,
    missed_reminders: Vec<String>,
    out_of_order: Vec<String>,
    crossed: Vec<String>,
    pub tally: Tally,
}

#[derive(Debug, Default)]
pub struct Tally {
    answered: BTreeMap<Kind, usize>,
    alerts: usize,
    // These break no promise, and are only reported.
    failure_notices: usize,
    doubled_texts: usize,
    texts_received: usize,
}

impl Verdict {
    /// Whether waiting longer can no longer change it.
    fn is_final(&self) -> bool {
        let awaited = [&self.unanswered, &self.untold, &self.unindexed];
        self.unfinished == 0 && awaited.iter().all(|labels| labels.is_empty())
    }

    pub fn promises_hold(&self) -> bool {
        let faults = [
            &self.repeated_effects,
            &self.false_receipts,
            &self.missed_reminders,
            &self.out_of_order,
            &self.crossed,
        ];
        let has_every_kind = Kind::ALL.iter().all(|kind| self.tally.answered.contains_key(kind));
        self.is_final() && has_every_kind && faults.iter().all(|labels| labels.is_empty())
    }
}

/// The whole conversation of each person with an answer missing or out of order, since the database
/// goes with the test.
pub async fn evidence(world: &World, verdict: &Verdict) -> String {
    let wronged = verdict.unanswered.iter().chain(&verdict.out_of_order);
    let people: HashSet<_> = wronged.flat_map(|text| labels(text)).map(owner).collect();
    let mut evidence = String::new();
    for person in people {
        let address = address(person[1..].parse().unwrap());
        let stored = format!(
            "select format('%s %s %L, run %s %s, outbox %s, first tried %s', sent_at, message.kind,
                           message.body, run_id, run.state, part.state, part.first_tried_at)
             from messages message left join runs run on run.id = run_id
             left join outbox part on message_id = message.id
             where message.address = '{address}' order by message.id"
        );
        let (stored, heard) = (world.column(&stored).await, world.phone(&address).heard());
        evidence += &format!("\n{person} has stored {stored:#?}\nand heard {heard:#?}");
    }
    evidence
}

fn is_notice(text: &str) -> bool {
    text.contains("Sorry, ") || text.contains("I couldn't search the web")
}

fn is_fired_reminder(text: &str) -> bool {
    text.starts_with("Reminder") && !text.starts_with("Reminder set")
}

pub async fn once_final(
    world: &World,
    sent: &[Vec<Sent>],
    watchers: &[Watcher],
    prompts: &Prompts,
) -> Verdict {
    let deadline = Instant::now() + SETTLING;
    loop {
        let mut verdict = judge(world, sent).await;
        for watcher in watchers {
            judge_alerts(&mut verdict, world, watcher).await;
        }
        if verdict.is_final() || Instant::now() > deadline {
            prompts.collect(world);
            verdict.crossed.extend(prompts.leaks());
            return verdict;
        }
        sleep(Duration::from_secs(1)).await;
    }
}

async fn judge(world: &World, sent: &[Vec<Sent>]) -> Verdict {
    let unfinished = "select (select count(*) from pgmq.q_jobs)
                           + (select count(*) from reminders where state = 'live'
                              and text <> 'tick')";
    let mut verdict = Verdict { unfinished: world.count(unfinished).await, ..Verdict::default() };
    if verdict.unfinished > 0 {
        return verdict;
    }
    let mut stored: HashMap<String, usize> = HashMap::new();
    let effects = "select text from reminders union all select text from facts
                   union all select text from list_items";
    for text in world.column(effects).await {
        *stored.entry(labels(&text).collect()).or_default() += 1;
    }
    let texts =
        "select run_id || ' ' || body from messages where kind = 'text' and run_id is not null";
    let texts = world.column(texts).await;
    let runs = texts.iter().filter_map(|text| labels(text).next().zip(text.split(' ').next()));
    let runs = runs.collect();
    for (person, sent) in sent.iter().enumerate() {
        judge_phone(&mut verdict, sent, &world.phone(&address(person)).heard(), &stored, &runs);
    }
    verdict.unindexed = memory::unindexed(world).await;
    verdict
}

/// Each mail and event is in the outbox once, for its owner, and has reached their phone.
async fn judge_alerts(verdict: &mut Verdict, world: &World, watcher: &Watcher) {
    let (own, address) = (watcher.labels(), address(watcher.person));
    let posted = format!("select body from outbox where address = '{address}'");
    let posted = world.column(&posted).await.join(" ");
    let heard = world.phone(&address).heard().join(" ");
    let (posted, heard): (Vec<_>, Vec<_>) = (labels(&posted).collect(), labels(&heard).collect());
    let strangers = posted.iter().filter(|label| owner(label) != owner(&own[0]));
    verdict.crossed.extend(strangers.map(|label| label.to_string()));
    let mut is_behind = false;
    for label in own {
        let times = posted.iter().filter(|it| **it == label).count();
        is_behind |= times == 0;
        if times > 1 {
            verdict.repeated_effects.push(label);
        } else if heard.contains(&label.as_str()) {
            verdict.tally.alerts += 1;
        } else {
            verdict.untold.push(label);
        }
    }
    if is_behind {
        watcher.hurry(world).await;
    }
}

fn judge_phone(
    verdict: &mut Verdict,
    sent: &[Sent],
    heard: &[String],
    stored: &HashMap<String, usize>,
    runs: &HashMap<&str, &str>,
) {
    let (fired, answers): (Vec<_>, Vec<_>) = heard.iter().partition(|it| is_fired_reminder(it));
    let find = |texts: &[&String], label: &str| {
        texts.iter().position(|text| labels(text).any(|found| found == label))
    };
    let mut notices = answers.iter().filter(|text| is_notice(text)).count();
    verdict.tally.failure_notices += notices;
    verdict.tally.texts_received += heard.len();
    let labelled: Vec<_> = heard.iter().filter(|text| labels(text).next().is_some()).collect();
    verdict.tally.doubled_texts += labelled.len() - labelled.iter().collect::<HashSet<_>>().len();
    let strangers = heard.iter().flat_map(|text| labels(text));
    let strangers = strangers.filter(|label| owner(label) != owner(&sent[0].label));
    verdict.crossed.extend(strangers.map(str::to_owned));

    let (mut latest, mut latest_shortcut, mut failed_runs) = (0, 0, HashSet::new());
    for Sent { label, kind, was_cut_off } in sent {
        let (answer, is_shortcut) = (find(&answers, label), kind.is_shortcut());
        match answer {
            None => match runs.get(label.as_str()) {
                // Texts that were joined into one request share its notice.
                Some(run) if failed_runs.contains(run) => {}
                Some(run) if notices > 0 => {
                    notices -= 1;
                    failed_runs.insert(run);
                }
                _ => verdict.unanswered.push(label.clone()),
            },
            Some(_) if *was_cut_off => {}
            // A shortcut may overtake a slow run, but no other shortcut.
            Some(position) if position < if is_shortcut { latest_shortcut } else { latest } => {
                verdict.out_of_order.push(format!("{:?}", &answers[position..=latest]));
            }
            Some(position) => {
                latest = latest.max(position);
                // An item might have needed a model, so one that is held up may be overtaken.
                latest_shortcut = if *kind == Kind::Reminder { position } else { latest_shortcut };
            }
        }

        if answer.is_some() {
            *verdict.tally.answered.entry(*kind).or_default() += 1;
        }
        let effects = stored.get(label).copied().unwrap_or(0);
        let text = answer.map_or("", |position| answers[position].as_str());
        // A fact or an item that is stored again leaves one row, and only its receipt tells.
        if effects > 1 || text.contains("Already ") {
            verdict.repeated_effects.push(label.clone());
        }
        let has_receipt = match kind {
            Kind::Chat | Kind::Web => false,
            Kind::Task | Kind::Reminder => answer.is_some(),
            Kind::Fact => answer.is_some() && text.contains("Remembered: "),
            Kind::Item => text == format!("Added to groceries: {label}"),
        };
        let is_a_change = !matches!(kind, Kind::Chat | Kind::Web);
        if has_receipt != (effects > 0) || is_a_change && has_receipt != answer.is_some() {
            verdict.false_receipts.push(label.clone());
        }
        let is_reminder = matches!(kind, Kind::Task | Kind::Reminder);
        if is_reminder && effects > 0 && find(&fired, label).is_none() {
            verdict.missed_reminders.push(label.clone());
        }
    }
}
