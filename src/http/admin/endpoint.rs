//! A handler with its OpenAPI entry. The entry is built on demand, to save memory.

use axum::{Router, handler::Handler, middleware::from_fn_with_state, routing::MethodRouter};
use utoipa_axum::{PathItemExt, router::OpenApiRouter};

use super::unknown::{self, Entry, Known};
use crate::http::Shared;

/// The [`Endpoint`]s of handlers that have `#[utoipa::path]`, which makes a type `__path_NAME`.
macro_rules! endpoints {
    ($($handler:ident),+ $(,)?) => {
        vec![$(Endpoint::new::<utoipa_axum::paste!([<__path_ $handler>]), _>(
            $handler,
            || utoipa_axum::routes!($handler),
        )),+]
    };
}
pub(crate) use endpoints;

pub struct Endpoint {
    path: String,
    methods: MethodRouter<Shared>,
    entry: Entry,
}

impl Endpoint {
    pub fn new<P: utoipa::Path, T: 'static>(
        handler: impl Handler<T, Shared>,
        entry: Entry,
    ) -> Self {
        let methods = P::methods().iter().fold(MethodRouter::new(), |methods, method| {
            methods.on(method.to_method_filter(), handler.clone())
        });
        Self { path: P::path(), methods, entry }
    }

    pub fn route(self, router: Router<Shared>) -> Router<Shared> {
        let strict = from_fn_with_state(Known::of(Some(self.entry)), unknown::refuse);
        router.route(&self.path, self.methods.route_layer(strict))
    }

    pub fn describe(self, document: OpenApiRouter<Shared>) -> OpenApiRouter<Shared> {
        document.routes((self.entry)())
    }
}
