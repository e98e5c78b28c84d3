//! The fake's REST API.

use std::collections::HashMap;

use axum::{
    Form, Json, Router,
    body::Body,
    extract::{Query, Request, State},
    http::{StatusCode, header::AUTHORIZATION},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};

use super::{
    ACCOUNT_SID, AUTH_TOKEN, NUMBER, Shared,
    account::{Fault, Record},
    media,
};

/// Smaller than Twilio's pages, so that tests have to turn them.
const MAX_PAGE: usize = 20;
const FULL_PAGE: usize = 1000;

type Parameters = HashMap<String, String>;

pub(super) fn routes() -> Router<Shared> {
    let account = |State(account): State<Shared>| async move {
        let kind = if account.lock().is_trial { "Trial" } else { "Full" };
        Json(json!({ "sid": ACCOUNT_SID, "status": "active", "type": kind }))
    };
    Router::new()
        .route(&path(".json"), get(account))
        .route(&path("/Messages.json"), post(create).get(list))
        .route(&path("/Messages/{sid}/Media.json"), get(media::list))
        .route(&path("/Messages/{sid}/Media/{id}"), get(media::redirect))
        .route(&path("/IncomingPhoneNumbers.json"), get(find_number))
        .route(&path("/IncomingPhoneNumbers/PN1.json"), post(update_number))
        .route("/v3/Indicators/Typing.json", post(typing))
        .fallback(|| async { problem(404, 20404) })
        .layer(middleware::from_fn(authenticate))
}

fn path(rest: &str) -> String {
    format!("/2010-04-01/Accounts/{ACCOUNT_SID}{rest}")
}

pub fn problem(status: u16, code: i32) -> Response {
    problem_saying(status, code, "Twilio's own wording")
}

fn problem_saying(status: u16, code: i32, message: &str) -> Response {
    let body = json!({ "code": code, "message": message, "status": status });
    (StatusCode::from_u16(status).unwrap(), Json(body)).into_response()
}

async fn authenticate(request: Request, next: Next) -> Response {
    let expected = format!("Basic {}", STANDARD.encode(format!("{ACCOUNT_SID}:{AUTH_TOKEN}")));
    if request.headers().get(AUTHORIZATION).is_some_and(|given| *given == *expected) {
        next.run(request).await
    } else {
        problem(401, 20003)
    }
}

async fn create(State(account): State<Shared>, Form(form): Form<Parameters>) -> Response {
    let fault = {
        let mut account = account.lock();
        account.attempts += 1;
        account.faults.pop_front()
    };
    match &fault {
        Some(Fault::Refuse { status, code, message }) => {
            return problem_saying(*status, *code, message);
        }
        Some(Fault::Hold { arrived, released }) => {
            arrived.add_permits(1);
            drop(released.acquire().await);
        }
        Some(Fault::DropReply) | None => {}
    }
    match (account.lock().create(&form), fault) {
        (Err(code), _) => problem(400, code),
        (Ok(_), Some(Fault::DropReply)) => {
            let broken =
                futures::stream::iter([Err::<Vec<u8>, _>(std::io::Error::other("dropped"))]);
            (StatusCode::CREATED, Body::from_stream(broken)).into_response()
        }
        (Ok(record), _) => (StatusCode::CREATED, Json(describe(&record))).into_response(),
    }
}

fn describe(record: &Record) -> Value {
    json!({
        "sid": record.sid,
        "direction": record.direction,
        "from": record.from,
        "to": record.to,
        "body": record.body,
        "status": record.status,
        "error_code": record.error_code,
        "num_media": record.media.len().to_string(),
        "date_created": record.created.to_rfc2822(),
        "date_sent": (record.status != "queued").then(|| record.created.to_rfc2822()),
    })
}

async fn list(State(account): State<Shared>, Query(mut query): Query<Parameters>) -> Response {
    let mut account = account.lock();
    if account.listing_faults > 0 {
        account.listing_faults -= 1;
        return problem(503, 20503);
    }
    let number = |name| query.get(name).map(|value: &String| value.parse::<usize>().unwrap());
    let largest = if account.has_full_pages { FULL_PAGE } else { MAX_PAGE };
    let size = number("PageSize").unwrap_or(50).min(largest);
    let end = number("PageToken").unwrap_or(account.records.len());
    let [to, from, after] = ["To", "From", "DateSent>"].map(|name| query.get(name).cloned());
    let wanted = |record: &Record| {
        let sent_on = || record.created.date_naive().to_string();
        to.as_ref().is_none_or(|to| *to == record.to)
            && from.as_ref().is_none_or(|from| *from == record.from)
            && after.as_ref().is_none_or(|day| record.status != "queued" && sent_on() > *day)
    };
    let newest_first = account.records[..end].iter().enumerate().rev();
    let mut matching: Vec<_> =
        newest_first.filter(|(_, record)| wanted(record)).take(size + 1).collect();
    let next = matching.get(size).map(|(index, _)| {
        query.insert("PageToken".into(), (index + 1).to_string());
        format!("{}?{}", path("/Messages.json"), serde_urlencoded::to_string(&query).unwrap())
    });
    matching.truncate(size);
    let messages: Vec<_> = matching.into_iter().map(|(_, record)| describe(record)).collect();
    Json(json!({ "messages": messages, "next_page_uri": next })).into_response()
}

fn number(account: &Shared) -> Value {
    let sms_url = account.lock().sms_url.clone();
    json!({ "sid": "PN1", "phone_number": NUMBER, "sms_url": sms_url, "sms_application_sid": "" })
}

async fn find_number(
    State(account): State<Shared>,
    Query(query): Query<Parameters>,
) -> Json<Value> {
    let owned = query.get("PhoneNumber").is_none_or(|wanted| wanted == NUMBER);
    Json(json!({ "incoming_phone_numbers": Vec::from_iter(owned.then(|| number(&account))) }))
}

async fn update_number(State(account): State<Shared>, Form(form): Form<Parameters>) -> Json<Value> {
    account.lock().sms_url = form.get("SmsUrl").cloned();
    Json(number(&account))
}

async fn typing(State(account): State<Shared>, Json(request): Json<Parameters>) -> Response {
    let mut account = account.lock();
    let sid = request.get("messageId").cloned().unwrap_or_default();
    let known = account.records.iter().any(|r| r.sid == sid && r.from.starts_with("whatsapp:"));
    if !known || request.get("channel").is_none_or(|channel| channel != "WHATSAPP") {
        return problem(400, 20001);
    }
    account.typing.push(sid);
    Json(json!({ "success": true })).into_response()
}
