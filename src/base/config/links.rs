//! The addresses at which the service is reached, and at which it reaches others.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};

use url::Url;

use super::{services::OAuthSettings, settings::Config};

impl Config {
    /// Where people reach `path`, which has no leading slash, on a service at `address`.
    pub fn link(&self, address: SocketAddr, path: &str) -> String {
        match &self.public_url {
            Some(public) => under(public.as_str(), &format!("/{path}")),
            None => format!("{}/{path}", local_url(address)),
        }
    }
}

/// Where this machine reaches a service that listens on `address`.
pub fn local_url(mut address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        let v4 = address.is_ipv4();
        address.set_ip(if v4 { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    format!("http://{address}")
}

/// `path` after `base`, whether or not that ends in a slash or has a path of its own.
pub fn under(base: &str, path: &str) -> String {
    format!("{}{path}", base.trim_end_matches('/'))
}

impl OAuthSettings {
    /// `path` at one of the provider's hosts, or at what replaces them.
    pub fn url(&self, host: &str, path: &str) -> Result<Url, url::ParseError> {
        Url::parse(&under(self.base_url.as_ref().map_or(host, Url::as_str), path))
    }
}
