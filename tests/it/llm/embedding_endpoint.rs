//! Vectors from an OpenAI-compatible server.

use axum::{Router, routing::post};
use serde_json::json;

use crate::support::{
    embeddings::{FakeEmbeddings, embedder, similarity},
    serve,
};

#[tokio::test]
async fn each_text_gets_its_own_unit_vector() {
    let fake = FakeEmbeddings::start().await;
    let embedder = embedder(fake.settings());
    assert_eq!(embedder.name(), "openai/text-embedding-3-small");
    let mut texts: Vec<_> = (0..70).map(|n| format!("note {n}")).collect();
    texts.extend([String::new(), "🙂".repeat(100_000)]);
    let texts: Vec<_> = texts.iter().map(String::as_str).collect();

    let vectors = embedder.embed_documents(&texts).await.unwrap();

    assert_eq!((vectors.len(), fake.texts().len()), (72, 72));
    for index in [0, 31, 32, 69, 70, 71] {
        let query = embedder.embed_query(texts[index]).await.unwrap();
        assert!((similarity(&query, &vectors[index]) - 1.0).abs() < 1e-5, "{index}");
    }
    assert!(similarity(&vectors[0], &vectors[69]) < 0.9);
}

#[tokio::test]
async fn a_bad_answer_is_an_error_without_the_text() {
    let item = |embedding| json!({"embedding": embedding});
    for (status, body) in [
        (400, json!({"error": {"message": "cannot embed my secret"}})),
        (200, json!({"data": "my secret"})),
        (200, json!({"data": [item(json!([1, 2]))]})),
        (200, json!({"data": [item(json!([1, 2])), item(json!([1]))]})),
        (200, json!({"data": [item(json!([1, 2])), item(json!([0, 0]))]})),
        (200, json!({"data": [item(json!([])), item(json!([]))]})),
        (200, json!({"data": [item(json!([1, 2])), item(json!([1e300, 1]))]})),
    ] {
        let fake = FakeEmbeddings::start().await;
        fake.answer_with(status, body.clone());
        let outcome = embedder(fake.settings()).embed_documents(&["my secret", "two"]).await;
        let error = outcome.expect_err(&body.to_string());
        assert!(!format!("{error} {error:?}").contains("secret"), "{error:?}");
    }
}

#[tokio::test]
async fn after_a_failure_queries_leave_the_server_alone_for_a_while() {
    let fake = FakeEmbeddings::start().await;
    let embedder =
        embedder([fake.settings(), vec![("OPENAI_API_KEY", "sk-wrong".into())]].concat());
    assert_eq!(embedder.embed_query("one").await, None);
    assert_eq!(embedder.embed_query("two").await, None);
    assert_eq!(fake.texts(), ["one"]);
}

#[tokio::test]
async fn a_query_gives_up_on_a_silent_server() {
    let (url, _server) =
        serve(Router::new().route("/embeddings", post(std::future::pending::<()>))).await;
    let embedder = embedder(vec![("EMBEDDING_MODEL", "openai/x".into()), ("OPENAI_BASE_URL", url)]);
    tokio::select! {
        vector = embedder.embed_query("pipes") => assert_eq!(vector, None),
        () = tokio::time::sleep(std::time::Duration::from_secs(30)) => panic!("it still waits"),
    }
}
