//! People who spend up to their caps while the faults strike, and then a crowd that meets the
//! shared cap. Calls are counted at the model, as its provider would bill them.

use futures::future::join_all;
use rand::{SeedableRng, rngs::StdRng};

use super::{
    chaos::Copies,
    pace::{Pace, eventually},
    prompts::Prompts,
    traffic::send,
};
use crate::support::World;

/// In every free-form text of theirs.
pub const SPENDER: &str = "spender";
pub const ANSWER: &str = "Paid for.";
/// The fake model bills 20 tokens of output, so that a call costs [`CALL`].
const PRICES: &str = "claude 0 500\nsms 0.001\nbrave 0.005\n";
/// In millionths of a dollar.
const CALL: i64 = 10_000;
const CALLS_TO_THE_CAP: usize = 5;
const CAP: i64 = CALL * CALLS_TO_THE_CAP as i64;
/// How many of a spender's texts meet the cap.
const REFUSALS: usize = 2;
const TEXTS: usize = CALLS_TO_THE_CAP + REFUSALS;
const CROWD: usize = 15;
const PAUSED: &str = "more frequent than hourly are paused";

pub fn set_prices(world: &mut World) {
    let file = world.directory.path().join("prices");
    std::fs::write(&file, PRICES).unwrap();
    world.settings.insert("PRICES_FILE".into(), file.to_str().unwrap().into());
}

pub struct Spender {
    number: usize,
    address: String,
}

/// Each has a reminder for every minute, from before their cap was lowered.
pub async fn spenders(world: &World, copies: &Copies, count: usize) -> Vec<Spender> {
    let spenders: Vec<_> = (0..count).map(Spender::new).collect();
    let mut random = StdRng::seed_from_u64(0);
    for spender in &spenders {
        spender.ask(world, copies, "remind me every minute to tick", &mut random).await;
    }
    world.count(&format!("update people set daily_budget = {CAP} returning id")).await;
    spenders
}

impl Spender {
    fn new(number: usize) -> Self {
        Self { number, address: format!("+1646555{number:04}") }
    }

    fn name(&self) -> String {
        format!("{SPENDER}{}x", self.number)
    }

    /// Spreads their texts over the traffic, and ends with a reminder that must come at the cap too.
    pub async fn spend(&self, world: &World, copies: &Copies, seed: u64, pace: &Pace) {
        let mut random = StdRng::seed_from_u64(!seed ^ self.number as u64);
        let phone = world.phone(&self.address);
        for text in 0..TEXTS {
            // Only a few texts an hour are told of a cap, which ends a loop with an auto-responder.
            if phone.heard_with("is used up. Until").len() >= REFUSALS {
                break;
            }
            pace.reached(text, TEXTS).await;
            self.ask(world, copies, &format!("{} says {text}", self.name()), &mut random).await;
        }
        self.ask(world, copies, "remind me in 5 seconds to eat", &mut random).await;
        let is_fired = |text: &String| text.ends_with(": eat") && !text.starts_with("Reminder set");
        eventually("a one-off comes at the cap", async || phone.heard().iter().any(is_fired)).await;
    }

    /// Sends a text, which must get an answer.
    async fn ask(&self, world: &World, copies: &Copies, body: &str, random: &mut StdRng) {
        let is_answer = |text: &&String| {
            let is_tick = text.ends_with(": tick") && !text.starts_with("Reminder set");
            !is_tick && !text.contains(PAUSED)
        };
        let answers = || world.phone(&self.address).heard().iter().filter(is_answer).count();
        let before = answers();
        send(world, copies, &self.address, body, random).await;
        eventually(&format!("{body:?} is answered"), async || answers() > before).await;
    }
}

/// A crash of Postgres may lose the record of one call for each person, which is then made again.
pub async fn assert_own_caps_held(
    world: &World,
    spenders: &[Spender],
    prompts: &Prompts,
    crashes: usize,
) {
    let untold = format!(
        "select count(*) from people
         where (select sum(cost) from usage
                where person_id = people.id and day = (now() at time zone 'UTC')::date) >= daily_budget
           and not exists(select from messages
                          where person_id = people.id and body like '%{PAUSED}%')"
    );
    eventually("all at their caps know of the pause", async || world.count(&untold).await == 0)
        .await;
    let after_the_pause = format!(
        "select count(*) from messages notice join messages later using (person_id)
         where notice.body like '%{PAUSED}%' and later.id > notice.id
           and date_trunc('day', later.sent_at, 'UTC') = date_trunc('day', notice.sent_at, 'UTC')
           and (later.kind = 'reminder' and later.body like '%tick%' or later.body like '%{PAUSED}%')"
    );
    assert_eq!(world.count(&after_the_pause).await, 0, "frequent reminders, or a second notice");
    assert_eq!(world.unaccounted().await, 0, "the totals differ from the calls and texts");

    let days = world.count("select count(distinct day) from usage").await as usize;
    prompts.collect(world);
    let calls: Vec<_> = spenders.iter().map(|it| prompts.count_with(&it.name())).collect();
    assert!(calls.iter().all(|&made| made <= CALLS_TO_THE_CAP * days + crashes), "{calls:?}");
    assert!(calls.iter().any(|&made| made > 0), "nobody spent anything");
}

/// Starts the copies again with a few calls left under the shared cap, and kills one of them while
/// a crowd texts.
pub async fn assert_shared_cap_holds(world: &mut World, seed: u64) {
    let today = "day = (now() at time zone 'UTC')::date";
    // What was held by copies that died is let go, so that the room left is known exactly.
    let counted = format!(
        "with freed as (update day_totals set held = 0)
         select coalesce(sum(least(spent, daily_budget)), 0)::int8 from people,
         lateral (select coalesce(sum(cost), 0) as spent from usage
                  where person_id = people.id and {today}) own"
    );
    let cap = (world.count(&counted).await + CAP) as f64 / 1e6;
    world.settings.insert("TOTAL_DAILY_BUDGET_USD".into(), cap.to_string());
    world.model.take_requests();
    let (world, copies) = (&*world, &Copies::start(world).await);

    let crowd = (0..CROWD).map(|number| async move {
        let spender = Spender::new(9000 + number);
        let mut random = StdRng::seed_from_u64(seed + number as u64);
        spender.ask(world, copies, &spender.name(), &mut random).await;
    });
    tokio::join!(join_all(crowd), async {
        eventually("the first call is made", async || !world.model.requests().is_empty()).await;
        copies.replace(world, 0).await;
    });
    let calls = world.model.requests().len();
    assert!(calls <= CALLS_TO_THE_CAP, "{calls} calls under the shared cap");
}
