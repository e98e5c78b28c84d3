//! The public web: search providers, pages and the weather service.

mod api;
mod open_meteo;
mod page;
mod search;

pub use api::ApiError;
pub use open_meteo::{Day, Forecast, Hour, OpenMeteo, Place};
pub use page::{PageError, WebPage, read_page};
pub use search::{SearchError, Searcher};
