//! Checks each promise against what the phones got, what the model saw and what is stored.

use std::collections::{HashMap, HashSet};

use super::traffic::{Sent, address, labels};
use crate::support::World;

#[derive(Debug, Default)]
pub struct Verdict {
    /// Jobs and one-off reminders that are still to come.
    unfinished: i64,
    unanswered: Vec<String>,
    repeated_effects: Vec<String>,
    /// Receipts without a reminder, and reminders without a receipt.
    false_receipts: Vec<String>,
    missed_reminders: Vec<String>,
    out_of_order: Vec<String>,
    crossed: Vec<String>,
    // These break no promise, and are only reported.
    failure_notices: usize,
    doubled_texts: usize,
    texts_received: usize,
}

impl Verdict {
    /// Whether waiting longer can no longer change it.
    pub fn is_final(&self) -> bool {
        self.unfinished == 0 && self.unanswered.is_empty()
    }

    pub fn promises_hold(&self) -> bool {
        let faults = [
            &self.repeated_effects,
            &self.false_receipts,
            &self.missed_reminders,
            &self.out_of_order,
            &self.crossed,
        ];
        self.is_final() && faults.iter().all(|labels| labels.is_empty())
    }
}

fn is_notice(text: &str) -> bool {
    text.contains("Sorry, ")
}

fn is_fired_reminder(text: &str) -> bool {
    text.starts_with("Reminder") && !text.starts_with("Reminder set")
}

fn owner(label: &str) -> &str {
    label.split('n').next().unwrap()
}

pub async fn judge(world: &World, sent: &[Vec<Sent>]) -> Verdict {
    let unfinished = "select (select count(*) from pgmq.q_jobs)
                           + (select count(*) from reminders where state = 'live'
                              and text <> 'tick')";
    let mut verdict = Verdict { unfinished: world.count(unfinished).await, ..Verdict::default() };
    if verdict.unfinished > 0 {
        return verdict;
    }
    let mut stored: HashMap<String, usize> = HashMap::new();
    for text in world.column("select text from reminders").await {
        *stored.entry(labels(&text).collect()).or_default() += 1;
    }
    for (person, sent) in sent.iter().enumerate() {
        judge_phone(&mut verdict, sent, &world.phone(&address(person)).heard(), &stored);
    }
    // Reading every prompt is slow, and would hold up the answers that are still to come.
    if !verdict.is_final() {
        return verdict;
    }
    for prompt in world.model.requests().iter().map(|seen| seen.text()) {
        let people: HashSet<_> = labels(&prompt).map(owner).collect();
        if people.len() > 1 {
            verdict.crossed.push(format!("a prompt with {people:?}"));
        }
    }
    verdict
}

fn judge_phone(
    verdict: &mut Verdict,
    sent: &[Sent],
    heard: &[String],
    stored: &HashMap<String, usize>,
) {
    let (fired, answers): (Vec<_>, Vec<_>) = heard.iter().partition(|it| is_fired_reminder(it));
    let find = |texts: &[&String], label: &str| {
        texts.iter().position(|text| labels(text).any(|found| found == label))
    };
    let mut notices = answers.iter().filter(|text| is_notice(text)).count();
    verdict.failure_notices += notices;
    verdict.texts_received += heard.len();
    let labelled: Vec<_> = heard.iter().filter(|text| labels(text).next().is_some()).collect();
    verdict.doubled_texts += labelled.len() - labelled.iter().collect::<HashSet<_>>().len();
    let strangers = heard.iter().flat_map(|text| labels(text));
    let strangers = strangers.filter(|label| owner(label) != owner(&sent[0].label));
    verdict.crossed.extend(strangers.map(str::to_owned));

    let (mut latest, mut latest_shortcut, mut in_failed_run) = (0, 0, false);
    for Sent { label, wants_reminder, is_shortcut, was_cut_off } in sent {
        let answer = find(&answers, label);
        match answer {
            // Adjacent texts may have been one request, which one notice answers.
            None if in_failed_run && !is_shortcut => {}
            None if notices > 0 => notices -= 1,
            None => verdict.unanswered.push(label.clone()),
            Some(_) if *was_cut_off => {}
            // A shortcut may overtake a slow run, but no other shortcut.
            Some(position) if position < if *is_shortcut { latest_shortcut } else { latest } => {
                verdict.out_of_order.push(format!("{:?}", &answers[position..=latest]));
            }
            Some(position) => {
                latest = latest.max(position);
                latest_shortcut = if *is_shortcut { position } else { latest_shortcut };
            }
        }
        in_failed_run = answer.is_none() && !is_shortcut && !verdict.unanswered.contains(label);

        let reminders = stored.get(label).copied().unwrap_or(0);
        if reminders > 1 {
            verdict.repeated_effects.push(label.clone());
        }
        if *wants_reminder && answer.is_some() != (reminders > 0) {
            verdict.false_receipts.push(label.clone());
        }
        if reminders > 0 && find(&fired, label).is_none() {
            verdict.missed_reminders.push(label.clone());
        }
    }
}
