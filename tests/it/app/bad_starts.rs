use std::net::TcpListener;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use url::Url;

use super::shell::Shell;
use crate::support::Database;

async fn assert_stops(name: &str, value: &str, cause: &str, fix: &str) {
    let ended = Shell::new().with([(name, value)]).run(&["serve"]).await.stopped_with(cause, fix);
    assert!(!ended.err.contains("hunter2"), "{ended:?}");
}

/// A server that gives one connection these messages of Postgres's protocol. Returns its URL.
async fn postgres_that_says(messages: &'static [(u8, &'static str)]) -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("postgres://me:hunter2@{}/x?sslmode=disable", listener.local_addr().unwrap());
    tokio::spawn(async move {
        let (mut client, _) = listener.accept().await.unwrap();
        client.read_u32().await.unwrap();
        for (kind, body) in messages {
            client.write_u8(*kind).await.unwrap();
            client.write_u32(body.len() as u32 + 4).await.unwrap();
            client.write_all(body.as_bytes()).await.unwrap();
        }
        client.read_to_end(&mut Vec::new()).await.ok();
    });
    url
}

#[tokio::test]
async fn a_wrong_setting_or_address_stops_the_service_with_one_line() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = taken.local_addr().unwrap().to_string();
    for (name, value, cause, fix) in [
        ("LOG_FORMAT", "xml", "LOG_FORMAT is wrong", "write text or json"),
        ("TWILIO_AUTH_TOKEN", "hunter2", "TWILIO_ACCOUNT_SID is not set", "set both"),
        ("BIND", taken.as_str(), "the port is taken", "choose another port"),
        ("BIND", "192.0.2.1:8080", "not this machine's", "use 127.0.0.1"),
    ] {
        assert_stops(name, value, cause, fix).await;
    }
}

#[tokio::test]
async fn a_postgres_that_cannot_be_used_stops_the_service_with_one_line() {
    // Bound and not listening, so it refuses connections and no other test can take it.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let closed = format!("postgres://me:hunter2@{}/x", closed.local_addr().unwrap());
    let full = Database::empty().await;
    let fill = "create function no_room() returns event_trigger language plpgsql
                as $$ begin raise disk_full using message = 'could not extend file'; end $$;
                create event trigger no_room on ddl_command_start execute function no_room()";
    sqlx::raw_sql(fill).execute(&full.pool).await.unwrap();
    let mut missing = Url::parse(&full.url).unwrap();
    missing.set_path("never_created");
    let denial = &[(b'E', "SFATAL\0VFATAL\0C28P01\0Mpassword authentication failed\0\0")];
    let old = &[(b'R', "\0\0\0\0"), (b'S', "server_version\x0014.9\0"), (b'Z', "I")];

    for (url, cause, fix) in [
        (format!("{closed}?options[a]=b&ssl-mode=require"), "no Postgres is", "start that server"),
        (format!("{closed}?pasword=hunter2"), "\"pasword\" is unknown", "correct or remove it"),
        (format!("{closed}?user=me&sslmod=require"), "\"sslmod\" is unknown", "or remove it"),
        (format!("{closed}?password=a&hunter2"), "known parameters", "percent-encoded"),
        (format!("{closed}?sslmode=maybe"), "DATABASE_URL is wrong", "\"maybe\""),
        ("postgres://me:hunter2@db.invalid/x".into(), "cannot be found", "correct its name"),
        // A build without TLS would blame itself.
        (format!("{}?sslmode=require", full.url), "server does not support TLS", "check sslmode"),
        (missing.to_string(), "\"never_created\" does not exist", "createdb"),
        (full.url.clone(), "its disk is full", "free some space"),
        (postgres_that_says(denial).await, "authentication failed", "correct the user"),
        (postgres_that_says(old).await, "this is Postgres 14", "upgrade that server"),
    ] {
        assert_stops("DATABASE_URL", &url, cause, fix).await;
    }
}
