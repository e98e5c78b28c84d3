//! What is made of a provider's answer.

use serde_json::{Value, json};
use textaide::llm::{Reply, Request, Stop, Tier, Usage};

use super::{models, question, question_with_a_tool};
use crate::support::model::{FakeModel, Say};

async fn reply_to(model: &str, request: &Request, say: Say) -> Reply {
    let fake = FakeModel::start().await;
    fake.say([say]);
    models(&fake, &[("MODEL", model)]).complete(Tier::Main, request).await.unwrap()
}

async fn from_anthropic(answer: Value) -> Reply {
    reply_to("anthropic/claude-sonnet-5-6", &question_with_a_tool(), Say::raw(answer)).await
}

async fn from_openai(answer: Value) -> Reply {
    reply_to("openai/local", &question_with_a_tool(), Say::raw(answer)).await
}

#[tokio::test]
async fn calls_survive_only_the_anthropic_stop_reasons_that_leave_them_whole() {
    for (reason, stop) in [
        ("tool_use", Stop::ToolUse),
        ("end_turn", Stop::ToolUse),
        ("stop_sequence", Stop::ToolUse),
        ("pause_turn", Stop::Paused),
        ("max_tokens", Stop::Truncated),
        ("model_context_window_exceeded", Stop::Truncated),
        ("refusal", Stop::Refused),
        ("schema_enforcement_failed", Stop::Invalid),
        ("not_invented_yet", Stop::Invalid),
    ] {
        let call = json!({"type": "tool_use", "id": "a", "name": "read_list", "input": {}});
        let reply = from_anthropic(json!({"content": [call], "stop_reason": reason})).await;
        assert_eq!((reply.stop, reply.calls.is_empty()), (stop, stop != Stop::ToolUse), "{reason}");
    }
}

#[tokio::test]
async fn calls_survive_only_the_openai_finish_reasons_that_leave_them_whole() {
    for (reason, stop) in [
        (json!("tool_calls"), Stop::ToolUse),
        (json!("stop"), Stop::ToolUse),
        (json!(null), Stop::ToolUse),
        (json!("length"), Stop::Truncated),
        (json!("content_filter"), Stop::Refused),
        (json!("error"), Stop::Invalid),
    ] {
        let message = json!({"tool_calls": [{"id": "a", "function": {"name": "read_list"}}]});
        let choice = json!({"message": message, "finish_reason": reason});
        let reply = from_openai(json!({"choices": [choice]})).await;
        assert_eq!((reply.stop, reply.calls.is_empty()), (stop, stop != Stop::ToolUse), "{reason}");
    }
}

#[tokio::test]
async fn a_local_servers_loose_calls_get_ids_and_arguments() {
    let calls = json!([
        {"function": {"name": "read_list", "arguments": {"list": "shop"}}},
        {"id": "same", "function": {"name": "read_list", "arguments": ""}},
        {"id": "same", "function": {"name": "read_list", "arguments": r#"{"list":"a\u0000b"}"#}},
    ]);
    let reply = from_openai(json!({"choices": [{"message": {"tool_calls": calls}}]})).await;

    let arguments: Vec<_> = reply.calls.iter().map(|call| call.arguments.as_str()).collect();
    assert_eq!(arguments, [r#"{"list":"shop"}"#, "{}", r#"{"list":"ab"}"#]);
    assert!(!reply.calls[0].id.is_empty());
    assert_ne!(reply.calls[1].id, reply.calls[2].id);
}

#[tokio::test]
async fn cached_tokens_are_counted_apart_in_both_formats() {
    let expected = Usage { input: 10, output: 5, cache_read: 80, cache_write: 10 };
    let usage = json!({
        "input_tokens": 10, "output_tokens": 5,
        "cache_read_input_tokens": 80, "cache_creation_input_tokens": 10,
    });
    assert_eq!(from_anthropic(json!({"content": [], "usage": usage})).await.usage, expected);
    let usage = json!({
        "prompt_tokens": 100, "completion_tokens": 5,
        "prompt_tokens_details": {"cached_tokens": 80, "cache_write_tokens": 10},
    });
    let answer = json!({"choices": [{"message": {}}], "usage": usage});
    assert_eq!(from_openai(answer).await.usage, expected);
}

#[tokio::test]
async fn reasoning_and_nul_never_reach_the_text() {
    for (written, shown) in [
        ("<think>hmm</think>\nMilk.", "Milk."),
        ("hmm, İ wonder</THINK>Milk.", "Milk."),
        ("Milk.<thinking>and then", "Milk."),
        ("Mi<think>a</think>l<think>b</think>k.", "Milk."),
        ("[THINK]hmm[/THINK]Milk.", "Milk."),
        ("<thi\0nk>hmm</think>Mi\0lk.", "Milk."),
        ("I think 1 < 2.", "I think 1 < 2."),
    ] {
        assert_eq!(reply_to("openai/local", &question(), Say::text(written)).await.text, shown);
    }
}

#[tokio::test]
async fn structured_output_is_found_inside_what_weak_servers_wrap_it_in() {
    let request = Request { schema: Some(json!({"type": "object"})), ..question() };
    for written in [
        r#"{"answer": "Milk", "agent": null}"#,
        "```json\n{\"answer\": \"Milk\"}\n```",
        r#"<think>{"answer": "no"}</think>Sure: {"answer": "Milk"} Anything else?"#,
        r#"{"answer": "<think>hmm</think>Mi\u0000lk"}"#,
    ] {
        let reply = reply_to("openai/local", &request, Say::text(written)).await;
        assert_eq!(reply.text, r#"{"answer":"Milk"}"#, "{written}");
    }
}

#[tokio::test]
async fn a_reply_far_larger_than_was_asked_for_counts_as_cut_off() {
    for text in ["x".repeat(300_000), format!("[{}0]", "[],".repeat(30_000))] {
        let content = json!([{"type": "text", "text": text}]);
        let reply = from_anthropic(json!({"content": content, "stop_reason": "end_turn"})).await;
        assert_eq!((reply.stop, reply.text.len()), (Stop::Truncated, 0));
    }
}
