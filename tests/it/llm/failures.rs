//! Retries, time-outs and the fallback model.

use std::time::{Duration, Instant};

use serde_json::json;
use textaide::llm::{ModelError, Tier};

use super::{DIALECTS, ON_RESPONSES, answer_calls, models, question, question_with_a_tool};
use crate::support::model::{FakeModel, REASONING, Say};

const FALLBACK: (&str, &str) = ("FALLBACK_MODEL", "openai/local");

#[tokio::test]
async fn a_retry_waits_as_long_as_the_provider_asks() {
    let fake = FakeModel::start().await;
    fake.say([Say::status(429).header("retry-after", "2"), Say::status(529), Say::text("Milk.")]);
    let started = Instant::now();

    let reply = models(&fake, &[]).complete(Tier::Main, &question()).await.unwrap();

    assert_eq!(reply.text, "Milk.");
    assert!(started.elapsed() >= Duration::from_secs(2));
}

#[tokio::test]
async fn each_failure_is_named_and_retried_only_if_that_can_help() {
    let at_once = |say: Say| say.header("retry-after", "0");
    for (say, error, attempts) in [
        (at_once(Say::status(500)), ModelError::Unavailable(500), 3),
        (at_once(Say::raw(json!({"error": {"code": 502}}))), ModelError::Unavailable(502), 3),
        (Say::status(500).header("x-should-retry", "false"), ModelError::Unavailable(500), 1),
        (Say::status(429).header("retry-after", "3600"), ModelError::Unavailable(429), 1),
        (Say::error(429, "insufficient_quota"), ModelError::OutOfCredit, 1),
        (Say::error(400, "prompt is too long: 9 tokens"), ModelError::TooLarge, 1),
        (Say::error(400, "gemma does not support tools"), ModelError::ToolsRefused, 1),
        (Say::status(400), ModelError::Refused(400), 1),
        (Say::status(401), ModelError::BadKey, 1),
        (Say::status(404), ModelError::UnknownModel, 1),
        (Say::raw("<html>Welcome to the hotel's wifi</html>"), ModelError::Malformed, 1),
        (Say::raw("[]"), ModelError::Malformed, 1),
        (Say::text("x".repeat(9 << 20)), ModelError::Malformed, 1),
    ] {
        for model in ["anthropic/claude-sonnet-5-6", "openai/local", ON_RESPONSES] {
            let fake = FakeModel::start().await;
            fake.say([say.clone()]);
            let outcome =
                models(&fake, &[("MODEL", model)]).complete(Tier::Main, &question()).await;
            let outcome = outcome.map_err(|failure| failure.cause);
            assert_eq!((outcome, fake.requests().len()), (Err(error.clone()), attempts), "{model}");
        }
    }
}

#[tokio::test]
async fn a_model_that_hangs_times_out() {
    let fake = FakeModel::start().await;
    fake.say([Say::hang()]);
    let models = models(&fake, &[]).within(Duration::from_secs(2));
    assert_eq!(models.complete(Tier::Main, &question()).await, Err(ModelError::TimedOut.into()));
}

#[tokio::test]
async fn after_an_outage_the_fallback_is_asked_first() {
    let fake = FakeModel::start().await;
    fake.script(|seen| match seen.model.as_str() {
        "local" => Say::text("Milk."),
        _ => Say::status(529).header("retry-after", "30"),
    });
    let models = models(&fake, &[FALLBACK]);

    for _ in 0..2 {
        assert_eq!(models.complete(Tier::Main, &question()).await.unwrap().model, "local");
    }

    let asked: Vec<_> = fake.requests().into_iter().map(|seen| seen.model).collect();
    assert_eq!(asked, ["claude-sonnet-5-6", "local", "local"]);
}

#[tokio::test]
async fn when_both_models_fail_the_first_error_is_reported() {
    let fake = FakeModel::start().await;
    fake.say([Say::status(401), Say::status(404)]);
    let outcome = models(&fake, &[FALLBACK]).complete(Tier::Main, &question()).await;
    let outcome = outcome.map_err(|failure| failure.cause);
    assert_eq!((outcome, fake.requests().len()), (Err(ModelError::BadKey), 2));
}

#[tokio::test]
async fn any_fallback_takes_over_a_tool_conversation_without_the_others_reasoning() {
    let fake = FakeModel::start().await;
    for first in DIALECTS {
        for second in DIALECTS.into_iter().filter(|second| *second != first) {
            let call = Say::call("read_list", json!({}));
            fake.say([call.clone(), call, Say::status(402), Say::text("Milk.")]);
            let models = models(&fake, &[("MODEL", first), ("FALLBACK_MODEL", second)]);
            let mut request = question_with_a_tool();
            for _ in 0..2 {
                let reply = models.complete(Tier::Main, &request).await.unwrap();
                answer_calls(&mut request, &reply, "milk");
            }

            let reply = models.complete(Tier::Main, &request).await.unwrap();

            assert!(second.ends_with(&reply.model), "{first} to {second}");
            let requests = fake.take_requests();
            assert_eq!((requests.len(), requests[3].tool_results().len()), (4, 2));
            assert!(!requests[3].body.to_string().contains(REASONING), "{first} to {second}");
        }
    }
}
