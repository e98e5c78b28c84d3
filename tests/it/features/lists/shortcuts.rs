//! Lists with no model.

use textaide::app::all_features;

use crate::support::{NO_MODEL, World, at};

async fn converse(world: &World, lines: &str) {
    for line in lines.trim().lines() {
        let (text, answer) = line.trim().split_once(" => ").unwrap();
        assert_eq!(world.ann().ask(text).await, answer.replace(" / ", "\n"), "{text}");
    }
}

#[tokio::test]
async fn a_list_is_kept_from_start_to_end() {
    let world = World::with(&NO_MODEL).await;
    converse(&world, r#"
        what's on my grocery list? => You have no list "grocery". To start it: add ITEM to my grocery list
        add milk, eggs and mac and cheese to groceries => Added to groceries: milk, eggs, mac and cheese
        can you put an egg and tea on the grocery list please => Added to groceries: tea
        Add to groceries: Milk => Already on groceries.
        got the milk => Ticked: milk (groceries)
        cross eggs and tea off the list => Ticked: eggs (groceries), tea (groceries)
        we need milk on the list => Added to groceries: milk
        untick tea => Unticked: tea (groceries)
        take the tea off my grocery list => Removed: tea (groceries)
        remove caviar from groceries => Not on groceries: caviar
        read me my grocery list => Left on groceries: milk, mac and cheese / Ticked: eggs
        clear the ticked items from groceries => Removed: eggs (groceries)
        add a, b, c and d to groceries => Added to groceries: a, b, c, d
        rename groceries to Food => Renamed groceries to Food.
        empty my food list => Removed: milk (Food), mac and cheese (Food), a (Food), b (Food), c (Food), d (Food)
        show my lists => Left on Food: nothing
        undo => Undone. Back on the list: milk (Food), mac and cheese (Food), a (Food), b (Food), c (Food), d (Food)
        delete the food list => Deleted the list Food.
        show my lists => There is nothing on your lists.
        undo => Undone: Deleted the list Food.
        undo => Undone: Renamed groceries to Food.
        start a packing list => Started the list packing.
        rename my packing list to grocery => You already have a list "grocery".
        add go to the bank to my to do list => Added to to do: go to the bank
        add soap to our grocery list => Added to groceries: soap / Only you can see this list. To share it: share groceries with NAME
    "#).await;
}

#[tokio::test]
async fn names_are_kept_as_typed_and_apart() {
    let world = World::with(&NO_MODEL).await;
    let page = crate::features::pages::path(&world.ann().ask("/edit lists").await);
    let names = ["Mom's to-do", "C++ books", "C# books", "My list", "ของที่ต้องซื้อ", "A+", "A-"];
    for name in names {
        let form = [("intent", "add"), ("list", name), ("text", "one")];
        assert_eq!(crate::features::pages::post(&world, &page, &form).await.0, 200, "{name}");
    }
    assert_eq!(world.column("select name from list_members order by list_id").await, names);
    converse(
        &world,
        "
        add Primer to my C++ books list => Added to C++ books: Primer
        add pills to mom's todo => Added to Mom's to-do: pills
        add pens to my list => Added to My list: pens
        add rice to ของที่ต้องซื้อ => Added to ของที่ต้องซื้อ: rice
    ",
    )
    .await;
}

#[tokio::test]
async fn what_has_another_fair_reading_changes_nothing() {
    let world = World::start().await;
    world.ann().ask("add milk, 2% yogurt and stamps to groceries").await;
    world.ann().ask("add stamps to my errands list").await;
    for text in [
        "add this to a list",
        "add that to my grocery list",
        "add an item to groceries",
        "add Yesterday to my road trip playlist",
        "put Abbey Road on my play list",
        "add Jo to my contact list",
        "add me to the waiting list",
        "add lunch to my calendar",
        "add tape to the list",
        "add milk to groceries and tape to my hardware list",
        "add call mom and dad to my todo list",
        "add the ingredients for pancakes to groceries",
        "add eggs to groceries and remind me about it",
        "don't add eggs to groceries",
        "got the stamps",
        "got the milk?",
        "got the job",
        "remove yogurt from groceries",
        "clear the list",
        "delete groceries",
        "make a packing list",
        "what's on the bestseller list",
    ] {
        world.model.take_requests();
        world.ann().ask(text).await;
        assert!(!world.model.requests().is_empty(), "{text}");
    }
    assert_eq!(world.count("select count(*) from changes").await, 2);
}

#[test]
fn everyday_wordings_are_read() {
    let abilities = all_features().abilities;
    for (text, reading) in [
        ("stick batteries on the hardware list", r#"Surely("hardware"), items: ["batteries"]"#),
        ("add 1,000 nails to my hardware list", r#"["1,000 nails"]"#),
        ("add milk,eggs to groceries", r#"["milk", "eggs"]"#),
        ("update my shopping list with oats", r#"Surely("shopping"), items: ["oats"]"#),
        ("what do we still need on our shopping list", r#"Show(Some(Surely("shopping")))"#),
        ("is butter on the grocery list?", r#"Show(Some(Surely("grocery")))"#),
        ("do we have a camping list?", r#"Show(Some(Surely("camping")))"#),
        ("show my packing list items", r#"Show(Some(Surely("packing")))"#),
        ("add glue to a new crafts list", r#"Surely("crafts"), items: ["glue"]"#),
        ("what lists do I have", "Show(None)"),
        ("check off eggs on the grocery list", r#"["eggs"], state: Ticked"#),
        ("remove everything from my packing list", "action: Clear,"),
        (r#"add "War and Peace" to my reading list"#, r#"items: ["War and Peace"]"#),
        ("add milk & eggs to groceries", r#"["milk", "eggs"]"#),
        ("add 1984 to my reading list", r#"["1984"]"#),
        (r#"rename groceries to "Food""#, r#"new_name: Some("Food")"#),
        ("leave the work list", "action: Leave,"),
    ] {
        let read = abilities.shortcut(text, at("2027-03-08T15:00:00Z"), chrono_tz::UTC);
        assert!(format!("{read:?}").contains(reading), "{text}: {read:?}");
    }
}

#[test]
fn what_could_be_parted_or_meant_otherwise_is_not_read_as_a_change() {
    let abilities = all_features().abilities;
    for text in [
        "add War and Peace to my reading list",
        "add Ben & Jerry's to groceries",
        "add red and green peppers to groceries",
        "add chips (salt, vinegar) to groceries",
        "add a task to my to do list",
        "add both to groceries",
        "add the second one to groceries",
        "add 1 and 3 to groceries",
        "I need an update on my grocery list",
        "rename groceries to Food and share it with Sam",
        "leave work",
    ] {
        let read = abilities.shortcut(text, at("2027-03-08T15:00:00Z"), chrono_tz::UTC);
        let read = format!("{read:?}");
        assert!(!read.contains("items:") && !read.contains("action:"), "{text}: {read}");
    }
}

#[tokio::test]
async fn with_no_model_a_question_searches_facts() {
    let world = World::with(&NO_MODEL).await;
    world.ann().ask("remember that my dentist is Lee").await;
    converse(
        &world,
        "
        what do you know about my dentist => - my dentist is Lee
        What did I tell you about the boiler? => I remember nothing about that.
    ",
    )
    .await;
}
