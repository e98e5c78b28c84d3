//! Who has agreed to exchange reminders, messages and lists with whom. It stands apart from
//! `contacts`, which uses the features that need this.

mod store;

use crate::{
    engine::{Abilities, people::Table},
    features::Feature,
};

pub(crate) use store::{Contact, agree, name_of, of, quoted_name_of, set};

pub fn feature() -> Feature {
    let abilities = Abilities {
        tables: vec![Table::of_person("contacts")],
        before_erasure: vec![|conn, person| Box::pin(store::remove_everywhere(conn, person))],
        ..Abilities::default()
    };
    Feature { abilities, ..Feature::default() }
}
