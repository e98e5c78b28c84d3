//! Searching the web, reading pages, and the weather. The agent that does this is shown no facts or
//! history, and may open only addresses that no model has written.

mod addresses;
mod admin;
mod clients;
mod last_reply;
mod reading;
mod searching;
mod specialist;
mod weather;

use self::{
    reading::ReadWebPage,
    searching::SearchWeb,
    weather::{GetWeather, SetWeather, SettingsBefore},
};
use crate::{
    engine::{Abilities, Toolset, people::Table, tool::UndoHandler},
    features::Feature,
    http::Site,
};

pub(crate) use specialist::WEB;
pub(crate) use weather::{knows_whereabouts, todays_line};

pub fn feature() -> Feature {
    let tools =
        Toolset::of(&WEB).with(SearchWeb).with(ReadWebPage).with(GetWeather).with(SetWeather);
    Feature {
        abilities: Abilities {
            tools: vec![tools],
            shortcuts: vec![weather::recognise],
            answers: vec![|work| Box::pin(weather::take_answer(work))],
            isolated_context: vec![|work| Box::pin(weather::context(work))],
            undo: vec![UndoHandler::of::<SettingsBefore>()],
            tables: vec![Table::of_person("weather_settings").only_talk()],
            on_start: vec![|services| Box::pin(clients::keep(services))],
            ..Abilities::default()
        },
        site: Site {
            admin: vec![admin::all],
            console: vec![include_str!("console.js")],
            ..Site::default()
        },
    }
}
