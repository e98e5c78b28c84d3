//! The weather. Code finds the place and writes the forecast, so no figure passes through a model.

mod places;
mod question;
mod report;
mod shortcuts;
mod store;
mod tools;
mod whereabouts;
mod wording;

pub use report::todays_line;
pub use shortcuts::{recognise, take_answer};
pub use store::SettingsBefore;
pub use tools::{GetWeather, SetWeather};
pub use whereabouts::{context, known_town, knows_whereabouts};
