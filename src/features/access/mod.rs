//! Who may text and how much, as the operator manages it.

mod actions;
mod addresses;
mod people;
mod store;

use crate::{
    engine::{Abilities, people::Table},
    features::Feature,
    http::{Site, admin::rows::idempotency},
};

pub fn feature() -> Feature {
    Feature {
        abilities: Abilities {
            tables: vec![Table::of_person("idempotency_keys").withholding(&["digest"]).only_talk()],
            chores: vec![("idempotency keys", |services| Box::pin(idempotency::prune(services)))],
            ..Abilities::default()
        },
        site: Site { admin: vec![people::all, addresses::all], ..Site::default() },
    }
}
