//! Limits wrong tokens, for each client and in this process's memory.
//!
//! A client that keeps failing is told to wait. Only one that tries many different tokens is shut
//! out even with the right one, so a script with a stale token cannot lock the operator out. The
//! gate lets a long right token in without asking here.

use parking_lot::Mutex;
use std::{
    collections::{HashMap, HashSet},
    net::{IpAddr, Ipv6Addr},
};

use chrono::{DateTime, TimeDelta, Utc};

pub const WINDOW: TimeDelta = TimeDelta::minutes(1);
const MOST_FAILURES: usize = 20;
/// Clients beyond these share one allowance.
const MOST_CLIENTS: usize = 4096;
const THE_REST: IpAddr = IpAddr::V6(Ipv6Addr::UNSPECIFIED);

pub enum TokenCheck {
    Right,
    Wrong,
    TooMany,
}

#[derive(Default)]
pub struct Guesses(Mutex<HashMap<IpAddr, Failures>>);

struct Failures {
    until: DateTime<Utc>,
    count: usize,
    digests: HashSet<[u8; 32]>,
}

impl Guesses {
    /// `wrong` is the digest of the token, unless it was the right one.
    pub fn judge(&self, client: IpAddr, wrong: Option<[u8; 32]>, now: DateTime<Utc>) -> TokenCheck {
        let mut clients = self.0.lock();
        clients.retain(|_, failures| failures.until > now);
        let has_room = |client: &_| clients.len() < MOST_CLIENTS || clients.contains_key(client);
        let client = Some(network(client)).filter(has_room).unwrap_or(THE_REST);
        if clients.get(&client).is_some_and(|it| it.digests.len() >= MOST_FAILURES) {
            return TokenCheck::TooMany;
        }
        let Some(digest) = wrong else { return TokenCheck::Right };
        let first = Failures { until: now + WINDOW, count: 0, digests: HashSet::new() };
        let failures = clients.entry(client).or_insert(first);
        failures.count += 1;
        failures.digests.insert(digest);
        if failures.count > MOST_FAILURES { TokenCheck::TooMany } else { TokenCheck::Wrong }
    }
}

/// One IPv6 client has a whole /64 to choose from.
fn network(client: IpAddr) -> IpAddr {
    match client.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}
