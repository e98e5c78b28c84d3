//! The part of a private link that cannot be guessed.

use std::borrow::Cow;

use rand::distr::{Alphanumeric, SampleString};

/// 130 random bits. Letters and digits only, as messaging apps take `_` and `-` for formatting.
const LENGTH: usize = 22;
/// Routes that open with nothing but the token that follows.
const ROUTES: [&str; 3] = ["/p/", "/connect/", "/export/"];

pub fn fresh_token() -> String {
    Alphanumeric.sample_string(&mut rand::rng(), LENGTH)
}

pub fn could_be_token(text: &str) -> bool {
    text.len() == LENGTH && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// The paths of the private links in `text`, each with no leading slash.
pub fn paths_in(text: &str) -> Vec<String> {
    let paths = ROUTES.into_iter().flat_map(|route| {
        let tokens = text.split(route).skip(1).filter_map(|after| after.get(..LENGTH));
        tokens.filter(|it| could_be_token(it)).map(move |token| format!("{}{token}", &route[1..]))
    });
    paths.collect()
}

/// Hides the tokens in `text`, so that a prompt or an export cannot leak one.
pub fn without_tokens(text: &str) -> Cow<'_, str> {
    let present = ROUTES.into_iter().filter(|route| text.contains(route));
    present.fold(text.into(), |text, route| {
        let mut pieces = text.split(route);
        let start = pieces.next().unwrap_or_default().to_owned();
        Cow::Owned(pieces.fold(start, |kept, piece| match piece.split_at_checked(LENGTH) {
            Some((token, rest)) if could_be_token(token) => kept + route + "[hidden]" + rest,
            _ => kept + route + piece,
        }))
    })
}
