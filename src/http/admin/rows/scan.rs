//! A search of messages that reads them one by one, a bounded stretch at a time.

use super::messages::{self, Filter, Kind, Message, Trouble};
use crate::{
    db::Conn,
    http::admin::{paging::Window, search::Scan},
};

/// How many messages one request reads.
const STRETCH: i64 = 20_000;

/// The matches, newest first, and the id at which it stopped if older messages are still unread.
pub async fn matches(
    conn: &mut Conn,
    filter: &Filter,
    scan: &Scan,
    window: Window<i64>,
) -> sqlx::Result<(Vec<Message>, Option<i64>)> {
    let rows = sqlx::query!(
        r#"select id as "id!", is_match as "is_match!", place = $8::bigint as "is_last!"
           from (select id, row_number() over (order by id desc) as place,
                        coalesce(redacted, body) ~* all($9::text[])
                            or coalesce(strpos(address, $10::text) > 0, false) as is_match
                 from messages
                 where ($1::bigint is null or person_id = $1)
                   and ($2::bigint is null or thread_id = $2)
                   and ($3::uuid is null or run_id = $3) and ($4::text is null or kind = $4)
                   and ($5::text[] is null or id = any(array(
                       select message_id from final_parts where state = any($5))))
                   and ($6::bigint is null or id < $6)
                 order by id desc limit $8::bigint) stretch
           where is_match or place = $8::bigint order by id desc limit $7"#,
        filter.person,
        filter.thread,
        filter.run,
        filter.kind as Option<Kind>,
        filter.delivery.map(Trouble::states) as _,
        filter.start(&window),
        window.limit,
        STRETCH,
        scan.patterns.as_slice(),
        scan.number,
    )
    .fetch_all(&mut *conn)
    .await?;
    let ids: Vec<_> = rows.iter().filter(|row| row.is_match).map(|row| row.id).collect();
    let stopped = rows.last().filter(|row| row.is_last).map(|row| row.id);
    Ok((messages::load(conn, &ids).await?, stopped))
}
