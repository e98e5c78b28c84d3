//! A repeating reminder cannot run up a bill.

use super::*;
use crate::support::{scripts::one_call, until};

#[tokio::test]
async fn a_repeat_that_would_cost_over_a_third_of_the_day_is_refused_with_the_figure() {
    let world = World::with(&[("DAILY_BUDGET_USD", "3")]).await;
    let ann = world.ann();
    for (repeat, figure) in
        [("every minute to blink", "$11.95 a day"), ("every 10 minutes to blink", "$1.20 a day")]
    {
        let refusal = ann.ask(&format!("remind me {repeat}")).await;
        assert!(refusal.contains(figure) && refusal.contains("$3.00"), "{refusal}");
    }
    let long = json!({"schedule": "every hour", "text": "ж".repeat(400)});
    world.model.script(one_call("scheduler-agent", "create_scheduled_job", long));
    assert!(ann.ask("send me that poem hourly").await.contains("$1.39 a day"));
    assert!(told_to_the_model(&world).contains("$1.39 a day"));
    assert_eq!(world.count("select count(*) from reminders").await, 0);

    assert!(ann.ask("remind me every 15 minutes to blink").await.starts_with("Reminder set"));
    assert!(ann.ask("make it every 5 minutes").await.contains("$2.39 a day"));
    let whatsapp = world.phone("whatsapp:+12125550109");
    assert!(whatsapp.ask("remind me every minute to blink").await.contains("$7.20 a day"));
}

#[tokio::test]
async fn fifteen_reminders_for_every_minute_add_nothing_to_a_quarters_cap() {
    let world = World::with(&[("DAILY_BUDGET_USD", "0.25")]).await;
    for number in 0..15 {
        let refusal = world.ann().ask(&format!("remind me every minute to do chore{number}")).await;
        assert!(refusal.contains("daily budget of $0.25"), "{refusal}");
    }
    minutes_pass(&world, 3).await;
    assert_eq!(world.ann().heard().len(), 15);
    assert!(world.spent_by(ANN).await <= 250_000);
}

#[tokio::test]
async fn at_the_cap_frequent_repeats_pause_with_one_notice_and_other_reminders_go() {
    let world = World::start().await;
    let ann = world.ann();
    for number in 0..15 {
        ann.ask(&format!("remind me every minute to do chore{number}")).await;
    }
    ann.ask("remind me every hour to drink").await;
    ann.ask("remind me in 30 minutes to take insulin").await;
    set_cap(&world, 1, 0.25).await;

    minutes_pass(&world, 3).await;
    let notices = ann.heard_with(PAUSED);
    assert_eq!(notices.len(), 1);
    assert!(notices[0].contains("$0.25") && notices[0].contains("Mon 8 Mar, 7:00 PM"));
    // The text that reached the cap, and the notice.
    let spent = world.spent_by(ANN).await;
    assert!((250_000..=250_000 + 2 * SEGMENT).contains(&spent), "{spent}");

    let before = ann.heard().len();
    world.advance(TimeDelta::minutes(27)).await;
    world.advance(TimeDelta::minutes(30)).await;
    assert_eq!(ann.heard()[before..], ["Reminder: take insulin", "Reminder: drink"]);

    let before = ann.heard_with("chore14").len();
    world.advance(TimeDelta::hours(8)).await;
    assert_eq!(ann.heard_with("chore14").len(), before + 1, "the next day they go on");
    world.assert_books_balance().await;
}

#[tokio::test]
async fn texts_that_wait_out_an_outage_count_toward_the_cap() {
    let world = World::start().await;
    world.ann().ask("remind me every minute to blink").await;
    set_cap(&world, 1, 0.02).await;
    let outage = world.twilio.hold_next();
    for _ in 0..5 {
        let now = world.clock.now() + TimeDelta::minutes(1);
        world.set_time(now);
        let due = format!("select count(*) from reminders where next_at <= '{now}'");
        until("its time is dealt with", async || world.count(&due).await == 0).await;
    }
    outage.release();
    world.settle().await;
    assert_eq!(world.twilio.sent().len(), 3, "two reminders and the notice");
}

#[tokio::test]
async fn repeats_that_no_cap_pauses_must_fit_under_it_together() {
    let world = World::with(&[("DAILY_BUDGET_USD", "0.60")]).await;
    for chore in ["drink", "stand", "blink"] {
        let receipt = world.ann().ask(&format!("remind me every hour to {chore}")).await;
        assert!(receipt.starts_with("Reminder set"), "{receipt}");
    }
    assert!(world.ann().ask("remind me every hour to sit").await.contains("$0.80 a day"));
}

#[tokio::test]
async fn one_person_counts_toward_the_shared_cap_only_up_to_their_own() {
    let caps = [("DAILY_BUDGET_USD", "0.02"), ("TOTAL_DAILY_BUDGET_USD", "0.05")];
    let world = World::with(&caps).await;
    for _ in 0..8 {
        world.ann().ask("reminders").await;
    }
    assert!(world.spent_by(ANN).await > 50_000);
    assert_eq!(world.phone(BOB).ask("hi").await, "Hello.");

    let erasure = world.http.delete(world.url("/admin/api/people/1")).bearer_auth(ADMIN_TOKEN);
    erasure.send().await.unwrap().error_for_status().unwrap();
    assert_eq!(world.phone(BOB).ask("hi").await, "Hello.", "nor once they are erased");

    let third = world.phone("+12125550103");
    for _ in 0..2 {
        third.ask("reminders").await;
    }
    let fourth = world.phone("+12125550104").ask("hi").await;
    assert!(fourth.contains("everyone here shares"), "{fourth}");
}

#[tokio::test]
async fn at_the_cap_two_close_doses_still_come_and_a_new_frequent_repeat_is_refused() {
    let world = World::start().await;
    let ann = world.ann();
    ann.ask("remind me every day at 11am and 11:30am to take insulin").await;
    set_cap(&world, 1, 1.5).await;
    sqlx::query("update usage set cost = 1500000").execute(world.pool()).await.unwrap();

    let refusal = ann.ask("remind me every 30 minutes to check the oven").await;
    assert!(refusal.starts_with("The daily budget is used up"), "{refusal}");
    world.advance(TimeDelta::minutes(60)).await;
    world.advance(TimeDelta::minutes(30)).await;
    assert_eq!(ann.heard_with("Reminder: take insulin").len(), 2);
}
