//! Only loopback servers of the test's own are ever named in a connection.

use std::{io::ErrorKind, net::TcpListener};

use axum::{Router, response::Redirect, routing::get};
use reqwest::Method;
use textaide::{
    base::{HostGuard, is_public},
    connectors::{AccountError, Intent, imap::Security},
};

use crate::support::{mail_servers::MailServers, serve_to_the_end};

#[track_caller]
fn assert_refused<T>(result: Result<T, impl Into<AccountError>>, words: &str) {
    let error: AccountError = result.err().expect("a refusal").into();
    assert!(matches!(&error, AccountError::Refused(why) if why.contains(words)), "{error:?}");
}

#[test]
fn only_addresses_on_the_public_internet_count_as_public() {
    let private = "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 127.9.9.9 169.254.1.1 172.16.0.1 \
        172.31.255.255 192.0.0.8 192.0.2.1 192.168.1.1 198.19.0.1 224.0.0.1 255.255.255.255 :: ::1 \
        ::10.0.0.1 ::ffff:127.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2001::1 2001:db8::1 \
        2002:7f00:1::1 fc00::1 fd12::1 fe80::1 fec0::1 ff02::1";
    let public = "17.42.251.56 100.128.0.1 172.32.0.1 223.255.255.1 2607:f8b0::1 \
        ::ffff:17.42.251.56 64:ff9b::17.42.251.56";
    for (addresses, expected) in [(private, false), (public, true)] {
        for address in addresses.split_whitespace() {
            assert_eq!(is_public(address.parse().unwrap()), expected, "{address}");
        }
    }
}

#[tokio::test]
async fn a_private_host_is_never_connected_to_however_it_is_spelt() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    let guard = HostGuard::new(false).unwrap();

    for host in ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"] {
        assert_refused(guard.connect(host.trim_matches(['[', ']']), port).await, "private");
        let url = format!("https://{host}:{port}/").parse().unwrap();
        let fetch = async {
            let response = guard.request(Method::GET, url)?.send().await;
            response.map_err(|error| Intent::Read.failed(&error))
        };
        assert_refused(fetch.await, "private");
    }
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[tokio::test]
async fn a_redirect_comes_back_to_be_checked_instead_of_being_followed() {
    let app = Router::new().route("/", get(async || Redirect::temporary("/elsewhere")));
    let url = serve_to_the_end(app).await;

    let request = HostGuard::new(true).unwrap().request(Method::GET, url).unwrap();
    assert_eq!(request.send().await.unwrap().status(), 307);
}

#[tokio::test]
async fn a_password_never_goes_out_unencrypted_or_to_an_unproven_server() {
    let servers = MailServers::start().await;
    let mut mailbox = servers.mailbox();
    assert_eq!(mailbox.check_reading().await, Ok(()));
    assert_eq!(mailbox.check_sending().await, Ok(()));

    mailbox.guard = HostGuard::new(false).unwrap();
    assert_refused(mailbox.check_reading().await, "must be encrypted");
    assert_refused(mailbox.check_sending().await, "must be encrypted");
    let url = format!("http://localhost:{}/", servers.imap.plain).parse().unwrap();
    assert_refused(mailbox.guard.request(Method::GET, url), "must be encrypted");

    for (security, imap, smtp, refusal) in [
        (Security::StartTls, servers.imap.plain, servers.smtp.plain, "certificate"),
        (Security::Tls, servers.imap.tls, servers.smtp.tls, "certificate"),
        (Security::Tls, servers.imap.plain, servers.smtp.plain, "does not speak TLS"),
    ] {
        let mut mailbox = servers.mailbox();
        (mailbox.imap.security, mailbox.imap.port) = (security, imap);
        (mailbox.smtp.security, mailbox.smtp.port) = (security, smtp);
        assert_refused(mailbox.check_reading().await, refusal);
        assert_refused(mailbox.check_sending().await, refusal);
    }
}

#[tokio::test]
async fn a_server_that_offers_no_starttls_gets_no_password() {
    let mut servers = MailServers::start().await;
    servers.withdraw_starttls();
    servers.security = Security::StartTls;
    assert_refused(servers.mailbox().check_sending().await, "does not offer STARTTLS");
    assert!(!servers.smtp_saw_a_password());

    servers.security = Security::None;
    assert_eq!(servers.mailbox().check_sending().await, Ok(()));
    assert!(servers.smtp_saw_a_password());
}

#[tokio::test]
async fn a_wrong_password_asks_for_reconnection() {
    let servers = MailServers::start().await;
    let mut mailbox = servers.mailbox();
    for password in ["wrong", "x\r\nA1 LOGOUT"] {
        mailbox.login.password = password.into();
        assert_eq!(mailbox.check_reading().await, Err(AccountError::Reconnect));
        assert_eq!(mailbox.check_sending().await, Err(AccountError::Reconnect));
    }
}
