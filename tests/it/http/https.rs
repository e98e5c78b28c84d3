//! The service behind Caddy, with the shipped configuration.

use textaide::base::config::{Config, read_text};

use super::*;
use crate::{
    features::pages::path,
    support::{
        BOB, NO_MODEL,
        browser::{Browser, Screen},
        caddy::Caddy,
        twilio::sign,
        until,
    },
};

async fn status(request: RequestBuilder) -> u16 {
    request.send().await.unwrap().status().as_u16()
}

#[tokio::test]
async fn texts_pages_and_the_console_work_through_caddy_and_its_log_holds_no_secret() {
    let (caddy, mut world) = Caddy::with_world(&NO_MODEL).await;
    let (http, url) = (world.http.clone(), |path: &str| format!("{}{path}", caddy.url));

    let ann = world.ann().via_url(&caddy.url);
    assert!(ann.ask("add milk and eggs to groceries").await.contains("milk, eggs"));
    let fields = world.twilio.receive(BOB, "hi");
    let missigned = http.post(url("/webhook/sms")).form(&fields);
    let signature = sign(&world.url("/webhook/sms"), &fields);
    assert_eq!(status(missigned.header("x-twilio-signature", &signature)).await, 403);

    let answer = ann.ask("/edit lists").await;
    let page = url(&path(&answer));
    assert!(answer.contains(&page), "{answer}");
    let browser = Browser::start(Screen::Phone).await;
    browser.open(&page).await;
    ann.ask("add figs to groceries").await;
    browser.sees("figs").await;
    browser.fill("#add-to-1 [name=text]", "olives\n").await;
    assert!(browser.text("#item-4").await.contains("olives"));
    browser.open(&url("/admin")).await;
    browser.fill("[name=token]", ADMIN_TOKEN).await;
    browser.click(".sign-in button").await;
    browser.find("main.overview").await;
    drop(browser);

    let shown = http.get(&page).header("accept-encoding", "gzip").send().await.unwrap();
    assert_eq!(shown.headers()["strict-transport-security"], "max-age=31536000");
    let poll = http.get(&page).header("if-none-match", shown.headers()["etag"].clone());
    assert_eq!(status(poll).await, 304);
    for private in ["/metrics", "/ready"] {
        assert_eq!(status(http.get(url(private)).bearer_auth(ADMIN_TOKEN)).await, 404);
    }
    for bytes in [70_000, 1_000_000] {
        let form = [("text", "a".repeat(bytes))];
        assert_eq!(status(http.post(&page).form(&form)).await, 413, "{bytes}");
    }

    let sign_in = http.post(url("/admin/api/session")).header("origin", &caddy.url);
    let signed_in = sign_in.bearer_auth(ADMIN_TOKEN).send().await.unwrap();
    let set_cookie = signed_in.headers()["set-cookie"].to_str().unwrap();
    let (cookie, attributes) = set_cookie.split_once("; ").unwrap();
    assert_eq!(attributes, "Max-Age=43200; HttpOnly; SameSite=Strict; Secure");
    let people = || http.get(url("/admin/api/people")).header("cookie", cookie);
    assert_eq!(status(people()).await, 401);
    for (site, expected) in [("same-origin", 200), ("same-site", 401), ("cross-site", 401)] {
        let request = people().header("textaide-console", "1").header("sec-fetch-site", site);
        assert_eq!(status(request).await, expected, "{site}");
    }

    // Caddy logs an error apart from its access log.
    world.stop().await;
    let failing = http.get(format!("{page}?q=private-words")).header("referer", &page);
    assert_eq!(status(failing).await, 502);
    until("Caddy has logged it", async || caddy.log().contains("http.log.error")).await;
    let (log, token) = (caddy.log(), page.rsplit('/').next().unwrap());
    assert!(log.contains(r#""uri":"/p""#) && log.contains(r#""uri":"/webhook""#), "{log}");
    for secret in [token, "private-words", ADMIN_TOKEN, cookie, signature.as_str()] {
        assert!(!log.contains(secret), "{secret} is in {log}");
    }
}

#[tokio::test]
async fn behind_caddy_a_guesser_shuts_out_only_itself_whatever_address_it_claims() {
    let (caddy, world) = Caddy::with_world(&[]).await;
    let (guesser, operator) = (caddy.client_at("127.0.0.2"), caddy.client_at("127.0.0.3"));
    let path = "/admin/api/session";
    let (public, direct) = (format!("{}{path}", caddy.url), world.url(path));
    let claiming = |url: &str, address: &str, token: &str| {
        guesser.post(url).header("x-forwarded-for", address).bearer_auth(token)
    };
    for guess in 1..=21 {
        let request = claiming(&public, &format!("127.0.0.{guess}"), &format!("guess-{guess}"));
        assert_eq!(status(request).await, if guess > 20 { 429 } else { 401 });
    }
    for url in [&public, &direct] {
        assert_eq!(status(claiming(url, "127.0.0.3", ADMIN_TOKEN)).await, 429, "{url}");
    }
    assert_eq!(status(operator.post(&public).bearer_auth(ADMIN_TOKEN)).await, 204);

    // As from a proxy that adds its own line below the client's.
    let added =
        Api(&world).request(Method::POST, "/session").header("x-forwarded-for", "127.0.0.2");
    assert_eq!(status(added.header("x-forwarded-for", "127.0.0.4")).await, 204);
    let clients = world.column("select client from audit order by id").await;
    assert_eq!(clients, ["127.0.0.3", "127.0.0.4"]);
}

#[test]
fn only_a_trusted_proxy_names_the_client_and_only_by_its_last_entry() {
    let compose = read_text(concat!(env!("CARGO_MANIFEST_DIR"), "/compose.yaml")).unwrap();
    let compose: Value = serde_norway::from_str(&compose).unwrap();
    let docker =
        compose["services"]["textaide"]["environment"]["TRUSTED_PROXIES"].as_str().unwrap();
    // The operator's own setting comes first.
    let docker = docker.strip_prefix("${TRUSTED_PROXIES:-").unwrap().strip_suffix('}').unwrap();
    for (trusted, peer, header, client) in [
        ("", "127.0.0.1", "192.0.2.1, 192.0.2.2", "192.0.2.2"),
        ("", "::1", "2001:db8::1", "2001:db8::1"),
        ("", "::ffff:127.0.0.1", "192.0.2.1:4711", "192.0.2.1"),
        ("", "127.0.0.1", "", "127.0.0.1"),
        ("", "127.0.0.1", "192.0.2.1, unknown", "127.0.0.1"),
        ("", "127.0.0.1", "é, 192.0.2.1", "192.0.2.1"),
        ("", "172.18.0.4", "192.0.2.1", "172.18.0.4"),
        ("none", "127.0.0.1", "192.0.2.1", "127.0.0.1"),
        ("10.0.0.7, fd00::/8", "fd00::2", "192.0.2.1", "192.0.2.1"),
        (docker, "172.18.0.4", "192.0.2.1", "192.0.2.1"),
        (docker, "192.168.16.4", "192.0.2.1, 192.168.1.20", "192.168.1.20"),
        (docker, "192.0.2.9", "192.0.2.1", "192.0.2.9"),
    ] {
        let proxies = Config::from_pairs([("TRUSTED_PROXIES", trusted)]).unwrap().trusted_proxies;
        let found = proxies.client(peer.parse().unwrap(), header.as_bytes());
        assert_eq!(found.to_string(), client, "{trusted:?}, {peer}, {header:?}");
    }
}
