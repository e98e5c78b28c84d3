//! The admin API and the console.

mod access;
mod attempts;
mod belongings;
mod console;
mod contract;
mod finding;
mod https;
mod lists;
mod managing;
mod mishaps;
mod runs;
mod sending;
mod standing;

use reqwest::{Method, RequestBuilder};
pub use serde_json::{Value, json};

pub use crate::support::{
    ADMIN_TOKEN, World,
    model::{Role, Say, Seen},
    scripts::call_then_done,
};

/// A request that no shortcut takes, and that [`two_steps`] plans.
pub const ERRANDS: &str = "I mustn't miss the dentist, and we're out of milk. Sort that out?";

/// The operator's client.
#[derive(Clone, Copy)]
pub struct Api<'a>(pub &'a World);

impl Api<'_> {
    pub fn request(self, method: Method, path: &str) -> RequestBuilder {
        let url = self.0.url(&format!("/admin/api{path}"));
        self.0.http.request(method, url).bearer_auth(ADMIN_TOKEN)
    }

    /// `call` is a method and a path. A null `body` is not sent.
    pub async fn call(self, call: &str, body: Value) -> (u16, Value) {
        let (method, path) = call.split_once(' ').unwrap();
        let request = self.request(method.parse().unwrap(), path);
        reply(if body.is_null() { request } else { request.json(&body) }).await
    }

    /// A call that must succeed.
    pub async fn ok(self, call: &str, body: Value) -> Value {
        let (status, reply) = self.call(call, body).await;
        assert!(status < 300, "{call}: {reply}");
        reply
    }

    pub async fn status(self, call: &str, body: Value) -> u16 {
        self.call(call, body).await.0
    }

    pub async fn get(self, path: &str) -> Value {
        self.ok(&format!("GET {path}"), Value::Null).await
    }

    /// One field of each item on the first page of a list.
    pub async fn each(self, path: &str, field: &str) -> Vec<Value> {
        each(&self.get(path).await["items"], field)
    }

    /// The id of the first item of a list, as it goes in a path.
    pub async fn first(self, path: &str) -> String {
        self.each(path, "id").await[0].to_string().replace('"', "")
    }
}

pub fn each(items: &Value, field: &str) -> Vec<Value> {
    items.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

/// The status and the JSON. Every error must be a problem document.
pub async fn reply(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().await.unwrap();
    let (status, headers) = (response.status().as_u16(), response.headers().clone());
    let body: Value = response.json().await.unwrap_or_default();
    if status >= 400 {
        assert_eq!(headers["content-type"], "application/problem+json", "{status}");
        assert_eq!(body["status"], status);
        assert!(["type", "title", "detail"].iter().all(|field| body[field].is_string()), "{body}");
    }
    (status, body)
}

/// Chats, or sets a reminder and then adds to a list when asked for [`ERRANDS`].
pub fn two_steps(seen: &Seen) -> Say {
    match seen.role() {
        Role::Classifier if seen.text().ends_with(ERRANDS) => Say::work("On it."),
        Role::Classifier => Say::chat("Hello!"),
        Role::Planner => Say::plan(&[
            ("scheduler-agent", "Set the reminder", &[]),
            ("memory-agent", "Add the milk", &[0]),
        ]),
        _ if seen.has_tool("create_scheduled_job") => {
            let arguments = json!({"schedule": "tomorrow at 4pm", "text": "call the dentist"});
            call_then_done(seen, "create_scheduled_job", arguments)
        }
        _ if seen.has_tool("add_to_list") && seen.tool_results().is_empty() => {
            Say::call("add_to_list", json!({"list": "groceries", "items": ["milk"]}))
        }
        _ => Say::text("Both are sorted."),
    }
}

/// Ann, who is person 1, has said hello and has had her errands done.
pub async fn after_errands(world: World) -> World {
    world.model.script(two_steps);
    world.ann().ask("hi").await;
    world.ann().ask(ERRANDS).await;
    world
}

/// On the system's clock, which the database and a browser also go by.
pub async fn in_real_time() -> World {
    let mut world = World::unstarted(&[]).await;
    world.restart().await;
    world
}
