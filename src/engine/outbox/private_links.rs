//! Anyone who uses this server can mail a link to a page of their own, or their own connect link.
//! So an untrusted message loses each private link that was made for someone else.

use std::borrow::Cow;

use super::{link_tokens, posting::Posting};
use crate::{
    base::{Text, link_token},
    db::Conn,
};

/// The text of each posting, without such links.
pub(super) async fn checked<'a>(
    conn: &mut Conn,
    postings: &[Posting<'a>],
) -> sqlx::Result<Vec<Cow<'a, Text>>> {
    let mut texts = Vec::with_capacity(postings.len());
    for Posting { message, .. } in postings {
        let mut text = Cow::Borrowed(message.text);
        let paths = if text.untrusted { link_token::paths_in(&text.body) } else { Vec::new() };
        if !paths.is_empty() {
            for path in link_tokens::of_others(conn, message.person, &paths).await? {
                let body = text.body.replace(&path, "[hidden]");
                text.to_mut().body = body;
            }
        }
        texts.push(text);
    }
    Ok(texts)
}

pub(super) fn with_texts<'a>(
    postings: &[Posting<'a>],
    texts: &'a [Cow<'a, Text>],
) -> Vec<Posting<'a>> {
    let replaced = postings.iter().zip(texts).map(|(posting, text)| {
        let mut message = posting.message;
        message.text = text;
        Posting { message, ..*posting }
    });
    replaced.collect()
}
