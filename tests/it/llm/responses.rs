//! What is particular to OpenAI's Responses API.

use serde_json::{Value, json};
use textaide::llm::{Message, ModelError, ModelFailure, Reply, Request, Stop, Tier, Usage};

use super::{ON_RESPONSES, answer_calls, models, question, question_with_a_tool};
use crate::support::{
    World,
    model::{FakeModel, Gate, REASONING, Role, Say, Wire},
    scripts::{call_then_done, hands_to},
};

const FORMAT: (&str, &str) = ("OPENAI_API_FORMAT", "responses");

async fn outcome_of(say: Say) -> Result<Reply, ModelFailure> {
    let fake = FakeModel::start().await;
    fake.say([say.header("retry-after", "0")]);
    models(&fake, &[("MODEL", ON_RESPONSES)]).complete(Tier::Main, &question_with_a_tool()).await
}

fn message(phase: &str, text: &str) -> Value {
    json!({"type": "message", "phase": phase, "content": [{"type": "output_text", "text": text}]})
}

fn call() -> Value {
    json!({"type": "function_call", "call_id": "a", "name": "read_list", "arguments": "{}"})
}

#[tokio::test]
async fn every_openai_model_calls_tools_with_nothing_stored() {
    for (model, effort) in [
        ("openai/gpt-6.3-astra", json!("medium")),
        ("openai/gpt-6-luna", json!("medium")),
        ("openai/gpt-4o-mini", Value::Null),
    ] {
        let fake = FakeModel::start().await;
        fake.say([Say::call("read_list", json!({})), Say::text("Milk.")]);
        let models = models(&fake, &[("MODEL", model), FORMAT]);
        let mut request = Request { max_tokens: 5, ..question_with_a_tool() };
        let reply = models.complete(Tier::Main, &request).await.unwrap();
        answer_calls(&mut request, &reply, "milk");

        assert_eq!(models.complete(Tier::Main, &request).await.unwrap().text, "Milk.");
        assert_eq!(fake.requests().len(), 2);
        for seen in fake.requests() {
            assert_eq!((seen.wire, &seen.body["store"]), (Wire::Responses, &json!(false)));
            assert_eq!(seen.body["reasoning"]["effort"], effort);
        }
    }
}

#[tokio::test]
async fn calls_survive_only_a_completed_response() {
    for (status, reason, stop) in [
        ("completed", None, Stop::ToolUse),
        ("incomplete", Some("max_output_tokens"), Stop::Truncated),
        ("incomplete", Some("not_invented_yet"), Stop::Truncated),
        ("incomplete", Some("content_filter"), Stop::Refused),
        ("cancelled", None, Stop::Invalid),
    ] {
        let details = json!({"reason": reason});
        let answer = json!({"status": status, "incomplete_details": details, "output": [call()]});
        let reply = outcome_of(Say::raw(answer)).await.unwrap();
        assert_eq!((reply.stop, reply.calls.is_empty()), (stop, stop != Stop::ToolUse), "{status}");
    }
    let refusal = outcome_of(Say::refused()).await.unwrap();
    assert_eq!((refusal.stop, refusal.text.as_str()), (Stop::Refused, ""));
}

#[tokio::test]
async fn a_failure_inside_a_200_is_named_by_its_code_and_not_by_the_request_it_repeats() {
    for (code, cause) in [
        ("server_error", ModelError::Unavailable(500)),
        ("rate_limit_exceeded", ModelError::Unavailable(429)),
        ("invalid_prompt", ModelError::Refused(400)),
        ("invalid_image", ModelError::MediaRefused),
    ] {
        let error = json!({"code": code, "message": "It went wrong."});
        let answer = json!({"status": "failed", "error": error, "instructions": "Keep thinking."});
        let failure = outcome_of(Say::raw(answer)).await.unwrap_err();
        assert_eq!((&failure.cause, failure.provider_message()), (&cause, Some("It went wrong.")));
    }
}

#[tokio::test]
async fn commentary_is_never_the_answer_and_cached_tokens_are_counted_apart() {
    let usage = json!({
        "input_tokens": 100, "input_tokens_details": {"cached_tokens": 80, "cache_write_tokens": 10},
        "output_tokens": 5, "output_tokens_details": {"reasoning_tokens": 3},
    });
    let aside = message("commentary", "Let me look.");
    for (output, text) in [
        (json!([aside, message("final_answer", "Milk.")]), "Milk."),
        (json!([aside]), ""),
        (json!([aside, call()]), "Let me look."),
    ] {
        let answer = json!({"status": "completed", "output": output, "usage": usage});
        let reply = outcome_of(Say::raw(answer)).await.unwrap();
        assert_eq!(reply.text, text);
        assert_eq!(reply.usage, Usage { input: 10, output: 5, cache_read: 80, cache_write: 10 });
    }
}

#[tokio::test]
async fn reasoning_that_openai_cannot_read_again_is_dropped() {
    for sealed in [json!("under another organisation's key"), Value::Null] {
        let fake = FakeModel::start().await;
        let reasoning = json!({"type": "reasoning", "id": "rs_1", "encrypted_content": sealed});
        fake.say([Say::raw(json!({"output": [reasoning, call()]})), Say::text("Milk.")]);
        let models = models(&fake, &[("MODEL", ON_RESPONSES)]);
        let mut request = question_with_a_tool();
        let reply = models.complete(Tier::Main, &request).await.unwrap();
        answer_calls(&mut request, &reply, "milk");

        assert_eq!(models.complete(Tier::Main, &request).await.unwrap().text, "Milk.");
        let refused: Vec<_> = fake.requests().iter().map(|seen| seen.refused.is_some()).collect();
        assert_eq!(refused, [false, true, false]);
    }
}

#[tokio::test]
async fn a_conversation_goes_on_when_the_format_changes_under_it() {
    let fake = FakeModel::start().await;
    fake.say([Say::call("read_list", json!({}))]);
    let mut request = question_with_a_tool();
    for format in ["chat", "chat", "responses", "chat"] {
        let models = models(&fake, &[("MODEL", "openai/gpt-6.1-terra"), (FORMAT.0, format)]);
        let reply = models.complete(Tier::Main, &request).await.unwrap();
        answer_calls(&mut request, &reply, "milk");
        request.messages.push(Message::user("Again."));
    }
    let requests = fake.requests();
    assert_eq!((requests.len(), requests[3].tool_results().len()), (4, 3));
    assert!(!requests[3].body.to_string().contains(REASONING));
}

#[tokio::test]
async fn structured_output_is_enforced_and_asked_for_in_words_where_it_is_refused() {
    let fake = FakeModel::start().await;
    let answer = Say::json(json!({"item": "Milk", "note": null}));
    fake.say([answer.clone(), Say::error(400, "Unsupported: text.format"), answer]);
    let fields = json!({"item": {"type": "string"}, "note": {"type": "string"}});
    let schema = json!({"type": "object", "properties": fields, "required": ["item"]});
    let request = Request { schema: Some(schema), ..question() };
    let models = models(&fake, &[("MODEL", ON_RESPONSES)]);
    for _ in 0..2 {
        assert_eq!(models.complete(Tier::Main, &request).await.unwrap().text, r#"{"item":"Milk"}"#);
    }
    let requests = fake.requests();
    assert!(requests[0].asks_for("note") && requests[0].body["text"]["format"]["strict"] == true);
    assert!(requests[2].schema.is_none() && requests[2].system.contains("\"note\""));
}

#[tokio::test]
async fn a_resumed_run_replays_its_reasoning_from_the_journal() {
    let mut world = World::unstarted(&[("MODEL", ON_RESPONSES)]).await;
    let settings = world.model.settings(Wire::Responses);
    world.settings.extend(settings.into_iter().map(|(name, value)| (name.to_owned(), value)));
    let gate = Gate::new();
    let held = gate.clone();
    world.model.script(hands_to("memory-agent", move |seen| {
        let say = call_then_done(seen, "add_to_list", json!({"list": "shop", "items": ["milk"]}));
        if seen.tool_results().is_empty() { say } else { say.after(&held) }
    }));
    let process = world.spawn().await;
    world.ann().via(&process).begin("we seem to be out of milk").await;
    gate.reached_by(1).await;
    process.kill();
    gate.open();

    let _resumed = world.spawn().await;
    world.settle().await;

    let requests = world.model.requests_by(Role::Specialist);
    let [_, interrupted, resumed] = &requests[..] else { panic!("{} requests", requests.len()) };
    assert_eq!((resumed.wire, &resumed.refused), (Wire::Responses, &None));
    assert_eq!(resumed.body["input"], interrupted.body["input"]);
    assert_eq!(resumed.body.to_string().matches(REASONING).count(), 1);
    assert_eq!(world.ann().heard_with("milk").len(), 1);
}
