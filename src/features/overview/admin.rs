//! The figures behind the console's charts.

use std::collections::BTreeMap;

use axum::{
    Json,
    extract::{Query, State},
};
use chrono::{DateTime, Days, DurationRound, NaiveDate, TimeDelta, Utc};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::store::{self, Count, Present};
use crate::{
    engine::budget,
    http::{
        Shared,
        admin::{ApiResult, Endpoint, Snapshot, endpoints},
    },
};

const SPENDING_SPAN: Days = Days::new(29);

pub fn all() -> Vec<Endpoint> {
    endpoints![get_overview]
}

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Range {
    #[default]
    Day,
    Week,
    Month,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Asked {
    /// `day` (the default) gives 24 hours, `week` 28 periods of 6 hours, and `month` 30 UTC days.
    #[serde(default)]
    #[param(inline)]
    range: Range,
}

#[derive(Serialize, ToSchema)]
struct Overview {
    /// The whole range.
    total: Period,
    /// Oldest first. The last is still going on.
    periods: Vec<Period>,
    /// The last 30 UTC days, oldest first.
    spending: Vec<DaySpent>,
    /// `TOTAL_DAILY_BUDGET_USD`.
    daily_cap_usd: f64,
    /// Whether that is used up. What people spend beyond their own caps does not count toward it.
    cap_reached: bool,
    /// When the day's spending next starts from 0.
    cap_renews_at: DateTime<Utc>,
    now: Present,
}

#[derive(Serialize, ToSchema)]
struct Period {
    start: DateTime<Utc>,
    received: i64,
    sent: i64,
    failed_runs: i64,
    /// Parts that failed, and that no later try stands in for.
    lost_texts: i64,
    /// The median time from accepting a text to storing its answer, to within 10%.
    p50_ms: Option<i64>,
    p95_ms: Option<i64>,
}

#[derive(Serialize, ToSchema)]
struct DaySpent {
    day: NaiveDate,
    cost_usd: f64,
}

/// Get texts, latency, failures and spending over time
#[utoipa::path(get, path = "/overview", tag = "Service", params(Asked),
    responses((status = 200, description = "The figures", body = Overview)))]
async fn get_overview(
    State(services): State<Shared>,
    Query(asked): Query<Asked>,
    Snapshot(mut tx): Snapshot,
) -> ApiResult<Json<Overview>> {
    let (periods, hours) = match asked.range {
        Range::Day => (24, 1),
        Range::Week => (28, 6),
        Range::Month => (30, 24),
    };
    let (now, length) = (services.clock.now(), TimeDelta::hours(hours.into()));
    let since = now.duration_trunc(length).unwrap_or(now) - length * (periods - 1);
    let mut counts = store::counts(&mut tx, since, hours).await?;
    counts.retain(|count| count.period < periods);
    let period = |n| Period::of(since + length * n, counts.iter().filter(move |it| it.period == n));
    let today = now.date_naive();
    let spending = store::spending(&mut tx, today - SPENDING_SPAN, today).await?.into_iter();
    Ok(Json(Overview {
        total: Period::of(since, counts.iter()),
        periods: (0..periods).map(period).collect(),
        spending: spending.map(|(day, cost)| DaySpent { day, cost_usd: cost.dollars() }).collect(),
        daily_cap_usd: services.config.budgets.total_daily.dollars(),
        cap_reached: budget::is_shared_cap_reached(&mut tx, &services.config.budgets, today)
            .await?,
        cap_renews_at: budget::renewal(now),
        now: store::present(&mut tx).await?,
    }))
}

impl Period {
    fn of<'a>(start: DateTime<Utc>, counts: impl Iterator<Item = &'a Count> + Clone) -> Self {
        let of = |measure| counts.clone().filter(move |count| count.measure == measure);
        let sum = |measure| of(measure).map(|it| it.count).sum();
        let mut bands = BTreeMap::new();
        for answered in of("answered") {
            *bands.entry(answered.band).or_default() += answered.count;
        }
        Self {
            start,
            received: sum("received"),
            sent: sum("sent"),
            failed_runs: sum("failed"),
            lost_texts: sum("lost"),
            p50_ms: percentile(&bands, 50),
            p95_ms: percentile(&bands, 95),
        }
    }
}

/// `bands` counts the answers that took about 2 ^ (band / 4) milliseconds.
fn percentile(bands: &BTreeMap<i32, i64>, percent: i64) -> Option<i64> {
    let (total, mut so_far): (i64, i64) = (bands.values().sum(), 0);
    let (&band, _) = bands.iter().find(|&(_, count)| {
        so_far += count;
        so_far * 100 >= total * percent
    })?;
    Some((f64::from(band) / 4.0).exp2().round() as i64)
}
