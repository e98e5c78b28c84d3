//! Connecting mailboxes, calendars and MCP servers, and opening them for a run.

mod actions;
mod admin;
mod commands;
mod connect;
mod connect_links;
mod sources;
mod tools;
mod waiting_requests;

use self::commands::{Connect, Disconnect};
use crate::{
    engine::{Abilities, people::Table},
    features::Feature,
    http::Site,
};

pub use actions::{issue_link, link_terms, turned_down};
pub use sources::{Opened, Sources, calendars, mailboxes};
pub use tools::ConnectAccount;
pub use waiting_requests::drop_in;

pub fn feature() -> Feature {
    Feature {
        abilities: Abilities {
            commands: vec![&Connect, &Disconnect],
            tables: vec![
                Table::of_person("accounts").withholding(&["secret", "sign_in", "renewing_until"]),
                Table::of_person("connect_links")
                    .withholding(&["token", "state_token", "oauth_verifier"])
                    .only_talk(),
                Table::of_thread("waiting_requests").only_talk(),
            ],
            ask_to_sign_in: Some(|work, server, earlier| {
                Box::pin(sources::ask_to_sign_in(work, server, earlier))
            }),
            ..Abilities::default()
        },
        site: Site {
            routes: vec![connect::routes],
            admin: vec![admin::all],
            console: vec![include_str!("console.js")],
            ..Site::default()
        },
    }
}
