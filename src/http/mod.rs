//! The web server's shell: webhooks, the admin API's sign-in, paging and errors, and the frame of
//! pages. Features add to it through [`Site`].

pub(crate) mod admin;
mod health;
mod metrics;
pub mod page;
mod router;
mod site;
mod webhooks;

use std::sync::Arc;

use crate::engine::Services;

pub(crate) use health::VERSION_HEADER;
pub(crate) use router::router;
pub(crate) use site::Site;

/// The largest request body in bytes, unless a route says otherwise.
pub const BODY_LIMIT: usize = 64 * 1024;
const REQUEST_ID: &str = "x-request-id";
pub type Shared = Arc<Services>;
