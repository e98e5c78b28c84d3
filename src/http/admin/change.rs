//! The one way in which a handler changes anything: a transaction that can commit only together
//! with its entry in the audit log.

use std::net::IpAddr;

use axum::{
    extract::FromRequestParts,
    http::{StatusCode, request::Parts},
};

use super::{
    problem::{ApiResult, Problem},
    rows::{NewEntry, audit},
};
use crate::{
    base::{Address, Person, PersonId, ThreadId},
    db::Transaction,
    engine::{
        conversation::threads,
        people::{Locked, addresses},
        tool::Scope,
    },
    http::Shared,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Via {
    Token,
    Console,
}

/// The caller that the gate authenticated.
#[derive(Clone)]
pub struct Operator {
    pub services: Shared,
    pub via: Via,
    pub client: IpAddr,
    pub request_id: Option<String>,
}

impl FromRequestParts<Shared> for Operator {
    type Rejection = StatusCode;

    async fn from_request_parts(parts: &mut Parts, _: &Shared) -> Result<Self, StatusCode> {
        parts.extensions.remove().ok_or(StatusCode::UNAUTHORIZED)
    }
}

impl Operator {
    /// Begins a change to one person's data.
    pub async fn change(&self, person: i64) -> ApiResult<Change<'_>> {
        self.change_in(self.services.pool.begin().await?, person.into()).await
    }

    /// Begins a change to something that may belong to one of the person's threads.
    pub async fn change_of(&self, person: i64, thread: Option<i64>) -> ApiResult<Change<'_>> {
        let change = self.change(person).await?;
        Ok(Change { thread: thread.map_or(change.thread, ThreadId), ..change })
    }

    pub async fn change_in(&self, tx: Transaction, person: PersonId) -> ApiResult<Change<'_>> {
        let (mut tx, person) = Locked::person(tx, person).await?;
        let thread = threads::main(&mut tx, person.id).await?;
        Ok(Change { operator: self, tx, person, thread })
    }

    /// Commits `tx` together with an entry in the audit log.
    pub async fn commit(
        &self,
        tx: impl Into<Transaction>,
        person: Option<PersonId>,
        action: &str,
        summary: &str,
    ) -> ApiResult<()> {
        let mut tx = tx.into();
        let entry = NewEntry {
            person,
            action,
            summary,
            via: match self.via {
                Via::Token => "token",
                Via::Console => "console",
            },
            client: &self.client.to_canonical().to_string(),
            request_id: self.request_id.as_deref(),
            now: self.services.clock.now(),
        };
        audit::insert(&mut tx, &entry).await?;
        Ok(tx.commit().await?)
    }
}

/// A transaction that has locked `person`. Dropping it changes nothing.
pub struct Change<'a> {
    pub operator: &'a Operator,
    pub tx: Locked,
    pub person: Person,
    /// Where the change is recorded for "undo".
    pub thread: ThreadId,
}

impl Change<'_> {
    pub fn scope(&mut self) -> Scope<'_> {
        Scope::outside_run(&self.operator.services, &mut self.tx, &mut self.person, self.thread)
    }

    /// `wanted` if it is the person's, or with none the address that they last texted from.
    pub async fn address(&mut self, wanted: Option<&str>) -> ApiResult<Address> {
        let wanted: Option<Address> = wanted.map(str::parse).transpose()?;
        let theirs = addresses::of(&mut self.tx, self.person.id).await?.into_iter();
        let found = theirs
            .map(|known| known.address)
            .find(|it| wanted.as_ref().is_none_or(|wanted| wanted == it));
        found.ok_or_else(|| Problem::invalid("That is not one of this person's addresses."))
    }

    pub fn ensure_not_blocked(&self) -> ApiResult<()> {
        match self.person.blocked {
            true => Err(Problem::conflict("This person is blocked.")),
            false => Ok(()),
        }
    }

    /// Refuses to queue what is known not to arrive.
    pub async fn ensure_reachable(&mut self, to: &Address) -> ApiResult<()> {
        self.ensure_not_blocked()?;
        let theirs = addresses::of(&mut self.tx, self.person.id).await?;
        match theirs.iter().any(|it| it.address == *to && it.opted_out) {
            true => Err(Problem::conflict(format!(
                "{to} has opted out, so nothing can be sent there. Only they can opt in again."
            ))),
            false => Ok(()),
        }
    }

    pub async fn commit(self, action: &str, summary: &str) -> ApiResult<()> {
        self.operator.commit(self.tx, Some(self.person.id), action, summary).await
    }
}
