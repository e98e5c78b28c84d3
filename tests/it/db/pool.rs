//! The pool keeps to its size.

use futures::future::try_join_all;
use textaide::base::config::Config;

use crate::support::World;

#[tokio::test]
async fn a_copy_opens_no_more_connections_than_it_is_allowed() {
    let world = World::with(&[("DATABASE_CONNECTIONS", "4")]).await;
    let pool = &world.services().pool;
    let backend = |_| sqlx::query_scalar("select pg_backend_pid()").fetch_one(pool);
    let mut backends: Vec<i32> = try_join_all((0..50).map(backend)).await.unwrap();
    backends.sort_unstable();
    backends.dedup();
    assert!(backends.len() <= 4, "{backends:?}");
}

#[test]
fn too_few_connections_are_refused() {
    for count in ["2", "0", "-1", "ten"] {
        let refusal =
            Config::from_pairs([("DATABASE_CONNECTIONS", count)]).unwrap_err().to_string();
        assert!(
            refusal.contains("DATABASE_CONNECTIONS") && refusal.contains("3 or more"),
            "{refusal}"
        );
    }
}
