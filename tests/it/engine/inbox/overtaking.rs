//! Shortcuts that arrive while a model keeps their thread waiting.

use chrono::TimeDelta;
use serde_json::json;

use crate::support::{
    Phone, World,
    model::{Gate, Role, Say},
    scripts::{call_then_done, hands_to},
    until,
};

const LIVE: &str = "select text from reminders where state = 'live' order by id";

/// Runs `meanwhile` while a request hangs. Afterwards that request sets a reminder.
async fn behind_a_hung_model(world: &World, meanwhile: impl Future<Output = ()>) {
    let gate = Gate::new();
    let held = gate.clone();
    world.model.script(hands_to("scheduler-agent", move |seen| {
        if !seen.text().contains("New text:\nthe dentist") {
            return Say::text("Which one?");
        }
        let arguments = json!({"schedule": "Friday at 4pm", "text": "see the dentist"});
        call_then_done(seen, "create_scheduled_job", arguments).after(&held)
    }));
    world.ann().begin("the dentist wants me on Friday").await;
    gate.reached_by(1).await;
    meanwhile.await;
    gate.open();
    world.settle().await;
}

async fn hears(phone: &Phone<'_>, words: &str) {
    until(words, async || !phone.heard_with(words).is_empty()).await;
}

#[tokio::test]
async fn shortcuts_pass_a_hung_model_in_their_order_and_their_reminders_fire() {
    let world = World::start().await;
    let ann = world.ann();
    behind_a_hung_model(&world, async {
        ann.text("and what about the vet?").await;
        ann.text("remind me in 1 minute to turn off the stove").await;
        ann.text("remind me tomorrow at 3pm to call Sam").await;
        ann.text("make it 4").await;
        hears(&ann, "Tue 9 Mar, 4:00 PM").await;
        world.set_time(world.clock.now() + TimeDelta::minutes(1));
        hears(&ann, "Reminder: turn off the stove").await;
        ann.text("snooze").await;
        hears(&ann, "10:11 AM").await;
    })
    .await;

    let sent: Vec<_> = world.twilio.sent().into_iter().map(|text| text.body).collect();
    let place = |words: &str| sent.iter().position(|text| text.contains(words)).expect(words);
    let order = ["stove", "3:00 PM: call Sam", "see the dentist", "Which one?"].map(place);
    assert!(order.is_sorted(), "{sent:?}");
    assert_eq!(ann.heard_with("Reminder set").len(), 3);
}

#[tokio::test]
async fn what_refers_to_the_slow_request_waits_for_it_and_is_not_misled_by_what_passed() {
    let world = World::start().await;
    let ann = world.ann();
    behind_a_hung_model(&world, async {
        ann.text("undo").await;
        ann.text("remind me at 5pm to rest").await;
        hears(&ann, "5:00 PM: rest").await;
    })
    .await;
    assert_eq!(world.column(LIVE).await, ["rest"]);
    assert_eq!(world.count("select count(*) from changes where undone").await, 1);
}

#[tokio::test]
async fn a_shortcut_that_needs_the_model_after_all_keeps_its_place() {
    let world = World::start().await;
    let ann = world.ann();
    behind_a_hung_model(&world, async {
        ann.text("done").await;
        ann.text("remind me at 5pm to rest").await;
        hears(&ann, "5:00 PM: rest").await;
        assert_eq!(world.model.requests_by(Role::Classifier).len(), 1);
    })
    .await;
    assert_eq!(world.model.requests_by(Role::Classifier).len(), 2);
    assert!(ann.heard().last().unwrap().contains("Which one?"), "{:?}", ann.heard());
}

#[tokio::test]
async fn a_slow_request_is_not_shown_the_reminder_that_overtook_it() {
    let world = World::start().await;
    let (ann, gate) = (world.ann(), Gate::new());
    ann.ask("remind me at 4pm to nap").await;
    let list = Say::call("list_scheduled_jobs", json!({"show": false})).after(&gate);
    world.model.say([Say::hand_to("scheduler-agent", true), list, Say::text("All of them?")]);
    ann.begin("drop every reminder that I have").await;
    ann.text("remind me at 5pm to call Sam").await;
    hears(&ann, "5:00 PM: call Sam").await;
    gate.open();
    world.settle().await;
    let listed = world.model.requests().pop().unwrap().tool_results().remove(0).content;
    assert!(listed.contains("nap") && !listed.contains("Sam"), "{listed}");
}

#[tokio::test]
async fn a_shortcut_whose_overtaking_was_given_up_is_not_passed_by_the_next() {
    let world = World::start().await;
    let ann = world.ann();
    let wear_out = "create function wear_out() returns trigger language plpgsql as $$
            begin new.read_ct = 100; return new; end $$;
        create trigger wear_out before insert on pgmq.q_jobs
            for each row when (new.message ->> 'kind' = 'overtake') execute function wear_out()";
    behind_a_hung_model(&world, async {
        sqlx::raw_sql(wear_out).execute(world.pool()).await.unwrap();
        ann.text("remind me at 5pm to rest").await;
        sqlx::raw_sql("drop function wear_out cascade").execute(world.pool()).await.unwrap();
        ann.text("remind me at 6pm to eat").await;
        let untried = "select count(*) from pgmq.q_jobs where message ->> 'kind' = 'overtake'
            and (last_read_at < now() - interval '1 second') is not true";
        until("the second has had time to pass", async || world.count(untried).await == 0).await;
    })
    .await;
    assert_eq!(world.column(LIVE).await, ["see the dentist", "rest", "eat"]);
}
