//! What has been used and spent.

use std::{cmp::Reverse, collections::HashMap};

use axum::extract::{Query, State};
use chrono::{Days, NaiveDate};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{
    base::{Money, PersonId},
    engine::budget::{By, usage},
    http::{
        Shared,
        admin::{
            endpoint::{Endpoint, endpoints},
            paging::{Listed, Page, Paging},
            problem::Problem,
            rows::people,
            snapshot::Snapshot,
        },
    },
};

const USUAL_SPAN: Days = Days::new(29);

pub fn all() -> Vec<Endpoint> {
    endpoints![list_usage]
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Grouping {
    #[default]
    Day,
    Person,
    Agent,
    Model,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Filter {
    /// Left out: `day`.
    #[serde(default)]
    #[param(inline)]
    by: Grouping,
    person: Option<i64>,
    /// Searches are listed under `web-search`.
    agent: Option<String>,
    /// The first UTC day. Left out: 29 days before `to`.
    from: Option<NaiveDate>,
    /// The last UTC day. Left out: today.
    to: Option<NaiveDate>,
}

#[derive(Serialize, ToSchema)]
struct Usage {
    /// The date, the person's id, the agent or the model. For the last two, texts have an empty key.
    key: String,
    /// By person: their name, or else an address.
    name: Option<String>,
    calls: i64,
    failed_calls: i64,
    /// Those read from the cache and written to it excluded.
    input_tokens: i64,
    output_tokens: i64,
    cache_read_tokens: i64,
    cache_write_tokens: i64,
    sms_segments: i64,
    cost_usd: f64,
}

/// Sum up tokens, SMS segments and cost
#[utoipa::path(get, path = "/usage", tag = "Service", params(Filter, Paging), responses(
    (status = 200, description = "Days in order, and otherwise the dearest first", body = Page<Usage>)))]
async fn list_usage(
    State(services): State<Shared>,
    Query(filter): Query<Filter>,
    Query(paging): Query<Paging>,
    Snapshot(mut tx): Snapshot,
) -> Listed<Usage> {
    let last = filter.to.unwrap_or(services.clock.now().date_naive());
    let first = filter.from.or(last.checked_sub_days(USUAL_SPAN)).unwrap_or(last);
    if first > last {
        return Err(Problem::invalid("`from` is after `to`."));
    }
    let by = match filter.by {
        Grouping::Day => By::Day,
        Grouping::Person => By::Person,
        Grouping::Agent => By::Agent,
        Grouping::Model => By::Model,
    };
    let order = |dollars, key: &str| {
        let cost = if by == By::Day { Money(0) } else { Money::from_dollars(dollars) };
        (Reverse(cost), key.to_owned())
    };
    let (person, agent) = (filter.person.map(PersonId), filter.agent.as_deref());
    let sums = usage::of_agent(&mut tx, by, person, agent, first, last).await?;
    let mut rows =
        paging.pick(sums.into_iter().map(Usage::from), |it| order(it.cost_usd, &it.key))?;
    if by == By::Person {
        let ids: Vec<i64> = rows.iter().filter_map(|row| row.key.parse().ok()).collect();
        let mut names: HashMap<_, _> = people::labels(&mut tx, &ids).await?.into_iter().collect();
        for row in &mut rows {
            row.name = row.key.parse().ok().and_then(|id: i64| names.remove(&id)?);
        }
    }
    Ok(paging.page(rows, |it| order(it.cost_usd, &it.key)))
}

impl From<usage::Usage> for Usage {
    fn from(sum: usage::Usage) -> Self {
        Self {
            key: sum.key,
            name: None,
            calls: sum.calls,
            failed_calls: sum.failures,
            input_tokens: sum.input_tokens,
            output_tokens: sum.output_tokens,
            cache_read_tokens: sum.cache_read_tokens,
            cache_write_tokens: sum.cache_write_tokens,
            sms_segments: sum.segments,
            cost_usd: sum.cost.dollars(),
        }
    }
}
