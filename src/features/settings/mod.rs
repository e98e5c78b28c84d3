//! A person's name, zone, quiet hours and addresses, and what they have spent.

mod link;
mod name;
mod quiet;
mod shortcuts;
mod specialist;
mod tools;
pub(crate) mod trip_places;
mod usage;
mod zones;

use self::{
    link::{Link, Unlink},
    name::{NameBefore, UntrustedNameBefore},
    quiet::{Quiet, QuietBefore},
    tools::{SetName, SetQuietHours, SetZone},
    usage::Usage,
    zones::ZoneBefore,
};
use crate::{
    engine::{
        Abilities, Toolset,
        people::Table,
        tool::{Undo, UndoHandler},
    },
    features::{Feature, accounts::ConnectAccount, threads::ShowStatus},
    http::Site,
};

pub(crate) use name::{remove_name, set_name};
pub use shortcuts::PlaceShortcut;
pub(crate) use specialist::CONFIG;
pub(crate) use zones::set;

pub fn feature() -> Feature {
    Feature {
        abilities: Abilities {
            tools: vec![
                Toolset::of(&CONFIG)
                    .with(SetName)
                    .with(SetZone)
                    .with(SetQuietHours)
                    .with(Undo)
                    .with(ConnectAccount)
                    .with(ShowStatus),
            ],
            commands: vec![&Quiet, &Link, &Unlink, &Usage],
            shortcuts: vec![shortcuts::recognise],
            undo: vec![
                UndoHandler::of::<NameBefore>(),
                UndoHandler::of::<UntrustedNameBefore>(),
                UndoHandler::of::<ZoneBefore>(),
                UndoHandler::of::<QuietBefore>(),
            ],
            tables: vec![Table::of_person("trip_places").only_talk()],
            ..Abilities::default()
        },
        site: Site::default(),
    }
}
