//! HTTP servers on free loopback ports.

use axum::Router;
use tokio::{net::TcpListener, task::JoinHandle};
use tokio_util::task::AbortOnDropHandle;
use url::Url;

/// Serves `routes` until the handle is dropped.
pub async fn serve(routes: Router) -> (String, AbortOnDropHandle<()>) {
    let (url, server) = spawn(routes).await;
    (url, AbortOnDropHandle::new(server))
}

/// Serves `routes` until the test ends.
pub async fn serve_to_the_end(routes: Router) -> Url {
    spawn(routes).await.0.parse().unwrap()
}

async fn spawn(routes: Router) -> (String, JoinHandle<()>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    (url, tokio::spawn(async { axum::serve(listener, routes).await.unwrap() }))
}
