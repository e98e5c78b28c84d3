//! The OpenAPI document. Routes and document are made from the same list of handlers, so neither
//! can hold what the other lacks.

use axum::{Json, extract::State};
use utoipa::{
    OpenApi,
    openapi::{
        self, Content, Ref, ResponseBuilder,
        security::{Http, HttpAuthScheme, SecurityScheme},
    },
};
use utoipa_axum::router::OpenApiRouter;

use super::{
    API_ROOT,
    problem::{self, Problem},
};
use crate::http::Shared;

const ERRORS: [(&str, &str); 4] = [
    ("401", "The token is missing or wrong."),
    ("429", "Too many wrong tokens came from this client."),
    ("4XX", "The request was refused, and nothing was changed."),
    ("503", "The database is not answering."),
];

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Textaide admin API",
        description = "Lists are `{\"items\", \"next\"}`: pass `next` as `cursor` for the next \
                       page. Errors are RFC 9457 problem documents. Every change is written to \
                       the audit log."
    ),
    security(("token" = [])),
    components(schemas(Problem))
)]
struct Frame;

/// Built for each request, as those are rare and it is large.
pub async fn serve(State(services): State<Shared>) -> Json<openapi::OpenApi> {
    let described =
        services.site().endpoints().fold(OpenApiRouter::new(), |all, it| it.describe(all));
    let mut document =
        OpenApiRouter::with_openapi(Frame::openapi()).nest(API_ROOT, described).into_openapi();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("token", bearer);
    add_errors(&mut document);
    Json(document)
}

fn add_errors(document: &mut openapi::OpenApi) {
    let operations = document.paths.paths.values_mut().flat_map(|path| {
        [&mut path.get, &mut path.post, &mut path.put, &mut path.patch, &mut path.delete]
    });
    for operation in operations.flatten() {
        for (status, meaning) in ERRORS {
            let content = Content::new(Some(Ref::from_schema_name("Problem")));
            let error =
                ResponseBuilder::new().description(meaning).content(problem::MEDIA_TYPE, content);
            operation.responses.responses.insert(status.into(), error.build().into());
        }
    }
}
