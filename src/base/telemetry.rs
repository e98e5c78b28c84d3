//! The engine's metrics. No label holds a person, an address or anything that was said.

use std::{sync::LazyLock, time::Duration};

use metrics::{
    counter, describe_counter, describe_gauge, describe_histogram, gauge, histogram,
    set_global_recorder,
};
use metrics_exporter_prometheus::{PrometheusBuilder, PrometheusHandle};

use super::{
    address::Channel,
    money::Money,
    run::{Run, RunState},
};

const WEBHOOK_SECONDS: &str = "textaide_webhook_seconds";
const RUN_SECONDS: &str = "textaide_run_seconds";
const DELIVERIES: &str = "textaide_deliveries_total";
const MODEL_CALLS: &str = "textaide_model_calls_total";
const MODEL_ERRORS: &str = "textaide_model_errors_total";
const MODEL_TOKENS: &str = "textaide_model_tokens_total";
const MODEL_SECONDS: &str = "textaide_model_seconds";
const QUEUE_DEPTH: &str = "textaide_queue_depth";
const QUEUE_AGE: &str = "textaide_queue_age_seconds";
const SPENT_TODAY: &str = "textaide_spent_today_dollars";

const BUCKETS: [f64; 14] =
    [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 15.0, 60.0, 300.0, 3600.0];
const UPKEEP: Duration = Duration::from_secs(15);

/// The `metrics` crate allows one recorder per process.
static REGISTRY: LazyLock<PrometheusHandle> = LazyLock::new(|| {
    let builder = PrometheusBuilder::new().set_buckets(&BUCKETS).expect("there are buckets");
    let recorder = builder.build_recorder();
    let handle = recorder.handle();
    // A program that embeds the service may have its own, which then gets these metrics.
    set_global_recorder(recorder).ok();
    describe_histogram!(WEBHOOK_SECONDS, "Time to answer a webhook.");
    describe_histogram!(RUN_SECONDS, "Time from a run's start to its answer, waiting included.");
    describe_counter!(DELIVERIES, "What became of outgoing texts.");
    describe_counter!(MODEL_CALLS, "Model calls, failed ones included.");
    describe_counter!(MODEL_ERRORS, "Model calls that gave no reply.");
    describe_counter!(MODEL_TOKENS, "Tokens billed.");
    describe_histogram!(MODEL_SECONDS, "Time in a model call, retries included.");
    describe_gauge!(QUEUE_DEPTH, "Jobs that wait or are in hand, over all copies.");
    describe_gauge!(QUEUE_AGE, "Age of the oldest job.");
    describe_gauge!(SPENT_TODAY, "What everyone has spent in this UTC day.");
    handle
});

/// Nothing is recorded before this.
pub fn start() {
    LazyLock::force(&REGISTRY);
}

/// Folds timings into their buckets, or they would pile up between scrapes.
pub async fn keep_tidy() {
    loop {
        tokio::time::sleep(UPKEEP).await;
        REGISTRY.run_upkeep();
    }
}

/// All metrics in Prometheus's text format, with these readings of the database.
pub fn render(queue_depth: i64, queue_age: f64, spent_today: Money) -> String {
    gauge!(QUEUE_DEPTH).set(queue_depth as f64);
    gauge!(QUEUE_AGE).set(queue_age);
    gauge!(SPENT_TODAY).set(spent_today.dollars());
    REGISTRY.render()
}

pub fn webhook_answered(route: &str, status: u16, took: Duration) {
    histogram!(WEBHOOK_SECONDS, "route" => route.to_owned(), "status" => status.to_string())
        .record(took);
}

pub fn run_ended(run: &Run, state: RunState) {
    let name = |variant: &dyn std::fmt::Debug| format!("{variant:?}").to_lowercase();
    // The id holds the real time at which any copy opened the run.
    let opened = run.id.0.get_timestamp().map(std::time::SystemTime::from);
    let took = opened.and_then(|opened| opened.elapsed().ok()).unwrap_or_default();
    histogram!(RUN_SECONDS, "kind" => name(&run.kind), "state" => name(&state)).record(took);
}

pub fn delivery(channel: Channel, outcome: &'static str) {
    counter!(DELIVERIES, "channel" => channel.name(), "outcome" => outcome).increment(1);
}

/// `tokens` are those of input, output, cache reads and cache writes. A failed call has none.
pub fn model_called(agent: &str, model: &str, tokens: Option<[u32; 4]>, took: Duration) {
    let labels = [("agent", agent.to_owned()), ("model", model.to_owned())];
    counter!(MODEL_CALLS, &labels).increment(1);
    counter!(MODEL_ERRORS, &labels).increment(tokens.is_none().into());
    histogram!(MODEL_SECONDS, &labels).record(took);
    let kinds = ["input", "output", "cache_read", "cache_write"];
    for (kind, count) in kinds.into_iter().zip(tokens.unwrap_or_default()) {
        let [agent, model] = labels.clone();
        counter!(MODEL_TOKENS, &[agent, model, ("kind", kind.to_owned())]).increment(count.into());
    }
}
