//! What each model call sent and got back, and when that goes.

use chrono::TimeDelta;

use super::*;
use crate::support::{
    ANN, BOB, FULL_POOL,
    model::{API_KEY, Gate, Wire},
    until,
};

const PHOTO: &[u8] = b"\xff\xd8\xff\xe0 a photo";

/// Each call of a run, opened.
async fn opened(api: Api<'_>, run: &str) -> Vec<Value> {
    let mut calls = Vec::new();
    for id in each(&api.get(&format!("/runs/{run}")).await["calls"], "id") {
        calls.push(api.get(&format!("/runs/{run}/calls/{id}")).await);
    }
    calls
}

/// The attempts of all calls of the newest run.
async fn newest(api: Api<'_>) -> Vec<Value> {
    let calls = opened(api, &api.first("/runs").await).await;
    calls.iter().flat_map(|call| call["attempts"].as_array().unwrap().clone()).collect()
}

fn text<'a>(attempt: &'a Value, field: &str) -> &'a str {
    attempt[field].as_str().unwrap_or_else(|| panic!("no {field} in {attempt}"))
}

async fn holding(world: &World, words: &str) -> i64 {
    world.count(&format!("select count(*) from model_attempts it where it::text ~ '{words}'")).await
}

#[tokio::test]
async fn every_request_is_shown_as_the_provider_got_it_but_for_its_files() {
    for wire in Wire::ALL {
        let mut world = World::unstarted(&crate::support::NO_MODEL).await;
        let settings = world.model.settings(wire);
        world.settings.extend(settings.into_iter().map(|(name, value)| (name.to_owned(), value)));
        world.restart().await;
        let api = Api(&world);
        world.model.script(two_steps);
        for (request, answer) in [("hi", "Hello!"), (ERRANDS, "Both are sorted.")] {
            world.ann().ask(request).await;

            let (shown, got) = (newest(api).await, world.model.take_requests());
            assert_eq!(shown.len(), got.len(), "{wire:?}");
            for (attempt, seen) in shown.iter().zip(&got) {
                assert_eq!(seen.wire, wire);
                assert_eq!(text(attempt, "request"), seen.body.to_string());
                assert_eq!((&attempt["status"], &attempt["problem"]), (&json!(200), &Value::Null));
            }
            assert!(shown.iter().any(|it| text(it, "response").contains(answer)), "{wire:?}");
        }

        world.model.say([Say::hand_to("photo-agent", false), Say::text("A quokka.")]);
        let photo = world.twilio.receive_with_media(ANN, "what is it?", &[("image/jpeg", PHOTO)]);
        world.ann().deliver(&photo).await;
        world.settle().await;
        assert_eq!(holding(&world, "image/jpeg, 12 bytes").await, 1, "{wire:?}");
        assert_eq!(holding(&world, &format!("/9j/|{API_KEY}")).await, 0, "{wire:?}");
    }
}

#[tokio::test]
async fn each_retry_and_the_fallback_say_what_went_wrong() {
    let world = World::with(&[("FALLBACK_MODEL", "anthropic/claude-haiku-4-5")]).await;
    let api = Api(&world);
    let link = "https://example.com/p/0123456789abcdefghijkl";
    let rambling = format!("{API_KEY} {link} \0{}", "é".repeat(200_000));
    world.model.say([
        Say::error(529, &format!("Overloaded for {API_KEY}")).header("retry-after", "0"),
        Say::raw(rambling),
        Say::chat("Hello!"),
    ]);
    assert_eq!(world.ann().ask("hi").await, "Hello!");

    let shown = json!(newest(api).await);
    assert_eq!(each(&shown, "status"), [529, 200, 200]);
    assert!(text(&shown[0], "problem").ends_with("The provider said: Overloaded for [key]"));
    assert!(text(&shown[1], "problem").contains("not in the expected format"));
    let kept = text(&shown[1], "response");
    assert!(kept.starts_with("[key] https://example.com/p/[hidden] é"));
    assert!(kept.contains("bytes left out]") && kept.len() < 263_000);
    assert_eq!(shown[2]["model"], "claude-haiku-4-5");
    assert_eq!(shown[2]["problem"], Value::Null);
    let export = api.get("/people/1/export").await;
    assert_eq!(each(&export["model_attempts"], "model").len(), 3);
    assert!(!export.to_string().contains("Overloaded"), "a provider's message is the operator's");

    world.model.say([Say::truncated()]);
    world.ann().ask("and then?").await;
    let cut_off = &newest(api).await[0];
    assert!(text(cut_off, "problem").contains("cut off"), "{cut_off}");
    assert!(text(cut_off, "response").contains("first of"), "{cut_off}");
    let elsewhere = format!("GET /runs/{}/calls/1", api.first("/runs").await);
    assert_eq!(api.status(&elsewhere, Value::Null).await, 404);
}

#[tokio::test]
async fn a_request_that_is_never_answered_is_kept_too() {
    let world = World::with(&[("CLASSIFIER_DEADLINE_SECONDS", "2")]).await;
    world.model.script(|seen| match seen.role() {
        Role::Classifier => Say::hang(),
        _ => two_steps(seen),
    });
    world.ann().ask(ERRANDS).await;

    let hung = &newest(Api(&world)).await[0];
    assert_eq!(text(hung, "request"), world.model.requests()[0].body.to_string());
    assert_eq!(hung["status"], Value::Null);
    assert!(text(hung, "problem").contains("time ran out"), "{hung}");
}

#[tokio::test]
async fn forgetting_drops_the_persons_requests_even_one_in_flight_and_the_rest_age_out() {
    let mut world = World::with(&[FULL_POOL]).await;
    let (api, ann, gate) = (Api(&world), world.ann(), Gate::new());
    ann.ask("remember that I own a quokka").await;
    ann.ask("hi").await;
    world.phone(BOB).ask("a wombat says hi").await;
    assert!(holding(&world, "quokka").await > 0);

    world.model.say([Say::chat("Your quokka is well.").after(&gate)]);
    let forget = async {
        gate.reached_by(1).await;
        api.ok(&format!("DELETE /memory/{}", api.first("/memory").await), Value::Null).await;
        gate.open();
    };
    tokio::join!(ann.ask("how is my pet?"), forget);

    assert_eq!(holding(&world, "quokka").await, 0);
    let in_flight = opened(api, &api.first("/runs").await).await;
    assert_eq!(in_flight, [json!({"attempts": [], "forgotten": true})]);
    world.model.say([Say::chat("Hello.")]);
    ann.ask("hello").await;
    assert_eq!(newest(api).await.len(), 1, "later runs are kept again");
    assert_eq!((holding(&world, "quokka").await, holding(&world, "wombat").await), (0, 1));

    let bobs = api.first("/runs?person=2").await;
    world.advance(TimeDelta::days(2)).await;
    world.phone("+12125550103").ask("a numbat says hi").await;
    world.advance(TimeDelta::days(29)).await;
    world.restart().await;
    until("the old request is gone", async || holding(&world, "wombat").await == 0).await;
    let api = Api(&world);
    assert_eq!(opened(api, &bobs).await, [json!({"attempts": [], "forgotten": false})]);
    assert_eq!(holding(&world, "numbat").await, 1);
    api.ok("DELETE /people/3", Value::Null).await;
    assert_eq!(holding(&world, "numbat").await, 0);
}

#[tokio::test]
async fn a_call_that_settles_just_before_a_forgetting_commits_is_charged_but_not_kept() {
    let world = World::with(&[FULL_POOL]).await;
    let (api, ann, gate) = (Api(&world), world.ann(), Gate::new());
    ann.ask("remember that I own a quokka").await;
    let pause = "create function pause() returns trigger language plpgsql
                 as $$ begin perform pg_advisory_xact_lock(7); return null; end $$;
                 create trigger pause after update of attempts_dropped_through on people
                 for each row execute function pause()";
    sqlx::raw_sql(pause).execute(world.pool()).await.unwrap();
    let mut hold = world.pool().begin().await.unwrap();
    sqlx::raw_sql("select pg_advisory_xact_lock(7)").execute(&mut *hold).await.unwrap();

    world.model.say([Say::chat("Your quokka is well.").after(&gate)]);
    let forget = async {
        gate.reached_by(1).await;
        api.ok(&format!("DELETE /memory/{}", api.first("/memory").await), Value::Null).await;
    };
    let settle = async {
        let paused = "select count(*) from pg_stat_activity
                      where datname = current_database() and wait_event = 'advisory'";
        until("the forgetting is paused", async || world.count(paused).await == 1).await;
        let calls = "select count(*) from model_calls";
        let before = world.count(calls).await;
        gate.open();
        until("the call is charged", async || world.count(calls).await > before).await;
        hold.rollback().await.unwrap();
    };
    tokio::join!(ann.ask("how is my pet?"), forget, settle);

    assert_eq!(holding(&world, "quokka").await, 0);
}
