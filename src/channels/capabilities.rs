//! What each channel can do. Code outside `channels` asks here, and never names a provider.

use std::time::Duration;

use chrono::TimeDelta;

use super::format::Style;
use crate::base::Channel;

pub struct Capabilities {
    pub(super) style: Style,
    /// In UTF-16 units. It leaves a margin, which also holds a thread's tag. A channel that bills by
    /// the segment is limited by segments, which is always less.
    pub(super) part_size: usize,
    pub billing: Billing,
    /// How often to say again that we are typing, where that can be shown.
    pub typing_every: Option<Duration>,
    /// For how long after a person's last message free text may be sent.
    pub reply_window: Option<TimeDelta>,
    /// Whether the provider has a log of messages that we can read.
    pub has_log: bool,
    /// Whether a text found in that log may be a forward, and not say so.
    pub log_hides_forwards: bool,
    /// Whether carriers take words such as STOP as an opt-out before we see them.
    pub has_keywords: bool,
    /// Whether people opt out by blocking us, so that any text from them opts in again.
    pub opts_out_by_blocking: bool,
    /// Whether people cannot look up their own address.
    pub hides_address: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Billing {
    Free,
    BySegment,
    ByMessage,
}

const LOCAL: Capabilities = Capabilities {
    style: Style::Plain,
    part_size: usize::MAX,
    billing: Billing::Free,
    typing_every: None,
    reply_window: None,
    has_log: false,
    log_hides_forwards: false,
    has_keywords: false,
    opts_out_by_blocking: false,
    hides_address: false,
};
/// Twilio takes 1600 without naming the unit.
const SMS: Capabilities = Capabilities {
    part_size: 1500,
    billing: Billing::BySegment,
    has_log: true,
    has_keywords: true,
    ..LOCAL
};
const WHATSAPP: Capabilities = Capabilities {
    style: Style::WhatsApp,
    billing: Billing::ByMessage,
    typing_every: Some(Duration::from_secs(22)),
    // A day, less a minute for the text to get there.
    reply_window: Some(TimeDelta::minutes(24 * 60 - 1)),
    log_hides_forwards: true,
    has_keywords: false,
    ..SMS
};
const TELEGRAM: Capabilities = Capabilities {
    part_size: 4000,
    typing_every: Some(Duration::from_secs(4)),
    opts_out_by_blocking: true,
    hides_address: true,
    ..LOCAL
};

impl Channel {
    pub fn capabilities(self) -> &'static Capabilities {
        match self {
            Self::Sms => &SMS,
            Self::WhatsApp => &WHATSAPP,
            Self::Telegram => &TELEGRAM,
            Self::Local => &LOCAL,
        }
    }
}
