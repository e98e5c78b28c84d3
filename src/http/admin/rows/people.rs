//! People with their addresses and limits, newest first.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use utoipa::{IntoParams, ToSchema};

use crate::{
    base::{Money, PersonId},
    db::Conn,
    engine::{Services, budget},
    http::admin::{paging::Window, search},
};

#[derive(Serialize, ToSchema)]
pub struct Person {
    pub id: i64,
    pub name: Option<String>,
    pub zone: String,
    /// False while the zone is only a guess.
    pub zone_stated: bool,
    /// The language that they are written to in, such as `es`. Null until it is known.
    pub language: Option<String>,
    pub blocked: bool,
    /// Blocked, or neither listed nor invited. Their reminders, tasks and watches wait meanwhile.
    pub held: bool,
    /// Texts a minute. Null: `RATE_LIMIT_PER_MINUTE`.
    pub rate_limit: Option<i32>,
    /// Null: `DAILY_BUDGET_USD`.
    pub daily_budget_usd: Option<f64>,
    /// In this UTC day.
    pub spent_today_usd: f64,
    /// Their `daily_budget_usd`, or else the default.
    pub daily_cap_usd: f64,
    /// The cap that stops their model calls: `person` for their own, `total` for the one that
    /// everyone shares. Null while there is room under both.
    pub cap_reached: Option<String>,
    /// When the day's spending next starts from 0.
    pub cap_renews_at: DateTime<Utc>,
    /// The one last heard from comes first.
    #[schema(value_type = Vec<PersonAddress>)]
    pub addresses: Json<Vec<PersonAddress>>,
    pub created_at: DateTime<Utc>,
}

#[derive(Serialize, Deserialize, ToSchema)]
#[schema(as = Contact)]
pub struct PersonAddress {
    pub address: String,
    /// May text without being in `ALLOWED_SENDERS`.
    pub invited: bool,
    pub last_heard_at: Option<DateTime<Utc>>,
    /// When they texted STOP. Nothing is sent here until they text START.
    pub opted_out_at: Option<DateTime<Utc>>,
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Filter {
    #[serde(skip)]
    id: Option<i64>,
    /// Parts of a name, with or without accents, or part of an address. A phone number may be written
    /// in any usual way.
    pub q: Option<String>,
    pub blocked: Option<bool>,
    /// Whether they have used up their own daily cap.
    pub capped: Option<bool>,
}

pub async fn list(
    conn: &mut Conn,
    filter: &Filter,
    window: Window<i64>,
    services: &Services,
) -> sqlx::Result<Vec<Person>> {
    let (settings, now) = (&services.config.budgets, services.clock.now());
    let Money(usual_cap) = settings.daily;
    let are_all_capped = budget::is_shared_cap_reached(conn, settings, now.date_naive()).await?;
    let typed = filter.q.as_deref().map(str::trim);
    let name_patterns = search::name_patterns(typed.unwrap_or_default());
    // As in the budget's rules, money that is held for a call that never ended counts as spent.
    sqlx::query_as!(
        Person,
        r#"select id, name, zone, zone_stated, language, blocked, held, rate_limit, created_at,
                  daily_budget / 1e6::float8 as daily_budget_usd,
                  spent / 1e6::float8 as "spent_today_usd!", cap / 1e6::float8 as "daily_cap_usd!",
                  case when spent + stranded >= cap then 'person' when $9::bool then 'total' end
                      as cap_reached,
                  $10::timestamptz as "cap_renews_at!",
                  (select coalesce(jsonb_agg(it order by last_heard_at desc nulls last, address), '[]')
                   from addresses it where person_id = people.id) as "addresses!: _"
           from people, lateral (
               select coalesce(daily_budget, $8::bigint) as cap, coalesce(sum(cost), 0) as spent,
                      case when max(held_until) > now() then 0 else greatest(sum(usage.held), 0) end
                          as stranded
               from usage where person_id = people.id and day = $6) today
           where ($1::bigint is null or id = $1) and ($2::bool is null or blocked = $2)
             and ($3::text is null
                  or regexp_replace(normalize(name, nfd), '[\u0300-\u036f]', '', 'g')
                      ~* all($12::text[])
                  or id in (select person_id from addresses
                            where strpos(address, lower($3)) > 0 or strpos(address, $7::text) > 0))
             and ($11::bool is null or $11 = (spent + stranded >= cap))
             and ($4::bigint is null or id < $4)
           order by id desc limit $5"#,
        filter.id,
        filter.blocked,
        typed,
        window.after,
        window.limit,
        now.date_naive(),
        typed.and_then(search::digits),
        usual_cap,
        are_all_capped,
        budget::renewal(now),
        filter.capped,
        name_patterns.as_slice(),
    )
    .fetch_all(conn)
    .await
}

pub async fn get(conn: &mut Conn, id: PersonId, services: &Services) -> sqlx::Result<Person> {
    let filter = Filter { id: Some(id.0), ..Filter::default() };
    list(conn, &filter, Window::ONE, services).await?.pop().ok_or(sqlx::Error::RowNotFound)
}

/// What to call each of `ids`: their name, or else an address.
pub async fn labels(conn: &mut Conn, ids: &[i64]) -> sqlx::Result<Vec<(i64, Option<String>)>> {
    sqlx::query!(
        "select id, coalesce(name, (select min(address) from addresses where person_id = id)) as label
         from people where id = any($1)",
        ids
    )
    .map(|row| (row.id, row.label))
    .fetch_all(conn)
    .await
}
