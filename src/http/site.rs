//! All that features add to the web server.

use axum::Router;
use futures::future::BoxFuture;

use super::{Shared, admin::Endpoint, page::AnyLivePage};
use crate::{
    base::{Address, Text},
    engine::{Services, tool::Scope},
};

/// Opens the thread's link to a live page, to be sent to an address. Returns its title and link.
pub type LinkTo = for<'a> fn(
    &'a mut Scope<'_>,
    &'static dyn AnyLivePage,
    &'a Address,
) -> BoxFuture<'a, sqlx::Result<Text>>;

#[derive(Default)]
pub struct Site {
    pub routes: Vec<fn() -> Router<Shared>>,
    /// Resources of the admin API.
    pub admin: Vec<fn() -> Vec<Endpoint>>,
    /// JavaScript modules for the console. `admin/console/additions.js` lists what they may export.
    pub console: Vec<&'static str>,
    pub live_pages: Vec<&'static dyn AnyLivePage>,
    pub link_to: Option<LinkTo>,
}

impl Site {
    pub fn add(&mut self, more: Self) {
        self.routes.extend(more.routes);
        self.admin.extend(more.admin);
        self.console.extend(more.console);
        self.live_pages.extend(more.live_pages);
        self.link_to = self.link_to.or(more.link_to);
    }

    pub fn endpoints(&self) -> impl Iterator<Item = Endpoint> {
        self.admin.iter().flat_map(|resource| resource())
    }

    /// By any of its names, as a person might type it.
    pub fn live_page(&self, name: &str) -> Option<&'static dyn AnyLivePage> {
        let is_named = |known: &&str| known.eq_ignore_ascii_case(name.trim());
        self.live_pages.iter().copied().find(|page| page.names().iter().any(is_named))
    }
}

impl Services {
    pub fn site(&self) -> &Site {
        self.get()
    }
}
