//! A text on its way in.

use std::sync::Arc;

use crate::{
    channels::Inbound,
    engine::{command::typing, services::Services},
};

/// How a text reached us.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    /// By a webhook whose response can carry the reply.
    Webhook,
    /// On time, but the reply must go through the outbox.
    Update,
    /// Late, in a backlog, so not a sign that the sender texts too fast.
    Backlog,
    /// Too late to act on: it is very old, or may have been answered before a restore.
    Expired,
    /// From the operator's tools. The allowlist and the rate limit do not apply.
    Operator,
}

#[derive(Clone)]
pub struct Incoming {
    pub services: Arc<Services>,
    pub inbound: Inbound,
    pub arrival: Arrival,
}

impl Incoming {
    /// Whether someone else may have written it.
    pub fn is_untrusted(&self) -> bool {
        let may_be_unmarked = self.inbound.from.channel().capabilities().log_hides_forwards;
        self.inbound.forwarded || (self.arrival == Arrival::Backlog && may_be_unmarked)
    }

    /// The code, if the text is `/link` with one.
    pub fn link_code(&self) -> Option<&str> {
        let command = self.inbound.body.trim().strip_prefix('/')?.trim_start();
        let counts = !self.is_untrusted() && self.arrival != Arrival::Expired;
        typing::after(command, "link").filter(|code| counts && !code.is_empty())
    }
}
