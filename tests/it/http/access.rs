//! Who gets in.

use chrono::TimeDelta;

use super::*;

/// Every operation of the OpenAPI document, and the routes that it does not describe.
async fn every_route(world: &World) -> Vec<(Method, String)> {
    let document = Api(world).get("/openapi.json").await;
    let mut routes = vec![
        (Method::GET, "/admin/api/openapi.json".to_owned()),
        (Method::GET, "/metrics".to_owned()),
        (Method::GET, "/admin/api/no-such-route".to_owned()),
    ];
    for (path, operations) in document["paths"].as_object().unwrap() {
        let filled = path.split('/').map(|part| if part.starts_with('{') { "1" } else { part });
        let path = filled.collect::<Vec<_>>().join("/");
        for method in operations.as_object().unwrap().keys() {
            routes.push((method.to_uppercase().parse().unwrap(), path.clone()));
        }
    }
    routes
}

async fn sign_in(world: &World) -> String {
    let response = Api(world).request(Method::POST, "/session").send().await.unwrap();
    let cookie = response.headers()["set-cookie"].to_str().unwrap();
    assert!(cookie.contains("HttpOnly") && cookie.contains("SameSite=Strict"), "{cookie}");
    cookie.split(';').next().unwrap().to_owned()
}

fn as_console(world: &World, method: Method, path: &str, cookie: &str) -> RequestBuilder {
    let request = world.http.request(method, world.url(&format!("/admin/api{path}")));
    request.header("cookie", cookie).header("textaide-console", "1")
}

#[tokio::test]
async fn every_route_refuses_a_missing_or_wrong_token_and_a_bare_cookie() {
    let world = World::start().await;
    let (routes, cookie) = (every_route(&world).await, sign_in(&world).await);
    assert!(routes.len() > 40, "{routes:?}");
    for (method, path) in routes {
        let request = || world.http.request(method.clone(), world.url(&path)).json(&json!({}));
        let attempts = [
            request(),
            request().bearer_auth("wrong"),
            request().bearer_auth(format!("{ADMIN_TOKEN}0")),
            request().bearer_auth(&ADMIN_TOKEN[..ADMIN_TOKEN.len() - 1]),
            request().header("authorization", ADMIN_TOKEN),
            request().header("cookie", "textaide_session=wrong").header("textaide-console", "1"),
            // All that a form or a link on another site could make a browser send.
            request().header("cookie", &cookie),
        ];
        for attempt in attempts {
            assert_eq!(reply(attempt).await.0, 401, "{method} {path}");
        }
        // So that the limit on failures never answers in the token check's place.
        world.set_time(world.clock.now() + TimeDelta::minutes(1));
    }
    assert_eq!(Api(&world).each("/audit", "action").await, ["session.open"]);
}

#[tokio::test]
async fn guessing_a_short_token_is_shut_out_for_a_minute_but_a_stale_token_locks_nobody_out() {
    let world = World::start().await;
    let with = |token: String| world.http.get(world.url("/admin/api/people")).bearer_auth(token);
    for attempt in 1..=25 {
        assert_eq!(reply(with("stale".into())).await.0, if attempt > 20 { 429 } else { 401 });
    }
    let cookie = sign_in(&world).await;

    for guess in 0..20 {
        reply(with(format!("guess-{guess}"))).await;
    }
    let refused = with(ADMIN_TOKEN.into()).send().await.unwrap();
    assert_eq!(refused.status(), 429);
    assert_eq!(refused.headers()["retry-after"], "60");
    assert_eq!(reply(as_console(&world, Method::GET, "/people", &cookie)).await.0, 200);

    world.advance(TimeDelta::minutes(1)).await;
    assert_eq!(reply(with(ADMIN_TOKEN.into())).await.0, 200);
}

#[tokio::test]
async fn a_guesser_at_the_same_address_cannot_shut_out_the_generated_token() {
    let world = World::with(&[("ADMIN_TOKEN", "")]).await;
    let token = std::fs::read_to_string(world.directory.path().join("admin-token")).unwrap();
    let with = |token: &str| world.http.get(world.url("/admin/api/people")).bearer_auth(token);
    for guess in 1..=25 {
        let status = reply(with(&format!("guess-{guess}"))).await.0;
        assert_eq!(status, if guess > 20 { 429 } else { 401 });
    }
    assert_eq!(reply(with(token.trim())).await.0, 200);
    assert_eq!(reply(with("one-more")).await.0, 429);
}

#[tokio::test]
async fn a_session_is_for_this_site_and_ends_by_sign_out_age_or_a_new_token() {
    let mut world = World::start().await;
    let status = async |world: &World, method, path, cookie: &str| {
        reply(as_console(world, method, path, cookie)).await.0
    };
    let cookie = sign_in(&world).await;
    let foreign = as_console(&world, Method::GET, "/people", &cookie);
    assert_eq!(reply(foreign.header("sec-fetch-site", "same-site")).await.0, 401);
    let preflight = world.http.request(Method::OPTIONS, world.url("/admin/api/people"));
    let preflight = preflight.header("origin", "null").send().await.unwrap();
    assert!(!preflight.headers().contains_key("access-control-allow-origin"));
    assert_eq!(status(&world, Method::POST, "/session", &cookie).await, 403, "no renewal");
    assert_eq!(status(&world, Method::DELETE, "/session", &cookie).await, 204);
    assert_eq!(status(&world, Method::GET, "/people", &cookie).await, 401);

    let cookie = sign_in(&world).await;
    world.advance(TimeDelta::hours(12)).await;
    assert_eq!(status(&world, Method::GET, "/people", &cookie).await, 401);

    let cookie = sign_in(&world).await;
    world.restart().await;
    assert_eq!(status(&world, Method::GET, "/people", &cookie).await, 200);
    world.settings.insert("ADMIN_TOKEN".into(), "another-admin-token-0123456789".into());
    world.restart().await;
    assert_eq!(status(&world, Method::GET, "/people", &cookie).await, 401);
}
