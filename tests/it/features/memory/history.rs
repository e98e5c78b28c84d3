//! Prompts stay bounded as history grows, and what falls out of them can still be found.

use super::*;
use crate::support::model::{Role, Say};

/// Ann chats `exchanges` times, and any summary says `summary`.
async fn chat(world: &World, exchanges: usize, summary: &'static str) {
    world.model.script(move |seen| match seen.role() {
        Role::Classifier => Say::chat("Quite so."),
        _ => Say::text(summary),
    });
    for number in 0..exchanges {
        world.ann().ask(&format!("remark number {number}")).await;
    }
}

#[tokio::test]
async fn old_history_is_summarised_once_and_can_still_be_searched() {
    let world = World::start().await;
    world.ann().ask("the plumber quoted 340").await;
    chat(&world, 22, "They discussed a quote.").await;

    let [summary] = &world.model.requests_by(Role::Writer)[..] else { panic!("not one summary") };
    assert!(summary.mentions("plumber quoted 340"));
    let prompt = world.model.requests().pop().unwrap();
    assert!(prompt.mentions("They discussed a quote.") && prompt.mentions("remark number 18"));
    assert!(!prompt.mentions("340"));
    assert!(recall(&world, "plumbers").await.tool_results()[0].content.contains("quoted 340"));
}

#[tokio::test]
async fn a_summary_that_drew_on_a_forgotten_fact_is_written_again_without_it() {
    let world = World::start().await;
    world.ann().ask("the plumber quoted 340").await;
    remember(&world, "my dentist is Lee", "My dentist is Lee").await;
    chat(&world, 22, "They see someone about their teeth.").await;
    world.ann().ask("remember that I drive a Fiat").await;
    forget(&world, 2).await;
    chat(&world, 1, "").await;
    let prompt = world.model.requests().pop().unwrap();
    assert!(prompt.mentions("about their teeth"), "that summary never saw the car");

    forget(&world, 1).await;
    world.model.take_requests();
    chat(&world, 2, "They discussed a quote.").await;
    let [summary] = &world.model.requests_by(Role::Writer)[..] else { panic!("not one summary") };
    assert!(summary.mentions("plumber quoted 340"));
    let prompts = world.model.requests();
    assert!(prompts.last().unwrap().mentions("They discussed a quote."));
    assert!(prompts.iter().all(|seen| !seen.mentions("Lee") && !seen.mentions("teeth")));
}

#[tokio::test]
async fn a_summary_that_names_a_forgotten_fact_goes_even_if_its_source_has_expired() {
    let world = World::start().await;
    remember(&world, "my dentist is Lee", "My dentist is Lee").await;
    chat(&world, 22, "They see Lee about their teeth.").await;
    let expiry = sqlx::query("delete from messages where id <= 3");
    expiry.execute(world.pool()).await.unwrap();
    forget(&world, 1).await;
    chat(&world, 1, "Small talk.").await;
    assert!(!world.model.requests_by(Role::Classifier).pop().unwrap().mentions("Lee"));
}

#[tokio::test]
async fn a_prompt_has_the_facts_that_fit_the_text_however_many_there_are() {
    let world = World::start().await;
    remember(&world, "news", "My bike lock is in the shed").await;
    let more = "insert into facts (person_id, text, untrusted, created_at)
                select 1, 'Filler ' || n, false, now() from generate_series(1000, 1999) n";
    sqlx::query(more).execute(world.pool()).await.unwrap();

    world.model.say([Say::chat("In the shed.")]);
    world.ann().ask("where's the lock for my bike?").await;
    let prompt = world.model.requests().pop().unwrap().text();
    assert!(prompt.contains("id 1: My bike lock is in the shed"), "{prompt}");
    assert_eq!(prompt.matches("Filler").count(), 15);
}

#[tokio::test]
async fn the_classifier_sees_fired_reminders_the_last_list_and_the_last_receipt() {
    let world = World::start().await;
    world.ann().ask("remind me in 5 minutes to stretch").await;
    world.ann().ask("remind me at 5pm to call mom").await;
    world.advance(chrono::TimeDelta::minutes(5)).await;
    world.model.script(one_call("scheduler-agent", "list_scheduled_jobs", json!({})));
    world.ann().ask("anything else coming up for me?").await;

    world.model.say([Say::chat("Sure.")]);
    world.ann().ask("thanks").await;
    let prompt = world.model.requests().pop().unwrap().text();
    for line in [
        "Now: Monday 8 March 2027, 10:05 (America/New_York",
        "Reminder sent (Mon 8 Mar, 10:05 AM): Reminder: stretch",
        "Shown as 1: id 2, Mon 8 Mar, 5:00 PM: call mom",
        "Last change:\nReminder set for Mon 8 Mar, 5:00 PM: call mom",
    ] {
        assert!(prompt.contains(line), "{line} is not in {prompt}");
    }
}

#[tokio::test]
async fn any_number_of_commands_leaves_the_conversation_around_them_in_the_prompt() {
    let world = World::start().await;
    chat(&world, 1, "").await;
    for last in ["halfway", "at last"] {
        for _ in 0..25 {
            world.ann().text("/status").await;
        }
        world.ann().ask(last).await;
    }
    let prompt = world.model.requests().pop().unwrap().text();
    let (_, recent) = prompt.split_once("Recent messages:\n").unwrap();
    let said = recent.lines().map_while(|line| Some(line.split_once("): ")?.1));
    assert_eq!(Vec::from_iter(said), ["remark number 0", "Quite so.", "halfway", "Quite so."]);
}
