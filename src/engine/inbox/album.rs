//! Makes one run of an album, whose files arrive as a text each. The first opens a run that waits a
//! moment, and the others join it until it fetches its files. One that comes later opens its own.

use std::time::Duration;

use chrono::{DateTime, Utc};

use super::{attachments, incoming::Incoming};
use crate::{
    base::{MessageKind, PersonId, Text},
    engine::{
        conversation::{NewMessage, Row, media, messages},
        people::Locked,
        run::runs,
    },
};

/// For how long the first item's run waits for the others.
pub const WAIT: Duration = Duration::from_secs(2);

/// Adds a text and its `request` to the run of its album. False if there is none to join.
pub async fn join(
    conn: &mut Locked,
    person: PersonId,
    text: &Incoming,
    request: &str,
    now: DateTime<Utc>,
) -> sqlx::Result<bool> {
    let inbound = &text.inbound;
    let Some(album) = inbound.album.as_deref() else { return Ok(false) };
    let Some(id) = media::run_of_album(conn, person, album).await? else { return Ok(false) };
    let found = runs::find_open(conn, id).await?;
    let Some(run) = found.filter(|run| run.untrusted == text.is_untrusted()) else {
        return Ok(false);
    };
    // Any of the items may carry the caption.
    if !inbound.body.is_empty() {
        runs::set_request(conn, id, &format!("{}\n{request}", run.request)).await?;
    }
    let body = Text::marked(attachments::mark_pending(request), run.untrusted);
    let message = NewMessage::of_run(&run, MessageKind::Text, &body, run.said_at);
    let row = Row::received(message, Some(&inbound.provider_id));
    for message in messages::insert(conn, &[row]).await? {
        for file in &inbound.media {
            media::insert(conn, message, file, None, now).await?;
        }
    }
    Ok(true)
}
