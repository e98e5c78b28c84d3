//! A copy of all that is stored about one person.

use sqlx::AssertSqlSafe;

use super::store;
use crate::{
    base::{PersonId, without_tokens},
    db::Conn,
    engine::services::Services,
};

/// One JSON object with a list of rows for each table, free of credentials and link tokens.
/// `None` if there is no such person.
pub async fn export(services: &Services, person: PersonId) -> sqlx::Result<Option<String>> {
    let mut tx =
        services.pool.begin_with("begin isolation level repeatable read read only").await?;
    match store::get(&mut tx, person).await {
        Err(sqlx::Error::RowNotFound) => return Ok(None),
        found => found?,
    };
    let mut lists = Vec::new();
    let mut tables = services.abilities().tables.clone();
    tables.sort_by_key(|table| table.name);
    for table in tables {
        let rows = table.rows(&mut tx, person).await?;
        if !rows.is_empty() {
            lists.push(format!("{:?}: [\n{}\n]", table.name, without_tokens(&rows.join(",\n"))));
        }
    }
    tx.commit().await?;
    Ok(Some(format!("{{\n{}\n}}\n", lists.join(",\n"))))
}

/// A table that holds people's data, as the feature that owns it declares it.
#[derive(Clone, Copy)]
pub struct Table {
    pub name: &'static str,
    /// The condition for the rows of the person `$1`.
    pub owner: &'static str,
    pub withheld: &'static [&'static str],
    /// Whether just chatting creates rows here. Linking may discard such rows.
    is_only_talk: bool,
}

impl Table {
    const fn new(name: &'static str, owner: &'static str) -> Self {
        Self { name, owner, withheld: &[], is_only_talk: false }
    }

    pub const fn of_itself(name: &'static str) -> Self {
        Self::new(name, "id = $1")
    }

    pub const fn of_person(name: &'static str) -> Self {
        Self::new(name, "person_id = $1")
    }

    pub const fn of_thread(name: &'static str) -> Self {
        Self::new(name, "thread_id in (select id from threads where person_id = $1)")
    }

    pub const fn of_run(name: &'static str) -> Self {
        Self::new(name, "run_id in (select id from runs where person_id = $1)")
    }

    pub const fn of_message(name: &'static str) -> Self {
        Self::new(name, "message_id in (select id from messages where person_id = $1)")
    }

    /// Leaves out these columns, which hold credentials, tokens, codes or someone else's data.
    #[must_use]
    pub const fn withholding(self, withheld: &'static [&'static str]) -> Self {
        Self { withheld, ..self }
    }

    #[must_use]
    pub const fn only_talk(self) -> Self {
        Self { is_only_talk: true, ..self }
    }

    /// The person's rows, each as a JSON object with any bytes in base64.
    async fn rows(self, conn: &mut Conn, person: PersonId) -> sqlx::Result<Vec<String>> {
        let Self { name, owner, withheld, .. } = self;
        let columns = sqlx::query_scalar!(
            r#"select format(case when atttypid = 'bytea'::regtype
                                  then $$translate(encode(%1$I, 'base64'), chr(10), '') as %1$I$$
                                  else '%I' end, attname) as "column!"
               from pg_attribute
               where attrelid = $1::text::regclass and attnum > 0 and not attisdropped
                 and attgenerated = '' and attname::text <> all($2)
               order by attnum"#,
            name,
            withheld as _,
        );
        let columns = columns.fetch_all(&mut *conn).await?.join(", ");
        let rows = format!("select {columns} from {name} where {owner} order by 1");
        let rows = AssertSqlSafe(format!("select row_to_json(it)::text from ({rows}) it"));
        sqlx::query_scalar(rows).bind(person).fetch_all(conn).await
    }
}

/// Whether the person has stored anything, beyond talking and giving their name and zone.
pub async fn has_data(
    conn: &mut Conn,
    services: &Services,
    person: PersonId,
) -> sqlx::Result<bool> {
    for table in services.abilities().tables.iter().filter(|table| !table.is_only_talk) {
        if !table.rows(conn, person).await?.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}
