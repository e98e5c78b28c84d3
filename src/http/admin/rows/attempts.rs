//! What one model call sent and got back. It is large, so it is read only when it is asked for.

use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::db::Conn;

#[derive(Serialize, ToSchema)]
pub struct CallAttempts {
    /// Oldest first. Empty once they are forgotten or past their retention, and for a search that
    /// used no model.
    attempts: Vec<CallAttempt>,
    /// Whether they were dropped because a fact of the person's was forgotten or replaced, or
    /// because someone they may quote was erased.
    forgotten: bool,
}

/// One request to a provider. A retry and the fallback model each make their own.
#[derive(Serialize, ToSchema)]
struct CallAttempt {
    model: String,
    /// The body as it was sent. Files and the tokens of private links give way to markers, and so
    /// does the middle of a body over 256 KiB.
    request: String,
    /// The HTTP status. Null if no response came.
    status: Option<i32>,
    /// The body as it came, with the same markers. Null for an error.
    response: Option<String>,
    /// Why it gave no whole answer, with the provider's own message.
    problem: Option<String>,
    milliseconds: i32,
}

pub async fn of_call(conn: &mut Conn, run: Uuid, call: i64) -> sqlx::Result<CallAttempts> {
    let forgotten = sqlx::query_scalar!(
        r#"select coalesce(run_id <= attempts_dropped_through, false) as "forgotten!"
           from model_calls call join people on people.id = person_id
           where run_id = $1 and call.id = $2"#,
        run,
        call
    )
    .fetch_one(&mut *conn)
    .await?;
    if forgotten {
        return Ok(CallAttempts { attempts: Vec::new(), forgotten });
    }
    let attempts = sqlx::query_as!(
        CallAttempt,
        "select model, request, status, response, problem, milliseconds
         from model_attempts where call_id = $1 order by position",
        call
    )
    .fetch_all(conn)
    .await?;
    Ok(CallAttempts { attempts, forgotten })
}
