//! Proves that a form came from Twilio and was not altered on the way.

use base64::{Engine, engine::general_purpose::STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use sha1::Sha1;

use super::form::Form;

/// Checks `X-Twilio-Signature` in constant time. `url` is the public one, with its query.
pub fn verify(auth_token: &str, url: &str, form: &Form, signature: &str) -> bool {
    let (Ok(signature), Ok(keyed)) =
        (STANDARD.decode(signature), Hmac::<Sha1>::new_from_slice(auth_token.as_bytes()))
    else {
        return false;
    };
    let mut fields: Vec<_> = form.fields.iter().collect();
    fields.sort_unstable();
    fields.dedup();
    let is_signed = |url: &str| {
        let mut mac = keyed.clone().chain_update(url);
        for (name, value) in &fields {
            mac.update(name.as_bytes());
            mac.update(value.as_bytes());
        }
        mac.verify_slice(&signature).is_ok()
    };
    // Anyone can sign with an empty key.
    !auth_token.is_empty()
        && (is_signed(url) || with_port_toggled(url).is_some_and(|url| is_signed(&url)))
}

/// Twilio signs some URLs with their port and some without. This works on the text, since a URL
/// parser would normalise other parts that were signed as they stand.
fn with_port_toggled(url: &str) -> Option<String> {
    let (scheme, rest) = url.split_once("://")?;
    let (authority, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
    Some(match authority.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()) {
        Some((host, _)) => format!("{scheme}://{host}{path}"),
        None if scheme == "https" => format!("{scheme}://{authority}:443{path}"),
        None => format!("{scheme}://{authority}:80{path}"),
    })
}
