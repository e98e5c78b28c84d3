//! What a newcomer is told. It rides on their first answer, so it costs no text of its own.

use crate::{
    actions::zones,
    domain::{Person, Text},
    store::{Conn, people},
};

const GREETING: &str = "I'm Textaide. Text \"undo\" to take back any change, or /help for more.";

pub fn text(person: &Person) -> String {
    zones::guess(person).map_or(GREETING.into(), |guess| format!("{GREETING} {guess}"))
}

/// `answer`, followed by the welcome if it is the person's first. Their row must be locked.
pub async fn attach(conn: &mut Conn, person: &Person, answer: Text) -> sqlx::Result<Text> {
    if person.welcomed {
        return Ok(answer);
    }
    // Read afresh: the run may have set their zone, or another may have welcomed them.
    let person = people::get(conn, person.id).await?;
    people::mark_welcomed(conn, person.id).await?;
    if person.welcomed || answer.body.contains(GREETING) {
        return Ok(answer);
    }
    Ok(Text::join([answer, Text::trusted(text(&person))], "\n\n"))
}
