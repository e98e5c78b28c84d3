//! Searching, reading and writing mail. Whatever is read is marked untrusted.

mod dates;
mod finding;
mod reading;
mod specialist;
mod writing;

use self::{
    reading::{Read, Search},
    writing::{DraftMail, SendMail},
};
use crate::{
    engine::{Abilities, Toolset},
    features::Feature,
    http::Site,
};

pub use dates::{counting_from, ids_read, sent_at};
pub use finding::{Found, Mail, search};
pub use specialist::EMAIL;

pub fn feature() -> Feature {
    Feature {
        abilities: Abilities {
            tools: vec![Toolset::of(&EMAIL).with(Search).with(Read).with(SendMail).with(DraftMail)],
            ..Abilities::default()
        },
        site: Site::default(),
    }
}
