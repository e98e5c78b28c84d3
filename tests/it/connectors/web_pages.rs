//! The guarded client, and the text that comes out of a page.

use std::{io::Write, net::Ipv4Addr};

use axum::{Router, routing::get};
use flate2::{Compression, write::GzEncoder};
use textaide::{
    base::{FetchError, HostError, HostGuard, WebClient},
    connectors::web::{PageError, WebPage, read_page},
};
use tokio::net::TcpListener;

use crate::support::{serve, web::FakeWeb};

const HTML: (&str, &str) = ("content-type", "text/html");

async fn read(url: &str) -> Result<WebPage, PageError> {
    let (client, executable) = (WebClient::new(true).unwrap(), env!("CARGO_BIN_EXE_textaide"));
    read_page(&client, executable.as_ref(), url.parse().unwrap()).await
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[tokio::test]
async fn a_private_address_is_refused_however_it_is_written() {
    let (web, client) = (FakeWeb::start().await, WebClient::new(false).unwrap());
    let url = web.page("/a", "Private");
    for host in ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"] {
        let fetched = client.get(url.replace("127.0.0.1", host).parse().unwrap(), 100).await;
        assert_eq!(fetched.err(), Some(HostError::Private.into()), "{host}");
    }
    assert_eq!(web.visits("/"), [""; 0]);
}

#[tokio::test]
async fn every_redirect_is_checked() {
    // Here 127.0.0.1 stands for the internet, and a second server of ours for the private network.
    let client = WebClient::behind(HostGuard::reaching(|it| it == Ipv4Addr::LOCALHOST).unwrap());
    let (web, inside) = (FakeWeb::start().await, TcpListener::bind("127.0.0.2:0").await.unwrap());
    let private = format!("http://{}/", inside.local_addr().unwrap());
    web.page("/end", "Public");
    for (target, outcome) in [
        ("/end", Ok(b"Public".to_vec())),
        (private.as_str(), Err(HostError::Private.into())),
        (&web.url("/end").replace("http:", "ftp:"), Err(HostError::Scheme.into())),
        ("/first", Err(FetchError::RedirectLoop)),
    ] {
        web.publish("/second", 307, &[("location", target)], "");
        let first = web.publish("/first", 302, &[("location", "/second")], "");
        assert_eq!(client.get(first.parse().unwrap(), 100).await.map(|it| it.body), outcome);
    }
    assert!(inside.into_std().unwrap().accept().is_err(), "the private server was reached");
}

#[tokio::test]
async fn no_cookie_or_credential_is_sent_and_a_post_follows_no_redirect() {
    let (web, client) = (FakeWeb::start().await, WebClient::new(true).unwrap());
    let end = web.page("/end", "Hello").replace("://", "://ann:secret@");
    let first = web.publish("/first", 302, &[("location", &end), ("set-cookie", "id=1")], "");
    let first = first.replace("://", "://ann:secret@").parse::<url::Url>().unwrap();
    client.get(first.clone(), 100).await.unwrap();
    assert_eq!(client.post_form(first, &[("a", "b")]).await, Err(FetchError::Status(302)));
    assert_eq!(web.visits("/"), ["/first", "/end", "/first"]);
    for (_, headers) in &web.state().requests {
        assert!(["cookie", "authorization", "referer"].iter().all(|it| !headers.contains_key(*it)));
    }
}

#[tokio::test]
async fn the_article_is_read_without_its_menus_and_with_whole_links() {
    let web = FakeWeb::start().await;
    let story = "The bridge closes in April. ".repeat(10);
    let html = format!(
        "<title>Bridge &amp; bus</title><nav><a href=/x>Menu</a></nav><div>Accept cookies</div>\
         <main><p>{story}<a href=../map>Map</a><aside>Advert</aside><div hidden>Unseen</div>\
         <script>track()</script></main><footer>Open 9 to 5</footer>"
    );
    let zipped = [HTML, ("content-encoding", "gzip")];
    let page = read(&web.publish("/news/a", 200, &zipped, gzip(html.as_bytes()))).await.unwrap();
    assert_eq!(page.title, "Bridge & bus");
    assert_eq!(page.text, format!("{story}Map ({})\n\nOpen 9 to 5", web.url("/map")));
    assert!(!page.is_partial);

    let unclosed = web.page("/b", &format!("<nav>Menu<p>{story}"));
    assert!(read(&unclosed).await.unwrap().text.contains("closes in April"));
}

#[tokio::test]
async fn text_is_decoded_as_the_header_or_the_page_says() {
    let web = FakeWeb::start().await;
    for (kind, body, text) in [
        ("text/plain; charset=ISO-8859-1", &b"caf\xe9 <b>"[..], "caf\u{e9} <b>"),
        ("text/html", b"<meta charset=\"windows-1251\"><p>\xe4\xe0", "\u{434}\u{430}"),
        ("application/octet-stream", "caf\u{e9}".as_bytes(), "caf\u{e9}"),
    ] {
        let url = web.publish("/a", 200, &[("content-type", kind)], body);
        assert_eq!(read(&url).await.unwrap().text, text);
    }
}

#[tokio::test]
async fn a_page_over_five_megabytes_is_refused_even_when_it_is_sent_small() {
    let (web, large) = (FakeWeb::start().await, vec![b'a'; (5 << 20) + 1]);
    let bomb = gzip(&large).repeat(100);
    assert!(bomb.len() < 5 << 20);
    for (encoding, body) in [("identity", &large), ("gzip", &bomb)] {
        let url = web.publish("/a", 200, &[HTML, ("content-encoding", encoding)], body);
        assert_eq!(read(&url).await.err(), Some(PageError::TooLarge), "{encoding}");
    }
}

#[tokio::test]
async fn a_server_that_never_answers_is_given_up_after_ten_seconds() {
    let (url, _server) = serve(Router::new().route("/", get(std::future::pending::<()>))).await;
    let began = std::time::Instant::now();
    assert_eq!(read(&url).await.err(), Some(PageError::Fetch(FetchError::TimedOut)));
    assert!((10..15).contains(&began.elapsed().as_secs()), "{:?}", began.elapsed());
}
