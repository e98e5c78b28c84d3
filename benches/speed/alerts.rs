//! A thousand people's alerts and watches: how late the alerts are when all are due at once, and
//! what polling costs while nothing changes.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::{Duration, Instant, SystemTime},
};

use anyhow::{Result, ensure};
use axum::{
    Json, Router,
    extract::{Path, Query, State},
    routing::{get, post},
};
use base64::{Engine, engine::general_purpose::URL_SAFE};
use chrono::{DateTime, SubsecRound, TimeDelta, Utc};
use serde_json::{Value, json};
use textaide::{
    base::config::{Config, Keys},
    connectors::{Credentials, Keyring, Purpose, Vault, accounts},
    engine::people,
};
use tokio::{net::TcpListener, time::sleep};

use crate::{
    phones::{Phones, number},
    report::Report,
    rig::{ADMIN_TOKEN, Database, Rig},
    usage,
};

const PEOPLE: usize = 1000;
const MINUTES_BEFORE: i64 = 30;
/// Time for every calendar to be read once.
const FIRST_ALERT_IN: TimeDelta = TimeDelta::seconds(20);
const WATCHED: Duration = Duration::from_secs(30);
const SLICE: Duration = Duration::from_secs(5);
const PATIENCE: Duration = Duration::from_secs(300);
/// The ids of the mail that each person has, and that has been judged already.
const MAILS: [&str; 3] = ["a1", "a2", "a3"];

/// A Google in which everybody has three old mails, and three meetings ahead.
#[derive(Default)]
struct Google {
    first_meeting: DateTime<Utc>,
    mail_came: DateTime<Utc>,
    polls: usize,
}

type Shared = Arc<Mutex<Google>>;

pub async fn measure(rig: &Rig, report: &mut Report) -> Result<()> {
    let google = Shared::default();
    let url = serve(google.clone()).await?;
    let settings = [
        ("SECRET_KEY", "benchmark-secret-key-0123456789abcdef"),
        ("ADMIN_TOKEN", ADMIN_TOKEN),
        ("GOOGLE_CLIENT_ID", "benchmark"),
        ("GOOGLE_CLIENT_SECRET", "benchmark"),
        ("GOOGLE_BASE_URL", &url),
    ];
    let database = rig.database("alerts").await?;
    let service = rig.serve_with(&database, &settings).await?;
    Phones { rig, service: &service }.enrol(PEOPLE).await?;
    connect(&database, &settings).await?;
    database.settle().await?;
    let model_calls = "select count(*) from model_calls";
    let calls_before = database.count(model_calls).await?;

    let due = Utc::now().trunc_subsecs(0) + FIRST_ALERT_IN;
    google.lock().unwrap().first_meeting = due + TimeDelta::minutes(MINUTES_BEFORE);
    google.lock().unwrap().mail_came = due - TimeDelta::hours(1);
    rig.fakes.traffic().unexpected.clear();
    database.run(&watches()).await?;
    let last = last_alert(rig, &database).await?.duration_since(SystemTime::from(due))?;
    report.time_under("The last of 1,000 event alerts due at once", last, Duration::from_secs(60));
    database.settle().await?;

    let (ours, postgres) = (service.pid(), rig.postgres_pid()?);
    let before = (usage::cpu(ours)?, usage::family_cpu(postgres)?);
    let polls = polls_in_each_slice(&google).await;
    let percent = |used: Duration| used.as_secs_f64() / WATCHED.as_secs_f64() * 100.0;
    let our_share = percent(usage::cpu(ours)? - before.0);
    let its_share = percent(usage::family_cpu(postgres)?.saturating_sub(before.1));

    let figure = format!("{our_share:.2}% of a core");
    report.judge("Polling for 1,000 people", &figure, "under 5%", our_share < 5.0);
    report.note("Postgres beside it", &format!("{its_share:.2}% of a core"));
    let (least, most) = (polls.iter().min().unwrap_or(&0), polls.iter().max().unwrap_or(&0));
    let is_even = *least > 0 && *most <= 2 * least;
    report.judge(
        "Polls in each 5 s",
        &format!("{least} to {most}"),
        "within a factor of 2",
        is_even,
    );
    let calls = database.count(model_calls).await? - calls_before;
    report.judge("Model calls for them", &calls.to_string(), "none", calls == 0);
    let texts = rig.fakes.traffic().unexpected.len();
    ensure!(texts == PEOPLE, "{texts} texts came for {PEOPLE} alerts");
    Ok(())
}

/// Gives everyone an event alert, a watch for important mail and an awaited reply, all due at once.
fn watches() -> String {
    let (now, day) = (Utc::now(), TimeDelta::days(1));
    let sent = json!({"to": "jo@example.net", "subject": "Budget", "message_id": "1@example.com"});
    let reply = json!({"kind": "reply", "after": now - day, "by": now + day, "sent": sent});
    let mails = MAILS.join(",");
    format!(
        r#"update people set quiet_from = null, quiet_until = null;
           insert into watched_mails (person_id, mail_id, fingerprint, seen_at, announced)
           select person_id, 'dropped ' || id || ':' || mail, mail, now(), false
           from accounts, unnest('{{{mails}}}'::text[]) mail;
           insert into watches
               (person_id, thread_id, address, query, untrusted, since, next_at, rule, kind)
           select person_id, threads.id, address, '', false, now() - interval '1 day', now(),
                  rule::jsonb, rule::jsonb ->> 'kind'
           from threads join addresses using (person_id),
                (values ('{{"kind": "important"}}'), ('{reply}'),
                        ('{{"kind": "event", "minutes_before": {MINUTES_BEFORE}}}')) rules (rule)"#
    )
}

async fn connect(database: &Database, settings: &[(&str, &str)]) -> Result<()> {
    let config = Config::from_pairs(settings.iter().copied())?;
    let vault = Vault::new(&Keys::load(&config)?.secret_key);
    let keyring = Keyring::new(vault, Vec::new(), database.pool.clone());
    let (mut tx, now) = (database.pool.begin().await?, Utc::now());
    for seat in 0..PEOPLE {
        let person = people::enrol(&mut tx, &number(seat).parse()?, chrono_tz::UTC, now).await?;
        let credentials = Credentials {
            kind: "google",
            address: format!("person{seat}@example.com"),
            secret: "benchmark".into(),
            servers: Value::Null,
            serves: vec![Purpose::ReadMail, Purpose::Calendar],
        };
        accounts::save(&mut tx, &keyring.seal(person, credentials), now).await?;
    }
    Ok(tx.commit().await?)
}

/// When the last alert reached Twilio. It also waits for the polls that were due with it.
async fn last_alert(rig: &Rig, database: &Database) -> Result<SystemTime> {
    let started = Instant::now();
    let behind = "select count(*) from watches where next_at < now() - interval '2 seconds'";
    while rig.fakes.traffic().unexpected.len() < PEOPLE || database.count(behind).await? > 0 {
        ensure!(started.elapsed() < PATIENCE, "some alerts never arrived");
        sleep(Duration::from_millis(100)).await;
    }
    let traffic = rig.fakes.traffic();
    ensure!(
        traffic.unexpected.iter().all(|(text, _)| text.starts_with("Starts in")),
        "not an alert"
    );
    Ok(traffic.unexpected[PEOPLE - 1].1)
}

async fn polls_in_each_slice(google: &Shared) -> Vec<usize> {
    google.lock().unwrap().polls = 0;
    let mut counts = Vec::new();
    for _ in 0..WATCHED.as_secs() / SLICE.as_secs() {
        sleep(SLICE).await;
        counts.push(std::mem::take(&mut google.lock().unwrap().polls));
    }
    counts
}

async fn serve(google: Shared) -> Result<String> {
    let token = json!({"access_token": "benchmark", "token_type": "Bearer", "expires_in": 3600});
    let calendars = json!({"items": [{"id": "own", "primary": true, "accessRole": "owner"}]});
    let routes = Router::new()
        .route("/token", post(Json(token)))
        .route("/gmail/v1/users/me/messages", get(mail))
        .route("/gmail/v1/users/me/messages/{id}", get(message))
        .route("/calendar/v3/users/me/calendarList", get(Json(calendars)))
        .route("/calendar/v3/calendars/own/events", get(events))
        .with_state(google);
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let url = format!("http://{}", listener.local_addr()?);
    tokio::spawn(axum::serve(listener, routes).into_future());
    Ok(url)
}

async fn mail(
    State(google): State<Shared>,
    Query(query): Query<HashMap<String, String>>,
) -> Json<Value> {
    let mut google = google.lock().unwrap();
    google.polls += 1;
    let after = query["q"].split(' ').find_map(|it| it.strip_prefix("after:")?.parse::<i64>().ok());
    let is_covered = after.is_none_or(|after| after <= google.mail_came.timestamp());
    let found: Vec<_> = MAILS.iter().filter(|_| is_covered).map(|id| json!({"id": id})).collect();
    Json(json!({"messages": found}))
}

/// A personal mail, so that a watch that looked at it again would call the model.
async fn message(State(google): State<Shared>, Path(id): Path<String>) -> Json<Value> {
    let raw = format!(
        "From: sam@example.net\r\nSubject: Lunch\r\nMessage-ID: <{id}@example.net>\r\n\r\nComing?"
    );
    let came = google.lock().unwrap().mail_came.timestamp_millis().to_string();
    Json(json!({"id": id, "internalDate": came, "raw": URL_SAFE.encode(raw)}))
}

async fn events(State(google): State<Shared>) -> Json<Value> {
    let mut google = google.lock().unwrap();
    google.polls += 1;
    let meetings = [0, 2, 4].map(|hours| {
        let start = google.first_meeting + TimeDelta::hours(hours);
        json!({
            "id": format!("meeting{hours}"), "summary": "Review", "location": "Room 4",
            "organizer": {"self": true}, "creator": {"self": true},
            "start": {"dateTime": start}, "end": {"dateTime": start + TimeDelta::hours(1)},
        })
    });
    Json(json!({"items": meetings}))
}
