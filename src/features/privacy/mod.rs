//! A person's right to a copy of their data, and to its erasure.

mod admin;
mod commands;
mod download;
mod store;
mod tools;

use self::{
    commands::{AskToErase, AskToExport},
    tools::{Erase, Export},
};
use crate::{
    engine::{Abilities, Toolset, people::Table},
    features::Feature,
    http::Site,
};

pub fn feature() -> Feature {
    Feature {
        abilities: Abilities {
            tools: vec![Toolset::unlisted().with(Export).with(Erase)],
            commands: vec![&AskToExport, &AskToErase],
            tables: vec![Table::of_person("exports").withholding(&["token"]).only_talk()],
            ..Abilities::default()
        },
        site: Site { routes: vec![download::routes], admin: vec![admin::all], ..Site::default() },
    }
}
