//! The console's files, which hold no data: everything on screen comes through the API.
//!
//! Its policy loads nothing from elsewhere, and makes the browser refuse any string as markup, so
//! people's text can only ever be text.

use std::sync::Arc;

use axum::{
    Router,
    extract::{Path, State},
    http::{
        StatusCode,
        header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE},
    },
    response::{Html, IntoResponse, Redirect, Response},
    routing::get,
};

use crate::http::Shared;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
                      connect-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'";
/// Swagger UI writes markup from strings, so this is for the console alone.
const NO_MARKUP: &str = "require-trusted-types-for 'script'; trusted-types 'none'";

macro_rules! files {
    ($($name:literal),+ $(,)?) => {
        &[$(($name, include_str!($name))),+]
    };
}

const FILES: &[(&str, &str)] = files![
    "additions.js",
    "api.js",
    "attempts.js",
    "bodies.js",
    "chart.js",
    "chat.js",
    "clicks.js",
    "dialogs.js",
    "docs.js",
    "dom.js",
    "drafts.js",
    "format.js",
    "icon.svg",
    "main.js",
    "picker.js",
    "sections.js",
    "timeline.js",
    "widgets.js",
    "screens/conversations.js",
    "screens/overview.js",
    "screens/people.js",
    "screens/person.js",
    "screens/runs.js",
    "screens/simulator.js",
    "screens/spending.js",
    "screens/system.js",
    "styles/attempts.css",
    "styles/base.css",
    "styles/charts.css",
    "styles/chat.css",
    "styles/widgets.css",
];

/// Every link in these pages is relative, so they work under a proxy's prefix.
pub fn routes() -> Router<Shared> {
    let page = |html, policy: String| get(([(CONTENT_SECURITY_POLICY, policy)], Html(html)));
    Router::new()
        .route("/admin", page(include_str!("index.html"), format!("{POLICY}; {NO_MARKUP}")))
        .route("/admin/", get(Redirect::permanent("../admin")))
        .route("/admin/docs", page(include_str!("docs.html"), POLICY.into()))
        .route("/admin/assets/{*name}", get(file))
}

async fn file(State(services): State<Shared>, Path(name): Path<String>) -> Response {
    let of_features = &services.site().console;
    let media_type = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "image/svg+xml",
    };
    let bytes = match name.as_str() {
        "swagger-ui.css" | "swagger-ui-bundle.js" => {
            let vendored = utoipa_swagger_ui::serve(&name, Arc::default());
            vendored.ok().flatten().map(|file| file.bytes)
        }
        "features.js" => Some(list_of(of_features).into_bytes().into()),
        _ if let Some(place) = (0..of_features.len()).find(|&it| name == module_name(it)) => {
            Some(of_features[place].as_bytes().into())
        }
        _ => FILES.iter().find(|(known, _)| *known == name).map(|(_, text)| text.as_bytes().into()),
    };
    bytes
        .map(|bytes| ([(CONTENT_TYPE, media_type)], bytes))
        .ok_or(StatusCode::NOT_FOUND)
        .into_response()
}

fn module_name(place: usize) -> String {
    format!("features/{place}.js")
}

/// A module whose default export is the features' modules.
fn list_of(modules: &[&str]) -> String {
    let places = || 0..modules.len();
    let imports =
        places().map(|it| format!("import * as feature{it} from \"./{}\";\n", module_name(it)));
    let names: Vec<_> = places().map(|it| format!("feature{it}")).collect();
    format!("{}export default [{}];\n", String::from_iter(imports), names.join(", "))
}
