//! What each provider is sent.

use serde_json::json;
use textaide::llm::{Media, Message, ModelError, Request, Stop, Tier, ToolSpec, Transcriber};

use super::{
    DIALECTS, ON_RESPONSES, answer_calls, models, question, question_with_a_tool, settings,
};
use crate::support::model::{FakeModel, REASONING, Say};

#[tokio::test]
async fn every_dialect_carries_a_tool_conversation_through_storage() {
    for model in DIALECTS {
        let fake = FakeModel::start().await;
        fake.say([
            Say::calls([("read_list", json!({"list": "shop"})), ("read_list", json!("{broken"))]),
            Say::call("read_list", json!({"list": "work"})),
            Say::text("Milk."),
        ]);
        let models = models(&fake, &[("MODEL", model)]);
        let mut request = question_with_a_tool();

        let first = models.complete(Tier::Main, &request).await.unwrap();
        assert_eq!((first.stop, first.calls.len()), (Stop::ToolUse, 2), "{model}");
        assert_eq!(first.calls[0].arguments, r#"{"list":"shop"}"#);
        answer_calls(&mut request, &first, "");
        let second = models.complete(Tier::Main, &request).await.unwrap();
        answer_calls(&mut request, &second, "milk");
        let last = models.complete(Tier::Main, &request).await.unwrap();

        assert_eq!((last.text.as_str(), last.stop), ("Milk.", Stop::Done), "{model}");
        let requests = fake.requests();
        assert_eq!(requests.len(), 3, "{model} refused a request");
        assert_eq!(requests[2].tool_results()[2].content, "milk");
        let echoes = requests[2].body.to_string().matches(REASONING).count();
        let thinks_aloud =
            model.contains("sonnet") || model.contains("kimi") || model == ON_RESPONSES;
        assert_eq!(echoes, if thinks_aloud { 2 } else { 0 }, "{model}");
    }
}

#[tokio::test]
async fn the_date_in_a_models_name_is_not_taken_for_its_version() {
    for model in ["openai/gpt-4o-2024-08-06", "openai/gpt-6.1-2026-10-01"] {
        let fake = FakeModel::start().await;
        fake.say([Say::text("Milk.")]);
        let models = models(&fake, &[("MODEL", model)]);
        let reply = models.complete(Tier::Main, &question_with_a_tool()).await;
        assert_eq!(reply.map(|reply| reply.text), Ok("Milk.".to_owned()), "{model}");
    }
}

#[tokio::test]
async fn thinking_that_no_longer_fits_its_history_is_dropped() {
    let fake = FakeModel::start().await;
    fake.say([Say::call("read_list", json!({})), Say::text("Milk.")]);
    let models = models(&fake, &[]);
    let mut request = question_with_a_tool();
    let reply = models.complete(Tier::Main, &request).await.unwrap();
    answer_calls(&mut request, &reply, "milk");
    request.system = "A prompt that changed with an upgrade.".into();

    assert_eq!(models.complete(Tier::Main, &request).await.unwrap().text, "Milk.");
    let requests = fake.requests();
    assert!(requests[1].refused.is_some());
    assert!(!requests[2].body.to_string().contains(REASONING));
}

#[tokio::test]
async fn thinking_from_before_the_tools_changed_is_left_out_and_later_thinking_is_kept() {
    let one_tool = question_with_a_tool().tools;
    let other = ToolSpec { name: "other".into(), ..(*one_tool[0]).clone() };
    let two_tools = vec![one_tool[0].clone(), other.into()];
    for (offers, thoughts) in [
        ([&one_tool, &two_tools, &two_tools], [0, 0, 1]),
        ([&two_tools, &one_tool, &two_tools], [0, 0, 0]),
    ] {
        let fake = FakeModel::start().await;
        fake.say([Say::call("read_list", json!({}))]);
        let (models, mut request) = (models(&fake, &[]), question());
        for tools in offers {
            request.tools = tools.clone();
            let reply = models.complete(Tier::Main, &request).await.unwrap();
            answer_calls(&mut request, &reply, "milk");
        }
        let sent = fake.requests().into_iter().map(|seen| seen.body.to_string());
        assert_eq!(sent.map(|body| body.matches(REASONING).count()).collect::<Vec<_>>(), thoughts);
    }
}

#[tokio::test]
async fn a_conversation_goes_on_after_an_empty_or_cut_off_turn() {
    for model in DIALECTS {
        for turn in [Say::empty(), Say::call("read_list", json!({})).cut_off()] {
            let fake = FakeModel::start().await;
            fake.say([turn, Say::text("Milk.")]);
            let models = models(&fake, &[("MODEL", model)]);
            let mut request = question_with_a_tool();
            let reply = models.complete(Tier::Main, &request).await.unwrap();
            request.messages.extend([Message::Assistant(reply), Message::user("Try again.")]);

            assert_eq!(models.complete(Tier::Main, &request).await.unwrap().text, "Milk.");
            assert!(fake.requests().iter().all(|seen| seen.refused.is_none()), "{model}");
        }
    }
}

#[tokio::test]
async fn the_system_prompt_is_cached_and_so_is_a_conversation_with_tools() {
    let fake = FakeModel::start().await;
    let models = models(&fake, &[]);
    models.complete(Tier::Main, &question()).await.unwrap();
    models.complete(Tier::Main, &question_with_a_tool()).await.unwrap();

    let marks = fake.requests().into_iter().map(|seen| {
        (
            seen.body["system"][0]["cache_control"].is_object(),
            seen.body["cache_control"].is_object(),
        )
    });
    assert_eq!(marks.collect::<Vec<_>>(), [(true, false), (true, true)]);
}

#[tokio::test]
async fn only_a_model_that_thinks_first_gets_room_for_it() {
    for (model, budget) in DIALECTS.into_iter().zip([1536, 512, 1536, 512, 512, 512, 1536]) {
        let fake = FakeModel::start().await;
        models(&fake, &[("MODEL", model)]).complete(Tier::Fast, &question()).await.unwrap();
        assert_eq!(fake.requests()[0].max_tokens, budget, "{model}");
    }
}

#[tokio::test]
async fn an_unknown_model_that_runs_out_while_thinking_gets_room_from_then_on() {
    let fake = FakeModel::start().await;
    fake.say([Say::text("<think>Let me see").cut_off(), Say::text("Milk.")]);
    let models = models(&fake, &[("MODEL", "openai/qwen3:8b")]);

    let reply = models.complete(Tier::Fast, &question()).await.unwrap();
    models.complete(Tier::Fast, &question()).await.unwrap();

    assert_eq!((reply.text.as_str(), reply.usage.output), ("Milk.", 40));
    let budgets: Vec<_> = fake.requests().iter().map(|seen| seen.max_tokens).collect();
    assert_eq!(budgets, [512, 1536, 1536]);
}

fn with_attachments(types: &[&str]) -> Request {
    let media = types.iter().map(|kind| Media { media_type: (*kind).into(), bytes: vec![1, 2, 3] });
    let message = Message::User { text: String::new(), media: media.collect() };
    Request { messages: vec![message], ..question() }
}

#[tokio::test]
async fn images_and_pdfs_are_sent_and_other_files_are_declared_unreadable() {
    for model in DIALECTS {
        let fake = FakeModel::start().await;
        let request = with_attachments(&["Image/JPG; q=1", "application/pdf", "image/heic"]);
        models(&fake, &[("MODEL", model)]).complete(Tier::Main, &request).await.unwrap();

        let seen = &fake.requests()[0];
        assert_eq!(seen.media(), ["image/jpeg", "application/pdf"], "{model}");
        assert!(seen.mentions("cannot read"));
    }
}

#[tokio::test]
async fn a_model_without_sight_is_told_that_there_was_an_attachment() {
    let fake = FakeModel::start().await;
    fake.say([Say::error(500, "image input is not supported"), Say::text("I can't see it.")]);
    let models = models(&fake, &[("MODEL", "openai/local")]);

    models.complete(Tier::Main, &with_attachments(&["image/png"])).await.unwrap();

    let retry = &fake.requests()[1];
    assert!(retry.media().is_empty() && retry.mentions("cannot read"));
}

#[tokio::test]
async fn a_voice_note_is_transcribed_unless_its_format_is_unsupported() {
    let fake = FakeModel::start().await;
    fake.hear(" Call Jo at five. ");
    let transcriber = Transcriber::new(&settings(&fake, &[]), reqwest::Client::new()).unwrap();

    let heard = transcriber.transcribe(b"OggS", "audio/ogg; codecs=opus").await;
    assert_eq!(heard.as_deref(), Ok("Call Jo at five."));
    assert_eq!(
        transcriber.transcribe(b"#!AMR", "audio/amr").await,
        Err(ModelError::MediaRefused.into())
    );
    assert_eq!(fake.recordings().len(), 1);
}
