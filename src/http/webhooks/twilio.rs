//! Texts from Twilio. A 200 means that the text is committed, or was turned away on purpose.

use axum::{
    extract::State,
    http::{StatusCode, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
};

use super::signed::Signed;
use crate::{
    channels::twilio::{self, BadForm},
    http::Shared,
    inbox::{self, Arrival},
    outbox::Part,
};

pub async fn text(State(services): State<Shared>, Signed(form): Signed) -> Response {
    let inbound = match form.inbound() {
        Ok(inbound) => inbound,
        Err(BadForm::NotAPerson) => return twiml(Vec::new()),
        Err(error) => return (StatusCode::BAD_REQUEST, format!("{error}\n")).into_response(),
    };
    match inbox::receive(&services, &inbound, Arrival::Webhook).await {
        Ok(reply) => twiml(reply),
        Err(error) => {
            tracing::error!("cannot accept a text: {error:#}");
            (StatusCode::SERVICE_UNAVAILABLE, "try again\n").into_response()
        }
    }
}

fn twiml(reply: Vec<Part>) -> Response {
    let messages: Vec<_> = reply.into_iter().map(|part| (part.body, None)).collect();
    ([(CONTENT_TYPE, "text/xml; charset=utf-8")], twilio::twiml(&messages)).into_response()
}
