//! `/p/{token}`. The token is the only credential, and GET changes nothing, since messaging apps
//! fetch a link to preview it.

mod link;
mod state;

use axum::{
    Form, Router,
    extract::{Path, Query, State, rejection::FormRejection},
    http::StatusCode,
    middleware::map_response,
    response::{IntoResponse, Response},
    routing::get,
};
use serde::Deserialize;

use self::link::{Opened, Problem};
use super::{answer, generated::Sandbox, store::PageKind};
use crate::{
    base::ReminderId,
    connectors::{accounts, calendar::Agenda},
    engine::{Services, tool::ActionError},
    features::{calendar, lists, memory, reminders},
    http::{
        BODY_LIMIT, Shared,
        page::{Feedback, PRIVATE_HEADERS, Rejection, Submission, live},
    },
};

pub fn routes() -> Router<Shared> {
    Router::new()
        .route("/p/{token}", get(show).post(submit))
        .route("/p/{token}/preview", get(preview))
        .route("/p/{token}/state", get(state::load).put(state::save))
        .route_layer(map_response(async |response: Response| (PRIVATE_HEADERS, response)))
}

#[derive(Deserialize)]
struct Search {
    #[serde(default)]
    q: String,
}

async fn show(
    State(services): State<Shared>,
    Path(token): Path<String>,
    Query(search): Query<Search>,
) -> Result<Response, Problem> {
    let opened = Opened::read(&services, &token).await?;
    Ok(draw(&services, &opened, &search, &Feedback::None).await?)
}

/// Answers with the page as it now is, and what became of the form.
async fn submit(
    State(services): State<Shared>,
    Path(token): Path<String>,
    Query(search): Query<Search>,
    form: Result<Form<Submission>, FormRejection>,
) -> Result<Response, Problem> {
    let (mut tx, mut opened) = Opened::lock(&services, &token).await?;
    let form = match form {
        Ok(Form(form)) => form,
        Err(fault) => {
            let words = format!("That was not saved. A form holds at most {BODY_LIMIT} bytes.");
            return Ok((fault.status(), words).into_response());
        }
    };
    let (page, mut scope) = opened.scope(&services, &mut tx);
    let outcome = live::submit(&mut scope, page, &form).await;
    match outcome {
        Ok(_) => tx.commit().await?,
        Err(_) => tx.rollback().await?,
    }
    let (status, feedback) = match outcome {
        Ok(receipt) => (StatusCode::OK, Feedback::Done(receipt)),
        Err(Rejection::Stale) => (StatusCode::CONFLICT, Feedback::Stale(form)),
        Err(Rejection::Action(ActionError::Refused(reason) | ActionError::TooCostly(reason))) => {
            (StatusCode::UNPROCESSABLE_ENTITY, Feedback::Refused(form, reason))
        }
        Err(Rejection::Action(failure)) => return Err(failure.into()),
    };
    Ok((status, draw(&services, &opened, &search, &feedback).await?).into_response())
}

async fn draw(
    services: &Services,
    Opened { page, person }: &Opened,
    search: &Search,
    feedback: &Feedback,
) -> anyhow::Result<Response> {
    let document = match page.kind {
        PageKind::Generated => return Ok(Sandbox::around(page)?.into_response()),
        PageKind::Answer => answer::show(page)?,
        PageKind::Reminders => {
            reminders::show(&mut *services.conn().await?, person, feedback).await?
        }
        PageKind::Lists => lists::show(&mut *services.conn().await?, person.id, feedback).await?,
        PageKind::Memory => {
            memory::show(&mut *services.conn().await?, page, &search.q, feedback).await?
        }
        PageKind::Agenda => {
            let now = services.clock.now();
            let accounts = accounts::of_person(&mut *services.conn().await?, person.id).await?;
            let window = calendar::window(now, person.zone);
            let agenda = Agenda::read(&services.keyring, &accounts, &window).await;
            calendar::show(&mut *services.conn().await?, person, now, agenda).await?
        }
    };
    Ok(document.into_response())
}

#[derive(Deserialize)]
struct Phrase {
    when: String,
    /// The reminder that is being changed.
    entry: Option<ReminderId>,
}

async fn preview(
    State(services): State<Shared>,
    Path(token): Path<String>,
    Query(Phrase { when, entry }): Query<Phrase>,
) -> Result<(StatusCode, String), Problem> {
    let Opened { person, .. } = Opened::read(&services, &token).await?.of(PageKind::Reminders)?;
    let (mut conn, now) = (services.conn().await?, services.clock.now());
    match reminders::preview(&mut conn, &person, now, &when, entry).await {
        Ok(times) => Ok((StatusCode::OK, times)),
        Err(ActionError::Refused(reason) | ActionError::TooCostly(reason)) => {
            Ok((StatusCode::UNPROCESSABLE_ENTITY, reason))
        }
        Err(failure) => Err(failure.into()),
    }
}
