//! What a person does, as the tests of the whole service share it.

use serde_json::{Value, json};

use crate::support::{
    World,
    model::{Role, SeenResult},
    scripts::one_call,
};

/// Ann asks, and the email agent makes one call. Returns the answer, and what the agent was told.
pub async fn using(world: &World, tool: &'static str, arguments: Value) -> (String, SeenResult) {
    world.model.script(one_call("email-agent", tool, arguments));
    let answer = world.ann().ask("about my mail").await;
    (answer, last_result(world))
}

pub fn last_result(world: &World) -> SeenResult {
    world.model.requests_by(Role::Specialist).pop().unwrap().tool_results().pop().unwrap()
}

/// The mails that a search gives the agent.
pub async fn found(world: &World, arguments: Value) -> Vec<Value> {
    emails(&using(world, "get_emails", arguments).await.1)
}

pub async fn newest_id(world: &World) -> Value {
    found(world, json!({})).await[0]["email_id"].clone()
}

pub fn emails(result: &SeenResult) -> Vec<Value> {
    let listing: Value = serde_json::from_str(&result.content).expect(&result.content);
    listing["emails"].as_array().unwrap().clone()
}

pub fn subjects(emails: &[Value]) -> Vec<&str> {
    emails.iter().map(|mail| mail["subject"].as_str().unwrap()).collect()
}

/// The one connect link in a text.
pub fn link_in(text: &str) -> String {
    let links: Vec<_> = text.split_whitespace().filter(|it| it.contains("/connect/")).collect();
    assert_eq!(links.len(), 1, "{text}");
    links[0].to_owned()
}

pub async fn new_link(world: &World) -> String {
    link_in(&world.ann().ask("/connect").await)
}

/// The status and the text of the page at the end of any redirects.
pub async fn page(request: reqwest::RequestBuilder) -> (u16, String) {
    let response = request.send().await.unwrap();
    (response.status().as_u16(), response.text().await.unwrap())
}

/// Follows a link through Google's consent screen, and waits for whatever that starts.
pub async fn through_google(world: &World, link: &str) -> (u16, String) {
    let ending = page(world.http.get(format!("{link}?with=google"))).await;
    world.settle().await;
    ending
}
