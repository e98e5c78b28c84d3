//! Named lists.

use crate::features::memory::*;
use crate::support::scripts::approval_code;

async fn add(world: &World, list: &str, items: &[&str]) -> String {
    using(world, "add these", "add_to_list", json!({"list": list, "items": items})).await
}

async fn left(world: &World) -> String {
    using(world, "what's left?", "show_list", json!({"list": "groceries"})).await
}

#[tokio::test]
async fn items_are_added_once_ticked_shown_and_put_back() {
    let world = World::start().await;
    assert!(add(&world, "groceries", &["milk", "eggs"]).await.contains("groceries: milk, eggs"));
    let receipt = add(&world, "My Groceries list", &["Milk", "*bread*"]).await;
    assert_eq!(receipt, "Added to groceries: *bread*");
    add(&world, "packing", &["socks"]).await;

    let tick = json!({"items": ["MILK"], "state": "ticked"});
    assert_eq!(
        using(&world, "got milk", "mark_list_items", tick).await,
        "Ticked: milk (groceries)"
    );
    assert_eq!(left(&world).await, "Left on groceries: eggs, *bread*\nTicked: milk");

    assert_eq!(world.ann().text("undo").await, "Undone. Back on the list: milk (groceries)");
    assert_eq!(left(&world).await, "Left on groceries: milk, eggs, *bread*");
}

#[tokio::test]
async fn clearing_more_than_three_items_asks_first() {
    let world = World::start().await;
    let items = ["a", "b", "c", "d"];
    add(&world, "groceries", &items).await;
    let clear = json!({"list": "groceries", "items": items, "state": "removed"});
    let question = using(&world, "clear the list", "mark_list_items", clear).await;
    let open = "select count(*) from list_items where state = 'open'";
    assert_eq!(world.count(open).await, 4);

    world.ann().ask(&format!("ok {}", approval_code(&question))).await;
    assert_eq!(world.count(open).await, 0);
}

#[tokio::test]
async fn one_bad_item_adds_none() {
    let world = World::start().await;
    let answer = add(&world, "groceries", &["milk", &"x".repeat(201)]).await;
    assert!(answer.contains("Nothing was changed."), "{answer}");
    assert_eq!(world.count("select count(*) from list_items").await, 0);
}
