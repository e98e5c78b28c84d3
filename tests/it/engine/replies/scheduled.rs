//! "Text me only if…": a scheduled run may keep silent, and knows when it last ran.

use chrono::TimeDelta;

use super::*;

async fn schedule(world: &World) {
    let task = json!({"schedule": "every day at noon", "prompt": "text me only if school wrote"});
    let create = Say::call("create_scheduled_job", task).and_end("done", "");
    exchange(world, "daily, only if", [Say::hand_to(SCHEDULER, true), create]).await;
}

/// What is texted by the next run, whose model gives these answers.
async fn next_run(world: &World, answers: impl IntoIterator<Item = Say>) -> Vec<String> {
    world.model.take_requests();
    world.model.say(answers);
    let before = world.ann().heard().len();
    world.set_time(world.clock.now().date_naive().and_hms_opt(17, 0, 0).unwrap().and_utc());
    world.advance(TimeDelta::days(1)).await;
    world.ann().heard().split_off(before)
}

#[tokio::test]
async fn a_run_with_nothing_to_report_sends_nothing_and_the_next_is_told_when_that_was() {
    let desk = Desk::google().await;
    let world = &desk.world;
    world.advance(TimeDelta::hours(2)).await;
    schedule(world).await;
    let plan = || Say::declared_plan(&[(EMAIL, "Look", false, &[])]);
    let search = || Say::call("get_emails", json!({}));
    let silent = || Say::end("silent", "");

    assert_eq!(next_run(world, [plan(), search(), silent()]).await, [""; 0]);
    assert!(world.model.requests()[1].mentions("This is its first run."));

    // Silence that is chosen before the mail has been seen does not hold.
    let answers = [plan(), search().and_end("silent", ""), Say::text("School wrote.")];
    assert_eq!(next_run(world, answers).await, ["School wrote."]);
    assert!(world.model.requests()[1].mentions("It last ran Tue 9 Mar, 12:00 PM."));

    // What a step found for a later one that keeps silent is not sent either.
    let two = Say::declared_plan(&[(EMAIL, "Look", false, &[]), (MEMORY, "Judge", false, &[0])]);
    let answers = [two, search(), Say::text("Only adverts."), silent()];
    assert_eq!(next_run(world, answers).await, [""; 0]);
    assert_eq!(world.count("select count(*) from runs where state <> 'done'").await, 0);

    let broken = Say::call("read_email", json!({"email_id": "none"}));
    let heard = next_run(world, [plan(), broken, silent()]).await;
    assert_eq!(heard, ["Sorry, I couldn't finish the email step: it could not look."]);
}

#[tokio::test]
async fn a_text_is_never_answered_with_silence() {
    let world = World::start().await;
    let answers = [Say::hand_to(MEMORY, false), Say::end("silent", "")];
    assert_has(&exchange(&world, "hello?", answers).await.0, "Sorry");
    assert!(!world.model.requests()[1].body.to_string().contains("\"silent\""));
}
