//! Connects and disconnects accounts. A secret arrives only through a link that is made here.

use chrono::{DateTime, TimeDelta, Utc};
use rand::distr::{Alphanumeric, SampleString};

use super::quote;
use crate::{
    domain::{Address, PersonId, Text, ThreadId},
    store::{
        Conn,
        accounts::Account,
        connect_links::{self, Link},
    },
};

/// 130 random bits. Letters and digits only, as messaging apps take `_` and `-` for formatting.
const TOKEN_LENGTH: usize = 22;
const LINK_LIFETIME: TimeDelta = TimeDelta::hours(1);
pub const LINK_TERMS: &str = "The link works once, for an hour.";

/// Makes a link to the connect page, and returns its path with no leading slash.
pub async fn issue_link(
    conn: &mut Conn,
    person: PersonId,
    thread: ThreadId,
    address: &Address,
    now: DateTime<Utc>,
) -> sqlx::Result<String> {
    let token = Alphanumeric.sample_string(&mut rand::rng(), TOKEN_LENGTH);
    let link =
        Link { token, person, thread, address: address.clone(), expires_at: now + LINK_LIFETIME };
    connect_links::insert(conn, &link, now).await?;
    Ok(format!("connect/{}", link.token))
}

/// Tells the person that an account's secret has stopped working.
pub fn turned_down(account: &Account, link: &str) -> Text {
    let address = quote(&account.address);
    Text::trusted(format!("{address} no longer lets me in. Connect it again here: {link}"))
}
