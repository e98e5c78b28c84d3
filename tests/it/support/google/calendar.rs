//! The fake's Calendar API.

use axum::Router;

use super::FakeGoogle;

#[derive(Default)]
pub struct Calendars;

pub fn routes() -> Router<FakeGoogle> {
    Router::new()
}
