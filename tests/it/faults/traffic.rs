//! The texts. Each bears a label, such as `p7n12` for person 7's text 12, which its answer and
//! whatever it stores repeat.

use std::time::Duration;

use rand::{RngExt, SeedableRng, rngs::StdRng};
use tokio::time::{sleep, timeout};

use super::{chaos::Copies, pace::Pace};
use crate::support::World;

const MOST_DELIVERIES: usize = 200;
const WEBHOOK_PATIENCE: Duration = Duration::from_secs(6);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Chat,
    /// A reminder that a model sets.
    Task,
    Fact,
    Web,
    Reminder,
    /// For a shared list.
    Item,
}

impl Kind {
    pub const ALL: [Self; 6] =
        [Self::Chat, Self::Task, Self::Fact, Self::Web, Self::Reminder, Self::Item];

    /// A person has one kind of work for a model, so that texts that are joined need one step.
    pub fn work_of(person: usize) -> Self {
        [Self::Task, Self::Fact, Self::Web][person % 3]
    }

    /// Such a text is never joined with others.
    pub fn is_shortcut(self) -> bool {
        matches!(self, Self::Reminder | Self::Item)
    }

    fn text(self, label: &str) -> String {
        match self {
            Self::Chat => format!("chat {label}"),
            Self::Task => format!("task {label}"),
            Self::Fact => format!("fact {label}"),
            Self::Web => format!("web {label}"),
            Self::Reminder => format!("remind me in 5 seconds to do {label}"),
            Self::Item => format!("add {label} to groceries"),
        }
    }
}

pub struct Sent {
    pub label: String,
    pub kind: Kind,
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

pub fn owner(label: &str) -> &str {
    label.split('n').next().unwrap()
}

/// Sends one person's texts in order, each until it is accepted and some again after that.
pub async fn send_all(
    world: &World,
    copies: &Copies,
    person: usize,
    count: usize,
    seed: u64,
    pace: &Pace,
) -> Vec<Sent> {
    let mut random = StdRng::seed_from_u64(seed << 32 | person as u64);
    let (from, mut sent) = (address(person), Vec::new());
    for number in 0..count {
        pace.turn((number as f64 + random.random::<f64>()) / count as f64).await;
        let label = format!("p{person}n{number}");
        let kind = match random.random_range(0..8) {
            0..2 => Kind::Chat,
            2..5 => Kind::work_of(person),
            5..7 => Kind::Reminder,
            _ => Kind::Item,
        };
        let was_cut_off = send(world, copies, &from, &kind.text(&label), &mut random).await;
        pace.count_text();
        sent.push(Sent { label, kind, was_cut_off });
    }
    sent
}

/// Sends a text that is no part of the traffic.
pub async fn tell(world: &World, copies: &Copies, person: usize, body: String) {
    send(world, copies, &address(person), &body, &mut StdRng::seed_from_u64(person as u64)).await;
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
