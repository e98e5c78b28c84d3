//! `/p/{token}`. The token is the only credential, and GET changes nothing, since messaging apps
//! fetch a link to preview it.

mod link;
mod state;

use axum::{
    Form, Router,
    extract::{Path, Query, State, rejection::FormRejection},
    http::{HeaderMap, StatusCode},
    middleware::map_response,
    response::{IntoResponse, Response},
    routing::get,
};
use serde::Deserialize;

use self::link::Opened;
use super::{
    answer,
    generated::Sandbox,
    store::{self, GENERATED},
};
use crate::{
    base::{Text, locale::Formatted},
    engine::{Services, tool::ActionError},
    http::{
        BODY_LIMIT, Shared,
        page::{Feedback, PRIVATE_HEADERS, Problem, Rejection, Submission},
    },
};

pub fn routes() -> Router<Shared> {
    Router::new()
        .route("/p/{token}", get(show).post(submit))
        .route("/p/{token}/preview", get(preview))
        .route("/p/{token}/state", get(state::load).put(state::save))
        .route_layer(map_response(link::explain))
        .route_layer(map_response(async |response: Response| (PRIVATE_HEADERS, response)))
}

#[derive(Deserialize)]
struct Search {
    #[serde(default)]
    q: String,
    #[serde(default)]
    refresh: bool,
}

async fn show(
    State(services): State<Shared>,
    Path(token): Path<String>,
    Query(search): Query<Search>,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    let opened = Opened::read(&services, &token).await?;
    Ok(draw(&services, &opened, &search, &headers, &Feedback::None).await?)
}

/// Answers with the page as it now is, and what became of the form. A change that has been
/// applied is not applied again.
async fn submit(
    State(services): State<Shared>,
    Path(token): Path<String>,
    Query(search): Query<Search>,
    headers: HeaderMap,
    form: Result<Form<Submission>, FormRejection>,
) -> Result<Response, Problem> {
    let (mut tx, mut opened) = Opened::lock(&services, &token).await?;
    let form = match form {
        Ok(Form(form)) => form,
        Err(fault) => {
            let words = phrase!(pages_form_too_large, most = Formatted::Whole(BODY_LIMIT as i64));
            return Ok((fault.status(), words.in_locale(&opened.person.locale())).into_response());
        }
    };
    let (page, mut scope) = opened.scope(&services, &mut tx);
    let is_repeat = !store::claim_change(scope.conn, page.id, form.change, scope.now).await?;
    let outcome = match services.site().live_page(&page.kind) {
        Some(_) if is_repeat => Ok(Text::trusted(phrase!(pages_form_saved))),
        Some(live) => live.submit(&mut scope, &page.address, &form).await,
        None => Err(Rejection::not_offered()),
    };
    match outcome {
        Ok(_) => tx.commit().await?,
        Err(_) => tx.rollback().await?,
    }
    let (status, feedback) = match outcome {
        Ok(receipt) => (StatusCode::OK, Feedback::Done(receipt)),
        Err(Rejection::Stale) => (StatusCode::CONFLICT, Feedback::Stale(form)),
        Err(Rejection::Action(ActionError::Refused(reason) | ActionError::Told(reason))) => {
            (StatusCode::UNPROCESSABLE_ENTITY, Feedback::Refused(form, reason))
        }
        Err(Rejection::Action(failure)) => return Err(failure.into()),
    };
    Ok((status, draw(&services, &opened, &search, &headers, &feedback).await?).into_response())
}

async fn draw(
    services: &Services,
    opened @ Opened { page, person }: &Opened,
    search: &Search,
    headers: &HeaderMap,
    feedback: &Feedback,
) -> anyhow::Result<Response> {
    Ok(match services.site().live_page(&page.kind) {
        Some(live) => {
            let visit = opened.visit(services, &search.q, search.refresh, feedback);
            live.show(&visit).await?.of_page(page.id.0).respond(headers)?
        }
        None if page.kind == GENERATED => Sandbox::around(page, &person.locale())?.into_response(),
        None => answer::show(page, &person.locale())?.into_response(),
    })
}

#[derive(Deserialize)]
struct Phrase {
    when: String,
    /// What is being changed.
    entry: Option<i64>,
}

async fn preview(
    State(services): State<Shared>,
    Path(token): Path<String>,
    Query(Phrase { when, entry }): Query<Phrase>,
) -> Result<(StatusCode, String), Problem> {
    let opened = Opened::read(&services, &token).await?;
    let live = services.site().live_page(&opened.page.kind).ok_or(Problem::Closed)?;
    let visit = opened.visit(&services, "", false, &Feedback::None);
    let locale = visit.person.locale();
    match live.preview(&visit, &when, entry).await {
        Ok(words) => Ok((StatusCode::OK, words.ok_or(Problem::Closed)?.in_locale(&locale))),
        Err(ActionError::Refused(reason) | ActionError::Told(reason)) => {
            Ok((StatusCode::UNPROCESSABLE_ENTITY, reason.in_locale(&locale)))
        }
        Err(failure) => Err(failure.into()),
    }
}
