//! The rules that every link follows.

use chrono::TimeDelta;
use serde_json::json;

use super::{get, path, post, publish, read};
use crate::support::{BOB, FULL_POOL, World, model::Say};

async fn status(world: &World, path: &str) -> u16 {
    get(world, path).await.0
}

#[tokio::test]
async fn a_link_expires_and_says_how_to_get_a_new_one() {
    let world = World::start().await;
    let page = publish(&world, json!({"title": "Trip plan", "html": "Rome"})).await;
    let editor = path(&world.ann().ask("/edit").await);
    world.advance(TimeDelta::days(6)).await;
    assert_eq!(path(&world.ann().ask("/edit").await), editor, "asking again extends it");
    world.advance(TimeDelta::days(6)).await;
    assert_eq!(status(&world, &editor).await, 200);
    world.advance(TimeDelta::days(1)).await;
    let expired = get(&world, &editor).await;
    assert!(expired.0 == 404 && expired.1.contains("/edit") && expired.1.contains("/pages"));
    assert_eq!(get(&world, "/p/AAAAAAAAAAAAAAAAAAAAAA").await, expired);
    assert_eq!(get(&world, "/p/%00").await, expired);
    let add = [("intent", "add"), ("text", "late"), ("when", "5pm")];
    assert_eq!(post(&world, &editor, &add).await, expired);
    assert_eq!(status(&world, &page).await, 200);

    world.advance(TimeDelta::days(17)).await;
    assert_eq!(status(&world, &format!("{page}/state")).await, 404);
    let renewed = path(&world.ann().ask("/pages trip").await);
    assert_eq!([status(&world, &renewed).await, status(&world, &page).await], [200, 404]);
}

#[tokio::test]
async fn links_are_listed_and_revoked_by_their_own_person() {
    let world = World::with(&[FULL_POOL]).await;
    let page = publish(&world, json!({"title": "Trip plan", "html": "Rome"})).await;
    let listed = world.ann().ask("/pages").await;
    let names: Vec<_> = listed.lines().map(|line| line.split_once(": ").unwrap().0).collect();
    assert_eq!(names, ["Reminders", "Lists", "Memory", "Agenda", "Trip plan"]);
    let statuses = async || {
        let all = listed.lines().map(async |line| status(&world, &path(line)).await);
        futures::future::join_all(all).await
    };
    assert!(world.phone(BOB).ask("/pages trip").await.contains("No page has that"));
    world.phone(BOB).ask("/pages revoke").await;
    assert_eq!(statuses().await, [200; 5]);

    assert!(world.ann().ask("/pages revoke TRIP").await.starts_with("Revoked 1 link."));
    assert_eq!(statuses().await, [200, 200, 200, 200, 404]);
    assert!(world.ann().ask("/pages revoke").await.starts_with("Revoked 4 links."));
    let renewed = path(&world.ann().ask("/pages").await);
    assert_eq!(statuses().await, [404; 5]);
    assert_eq!([status(&world, &renewed).await, status(&world, &page).await], [200, 404]);

    sqlx::query("update people set blocked = true").execute(world.pool()).await.unwrap();
    assert_eq!(status(&world, &renewed).await, 404);
}

#[tokio::test]
async fn a_link_opens_only_its_own_page_and_get_changes_nothing() {
    let world = World::start().await;
    world.ann().ask("remind me at 5pm to call mom").await;
    publish(&world, json!({"title": "Trip plan", "html": "Rome"})).await;
    let links: Vec<_> = world.ann().ask("/pages").await.lines().map(path).collect();
    let rows = "select p::text from pages p union all select r::text from reminders r order by 1";
    let before = world.column(rows).await;

    for link in &links {
        assert!(link.len() >= "/p/".len() + 22, "22 letters or digits hold 130 bits");
        for rest in ["", "?intent=delete&entry=1&seen=1", "/state", "/preview?when=5pm"] {
            let response =
                world.http.get(world.url(&format!("{link}{rest}"))).send().await.unwrap();
            let header = |name| response.headers()[name].to_str().unwrap().to_owned();
            assert_eq!(
                ["referrer-policy", "x-robots-tag", "cache-control"].map(header),
                ["no-referrer", "noindex, nofollow", "no-store"]
            );
            assert!(!response.text().await.unwrap().contains("/p/"), "a page names a link");
        }
    }
    for link in &links[1..] {
        let delete = [("intent", "delete"), ("entry", "1"), ("seen", "1")];
        assert!(post(&world, link, &delete).await.0 >= 400);
    }
    let save = world.http.put(world.url(&format!("{}/state?revision=0", links[0]))).body("1");
    assert_eq!(read(save).await.0, 404);
    assert_eq!(world.column(rows).await, before);
}

#[tokio::test]
async fn a_token_reaches_no_log_and_no_model() {
    let world =
        World::unstarted(&[("RUST_LOG", "textaide=trace,tower_http=trace,axum=trace")]).await;
    let process = world.spawn().await;
    let ann = world.ann().via(&process);
    let editor = path(&ann.ask("/edit").await);
    let url = format!("{}{editor}", process.url);
    assert_eq!(read(world.http.get(&url)).await.0, 200);
    assert_eq!(read(world.http.post(&url).body("nonsense")).await.0, 415);
    assert_eq!(read(world.http.get(format!("{url}/nowhere"))).await.0, 404);
    world.model.script(|_| Say::chat("Hello."));
    ann.ask(&format!("what is {url} for?")).await;
    ann.ask("hi").await;

    let (token, log) = (&editor["/p/".len()..], process.log());
    assert!(log.contains("/p/{token}") && !log.contains(token), "{log}");
    let seen = world.model.requests().pop().unwrap();
    assert!(seen.mentions("/p/[hidden]") && !seen.mentions(token));
}
