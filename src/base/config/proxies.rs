//! The proxies that are believed when they say who their client is.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use ipnet::IpNet;

use super::values::Parsed;

#[derive(Debug, Clone)]
pub struct TrustedProxies(Vec<IpNet>);

impl Default for TrustedProxies {
    fn default() -> Self {
        let loopback = [IpAddr::V4(Ipv4Addr::LOCALHOST), IpAddr::V6(Ipv6Addr::LOCALHOST)];
        Self(loopback.map(IpNet::from).to_vec())
    }
}

impl TrustedProxies {
    pub(super) fn parse(list: &str) -> Parsed<Self> {
        if list.eq_ignore_ascii_case("none") {
            return Ok(Self(Vec::new()));
        }
        let network =
            |entry: &str| entry.parse::<IpNet>().ok().or_else(|| address(entry).map(IpNet::from));
        let networks: Option<Vec<_>> = list.split(',').map(str::trim).map(network).collect();
        networks.map(Self).ok_or_else(|| {
            "write IP addresses or networks, such as 127.0.0.1,10.0.0.0/8, or none".into()
        })
    }

    /// Who made a request that came from `peer` with this `X-Forwarded-For`. A proxy adds its
    /// client at the end, and that client may have made up all the rest.
    pub fn client(&self, peer: IpAddr, forwarded_for: &[u8]) -> IpAddr {
        let peer = peer.to_canonical();
        if !self.0.iter().any(|network| network.contains(&peer)) {
            return peer;
        }
        let last = forwarded_for.rsplit(|&byte| byte == b',').next().unwrap_or_default();
        let last = String::from_utf8_lossy(last.trim_ascii());
        let with_port = || last.parse::<SocketAddr>().ok().map(|it| it.ip().to_canonical());
        address(&last).or_else(with_port).unwrap_or(peer)
    }
}

fn address(text: &str) -> Option<IpAddr> {
    text.parse::<IpAddr>().ok().map(|it| it.to_canonical())
}
