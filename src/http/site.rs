//! All that features add to the web server.

use axum::Router;

use super::{Shared, admin::Endpoint, page::LivePage};
use crate::engine::Services;

#[derive(Default)]
pub struct Site {
    pub routes: Vec<fn() -> Router<Shared>>,
    /// Resources of the admin API.
    pub admin: Vec<fn() -> Vec<Endpoint>>,
    pub live_pages: Vec<&'static dyn LivePage>,
}

impl Site {
    pub fn add(&mut self, more: Self) {
        self.routes.extend(more.routes);
        self.admin.extend(more.admin);
        self.live_pages.extend(more.live_pages);
    }

    pub fn endpoints(&self) -> impl Iterator<Item = Endpoint> {
        self.admin.iter().flat_map(|resource| resource())
    }

    /// By any of its names, as a person might type it.
    pub fn live_page(&self, name: &str) -> Option<&'static dyn LivePage> {
        let is_named = |known: &&str| known.eq_ignore_ascii_case(name.trim());
        self.live_pages.iter().copied().find(|page| page.names().iter().any(is_named))
    }
}

impl Services {
    pub fn site(&self) -> &Site {
        self.get()
    }
}
