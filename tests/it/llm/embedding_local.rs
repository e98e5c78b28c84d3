//! Running a model in the process.

use std::{fs, path::Path};

use futures::future::{Either, select};
use serde_json::json;
use textaide::{
    base::config::Config,
    llm::{Embedder, EmbeddingError},
};

use crate::support::embeddings::{embedder, real_model, real_model_folder, similarity, tiny_model};

const QUESTION: &str = "Who fixes our pipes?";

fn in_folder(folder: &Path) -> Embedder {
    embedder(vec![("EMBEDDING_MODEL", format!("local/{}", folder.display()))])
}

async fn document(embedder: &Embedder, text: &str) -> Vec<f32> {
    embedder.embed_documents(&[text]).await.unwrap().remove(0)
}

fn same(a: &[f32], b: &[f32]) -> bool {
    (similarity(a, b) - 1.0).abs() < 1e-5
}

/// `scripts/test` runs this one first, by name, to download the model.
#[tokio::test]
async fn vectors_agree_with_the_reference() {
    // How each vector starts under ONNX Runtime and Python's tokenizers 0.22.
    let reference = [
        (QUESTION, [-0.03191, 0.00485, 0.10543, -0.00925]),
        ("Zoë's café in 東京 costs €4.50 🙂", [0.0783, -0.00156, 0.08587, -0.00011]),
        ("Our plumber is Sam Ortiz", [-0.10015, -0.03317, -0.0082, -0.00111]),
    ];
    let by_name = embedder(real_model().await);
    assert_eq!(by_name.name(), "local/sentence-transformers/all-MiniLM-L6-v2");
    for embedder in [by_name, in_folder(&real_model_folder().await)] {
        let vectors = embedder.embed_documents(&reference.map(|(text, _)| text)).await.unwrap();
        assert_eq!(vectors.len(), 3);
        for (vector, (text, start)) in vectors.iter().zip(reference) {
            let agrees = vector.iter().zip(start).all(|(found, want)| (found - want).abs() < 1e-4);
            assert!(agrees && vector.len() == 384, "{text}: {:?}", &vector[..4]);
            assert!(same(vector, &embedder.embed_query(text).await.unwrap()), "{text}");
        }
        assert!((similarity(&vectors[0], &vectors[2]) - 0.39124).abs() < 1e-4);
    }
}

#[tokio::test]
async fn any_text_gets_a_unit_vector() {
    let embedder = embedder(real_model().await);
    let long = ["word ", "x", "東", "\u{301}"].map(|piece| piece.repeat(1_000_000));
    let odd = ["", " \n", "\0", "[SEP] [CLS]", "\u{202e}🙂"];
    for text in long.iter().map(String::as_str).chain(odd) {
        for vector in [document(&embedder, text).await, embedder.embed_query(text).await.unwrap()] {
            assert!(same(&vector, &vector), "{:?}", text.chars().next());
        }
    }
}

/// On a runtime with one thread, so this also fails if inference runs there.
#[tokio::test]
async fn a_query_goes_ahead_of_indexing() {
    let embedder = embedder(real_model().await);
    let alone = document(&embedder, QUESTION).await;
    let long = "The quick brown fox jumps over the lazy dog. ".repeat(40);
    let texts = [long.as_str(); 12];

    let indexing = Box::pin(embedder.embed_documents(&texts));
    match select(indexing, Box::pin(embedder.embed_query(QUESTION))).await {
        Either::Left(_) => panic!("the query waited for the documents"),
        Either::Right((vector, _)) => assert!(same(&vector.unwrap(), &alone)),
    }
}

#[tokio::test]
async fn the_models_own_pooling_and_prefixes_are_used() {
    let folder = tiny_model();
    let mut vectors: Vec<Vec<f32>> = Vec::new();
    for mode in ["mean_tokens", "cls_token", "max_tokens"] {
        let pooling = json!({format!("pooling_mode_{mode}"): true, "include_prompt": true});
        fs::write(folder.path().join("1_Pooling/config.json"), pooling.to_string()).unwrap();
        let vector = document(&in_folder(folder.path()), "pipes plumber").await;
        assert!(!vectors.iter().any(|other| same(other, &vector)), "{mode}");
        vectors.push(vector);
    }

    let plain = in_folder(folder.path());
    let as_query = document(&plain, "query: pipes").await;
    let as_passage = document(&plain, "passage: pipes").await;
    assert!(!same(&as_query, &as_passage));
    let has_prefixes = async |embedder: Embedder| {
        same(&document(&embedder, "pipes").await, &as_passage)
            && same(&embedder.embed_query("pipes").await.unwrap(), &as_query)
    };
    let e5 = folder.path().join("e5-small-v2");
    std::os::unix::fs::symlink(folder.path(), &e5).unwrap();
    assert!(has_prefixes(in_folder(&e5)).await);
    let prompts = json!({"prompts": {"query": "query: ", "document": "passage: "}});
    fs::write(folder.path().join("config_sentence_transformers.json"), prompts.to_string())
        .unwrap();
    assert!(has_prefixes(in_folder(folder.path())).await);
}

#[tokio::test]
async fn a_broken_folder_is_an_error_that_names_the_file() {
    let sound = tiny_model();
    let weights = fs::read(sound.path().join("model.safetensors")).unwrap();
    let config = fs::read_to_string(sound.path().join("config.json")).unwrap();
    let changed = |from, to| config.replace(from, to).into_bytes();
    for (file, bytes, said) in [
        ("model.safetensors", weights[..weights.len() - 1].into(), "model.safetensors: it is cut"),
        ("model.safetensors", vec![], "model.safetensors: it is cut short"),
        ("model.safetensors", b"version https://git-lfs".into(), "not in the safetensors format"),
        ("tokenizer.json", b"{".into(), "tokenizer.json"),
        ("config.json", changed("bert", "mpnet"), "model_type is mpnet"),
        ("config.json", changed("heads\":2", "heads\":0"), "config.json: its sizes"),
        ("config.json", changed("hidden_size\":8", "hidden_size\":8000000000"), "should be"),
        ("modules.json", br#"[{"type": "models.Dense"}]"#.into(), "a Dense module"),
        ("1_Pooling/config.json", br#"{"pooling_mode": "lasttoken"}"#.into(), "by lasttoken"),
    ] {
        let folder = tiny_model();
        fs::write(folder.path().join(file), bytes).unwrap();
        let embedder = in_folder(folder.path());
        let error = embedder.embed_documents(&["pipes"]).await.unwrap_err().to_string();
        assert!(error.contains(said), "{error}");
        assert_eq!(embedder.embed_query("pipes").await, None);
    }
}

#[tokio::test]
async fn weights_that_give_no_numbers_or_vanish_while_in_use_are_an_error() {
    let folder = tiny_model();
    let path = folder.path().join("model.safetensors");
    let in_use = in_folder(folder.path());
    document(&in_use, "pipes").await;

    let mut weights = fs::read(&path).unwrap();
    *weights.last_chunk_mut().unwrap() = f32::NAN.to_le_bytes();
    fs::write(&path, weights).unwrap();
    let outcome = in_folder(folder.path()).embed_documents(&["pipes"]).await;
    assert!(matches!(outcome, Err(EmbeddingError::Unusable(_))), "{outcome:?}");

    fs::write(&path, "").unwrap();
    assert_eq!(in_use.embed_query("pipes").await, None);
}

#[test]
fn off_gives_no_embedder_and_a_folder_has_one_name() {
    let off = Config::from_pairs([("EMBEDDING_MODEL", "OFF")]).unwrap();
    assert!(Embedder::new(&off, reqwest::Client::new()).is_none());
    let folder = tiny_model();
    assert_eq!(in_folder(&folder.path().join("./")).name(), in_folder(folder.path()).name());
}

#[tokio::test]
async fn another_model_in_the_same_folder_has_another_name() {
    let folder = tiny_model();
    let path = folder.path().join("model.safetensors");
    let before = in_folder(folder.path());
    let mut weights = fs::read(&path).unwrap();
    fs::write(&path, &weights).unwrap();
    assert_eq!(in_folder(folder.path()).name(), before.name());

    *weights.last_chunk_mut().unwrap() = 0.123_f32.to_le_bytes();
    fs::write(&path, weights).unwrap();
    let after = in_folder(folder.path());
    assert_ne!(after.name(), before.name());
    document(&after, "pipes").await;
    let error = before.embed_documents(&["pipes"]).await.unwrap_err().to_string();
    assert!(error.contains("its files have changed"), "{error}");
}
