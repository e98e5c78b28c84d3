//! MCP servers that each person signs in to.

use reqwest::redirect::Policy;
use textaide::{app::Service, base::config::Config, connectors::mcp::State};
use url::Url;

use super::*;
use crate::{
    features::mail::steps::{link_in, new_link, page},
    support::{
        BOB,
        accounts::PRIVATE_HOSTS,
        mcp_oauth::{HostedMcp, SECRET_MARK},
        scripts::approval_code,
        until,
    },
};

const ASK: &str = "what is on my board?";
const CALLBACK: &str = "/auth/mcp-tasks/callback";

/// Makes `entry` the server `tasks`, and waits until it has asked for a sign-in.
async fn list_server(world: &mut World, entry: Value) {
    let file = json!({"mcpServers": {"tasks": entry}}).to_string();
    install(world, "MCP_CONFIG", "mcp.json", &[("mcp.json", file.as_bytes())]).await;
    let server = &world.services().mcp.all()[0];
    until("it asks for a sign-in", async || server.status().state == State::NeedsSignIn).await;
}

async fn start() -> (HostedMcp, World) {
    let (hosted, mut world) = (HostedMcp::start().await, World::with(&[PRIVATE_HOSTS]).await);
    list_server(&mut world, json!({"url": hosted.url, "autoApprove": true})).await;
    world.model.script(planned_call("mcp-tasks", "tasks__list", json!({})));
    (hosted, world)
}

/// Consents as `user`, and returns the address that the browser is sent back to.
async fn consent(hosted: &HostedMcp, link: &str, user: &str) -> Url {
    hosted.records().user = user.into();
    let browser = reqwest::Client::builder().no_proxy().redirect(Policy::none()).build().unwrap();
    let mut address = format!("{link}?with=mcp-tasks");
    for _ in 0..2 {
        let response = browser.get(&address).send().await.unwrap();
        let Some(next) = response.headers().get("location").cloned() else {
            panic!("{}", response.text().await.unwrap())
        };
        address = next.to_str().unwrap().to_owned();
    }
    address.parse().unwrap()
}

/// Brings the answer to the service, on whichever port it now has.
async fn come_back(world: &World, path: &str, query: &str) -> (u16, String) {
    let ending = page(world.http.get(world.url(&format!("{path}?{query}")))).await;
    world.settle().await;
    ending
}

async fn sign_in(world: &World, hosted: &HostedMcp, link: &str, user: &str) {
    let back = consent(hosted, link, user).await;
    let (_, ending) = come_back(world, CALLBACK, back.query().unwrap()).await;
    assert_holds(&ending, &["I can now use tasks for tools."]);
}

async fn assert_no_table_holds_a_secret(world: &World) {
    let tables = "select format('%I.%I', schemaname, tablename) from pg_tables
                  where schemaname in ('public', 'pgmq')";
    let pattern = format!("{SECRET_MARK}|{}", hex::encode(SECRET_MARK));
    for table in world.column(tables).await {
        let rows = format!("select count(*) from {table} it where it::text ~ '{pattern}'");
        assert_eq!(world.count(&rows).await, 0, "{table}");
    }
}

#[tokio::test]
async fn two_people_sign_in_and_each_gets_only_their_own_tools_and_data() {
    let (hosted, mut world) = start().await;
    assert_eq!(world.ann().ask("/mcp").await, "tasks: each person signs in with /connect");
    let invitation = world.ann().ask(ASK).await;
    assert!(invitation.starts_with("I can't use tasks for you yet."), "{invitation}");
    let link = link_in(&invitation);
    assert_holds(&page(world.http.get(&link)).await.1, &["Continue with tasks"]);

    let back = consent(&hosted, &link, "ann").await;
    assert_no_table_holds_a_secret(&world).await;
    world.restart().await;
    assert_eq!(come_back(&world, CALLBACK, back.query().unwrap()).await.0, 200);
    assert_eq!(hosted.records().calls, ["ann"], "the waiting request is carried on");
    assert_eq!(hosted.records().scopes, ["tasks"]);
    assert_holds(&world.ann().ask("/accounts").await, &["1. tasks (tools)"]);

    let anns = world.model.take_requests();
    let bob = world.phone(BOB);
    sign_in(&world, &hosted, &link_in(&bob.ask(ASK).await), "bob").await;
    let bobs = world.model.take_requests();
    for (requests, own, other) in [(anns, "ann", "bob"), (bobs, "bob", "ann")] {
        let sent: String = requests.iter().map(|seen| seen.body.to_string()).collect();
        assert_holds(&sent, &[&format!("board_of_{own}"), &format!("Tasks of {own}")]);
        for absent in [format!("board_of_{other}"), format!("Tasks of {other}"), SECRET_MARK.into()]
        {
            assert!(!sent.contains(&absent), "{absent}");
        }
    }
    assert_no_table_holds_a_secret(&world).await;

    assert_eq!(world.ann().ask("/disconnect tasks").await, "Disconnected tasks.");
    until("Ann's tokens are revoked", async || hosted.records().access.len() == 1).await;
    assert_eq!(Vec::from_iter(hosted.records().refresh.values().cloned()), ["bob"]);
    link_in(&world.ann().ask(ASK).await);
    bob.ask(ASK).await;
    assert_eq!(hosted.records().calls, ["ann", "bob", "bob"]);

    let question = bob.ask("/erase").await;
    bob.text(&format!("OK {}", approval_code(&question))).await;
    until("Bob's tokens are revoked", async || hosted.records().access.is_empty()).await;
}

#[tokio::test]
async fn copies_share_each_refresh_and_a_revoked_grant_is_tried_once() {
    let (hosted, world) = start().await;
    sign_in(&world, &hosted, &new_link(&world).await, "ann").await;
    let config = Config::from_pairs(world.settings.clone()).unwrap();
    let copy = Box::pin(Service::start(config, world.clock.clone())).await.unwrap();
    let (here, there) = (world.ann(), world.ann().via_url(&format!("http://{}", copy.address())));
    let (first, second) = (format!("@agent0 {ASK}"), format!("@agent1 {ASK}"));
    for round in 1..=2 {
        hosted.records().access.clear();
        tokio::join!(here.text(&first), there.text(&second));
        world.settle().await;
        let records = hosted.records();
        assert_eq!((records.refreshes, records.calls.len()), (round, 2 * round));
    }
    Box::pin(copy.stop()).await;

    hosted.records().access.clear();
    hosted.records().refresh.clear();
    let notice = here.ask(&first).await;
    assert!(notice.starts_with("[@agent0] tasks no longer lets me in."), "{notice}");
    let link = link_in(&here.ask(ASK).await);
    assert_eq!(hosted.records().refreshes, 3);
    sign_in(&world, &hosted, &link, "ann").await;
    assert_eq!(hosted.records().calls.len(), 5);
    assert_eq!(world.count("select count(*) from accounts").await, 1);
}

#[tokio::test]
async fn a_wrong_answer_connects_nothing_and_no_token_follows_a_name_elsewhere() {
    let (hosted, mut world) = start().await;
    let link = new_link(&world).await;
    for (from, to, status) in
        [("state=", "state=x", 404), ("iss=", "iss=x", 422), ("iss=", "other=", 422)]
    {
        let back = consent(&hosted, &link, "ann").await;
        let query = back.query().unwrap().replace(from, to);
        assert_eq!(come_back(&world, CALLBACK, &query).await.0, status, "{to}");
    }
    hosted.records().token_endpoint = Some(hosted.url.replace("http:", "ftp:"));
    assert_eq!(page(world.http.get(format!("{link}?with=mcp-tasks"))).await.0, 422);
    hosted.records().token_endpoint = None;
    assert!(hosted.records().access.is_empty());

    let back = consent(&hosted, &link, "ann").await;
    for status in [200, 404] {
        assert_eq!(come_back(&world, CALLBACK, back.query().unwrap()).await.0, status);
    }

    let other = HostedMcp::start().await;
    list_server(&mut world, json!({"url": other.url})).await;
    assert_holds(&world.ann().ask(ASK).await, &["Connect it again"]);
    assert!(other.records().bearers.is_empty());

    world.settings.remove(PRIVATE_HOSTS.0);
    list_server(&mut world, json!({"url": other.url})).await;
    let link = new_link(&world).await;
    assert_eq!(page(world.http.get(format!("{link}?with=mcp-tasks"))).await.0, 422);
    assert!(other.records().clients.is_empty());
}

#[tokio::test]
async fn the_operators_client_is_used_calls_still_need_approval_and_the_log_has_no_secret() {
    let hosted = HostedMcp::start().await;
    let mut world = World::unstarted(&[PRIVATE_HOSTS, ("RUST_LOG", "debug")]).await;
    let secret = format!("{SECRET_MARK}0fTheOperator");
    let oauth = json!({"clientId": "ours", "clientSecret": secret, "scopes": "tasks boards"});
    let file = world.directory.path().join("mcp.json");
    let servers = json!({"mcpServers": {"tasks": {"url": hosted.url, "oauth": oauth}}});
    fs::write(&file, servers.to_string()).unwrap();
    world.settings.insert("MCP_CONFIG".into(), file.to_str().unwrap().into());
    let process = world.spawn().await;
    let client = (Some(secret), format!("{}{CALLBACK}", process.url));
    hosted.records().clients.insert("ours".into(), client);
    world.model.script(planned_call("mcp-tasks", "tasks__list", json!({})));

    let ann = world.ann().via(&process);
    let back = consent(&hosted, &link_in(&ann.ask(ASK).await), "ann").await;
    assert_eq!(page(world.http.get(back)).await.0, 200);
    world.settle().await;
    assert_eq!(hosted.records().clients.len(), 1);
    assert_eq!(hosted.records().scopes, ["tasks boards"]);
    assert!(hosted.records().calls.is_empty());

    let question = ann.heard_with("Call list on tasks").remove(0);
    hosted.records().access.clear();
    let answer = ann.ask(&format!("OK {}", approval_code(&question))).await;
    assert_holds(&answer, &["Called list on tasks.", "Tasks of ann"]);
    assert_eq!(hosted.records().refreshes, 1);

    ann.ask("/disconnect tasks").await;
    until("her token is revoked", async || hosted.records().access.is_empty()).await;
    assert!(hosted.records().refresh.is_empty());
    assert!(!process.log().contains(SECRET_MARK));
    assert!(!process.log().contains("worker quit"), "a request to sign in is no error");
}

#[tokio::test]
async fn a_person_whose_client_the_operator_has_replaced_is_asked_to_reconnect() {
    let (hosted, mut world) = start().await;
    list_server(&mut world, json!({"url": hosted.url, "oauth": {"clientId": "old"}})).await;
    hosted.records().clients.insert("old".into(), (None, world.url(CALLBACK)));
    sign_in(&world, &hosted, &new_link(&world).await, "ann").await;

    list_server(&mut world, json!({"url": hosted.url, "oauth": {"clientId": "new"}})).await;
    hosted.records().clients.clear();
    hosted.records().access.clear();
    assert_holds(&world.ann().ask(ASK).await, &["tasks no longer lets me in."]);
}

#[tokio::test]
async fn a_forbidden_request_leaves_the_sign_in_alone() {
    let (hosted, world) = start().await;
    sign_in(&world, &hosted, &new_link(&world).await, "ann").await;
    hosted.records().lacks_scope = true;
    assert!(!world.ann().ask(ASK).await.contains("/connect/"));
    hosted.records().lacks_scope = false;
    world.ann().ask(ASK).await;
    assert_eq!(hosted.records().calls, ["ann"]);
    assert_eq!(hosted.records().refreshes, 0);
}

#[tokio::test]
async fn a_link_offers_its_server_in_a_copy_that_was_never_asked_for_a_sign_in() {
    let (hosted, mut world) = start().await;
    let link: Url = link_in(&world.ann().ask(ASK).await).parse().unwrap();
    hosted.records().is_down = true;
    world.restart().await;
    assert_holds(&page(world.http.get(world.url(link.path()))).await.1, &["Continue with tasks"]);
}
