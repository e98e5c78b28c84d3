//! The queue, and the work that it gave up on.

use axum::extract::Query;

use crate::http::admin::{
    endpoint::{Endpoint, endpoints},
    paging::{Listed, Page, Paging},
    rows::{
        DeadJob, Job,
        queue::{self, Filter},
    },
    snapshot::Snapshot,
};

pub fn all() -> Vec<Endpoint> {
    endpoints![list_jobs, list_dead_jobs]
}

/// List the jobs that wait or are in hand
#[utoipa::path(get, path = "/queue", tag = "Service", params(Filter, Paging),
    responses((status = 200, description = "Oldest first", body = Page<Job>)))]
async fn list_jobs(
    Query(filter): Query<Filter>,
    Query(paging): Query<Paging>,
    Snapshot(mut tx): Snapshot,
) -> Listed<Job> {
    Ok(paging.page(queue::jobs(&mut tx, &filter, paging.window()?).await?, |job| job.id))
}

/// List dead jobs
///
/// These are the runs that failed and the texts that were lost. Retrying the run, or resending the
/// message, takes one off the list.
#[utoipa::path(get, path = "/queue/dead", tag = "Service", params(Filter, Paging),
    responses((status = 200, description = "Newest first", body = Page<DeadJob>)))]
async fn list_dead_jobs(
    Query(filter): Query<Filter>,
    Query(paging): Query<Paging>,
    Snapshot(mut tx): Snapshot,
) -> Listed<DeadJob> {
    let rows = queue::dead_jobs(&mut tx, &filter, paging.window()?).await?;
    Ok(paging.page(rows, |job| (job.created_at, job.id.clone())))
}
