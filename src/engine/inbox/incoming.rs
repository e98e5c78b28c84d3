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
    /// As it was sent, but with no way back other than the outbox.
    Update,
    /// Late, together with others that piled up, which is no fault of the sender's pace.
    Backlog,
    /// Too late to act on: it is very old, or may have been answered before a restore.
    Expired,
    /// From the operator's own tools, which neither the allowlist nor the rate limit concerns.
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
