//! Turns a token into its one page and its one person, or into the page that says it is closed.

use axum::{
    http::HeaderMap,
    response::{IntoResponse, Response},
};
use chrono::{DateTime, Utc};

use crate::{
    base::{Person, link_token},
    db::Conn,
    engine::{
        Services,
        people::{self, Locked},
        tool::Scope,
    },
    features::pages::{
        links,
        message::Message,
        store::{self, Page},
    },
    http::page::{Feedback, PageVisit, Problem, Unexplained, browser_locale},
};

pub struct Opened {
    pub page: Page,
    pub person: Person,
}

impl Opened {
    pub async fn read(services: &Services, token: &str) -> Result<Self, Problem> {
        Self::find(&mut *services.conn().await?, token, services.clock.now()).await
    }

    /// Locks the person and reads the page again, so that nothing is written after a revocation.
    pub async fn lock(services: &Services, token: &str) -> Result<(Locked, Self), Problem> {
        let (mut tx, now) = (services.pool.begin().await?, services.clock.now());
        let owner = Self::find(&mut tx, token, now).await?.person.id;
        let (mut tx, _) = Locked::person(tx, owner).await?;
        let opened = Self::find(&mut tx, token, now).await?;
        Ok((tx, opened))
    }

    async fn find(conn: &mut Conn, token: &str, now: DateTime<Utc>) -> Result<Self, Problem> {
        if !link_token::could_be_token(token) {
            return Err(Problem::Closed);
        }
        let page = store::by_token(conn, token).await?.ok_or(Problem::Closed)?;
        let person = people::get(conn, page.person).await?;
        links::is_open(&page, &person, now).then_some(Self { page, person }).ok_or(Problem::Closed)
    }

    /// For a route that only one kind of page has.
    pub fn of(self, kind: &str) -> Result<Self, Problem> {
        if self.page.kind == kind { Ok(self) } else { Err(Problem::Closed) }
    }

    pub fn visit<'a>(
        &'a self,
        services: &'a Services,
        search: &'a str,
        is_refresh: bool,
        feedback: &'a Feedback,
    ) -> PageVisit<'a> {
        PageVisit {
            services,
            person: &self.person,
            thread: self.page.thread,
            search,
            is_refresh,
            feedback,
        }
    }

    /// The page, and the scope for actions in the transaction from [`Self::lock`].
    pub fn scope<'a>(
        &'a mut self,
        services: &'a Services,
        conn: &'a mut Locked,
    ) -> (&'a Page, Scope<'a>) {
        (&self.page, Scope::outside_run(services, conn, &mut self.person, self.page.thread))
    }
}

/// Gives a [`Problem`] its page.
pub async fn explain(request: HeaderMap, response: Response) -> Response {
    let message = match response.extensions().get::<Unexplained>() {
        Some(Unexplained::Closed) => Message::Closed,
        Some(Unexplained::Failed) => Message::Failed,
        None => return response,
    };
    (response.status(), message.document(&browser_locale(&request)).map_err(drop)).into_response()
}
