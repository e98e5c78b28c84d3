//! What all services with an OAuth sign-in share: the code flow, tokens, and calls that are retried.

mod call;
mod client;
mod flow;
mod patience;
mod route;
mod session;

pub use call::Call;
pub(crate) use client::{Client, Service};
pub(crate) use flow::{Flow, Registration, Tokens};
pub use patience::patient_until;
pub(crate) use route::Route;
pub(crate) use session::{Session, Sessions};
