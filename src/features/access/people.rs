//! People: inviting them, their limits, and all their data at once.

use std::num::NonZeroU16;

use axum::{
    Json,
    extract::{Path, Query, State},
    http::StatusCode,
};
use chrono_tz::Tz;
use serde::{Deserialize, Deserializer};
use utoipa::ToSchema;

use super::actions;
use crate::{
    base::{self, Address, Text, one_line},
    engine::{self, tool::Scope},
    features::settings,
    http::{
        Shared,
        admin::{
            ApiResult, Change, Endpoint, Listed, Operator, Page, Paging, Problem, Snapshot,
            endpoints,
            rows::{Filter, Person, people},
        },
    },
    when,
};

pub fn all() -> Vec<Endpoint> {
    endpoints![list_people, invite_person, get_person, change_person]
}

/// List people
#[utoipa::path(get, path = "/people", tag = "People", params(Filter, Paging),
    responses((status = 200, description = "Newest first", body = Page<Person>)))]
async fn list_people(
    State(services): State<Shared>,
    Query(filter): Query<Filter>,
    Query(paging): Query<Paging>,
    Snapshot(mut tx): Snapshot,
) -> Listed<Person> {
    let rows = people::list(&mut tx, &filter, paging.window()?, &services).await?;
    Ok(paging.page(rows, |person| person.id))
}

/// Get a person
#[utoipa::path(get, path = "/people/{id}", tag = "People",
    responses((status = 200, description = "The person", body = Person)))]
async fn get_person(
    State(services): State<Shared>,
    Path(id): Path<i64>,
    Snapshot(mut tx): Snapshot,
) -> ApiResult<Json<Person>> {
    Ok(Json(people::get(&mut tx, id.into(), &services).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Invitation {
    #[schema(example = "+12125550100")]
    address: String,
    name: Option<String>,
    /// An IANA name or a city. Left out: `DEFAULT_TIMEZONE`, or a guess from the number.
    zone: Option<String>,
}

/// Invite a person
///
/// They may then text without being in `ALLOWED_SENDERS`. Nothing is sent to them. If the address
/// is already someone's, that person is the one invited. Another name or zone than theirs gets 409.
#[utoipa::path(post, path = "/people", tag = "People", request_body = Invitation, responses(
    (status = 201, description = "A new person", body = Person),
    (status = 200, description = "A person who was already known", body = Person)))]
async fn invite_person(
    operator: Operator,
    Json(invitation): Json<Invitation>,
) -> ApiResult<(StatusCode, Json<Person>)> {
    let services = &operator.services;
    let address: Address = invitation.address.parse()?;
    let guess = services.config.default_timezone.or_else(|| when::guess_zone(address.phone()?));
    let mut tx = services.pool.begin().await?;
    let is_new = engine::people::owner(&mut tx, &address).await?.is_none();
    let now = services.clock.now();
    let id = engine::people::enrol(&mut tx, &address, guess.unwrap_or(Tz::UTC), now).await?;
    engine::people::language::start_invited(&mut tx, &services.config, id, &address, None).await?;

    let mut change = operator.change_in(tx, id).await?;
    let patch = PersonPatch {
        name: invitation.name.map(Some),
        zone: invitation.zone,
        ..Default::default()
    };
    if !is_new && patch.would_rename_or_move(&change.person) {
        let whose = actions::whose(&address, &change.person);
        return Err(Problem::conflict(format!("{whose} To change their name or zone, edit them.")));
    }
    let patch = if is_new { patch } else { PersonPatch::default() };
    let invited = actions::invite(&mut change.scope(), &address).await?;
    let summary = Text::join([invited, patch.apply(&mut change.scope()).await?], " ");
    let status = if is_new { StatusCode::CREATED } else { StatusCode::OK };
    Ok((status, commit(change, "person.invite", summary).await?))
}

/// What to change. The rest stays.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PersonPatch {
    /// Null or empty: they have no name.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<String>)]
    name: Option<Option<String>>,
    /// An IANA name or a city.
    zone: Option<String>,
    /// A blocked person's texts are ignored, and their reminders are held.
    blocked: Option<bool>,
    /// Texts a minute. Null: `RATE_LIMIT_PER_MINUTE`.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<u16>, minimum = 1, maximum = 65535)]
    rate_limit: Option<Option<NonZeroU16>>,
    /// Null: `DAILY_BUDGET_USD`.
    #[serde(default, deserialize_with = "present")]
    #[schema(value_type = Option<f64>, minimum = 0, maximum = 1000000)]
    daily_budget_usd: Option<Option<f64>>,
}

/// Tells a field that is null from one that is left out.
fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(from: D) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

impl PersonPatch {
    fn would_rename_or_move(&self, person: &base::Person) -> bool {
        self.name.as_ref().is_some_and(|name| name.as_deref().map(one_line) != person.name)
            || self.zone.as_deref().is_some_and(|zone| when::find_zone(zone) != Some(person.zone))
    }

    async fn apply(self, scope: &mut Scope<'_>) -> ApiResult<Text> {
        let mut receipts = Vec::new();
        if let Some(name) = self.name {
            receipts.push(match name.filter(|name| !name.trim().is_empty()) {
                Some(name) => settings::set_name(scope, &name).await?,
                None => settings::remove_name(scope).await?,
            });
        }
        if let Some(zone) = self.zone {
            let unknown = || Problem::invalid("That is no zone or city that Textaide knows.");
            let zone = when::find_zone(&zone).ok_or_else(unknown)?;
            receipts.push(settings::set(scope, zone).await?);
        }
        if let Some(blocked) = self.blocked {
            receipts.push(actions::set_blocked(scope, blocked).await?);
        }
        if let Some(limit) = self.rate_limit {
            receipts.push(actions::set_rate_limit(scope, limit).await?);
        }
        if let Some(dollars) = self.daily_budget_usd {
            receipts.push(actions::set_budget(scope, dollars).await?);
        }
        Ok(Text::join(receipts, " "))
    }
}

/// Change, limit or block a person
#[utoipa::path(patch, path = "/people/{id}", tag = "People", request_body = PersonPatch,
    responses((status = 200, description = "The person as they now are", body = Person)))]
async fn change_person(
    operator: Operator,
    Path(id): Path<i64>,
    Json(patch): Json<PersonPatch>,
) -> ApiResult<Json<Person>> {
    let mut change = operator.change(id).await?;
    let summary = patch.apply(&mut change.scope()).await?;
    commit(change, "person.change", summary).await
}

/// Commits a change, and answers with the person as it left them.
pub(super) async fn commit(
    mut change: Change<'_>,
    action: &str,
    summary: Text,
) -> ApiResult<Json<Person>> {
    let person = people::get(&mut change.tx, change.person.id, &change.operator.services).await?;
    if !summary.body.is_empty() {
        change.commit(action, &summary.body).await?;
    }
    Ok(Json(person))
}
