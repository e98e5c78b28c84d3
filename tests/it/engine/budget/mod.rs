//! What texts cost, who pays for them, and what stops at a cap. Prices are the built-in ones.

mod charges;
mod repeats;
mod rules;

pub use chrono::TimeDelta;
pub use serde_json::json;

pub use crate::support::{ADMIN_TOKEN, ANN, BOB, World};

/// In millionths of a dollar.
pub const SEGMENT: i64 = 8300;
pub const PAUSED: &str = "more frequent than hourly are paused";

/// The operator gives the person with this id a cap of their own.
pub async fn set_cap(world: &World, person: i64, dollars: f64) {
    let request = world.http.patch(world.url(&format!("/admin/api/people/{person}")));
    let request = request.bearer_auth(ADMIN_TOKEN).json(&json!({"daily_budget_usd": dollars}));
    request.send().await.unwrap().error_for_status().unwrap();
}

/// Lets minutes pass one at a time.
pub async fn minutes_pass(world: &World, count: usize) {
    for _ in 0..count {
        world.advance(TimeDelta::minutes(1)).await;
    }
}

/// The result of the last tool call.
pub fn told_to_the_model(world: &World) -> String {
    world.model.requests().pop().unwrap().tool_results().pop().unwrap().content
}
