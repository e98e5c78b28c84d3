//! Other software sends texts and submits requests, and the operator sees whether they arrived.

use chrono::TimeDelta;
use futures::future::join_all;

use super::*;
use crate::support::{ANN, FULL_POOL, until};

async fn keyed(api: Api<'_>, path: &str, key: &str, text: &str) -> (u16, Value) {
    let request = api.request(Method::POST, path).header("Idempotency-Key", key);
    reply(request.json(&json!({ "text": text }))).await
}

#[tokio::test]
async fn a_text_is_sent_word_for_word_and_once_for_each_key() {
    let mut world = after_errands(World::with(&[FULL_POOL]).await).await;
    let (api, path, text) = (Api(&world), "/people/1/messages", "Backup *my_disk* failed");
    let replies = join_all((0..6).map(|_| keyed(api, path, "backup-7", text))).await;
    assert!(replies.iter().all(|reply| *reply == replies[0]), "{replies:?}");
    let (status, message) = &replies[0];
    assert_eq!((*status, &message["body"]), (202, &json!(text)));
    assert_eq!(keyed(api, path, "backup-7", "Something else").await.0, 422);
    assert_eq!(keyed(api, "/people/1/requests", "backup-7", text).await.0, 422);
    assert_eq!(keyed(api, path, &"k".repeat(256), text).await.0, 400);
    world.settle().await;
    assert_eq!(world.ann().heard_with("Backup"), [text]);
    assert_eq!(api.get(&format!("/messages/{}", message["id"])).await["delivery"], "sent");
    assert_eq!(api.each("/audit", "action").await, ["message.send"]);

    world.advance(TimeDelta::hours(25)).await;
    keyed(api, path, "backup-7", text).await;
    let forwarded = json!({"text": "See https://example.com/x", "untrusted": true});
    assert_eq!(api.ok(&format!("POST {path}"), forwarded).await["untrusted"], true);
    world.settle().await;
    assert_eq!(world.ann().heard_with("Backup").len(), 2, "a key lasts a day");
    assert!(!world.ann().heard_with("See ")[0].contains("https://example.com"));

    world.advance(TimeDelta::hours(25)).await;
    world.restart().await;
    let kept = "select count(*) from idempotency_keys";
    until("the old key is pruned", async || world.count(kept).await == 0).await;
}

#[tokio::test]
async fn a_request_on_someones_behalf_runs_once_and_is_not_a_text_from_them() {
    let world = World::with(&[FULL_POOL]).await;
    let api = Api(&world);
    world.model.script(two_steps);
    api.ok("POST /people", json!({"address": ANN})).await;
    let replies = join_all((0..4).map(|_| keyed(api, "/people/1/requests", "k", ERRANDS))).await;
    assert!(replies.iter().all(|reply| *reply == replies[0] && reply.0 == 202), "{replies:?}");
    world.settle().await;

    assert_eq!(api.each("/runs", "state").await, ["done"]);
    assert_eq!(world.ann().heard_with("call the dentist").len(), 1);
    assert_eq!(api.get("/people/1").await["addresses"][0]["last_heard_at"], Value::Null);
}

#[tokio::test]
async fn a_lost_text_is_a_dead_job_until_it_is_sent_again() {
    let world = after_errands(World::start().await).await;
    let api = Api(&world);
    world.twilio.fail_next(1, 400);
    let id = api.ok("POST /people/1/messages", json!({"text": "Gate code 12"})).await["id"].clone();
    world.settle().await;
    let lost = api.get("/messages?delivery=failed").await["items"][0].clone();
    assert_eq!((&lost["id"], &lost["delivery"]), (&id, &json!("failed")));
    assert!(lost["parts"][0]["error"].is_string(), "{lost}");
    assert_eq!(lost["parts"][0]["provider_message"], "Twilio's own wording");
    assert_eq!(api.each("/queue/dead", "text").await, ["Gate code 12"]);

    let hold = world.twilio.hold_next();
    let resend = format!("POST /messages/{id}/resend");
    api.ok(&resend, Value::Null).await;
    hold.arrived().await;
    assert_eq!(api.status(&resend, Value::Null).await, 409);
    assert_eq!(api.each("/queue?kind=deliver", "message_id").await, std::slice::from_ref(&id));
    assert_eq!(api.each("/messages?delivery=pending", "id").await, [id]);
    hold.release();
    world.settle().await;
    assert_eq!(world.ann().heard_with("Gate code").len(), 1);
    for cleared in ["/queue", "/queue/dead", "/messages?delivery=failed"] {
        assert_eq!(api.get(cleared).await["items"], json!([]), "{cleared}");
    }
}
