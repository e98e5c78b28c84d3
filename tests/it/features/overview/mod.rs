//! The overview's figures.

use crate::http::*;
use crate::support::until;

#[tokio::test]
async fn the_figures_are_the_same_before_and_after_they_are_totalled_and_outlast_an_erasure() {
    let world = after_errands(in_real_time().await).await;
    let api = Api(&world);
    world.model.script(|_| Say::status(400));
    world.ann().ask(ERRANDS).await;
    // Twilio refuses it, so it counts as lost and not as sent.
    world.twilio.fail_next(1, 400);
    api.ok("POST /people/1/messages", json!({"text": "Lost"})).await;
    world.settle().await;

    let counts = |period: &Value| {
        ["received", "sent", "failed_runs", "lost_texts"].map(|it| period[it].as_i64().unwrap())
    };
    for (range, periods) in [("day", 24), ("week", 28), ("month", 30)] {
        let overview = api.get(&format!("/overview?range={range}")).await;
        assert_eq!(counts(&overview["total"]), [3, 3, 1, 1], "{range}");
        let received = each(&overview["periods"], "received");
        assert_eq!(received.len(), periods);
        assert_eq!(received.iter().filter_map(Value::as_i64).sum::<i64>(), 3);
    }
    let before = api.get("/overview").await;
    let slowest =
        "select (max(extract(epoch from finished_at - created_at)) * 1000)::bigint from runs";
    let ratio = before["total"]["p95_ms"].as_f64().unwrap() / world.count(slowest).await as f64;
    assert!((0.85..1.15).contains(&ratio), "{ratio}");
    assert!(before["spending"][29]["cost_usd"].as_f64().unwrap() > 0.0, "{before}");

    let uncounted = "select count(*) from messages, activity_mark where id > through";
    until("all is totalled", async || world.count(uncounted).await == 0).await;
    let after = api.get("/overview").await;
    assert_eq!(counts(&after["total"]), counts(&before["total"]));
    assert_eq!(after["total"]["p50_ms"], before["total"]["p50_ms"]);

    api.ok("DELETE /people/1", Value::Null).await;
    assert_eq!(counts(&api.get("/overview").await["total"]), [3, 3, 1, 0]);
}
