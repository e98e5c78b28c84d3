//! Why a link shows no page. Each feature words that for itself, in a layer over its routes.

use axum::{
    Extension,
    http::{HeaderMap, StatusCode, header::ACCEPT_LANGUAGE},
    response::{IntoResponse, Response},
};

use crate::base::{LanguageSetting, Locale};

pub enum Problem {
    /// The same for a link that expired, was used, was revoked or never was.
    Closed,
    Failed(anyhow::Error),
}

impl<E: Into<anyhow::Error>> From<E> for Problem {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

/// Marks the response of a [`Problem`], which has no words yet.
#[derive(Clone, Copy)]
pub enum Unexplained {
    Closed,
    Failed,
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let (status, mark) = match self {
            Self::Closed => (StatusCode::NOT_FOUND, Unexplained::Closed),
            Self::Failed(error) => {
                tracing::error!("could not serve a page: {error:#}");
                (StatusCode::INTERNAL_SERVER_ERROR, Unexplained::Failed)
            }
        };
        (status, Extension(mark)).into_response()
    }
}

/// The language for a [`Problem`]. The owner's would tell a stranger that the link once was real.
pub fn browser_locale(request: &HeaderMap) -> Locale {
    let accepted = request.get(ACCEPT_LANGUAGE).and_then(|it| it.to_str().ok()).unwrap_or_default();
    let locale = accepted.split(',').find_map(|it| LanguageSetting::spoken(it.split(';').next()?));
    locale.unwrap_or_default()
}
