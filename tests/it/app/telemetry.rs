//! Metrics and logs belong to a process, so these tests start one.

use serde_json::{Value, json};

use crate::support::{
    ADMIN_TOKEN, ANN, Process, World,
    model::{API_KEY, ERROR_TEXT, Gate, Say},
    scripts::{approval_code, hands_to, one_call},
    twilio::AUTH_TOKEN,
    until,
};

async fn scrape(world: &World, process: &Process) -> String {
    let request = world.http.get(format!("{}/metrics", process.url)).bearer_auth(ADMIN_TOKEN);
    request.send().await.unwrap().error_for_status().unwrap().text().await.unwrap()
}

/// The sum of a metric's series that have all of `labels`.
fn sum(metrics: &str, name: &str, labels: &[&str]) -> f64 {
    let series =
        metrics.lines().filter_map(|line| line.strip_prefix("textaide_")?.strip_prefix(name));
    let series = series.filter(|rest| rest.starts_with(['{', ' ']));
    let labelled =
        series.filter(|rest| labels.iter().all(|it| rest.contains(&format!("\"{it}\""))));
    labelled.map(|rest| rest.rsplit(' ').next().unwrap().parse::<f64>().unwrap()).sum()
}

#[tokio::test]
async fn metrics_need_the_token_and_count_what_happened() {
    let world = World::unstarted(&[]).await;
    let process = world.spawn().await;
    let ann = world.ann().via(&process);
    let anonymous = world.http.get(format!("{}/metrics", process.url));
    let wrong = anonymous.try_clone().unwrap().bearer_auth("wrong");
    for request in [anonymous, wrong] {
        assert_eq!(request.send().await.unwrap().status(), 401);
    }

    ann.ask("hi").await;
    ann.ask("remind me in 1 second to stretch").await;
    until("it fires", async || !ann.heard_with("Reminder: stretch").is_empty()).await;
    let gate = Gate::new();
    let failing = Say::status(401).after(&gate);
    world.model.script(hands_to("memory-agent", move |_| failing.clone()));
    ann.text("think hard").await;
    gate.reached_by(1).await;
    until("one job is left", async || {
        sum(&scrape(&world, &process).await, "queue_depth", &[]) == 1.0
    })
    .await;
    assert!(sum(&scrape(&world, &process).await, "queue_age_seconds", &[]) > 0.0);
    gate.open();
    world.settle().await;

    let expected: [(&str, &[&str], f64); 12] = [
        ("webhook_seconds_count", &["/webhook/sms", "200"], 3.0),
        ("run_seconds_count", &["text", "done"], 2.0),
        ("run_seconds_count", &["text", "failed"], 1.0),
        ("queue_depth", &[], 0.0),
        ("reminder_lateness_seconds_count", &[], 1.0),
        ("deliveries_total", &["sms", "inline"], 3.0),
        ("deliveries_total", &["sms", "sent"], world.twilio.sent().len() as f64),
        ("model_calls_total", &["classifier", "claude-haiku-5-5"], 2.0),
        ("model_errors_total", &["classifier"], 0.0),
        ("model_errors_total", &["memory-agent", "claude-sonnet-5-6"], 1.0),
        ("model_tokens_total", &["classifier", "output"], 40.0),
        ("model_seconds_count", &["memory-agent"], 1.0),
    ];
    process_is_quiet(&world, &process).await;
    let metrics = scrape(&world, &process).await;
    for (name, labels, value) in expected {
        assert_eq!(sum(&metrics, name, labels), value, "{name} {labels:?} in\n{metrics}");
    }
    assert!(sum(&metrics, "spent_today_dollars", &[]) > 0.0);
    assert!(!metrics.contains(&ANN[1..]));
}

/// A run and a send are counted just after the commit that [`World::settle`] waits for.
async fn process_is_quiet(world: &World, process: &Process) {
    until("all is counted", async || {
        let metrics = scrape(world, process).await;
        sum(&metrics, "run_seconds_count", &[]) >= 3.0
            && sum(&metrics, "deliveries_total", &["sent"]) >= world.twilio.sent().len() as f64
    })
    .await;
}

#[tokio::test]
async fn one_id_leads_through_json_logs_from_the_webhook_to_the_delivery() {
    let world = World::unstarted(&[("LOG_FORMAT", "json")]).await;
    let process = world.spawn().await;
    let gate = Gate::new();
    let answer = Say::text("Lima.").after(&gate);
    world.model.script(hands_to("memory-agent", move |_| answer.clone()));
    world.ann().via(&process).text("capital of Peru?").await;
    gate.open();
    let events = ["accepted a text", "run ended", "sent a text"];
    until("all is logged", async || events.iter().all(|it| process.log().contains(it))).await;

    let run = world.column("select id::text from runs").await.remove(0);
    let log = process.log();
    let lines = log.lines().map(|line| serde_json::from_str::<Value>(line).expect(line));
    let of_run = lines.filter(|line| line["run"] == run || line["span"]["run"] == run);
    let story: Vec<_> = of_run.map(|line| line["message"].as_str().unwrap().to_owned()).collect();
    for event in events {
        assert!(story.iter().any(|it| it == event), "no {event:?} in\n{log}");
    }
}

#[tokio::test]
async fn even_the_most_detailed_logs_hold_no_words_secrets_or_link_tokens() {
    let world = World::unstarted(&[("RUST_LOG", "trace"), ("SECRET_KEY", "a-secret-key")]).await;
    let mut process = world.spawn().await;
    let ann = world.ann().via(&process);
    let page = json!({"title": "Quokka", "html": "<p>quokka</p>", "css": "", "js": ""});
    world.model.script(one_call("ui-agent", "generate_ui", page));
    ann.ask("draw my quokka").await;
    world.model.script(|_| Say::status(400));
    world.twilio.fail_next(1, 500);
    ann.ask("is my quokka well?").await;
    ann.ask("/connect").await;
    let question = ann.ask("/export").await;
    ann.ask(&format!("OK {}", approval_code(&question))).await;
    let links = "select '/p/' || token from pages union select '/export/' || token from exports
                 union select '/connect/' || token from connect_links";
    let links = world.column(links).await;
    assert_eq!(links.len(), 3);
    for link in &links {
        let opened = world.http.get(format!("{}{link}", process.url)).send().await.unwrap();
        assert_eq!(opened.status(), 200);
    }
    scrape(&world, &process).await;
    process.signal(nix::sys::signal::Signal::SIGTERM);
    assert!(process.exits_cleanly().await);

    let log = process.log();
    assert!(log.contains("DEBUG"));
    let tokens = links.iter().map(|link| link.rsplit('/').next().unwrap());
    let private =
        ["uokka", &ANN[2..], API_KEY, AUTH_TOKEN, ADMIN_TOKEN, "a-secret-key", ERROR_TEXT];
    for secret in tokens.chain(private) {
        assert_eq!(log.lines().find(|line| line.contains(secret)), None, "{secret}");
    }
}
