//! The queue's fence, tested directly.

use std::time::Duration;

use serde_json::json;
use textaide::db::queue::{NewJob, jobs};

use crate::support::Database;

#[tokio::test]
async fn of_two_claims_on_one_job_only_the_later_holds_even_when_they_are_checked_together() {
    let database = Database::migrated().await;
    let conn = &mut *database.pool.acquire().await.unwrap();
    let job = NewJob { job: json!({}), group: "one".into(), claim: true, delay: Duration::ZERO };
    let stale = jobs::send(conn, &[job]).await.unwrap()[0].claim.unwrap();
    assert_eq!(jobs::fence(conn, &[stale]).await.unwrap(), [stale]);

    jobs::hide(conn, &[stale], Duration::ZERO).await.unwrap();
    let (fresh, _) = jobs::take(conn, 1).await.unwrap()[0];
    for claims in [[fresh, stale], [stale, fresh]] {
        assert_eq!(jobs::fence(conn, &claims).await.unwrap(), [fresh]);
    }
}
