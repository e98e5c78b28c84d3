//! The admin API and the console that uses it. All data is behind the [`Gate`], every error is a
//! problem document, and every change commits together with its entry in the audit log.

pub mod api;
mod bodies;
mod change;
mod console;
mod endpoint;
mod gate;
mod guesses;
mod idempotency;
mod openapi;
mod paging;
mod problem;
mod rejection;
mod router;
pub mod rows;
mod search;
mod session;
mod snapshot;
mod timeline;
mod unknown;

pub use bodies::Done;
pub use change::{Change, Operator};
pub use endpoint::Endpoint;
pub(crate) use endpoint::endpoints;
pub use gate::Gate;
pub use idempotency::Idempotency;
pub use paging::{Listed, Page, Paging, Window};
pub use problem::{ApiResult, Problem};
pub use router::routes;
pub use search::Scan;
pub use snapshot::Snapshot;

const API_ROOT: &str = "/admin/api";
