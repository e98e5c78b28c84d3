//! Console sessions, so that a browser never keeps the admin token.
//!
//! The cookie counts only together with [`CONSOLE_HEADER`]. No form or link can set a header, and
//! a script of another origin, which a sandboxed page is, would need a CORS grant that is never
//! given.

use axum::http::{HeaderMap, header::COOKIE};
use chrono::TimeDelta;
use secrecy::ExposeSecret;
use sha2::{Digest, Sha256};

use super::rows::sessions;
use crate::{db::Conn, engine::Services};

const NAME: &str = "textaide_session";
const CONSOLE_HEADER: &str = "textaide-console";
const LIFETIME: TimeDelta = TimeDelta::hours(12);

pub async fn is_live(services: &Services, headers: &HeaderMap) -> sqlx::Result<bool> {
    let is_ours = headers.contains_key(CONSOLE_HEADER)
        && headers.get("sec-fetch-site").is_none_or(|site| site == "same-origin");
    let Some(secret) = presented(headers).filter(|_| is_ours) else { return Ok(false) };
    let mut conn = services.conn().await?;
    sessions::is_live(&mut conn, &digest(services, secret), services.clock.now()).await
}

/// Starts a session, and returns its `Set-Cookie`.
pub async fn open(
    services: &Services,
    conn: &mut Conn,
    headers: &HeaderMap,
) -> sqlx::Result<String> {
    let (secret, now) = (hex::encode(rand::random::<[u8; 32]>()), services.clock.now());
    sessions::insert(conn, &digest(services, &secret), now + LIFETIME, now).await?;
    Ok(cookie(&secret, LIFETIME, headers))
}

/// Ends the request's session, and returns the `Set-Cookie` that removes it.
pub async fn close(
    services: &Services,
    conn: &mut Conn,
    headers: &HeaderMap,
) -> sqlx::Result<String> {
    if let Some(secret) = presented(headers) {
        sessions::delete(conn, &digest(services, secret)).await?;
    }
    Ok(cookie("", TimeDelta::zero(), headers))
}

fn presented(headers: &HeaderMap) -> Option<&str> {
    let lines = headers.get_all(COOKIE).into_iter().filter_map(|line| line.to_str().ok());
    let mut cookies = lines.flat_map(|line| line.split(';'));
    cookies.find_map(|cookie| cookie.trim().strip_prefix(NAME)?.strip_prefix('='))
}

fn digest(services: &Services, secret: &str) -> Vec<u8> {
    let token = Sha256::digest(services.keys.admin_token.expose_secret());
    Sha256::new().chain_update(token).chain_update(secret).finalize().to_vec()
}

/// With no `Path`, a browser sends it to the API's own folder alone, under any proxy's prefix.
fn cookie(secret: &str, lifetime: TimeDelta, headers: &HeaderMap) -> String {
    let is_https = headers.get("origin").is_some_and(|it| it.as_bytes().starts_with(b"https:"));
    let (seconds, secure) = (lifetime.num_seconds(), if is_https { "; Secure" } else { "" });
    format!("{NAME}={secret}; Max-Age={seconds}; HttpOnly; SameSite=Strict{secure}")
}
