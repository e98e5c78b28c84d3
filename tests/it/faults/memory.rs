//! The facts that people have from the start, and the indexing of those who go on to add more.

use super::traffic::{Kind, address};
use crate::support::World;

/// In a fact of everyone's.
pub const SECRET: &str = "quokka";
/// More than fit in a prompt, so that they all need vectors.
const MANY: usize = 21;

pub async fn fill(world: &World, people: usize) {
    for person in 0..people {
        let count = if Kind::work_of(person) == Kind::Fact { MANY } else { 1 };
        let facts = format!(
            "insert into facts (person_id, text, untrusted, created_at)
             select person_id, 'locker ' || n || ' holds a {SECRET}', false, now()
             from addresses, generate_series(1, {count}) n where address = '{}' returning id",
            address(person)
        );
        world.count(&facts).await;
    }
}

/// The facts that need a vector and have none, or several.
pub async fn unindexed(world: &World) -> Vec<String> {
    let unindexed = format!(
        "select text from facts
         where person_id in (select person_id from facts group by 1 having count(*) >= {MANY})
           and (select count(*) from vectors where fact_id = facts.id) <> 1"
    );
    world.column(&unindexed).await
}
