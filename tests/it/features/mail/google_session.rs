use futures::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};
use textaide::connectors::{
    AccountError,
    google::{Api, Permission, Session},
};

use crate::support::{
    google::{FakeGoogle, Fault},
    mail_servers::ADDRESS,
};

async fn profile(session: &Session) -> Result<Value, AccountError> {
    let profile: Value = session.get(Api::Gmail, &["profile"]).send().await?;
    Ok(profile["emailAddress"].clone())
}

#[tokio::test]
async fn calls_share_one_refresh_and_one_more_when_the_token_expires() {
    let google = FakeGoogle::start().await;
    let session = google.session(ADDRESS);
    for refreshes in [1, 2] {
        let answers = join_all((0..8).map(|_| profile(&session))).await;
        assert_eq!(answers, vec![Ok(json!(ADDRESS)); 8]);
        assert_eq!(google.requests(Method::POST, "/token").len(), refreshes);
        google.expire_access_tokens();
    }
}

#[tokio::test]
async fn a_dead_grant_is_tried_once() {
    let google = FakeGoogle::start().await;
    let session = google.session(ADDRESS);
    google.revoke(ADDRESS);

    let answers = join_all((0..8).map(|_| profile(&session))).await;
    assert_eq!(answers, vec![Err(AccountError::Reconnect); 8]);
    assert_eq!(google.requests(Method::POST, "/token").len(), 1);
}

#[tokio::test]
async fn an_outage_of_the_token_service_does_not_disconnect_the_account() {
    let google = FakeGoogle::start().await;
    let session = google.session(ADDRESS);
    google.fail_next(Method::POST, "/token", Fault::Reject(503, "backendError"));

    assert_eq!(profile(&session).await, Err(AccountError::Unavailable));
    assert_eq!(profile(&session).await, Ok(json!(ADDRESS)));
}

#[tokio::test]
async fn rate_limits_and_failed_reads_are_retried_a_few_times() {
    let google = FakeGoogle::start().await;
    let session = google.session(ADDRESS);
    let faults =
        [(403, "userRateLimitExceeded"), (429, "rateLimitExceeded"), (503, "backendError")];
    for (status, reason) in faults {
        google.fail_next(Method::GET, "/profile", Fault::Reject(status, reason));
    }
    assert_eq!(profile(&session).await, Ok(json!(ADDRESS)));

    for _ in 0..10 {
        google.fail_next(Method::GET, "/profile", Fault::Reject(403, "rateLimitExceeded"));
    }
    assert_eq!(profile(&session).await, Err(AccountError::Unavailable));
    assert_eq!(google.requests(Method::GET, "/profile").len(), 8);
}

#[tokio::test]
async fn a_short_retry_after_is_sat_out_a_few_times_and_a_long_one_is_reported() {
    for (seconds, faults, requests, works) in [(0, 3, 4, true), (0, 9, 4, false), (60, 1, 1, false)]
    {
        let google = FakeGoogle::start().await;
        for _ in 0..faults {
            google.fail_next(Method::GET, "/profile", Fault::RetryAfter(seconds));
        }
        let expected = if works { Ok(json!(ADDRESS)) } else { Err(AccountError::Unavailable) };
        assert_eq!(profile(&google.session(ADDRESS)).await, expected);
        assert_eq!(google.requests(Method::GET, "/profile").len(), requests);
    }
}

#[tokio::test]
async fn a_scope_left_unticked_is_refused_in_our_own_words() {
    let google = FakeGoogle::start().await;
    let session = google.client().session(google.grant(ADDRESS, &[Permission::Events]).into());

    let refusal = profile(&session).await.unwrap_err().to_string();
    assert!(refusal.starts_with("that permission was not granted"), "{refusal}");
    assert_eq!(google.requests(Method::GET, "/profile").len(), 1);
}

#[tokio::test]
async fn an_id_cannot_name_another_resource() {
    let google = FakeGoogle::start().await;
    let session = google.session(ADDRESS);
    for id in ["..", ".", "", "../profile", "%2e%2e", ".\t.", "x?q=1"] {
        let answer = session.get(Api::Gmail, &["messages", id]).send::<Value>().await;
        assert_eq!(answer, Err(AccountError::NotFound), "{id:?}");
    }
    let requests = google.requests(Method::GET, "/");
    assert!(requests.iter().all(|seen| seen.uri.path().contains("/messages/")), "{requests:?}");
}
