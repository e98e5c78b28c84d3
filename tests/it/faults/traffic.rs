//! The texts, and a model that answers them when it works. Each text bears a label, such as
//! `p7n12` for person 7's text 12, which its answer and its reminder repeat.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::json;
use tokio::time::{sleep, timeout};

use super::{
    caps::{ANSWER, SPENDER},
    chaos::{Copies, Trap},
};
use crate::support::{
    World,
    model::{Role, Say, Seen},
};

const MOST_DELIVERIES: usize = 200;
const WEBHOOK_PATIENCE: Duration = Duration::from_secs(6);

pub struct Sent {
    pub label: String,
    pub wants_reminder: bool,
    /// Such a text is never joined with others.
    pub is_shortcut: bool,
    /// Its webhook failed at least once, so its reply may have been lost and sent again later.
    pub was_cut_off: bool,
}

pub fn address(person: usize) -> String {
    format!("+1212555{person:04}")
}

pub fn labels(text: &str) -> impl Iterator<Item = &str> {
    let is_number = |digits: &str| digits.parse::<u32>().is_ok();
    text.split(|c: char| !c.is_alphanumeric()).filter(move |word| {
        let numbers = word.strip_prefix('p').and_then(|rest| rest.split_once('n'));
        numbers.is_some_and(|(person, text)| is_number(person) && is_number(text))
    })
}

/// Sends one person's texts in order, each until it is accepted and some again after that.
pub async fn send_all(
    world: &World,
    copies: &Copies,
    person: usize,
    count: usize,
    seed: u64,
    accepted: &AtomicUsize,
) -> Vec<Sent> {
    let mut random = StdRng::seed_from_u64(seed << 32 | person as u64);
    let (from, mut sent) = (address(person), Vec::new());
    for number in 0..count {
        // Pacing, so that the traffic outlasts the faults.
        sleep(Duration::from_millis(random.random_range(0..(count as u64 * 400).min(16_000))))
            .await;
        let label = format!("p{person}n{number}");
        let (body, wants_reminder) = match random.random_range(0..3) {
            0 => (format!("chat {label}"), false),
            1 => (format!("task {label}"), true),
            _ => (format!("remind me in 5 seconds to do {label}"), true),
        };
        let was_cut_off = send(world, copies, &from, &body, &mut random).await;
        accepted.fetch_add(1, Ordering::Relaxed);
        let is_shortcut = body.starts_with("remind");
        sent.push(Sent { label, wants_reminder, is_shortcut, was_cut_off });
    }
    sent
}

/// Delivers a text until it is accepted, and sometimes once more. True if a delivery failed.
pub async fn send(
    world: &World,
    copies: &Copies,
    from: &str,
    body: &str,
    random: &mut StdRng,
) -> bool {
    let fields = world.twilio.receive(from, body);
    let mut failures = 0;
    loop {
        let phone = world.phone(from).via_url(&copies.any_url(random)).hearing_on_arrival();
        if let Ok(Ok(_)) = timeout(WEBHOOK_PATIENCE, phone.try_deliver(&fields)).await {
            break;
        }
        failures += 1;
        assert!(failures < MOST_DELIVERIES, "{body:?} was never accepted");
        sleep(Duration::from_millis(500)).await;
    }
    if random.random_ratio(1, 10) {
        // Twilio uses one response to a text, so this one's reply reaches no phone.
        let phone = world.phone(from).via_url(&copies.any_url(random));
        timeout(WEBHOOK_PATIENCE, phone.request("/webhook/sms", &fields).send()).await.ok();
    }
    failures > 0
}

pub fn unreliable_model(seed: u64, trap: Trap) -> impl FnMut(&Seen) -> Say + Send {
    let mut random = StdRng::seed_from_u64(seed);
    move |seen| match random.random_range(0..100) {
        // Always answered, so that each such request is one call that a provider would bill.
        _ if seen.mentions(SPENDER) => Say::chat(ANSWER),
        0 => Say::hang(),
        1 => Say::raw("{\"content\": ["),
        2..5 => Say::status(529),
        _ if !seen.tool_results().is_empty() && trap.catches() => Say::hang(),
        _ => answer(seen),
    }
}

fn answer(seen: &Seen) -> Say {
    let text = seen.text();
    let Some((_, request)) = text.split_once("New text:\n") else {
        return Say::text("Small talk.");
    };
    let lines =
        || request.lines().take_while(|line| line.starts_with("chat") || line.starts_with("task"));
    let tasks: Vec<_> = lines().filter_map(|line| line.strip_prefix("task ")).collect();
    let echo = format!("Seen {}", lines().flat_map(labels).collect::<Vec<_>>().join(" "));
    match seen.role() {
        Role::Classifier if tasks.is_empty() => Say::chat(&echo),
        Role::Classifier => Say::work("On it."),
        Role::Planner => {
            Say::declared_plan(&[("scheduler-agent", "Do the tasks", !tasks.is_empty(), &[])])
        }
        _ if tasks.is_empty() || !seen.tool_results().is_empty() => Say::text(echo),
        _ => Say::calls(tasks.iter().map(|label| {
            (
                "create_scheduled_job",
                json!({"schedule": "in 5 seconds", "text": format!("do {label}")}),
            )
        })),
    }
}
