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

/// Each has a list of groceries, and Dana has shared hers.
async fn two_of_one_name() -> World {
    let world = couple(World::with(&NO_MODEL).await).await;
    world.ann().ask("add milk and eggs to groceries").await;
    world.phone(BOB).ask("add Milk and beer to my grocery list").await;
    let receipt = world.ann().ask("share the grocery list with my partner").await;
    assert_eq!(receipt, "Shared groceries with Sam.");
    world
}

/// Ticks an item as a page or another thread would, so that "undo" does not reach it first.
async fn tick_elsewhere(world: &World, text: &str, person: i64) {
    let tick = "update list_items set state = 'ticked', version = version + 1, changed_by = $2
        where text = $1
          and list_id in (select list_id from list_members where person_id = $2 and is_current)";
    let done = sqlx::query(tick).bind(text).bind(person).execute(world.pool()).await.unwrap();
    assert_eq!(done.rows_affected(), 1, "{text}");
}

#[tokio::test]
async fn undoing_a_leave_keeps_what_was_done_on_the_copy_and_doubles_nothing() {
    let world = sharing(World::with(&NO_MODEL).await).await;
    let (dana, sam) = (world.ann(), world.phone(BOB));
    dana.ask("add eggs and tea to groceries").await;
    sam.ask("stop sharing groceries").await;
    sam.ask("got the eggs").await;
    sam.ask("undo").await;
    sam.ask("add rice and jam to groceries").await;
    // As if it had been made in another thread.
    let forget = "delete from changes where id = (select max(id) from changes)";
    sqlx::query(forget).execute(world.pool()).await.unwrap();
    tick_elsewhere(&world, "milk", 2).await;
    dana.ask("add Rice to groceries").await;
    dana.ask("got the eggs").await;

    assert!(sam.ask("undo").await.starts_with("Undone: You no longer share"));
    assert_eq!(
        dana.ask(SHOW).await,
        "Left on groceries (with Sam): tea, jam (Sam), Rice\nTicked: milk, eggs"
    );
}

#[tokio::test]
async fn undoing_a_share_takes_nothing_from_a_third_member() {
    let world = sharing(World::with(&NO_MODEL).await).await;
    let (dana, sam, kim) = (world.ann(), world.phone(BOB), world.phone("+12125550103"));
    kim.ask("/contact").await;
    dana.ask("add my sister Kim, +1 212 555 0103").await;
    kim.ask("agree").await;
    sam.ask("add Kim as my friend, +1 212 555 0103").await;
    kim.ask("agree").await;
    assert_eq!(dana.ask("share groceries with Kim").await, "Shared groceries with Kim.");
    kim.ask("add jam to groceries").await;

    dana.ask("undo").await;
    assert_eq!(sam.ask(SHOW).await, "Left on groceries (with Dana): milk (Dana), jam (Kim)");
    assert_eq!(kim.ask(SHOW).await, "Left on groceries: jam");
}

#[tokio::test]
async fn a_name_made_for_a_guest_is_free_and_within_the_limit() {
    let world = couple(World::with(&NO_MODEL).await).await;
    let (dana, sam) = (world.ann(), world.phone(BOB));
    for name in ["a", "b"].map(|end| format!("{}{end}", "é".repeat(39))) {
        dana.ask(&format!("add tea to my {name} list")).await;
        sam.ask(&format!("add jam to my {name} list")).await;
        dana.ask(&format!("share {name} with Sam")).await;
    }
    for name in [format!("{} (Dana)", "é".repeat(33)), format!("{} (Dana 2)", "é".repeat(31))] {
        let receipt = sam.ask(&format!("add figs to {name}")).await;
        assert_eq!(receipt, format!("Added to {name}: figs"));
    }
}

#[tokio::test]
async fn stored_lists_whose_names_mean_the_same_become_one_unless_that_would_share_them() {
    let world = sharing(World::with(&NO_MODEL).await).await;
    let dana = world.ann();
    dana.ask("add a ring to my alpha list").await;
    dana.ask("add hats and cake to my party list").await;
    dana.ask("got the cake").await;
    dana.ask("add cakes and candles to my beta list").await;
    dana.ask("add rope to my gamma list").await;
    let as_stored = "update list_members set name = case name when 'alpha' then 'grocery'
        when 'beta' then 'parties' when 'gamma' then repeat('x', 40) || ' (Sam)' else name end";
    sqlx::query(as_stored).execute(world.pool()).await.unwrap();

    let migration = include_str!("../../../../migrations/0022_list_names.sql");
    sqlx::raw_sql(migration).execute(world.pool()).await.unwrap();
    assert_eq!(dana.ask("show parties").await, "Left on party: hats, cakes, candles");
    assert_eq!(dana.ask("show my grocery list").await, "Left on groceries (with Sam): milk");
    assert_eq!(dana.ask("show grocery 2").await, "Left on grocery 2: a ring");
    let long = "x".repeat(40);
    assert_eq!(dana.ask(&format!("show {long}")).await, format!("Left on {long}: rope"));
}

#[tokio::test]
async fn a_guest_keeps_all_of_a_merged_list_when_the_sharing_is_undone() {
    let world = two_of_one_name().await;
    let (dana, sam) = (world.ann(), world.phone(BOB));
    sam.ask("share groceries with Dana").await;
    sam.ask("add jam to groceries").await;
    dana.ask("undo").await;
    assert_eq!(dana.ask(SHOW).await, "Left on groceries: milk, eggs");
    assert_eq!(sam.ask(SHOW).await, "Left on grocery: beer, jam, milk (Dana)");
}

#[tokio::test]
async fn two_lists_of_one_name_merge_only_when_both_share_and_come_apart_again() {
    let world = two_of_one_name().await;
    let (dana, sam) = (world.ann(), world.phone(BOB));
    assert_eq!(sam.heard_with("To merge the two: share grocery with Dana").len(), 1);
    let are_apart = async || {
        assert_eq!(dana.ask(SHOW).await, "Left on groceries (with Sam): milk, eggs");
        assert_eq!(sam.ask(SHOW).await, "Left on grocery: Milk, beer");
        assert_eq!(
            sam.ask("show groceries (Dana)").await,
            "Left on groceries (Dana) (with Dana): milk (Dana), eggs (Dana)"
        );
    };
    are_apart().await;

    assert!(sam.ask("share grocery with Dana").await.contains("It is merged"));
    assert_eq!(dana.heard_with("are merged").len(), 1);
    assert_eq!(dana.ask(SHOW).await, "Left on groceries (with Sam): milk, eggs, beer (Sam)");
    assert_eq!(sam.ask(SHOW).await, "Left on grocery (with Dana): milk (Dana), eggs (Dana), beer");
    sam.ask("undo").await;
    are_apart().await;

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
async fn an_erasure_drops_the_model_requests_of_a_contact_or_a_former_one_and_no_strangers() {
    for has_parted in [false, true] {
        let world = couple(World::start().await).await;
        let (dana, sam) = (world.ann(), world.phone(BOB));
        let holding = async |word: &str| {
            let rows = format!("select count(*) from model_attempts where request ~ '{word}'");
            world.count(&rows).await
        };
        world.model.say([Say::chat("Hello.")]);
        world.phone("+12125550103").ask("a numbat says hi").await;
        dana.ask("add wombat food to groceries").await;
        dana.ask("share groceries with Sam").await;
        world.model.script(one_call("memory-agent", "show_list", json!({})));
        sam.ask("did Dana want wombat food?").await;
        if has_parted {
            dana.ask("/contact remove Sam").await;
            sam.ask("/contact remove Dana").await;
        }
        assert!(holding("wombat").await > 0);

        let question = dana.ask("/erase").await;
        dana.ask(&format!("OK {}", approval_code(&question))).await;
        world.settle().await;
        assert_eq!((holding("wombat").await, holding("numbat").await), (0, 1));
    }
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
