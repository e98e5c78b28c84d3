//! Lists that two people share.

use futures::future::join_all;
use serde_json::json;

use crate::{
    features::{contacts::household::couple, pages::path},
    support::{
        BOB, NO_MODEL, World,
        browser::{Browser, Screen},
        model::Say,
        scripts::{approval_code, one_call},
    },
};

const SHOW: &str = "show groceries";

async fn sharing(world: World) -> World {
    let world = couple(world).await;
    world.ann().ask("add milk to groceries").await;
    assert_eq!(world.ann().ask("share groceries with Sam").await, "Shared groceries with Sam.");
    world
}

#[tokio::test]
async fn both_see_the_same_items_and_undo_takes_back_only_ones_own() {
    let world = sharing(World::with(&NO_MODEL).await).await;
    let (dana, sam) = (world.ann(), world.phone(BOB));
    assert_eq!(sam.heard_with("Dana shared the list groceries with you.").len(), 1);
    let browser = Browser::start(Screen::Phone).await;
    browser.open(&world.url(&path(&sam.ask("/edit lists").await))).await;

    assert_eq!(
        dana.ask("add eggs and tea to our grocery list").await,
        "Added to groceries: eggs, tea"
    );
    browser.sees("3 left · with Dana").await;
    assert_eq!(browser.text("#item-2 small").await, "Dana");
    sam.ask("add jam to the grocery list").await;
    browser.click("#item-2 label").await;
    browser.sees("Ticked: eggs").await;
    browser.review("lists-shared").await;
    assert_eq!(
        dana.ask("undo").await,
        "Undone. Removed: tea (groceries)\nChanged since, so left alone: eggs (groceries)"
    );
    assert_eq!(dana.ask(SHOW).await, "Left on groceries (with Sam): milk, jam (Sam)\nTicked: eggs");

    dana.ask("remove milk from groceries").await;
    sam.ask("add milk to groceries").await;
    assert!(dana.ask("undo").await.starts_with("Nothing was undone."));
    assert_eq!(
        sam.ask(SHOW).await,
        "Left on groceries (with Dana): jam, milk\nTicked: eggs (Dana)"
    );
}

#[tokio::test]
async fn two_lists_of_one_name_merge_and_come_apart_again() {
    let world = couple(World::with(&NO_MODEL).await).await;
    let (dana, sam) = (world.ann(), world.phone(BOB));
    dana.ask("add milk and eggs to groceries").await;
    sam.ask("add Milk and beer to my grocery list").await;
    assert!(dana.ask("share the grocery list with my partner").await.contains("are merged"));
    assert_eq!(sam.heard_with("are merged").len(), 1);
    sam.ask("add jam to groceries").await;
    let both = "Left on groceries (with Sam): milk, eggs, beer (Sam), jam (Sam)";
    assert_eq!(dana.ask(SHOW).await, both);

    dana.ask("undo").await;
    assert_eq!(dana.ask(SHOW).await, "Left on groceries: milk, eggs");
    assert_eq!(sam.ask(SHOW).await, "Left on grocery: Milk, beer, jam");

    // Guessing the name of a list does not open it.
    sam.ask("add a ring to my gifts list").await;
    assert_eq!(dana.ask("share my gifts list with Sam").await, "Shared gifts with Sam.");
    assert_eq!(dana.ask("show my gifts list").await, "Left on gifts (with Sam): nothing");
}

#[tokio::test]
async fn leaving_deleting_and_removing_the_contact_end_the_sharing_and_can_be_undone() {
    let world = sharing(World::with(&NO_MODEL).await).await;
    let (dana, sam) = (world.ann(), world.phone(BOB));
    for (leaving, item) in [
        ("stop sharing groceries", "figs"),
        ("delete my grocery list", "oats"),
        ("/contact remove Dana", "rice"),
    ] {
        sam.ask(leaving).await;
        if !leaving.starts_with("/contact") {
            assert_eq!(dana.heard().pop().unwrap(), "Sam has left the list groceries.");
        }
        dana.ask(&format!("add {item} to groceries")).await;
        assert!(dana.ask(SHOW).await.starts_with("Left on groceries: milk"), "{leaving}");
        assert!(!sam.ask(SHOW).await.contains(item), "{leaving}");
        sam.ask("undo").await;
        assert!(sam.ask(SHOW).await.contains(&format!("{item} (Dana)")), "{leaving}");
    }
    assert_eq!(dana.heard_with("Sam is back on the list groceries.").len(), 3);
}

#[tokio::test]
async fn a_third_person_needs_everyones_agreement() {
    let world = sharing(World::with(&NO_MODEL).await).await;
    let kim = world.phone("+12125550103");
    kim.ask("/contact").await;
    world.ann().ask("add my sister Kim, +1 212 555 0103").await;
    assert!(world.ann().ask("share groceries with Kim").await.contains("has not agreed"));
    kim.ask("agree").await;
    assert!(
        world.ann().ask("share groceries with Kim").await.contains("must have added each other")
    );
    assert!(kim.ask(SHOW).await.starts_with("You have no list"));
}

#[tokio::test]
async fn an_export_has_the_shared_list_and_an_erasure_leaves_it_to_the_other() {
    let world = sharing(World::with(&NO_MODEL).await).await;
    let (dana, sam) = (world.ann(), world.phone(BOB));
    dana.ask("add a kayak to my gifts list").await;
    sam.ask("add jam to groceries").await;
    let question = sam.ask("/export").await;
    let answer = sam.ask(&format!("OK {}", approval_code(&question))).await;
    let link = world.url(answer[answer.find("/export/").unwrap()..].trim());
    let export = world.http.post(link).send().await.unwrap().text().await.unwrap();
    assert!(export.contains(r#""text":"milk""#) && !export.contains("kayak"), "{export}");

    let question = dana.ask("/erase").await;
    dana.ask(&format!("OK {}", approval_code(&question))).await;
    assert_eq!(sam.ask(SHOW).await, "Left on groceries: milk (someone else), jam");
    assert_eq!(world.column("select text from list_items order by id").await, ["milk", "jam"]);
}

#[tokio::test]
async fn nothing_else_of_one_person_reaches_the_others_prompts() {
    let world = couple(World::start().await).await;
    let (dana, sam) = (world.ann(), world.phone(BOB));
    for text in [
        "remember that my password is quokka",
        "remind me at 5pm to feed the quokka",
        "add a quokka to my gifts list",
        "add wombat food to my numbat list",
        "share numbat with Sam",
        "tell Sam I saw a wombat",
    ] {
        dana.ask(text).await;
    }
    world.model.take_requests();
    assert!(sam.ask("show my lists").await.contains("wombat food (Dana)"));
    for (agent, tool, arguments) in [
        ("memory-agent", "show_list", json!({})),
        ("memory-agent", "recall_facts", json!({"query": "password food saw"})),
        (
            "memory-agent",
            "mark_list_items",
            json!({"items": ["[withheld item 2]"], "state": "ticked"}),
        ),
        ("scheduler-agent", "list_scheduled_jobs", json!({})),
        ("ui-agent", "read_page_state", json!({})),
    ] {
        world.model.script(one_call(agent, tool, arguments));
        sam.ask("how are things?").await;
    }
    let requests = world.model.take_requests();
    assert!(requests.iter().any(|seen| seen.mentions("[withheld item 2]")));
    for (seen, word) in
        requests.iter().flat_map(|it| ["quokka", "wombat", "numbat"].map(|w| (it, w)))
    {
        assert!(!seen.mentions(word), "{word} is in {}", seen.text());
    }

    // A step that reads what the other wrote is untrusted, and must ask before it reaches them.
    for id in [1, 2] {
        world.model.script(crate::support::scripts::hands_to(
            "memory-agent",
            move |seen| match seen.tool_results().len() {
                0 => Say::call("read_withheld", json!({"kind": "item", "id": id})),
                1 if id == 2 => Say::call("add_to_list", json!({"list": "numbat", "items": ["x"]})),
                _ => Say::text("Done."),
            },
        ));
        assert_eq!(sam.ask("what is that?").await.contains("Needs your approval"), id == 2);
    }
    assert!(world.model.requests().iter().all(|seen| !seen.mentions("quokka")));
}

#[tokio::test]
async fn two_people_on_two_copies_lose_nothing_and_never_deadlock() {
    let mut world = World::unstarted(&NO_MODEL).await;
    world.restart().await;
    let world = sharing(world).await;
    let copy = world.spawn().await;
    let phones = [(world.ann(), "Sam", "d"), (world.phone(BOB).via(&copy), "Dana", "s")];
    join_all(phones.iter().map(async |(phone, other, mark)| {
        for n in 0..8 {
            phone.text(&format!("add {mark}{n} and both{n} to groceries")).await;
            phone.text(&format!("add {mark}{n} to my trip{n} list")).await;
            phone.text(&format!("share trip{n} with {other}")).await;
            phone.text(&format!("tell {other} I did round{n}")).await;
        }
    }))
    .await;
    world.settle().await;

    let on = "select count(*) from list_items where state = 'open' and list_id";
    assert_eq!(world.count(&format!("{on} = 1")).await, 1 + 8 * 3);
    assert_eq!(world.count(&format!("{on} > 1")).await, 8 * 2);
    assert_eq!(world.count("select count(*) from list_members where is_current").await, 9 * 2);
    for (phone, other, _) in &phones {
        let opening = format!("{other}: I did");
        assert_eq!(phone.heard().iter().filter(|text| text.starts_with(&opening)).count(), 8);
    }
    let deadlocks = "select deadlocks from pg_stat_database where datname = current_database()";
    assert_eq!(world.count(deadlocks).await, 0);
    assert!(!copy.log().contains("deadlock"));
}
