//! The figures behind the console's charts.

mod admin;
mod counting;
mod store;

use crate::{engine::Abilities, features::Feature, http::Site};

pub fn feature() -> Feature {
    Feature {
        abilities: Abilities {
            duties: vec![("counting", |it| {
                Box::pin(async move { counting::keep_counting(&it).await })
            })],
            ..Abilities::default()
        },
        site: Site { admin: vec![admin::all], ..Site::default() },
    }
}
