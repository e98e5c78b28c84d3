//! A request that came with an open link, and the one way in which it can use the link up.

use axum::response::Response;

use super::view;
use crate::{
    base::{Locale, Words, could_be_token},
    connectors::Account,
    engine::{
        Services, people,
        tool::{ActionError, Scope},
    },
    features::accounts::{
        actions,
        connect_links::{self, Link},
    },
    http::page::Problem,
};

pub struct Visit<'a> {
    pub services: &'a Services,
    pub link: Link,
    pub locale: Locale,
}

impl<'a> Visit<'a> {
    pub async fn open(services: &'a Services, token: &str) -> Result<Self, Problem> {
        if !could_be_token(token) {
            return Err(Problem::Closed);
        }
        let now = services.clock.now();
        let mut conn = services.conn().await?;
        let link = connect_links::find_open(&mut conn, token, now).await?.ok_or(Problem::Closed)?;
        let locale = people::get(&mut conn, link.person).await?.locale();
        Ok(Self { services, link, locale })
    }

    pub fn setback(&self, words: Words) -> Result<Response, Problem> {
        view::setback(
            &self.locale,
            self.services.link(&format!("connect/{}", self.link.token)),
            words,
        )
    }

    /// Stores an account that has been seen to work, and shows how that went.
    pub async fn connect(&self, account: &Account) -> Result<Response, Problem> {
        let (link, now) = (&self.link, self.services.clock.now());
        let (mut tx, mut person) = self.services.lock(link.person).await?;
        // Again, under the lock: of two requests with one link, only the first gets past here.
        connect_links::find_open(&mut tx, &link.token, now).await?.ok_or(Problem::Closed)?;
        let mut scope = Scope::outside_run(self.services, &mut tx, &mut person, link.thread);
        match actions::connect(&mut scope, account, &link.address).await {
            Ok(resumed) => {
                tx.commit().await?;
                view::done(&self.locale, account, resumed)
            }
            Err(ActionError::Refused(reason) | ActionError::Told(reason)) => self.setback(reason),
            Err(failure) => Err(failure.into()),
        }
    }
}
