//! Texts and delivery reports from Twilio. A 200 means that it is committed, or was turned away on
//! purpose.

use axum::{
    extract::{Query, State},
    http::{StatusCode, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
};
use serde::Deserialize;

use super::signed::Signed;
use crate::{
    base::PartId,
    channels::twilio::{self, BadForm},
    engine::{
        inbox::{self, Arrival},
        outbox::{self, InlinePart},
    },
    http::Shared,
};

pub async fn text(State(services): State<Shared>, Signed(form): Signed) -> Response {
    let inbound = match form.inbound() {
        Ok(inbound) => inbound,
        Err(BadForm::NotAPerson) => return respond(&services, Vec::new()),
        Err(error) => return bad_request(&error),
    };
    match inbox::receive(&services, &inbound, Arrival::Webhook).await {
        Ok(reply) => respond(&services, reply),
        Err(error) => unavailable("a text", &error),
    }
}

#[derive(Deserialize)]
pub struct About {
    /// Absent where the callback is set on the Messaging Service.
    part: Option<PartId>,
}

pub async fn status(
    State(services): State<Shared>,
    Query(about): Query<About>,
    Signed(form): Signed,
) -> Response {
    let report = match form.report() {
        Ok(report) => report,
        Err(error) => return bad_request(&error),
    };
    match outbox::take_report(&services, about.part, &report).await {
        Ok(()) => respond(&services, Vec::new()),
        Err(error) => unavailable("a delivery report", &error.into()),
    }
}

fn respond(services: &Shared, reply: Vec<InlinePart>) -> Response {
    let callback = |part| services.channels.twilio.as_ref()?.callback(part);
    let messages: Vec<_> = reply.into_iter().map(|part| (part.body, callback(part.id))).collect();
    ([(CONTENT_TYPE, "text/xml; charset=utf-8")], twilio::twiml(&messages)).into_response()
}

fn bad_request(error: &BadForm) -> Response {
    (StatusCode::BAD_REQUEST, format!("{error}\n")).into_response()
}

fn unavailable(what: &str, error: &anyhow::Error) -> Response {
    tracing::error!("cannot accept {what}: {error:#}");
    (StatusCode::SERVICE_UNAVAILABLE, "try again\n").into_response()
}
