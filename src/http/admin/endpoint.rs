//! A handler together with its entry in the OpenAPI document. Routing to it builds nothing of that
//! entry, so a service that is never asked for the document spends no memory on it.

use axum::{Router, handler::Handler, routing::MethodRouter};
use utoipa_axum::{
    PathItemExt,
    router::{OpenApiRouter, UtoipaMethodRouter},
};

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
pub(super) use endpoints;

pub struct Endpoint {
    path: String,
    methods: MethodRouter<Shared>,
    entry: fn() -> UtoipaMethodRouter<Shared>,
}

impl Endpoint {
    pub fn new<P: utoipa::Path, T: 'static>(
        handler: impl Handler<T, Shared>,
        entry: fn() -> UtoipaMethodRouter<Shared>,
    ) -> Self {
        let methods = P::methods().iter().fold(MethodRouter::new(), |methods, method| {
            methods.on(method.to_method_filter(), handler.clone())
        });
        Self { path: P::path(), methods, entry }
    }

    pub fn route(self, router: Router<Shared>) -> Router<Shared> {
        router.route(&self.path, self.methods)
    }

    pub fn describe(self, document: OpenApiRouter<Shared>) -> OpenApiRouter<Shared> {
        document.routes((self.entry)())
    }
}
