//! A request that came with an open link, and the one way in which it can use the link up.

use axum::{
    http::StatusCode,
    response::{IntoResponse, Response},
};

use super::view;
use crate::{
    base::could_be_token,
    connectors::Account,
    engine::{
        Services, people,
        tool::{ActionError, Scope},
    },
    features::accounts::{
        actions,
        connect_links::{self, Link},
    },
};

pub struct Visit<'a> {
    pub services: &'a Services,
    pub link: Link,
}

pub enum Problem {
    /// The same for a link that expired, was used or never was.
    Closed,
    Failed(anyhow::Error),
}

impl<'a> Visit<'a> {
    pub async fn open(services: &'a Services, token: &str) -> Result<Self, Problem> {
        if !could_be_token(token) {
            return Err(Problem::Closed);
        }
        let now = services.clock.now();
        let link = connect_links::find_open(&mut *services.conn().await?, token, now).await?;
        Ok(Self { services, link: link.ok_or(Problem::Closed)? })
    }

    /// Stores an account that has been seen to work, and shows how that went.
    pub async fn connect(&self, account: &Account) -> Result<Response, Problem> {
        let (link, now) = (&self.link, self.services.clock.now());
        let mut tx = self.services.pool.begin().await?;
        let mut person = people::lock(&mut tx, link.person).await?;
        // Again, under the lock: of two requests with one link, only the first gets past here.
        connect_links::find_open(&mut tx, &link.token, now).await?.ok_or(Problem::Closed)?;
        let mut scope =
            Scope::outside_run(&self.services.config, &mut tx, &mut person, link.thread, now);
        match actions::connect(&mut scope, account, &link.address).await {
            Ok(resumed) => {
                tx.commit().await?;
                view::done(account, resumed)
            }
            Err(ActionError::Refused(reason) | ActionError::TooCostly(reason)) => {
                view::setback(self, &reason)
            }
            Err(failure) => Err(failure.into()),
        }
    }
}

impl<E: Into<anyhow::Error>> From<E> for Problem {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let page = match self {
            Self::Closed => view::closed(),
            Self::Failed(error) => {
                tracing::error!("the connect page failed: {error:#}");
                view::failed()
            }
        };
        page.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
    }
}
