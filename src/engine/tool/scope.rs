//! On whose behalf, and in which transaction, an action is taken.

use chrono::{DateTime, Utc};

use crate::{
    base::{Person, RunId, ThreadId},
    engine::{people::Locked, services::Services},
};

pub struct Scope<'a> {
    pub services: &'a Services,
    pub conn: &'a mut Locked,
    pub person: &'a mut Person,
    pub thread: ThreadId,
    /// `None` for a change made on a page or by the operator.
    pub run: Option<RunId>,
    /// The mark that whatever is written here carries.
    pub untrusted: bool,
    pub now: DateTime<Utc>,
    /// When the request was made. Time phrases count from here.
    pub said_at: DateTime<Utc>,
}

impl<'a> Scope<'a> {
    /// For a change that is asked for now, on a page or by the operator.
    pub fn outside_run(
        services: &'a Services,
        conn: &'a mut Locked,
        person: &'a mut Person,
        thread: ThreadId,
    ) -> Self {
        let now = services.clock.now();
        Self { services, conn, person, thread, run: None, untrusted: false, now, said_at: now }
    }
}
