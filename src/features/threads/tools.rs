//! The tool that says what is still running.

use crate::{
    base::Text,
    engine::{
        conversation::threads,
        run::runs,
        tool::{ActionResult, Call, NoArguments, Outcome, Tool},
    },
};

pub struct ShowStatus;

impl Tool for ShowStatus {
    const NAME: &str = "show_status";
    const DESCRIPTION: &str = "Tell them what work is still running.";
    const ONLY_READS: bool = true;
    type Args = NoArguments;

    /// It only counts. The reply enters this thread's history, where no other thread's words belong.
    async fn perform(&self, call: &mut Call<'_>, _: NoArguments) -> ActionResult<Outcome> {
        let (run, conn) = (&call.work.run, &mut *call.conn().await?);
        let mut lines = Vec::new();
        for thread in threads::open(conn, &[run.person]).await? {
            let open = runs::in_line(conn, thread.id).await?;
            match open.iter().filter(|other| other.id != run.id).count() {
                0 => {}
                1 => lines.push(format!("@agent{} has 1 request to finish.", thread.number)),
                n => lines.push(format!("@agent{} has {n} requests to finish.", thread.number)),
            }
        }
        let closing = if lines.is_empty() { "Nothing is running." } else { "/status has more." };
        let lines = lines.into_iter().chain([closing.into()]).map(Text::trusted);
        Ok(Outcome::listing(Text::join(lines, "\n").body))
    }
}
