//! Speaks up without being asked: alerts before events, and watches on mail. Code does the polling,
//! and a model is called only to judge new mail for someone who asked for that.

mod actions;
mod admin;
mod commands;
mod polling;
mod replies;
mod store;
mod tools;
mod watch;
mod wording;

use self::{
    actions::WatchBefore,
    commands::Watches,
    polling::{Source, events, keep_polling},
    tools::{AwaitReply, List, SetEventAlert, Stop, WatchMail},
};
use crate::{
    engine::{Abilities, Toolset, people::Table, tool::UndoHandler},
    features::{Feature, calendar::CALENDAR, mail::EMAIL},
    http::Site,
};

pub use store::move_watches;

pub fn feature() -> Feature {
    let tables = ["watches", "watched_mails", "event_alerts", "account_pauses"];
    Feature {
        abilities: Abilities {
            tools: vec![
                Toolset::of(&EMAIL).with(WatchMail).with(AwaitReply).with(List).with(Stop),
                Toolset::of(&CALENDAR).with(SetEventAlert),
            ],
            commands: vec![&Watches],
            undo: vec![UndoHandler::of::<WatchBefore>()],
            tables: tables.map(Table::of_person).into(),
            duties: vec![
                ("watches", |it| Box::pin(async move { keep_polling(&it, Source::Mail).await })),
                ("calendars", |it| {
                    Box::pin(async move { keep_polling(&it, Source::Calendar).await })
                }),
                ("overdue alerts", |it| {
                    Box::pin(async move { events::keep_sending_overdue(&it).await })
                }),
            ],
            chores: vec![("old event alerts", |it| Box::pin(events::forget_old(it)))],
            ..Abilities::default()
        },
        site: Site {
            admin: vec![admin::all],
            console: vec![include_str!("console.js")],
            ..Site::default()
        },
    }
}
