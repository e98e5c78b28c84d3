//! Pages that a model writes, and their state.

use serde_json::{Value, json};

use super::{enter_frame, get, leave_frame, path, publish, read};
use crate::support::{
    BOB, World,
    browser::{Browser, Screen},
    model::Say,
    scripts::{hands_to, one_call},
};

fn bill(extra: &str) -> Value {
    let html = format!(
        r#"<h1>Dinner at Nino's</h1><p class="muted">Tick whoever has paid.</p>
        <div class="card"><table><thead><tr><th>Who</th><th>Owes</th>{extra}</tr></thead><tbody>
        <tr><td><label><input type="checkbox" id="jo" onchange="save()">Jo</label></td><td>$31.50</td></tr>
        <tr><td><label><input type="checkbox" id="sam" onchange="save()">Sam</label></td><td>$28.00</td></tr>
        </tbody></table></div>
        <label for="note">Note</label><input id="note" oninput="save()">
        <div class="actions"><button onclick="jo.checked = sam.checked = true; save()">All paid</button></div>"#
    );
    let js = "const saved = loadState() ?? { paid: [], note: '' }; // </script> is no end here
        for (const id of saved.paid) document.getElementById(id).checked = true;
        note.value = saved.note;
        function save() {
          const paid = [...document.querySelectorAll(':checked')].map((box) => box.id);
          saveState({ paid, note: note.value });
        }";
    json!({"title": "Dinner bill", "html": html, "css": "td + td { font-weight: 600 }", "js": js})
}

async fn stores(world: &World, words: &str) {
    let is_stored = async || world.column("select state from pages").await.concat().contains(words);
    crate::support::until("the state is saved", is_stored).await;
}

#[tokio::test]
async fn state_survives_a_restart_a_new_profile_and_an_update_at_the_same_link() {
    let mut world = World::start().await;
    let page = publish(&world, bill("")).await;
    let browser = Browser::start(Screen::Phone).await;
    browser.open(&world.url(&page)).await;
    enter_frame(&browser).await;
    browser.click("#sam").await;
    browser.fill("#note", "Jo pays on \"Friday\" <ok>").await;
    stores(&world, "<ok>").await;
    leave_frame(&browser).await;
    browser.sees("Saved").await;
    browser.review("generated").await;
    drop(browser);

    world.restart().await;
    world.model.script(hands_to("ui-agent", |seen| match &seen.tool_results()[..] {
        [] => Say::call("read_page_state", json!({"source": true})),
        [page] => {
            assert!(page.content.contains(r#""paid":["sam"]"#) && page.content.contains("Owes"));
            let mut update = bill("<th>Tip</th>");
            update["page_id"] = page.content.split([' ', ':']).nth(1).into();
            Say::call("generate_ui", update)
        }
        _ => Say::text("Done."),
    }));
    let reply = world.ann().ask("add a tip column").await;
    assert_eq!(reply, format!("Page updated: Dinner bill\n{}", world.url(&page)));

    let browser = Browser::start(Screen::Phone).await;
    browser.open(&world.url(&page)).await;
    enter_frame(&browser).await;
    browser.sees("Tip").await;
    let shown = browser.run("return [jo.checked, sam.checked, note.value]").await;
    assert_eq!(shown, json!([false, true, "Jo pays on \"Friday\" <ok>"]));

    // Another device saves, and this tab's next save is merged into that.
    let revision = world.count("select revision::bigint from pages").await;
    let state = world.url(&format!("{page}/state?revision={revision}"));
    browser.run("note.dispatchEvent(new Event('input', { bubbles: true }))").await;
    assert_eq!(read(world.http.put(state).body(r#"{"paid":[],"note":"newer"}"#)).await.0, 200);
    browser.click("#jo").await;
    stores(&world, r#"{"paid":["jo"],"note":"newer"}"#).await;
    leave_frame(&browser).await;

    world.ann().ask("undo").await;
    assert!(!get(&world, &page).await.1.contains("Tip"));

    // Pages that know nothing of `saveState` keep their state too.
    let plain = "<h1>Camping</h1><label><input type=checkbox> tent</label>\
                 <details><summary>More</summary><label><input type=checkbox> pegs</label></details>";
    let habit = "localStorage.setItem('visits', Number(localStorage.getItem('visits')) + 1)";
    let plain = publish(&world, json!({"title": "Camping", "html": plain})).await;
    browser.open(&world.url(&plain)).await;
    enter_frame(&browser).await;
    browser.click("input").await;
    stores(&world, r#""ticked":["tent"],"unticked":["pegs"]"#).await;
    leave_frame(&browser).await;
    browser.sees("Saved").await;
    let counter = publish(&world, json!({"title": "Visits", "html": "Hello", "js": habit})).await;
    for visits in 1..=2 {
        browser.open(&world.url(&counter)).await;
        browser.sees("Saved").await;
        stores(&world, &format!(r#""visits":"{visits}""#)).await;
    }
}

#[tokio::test]
async fn undoing_a_page_keeps_what_was_saved_on_it() {
    let world = World::start().await;
    let page = publish(&world, bill("")).await;
    let state = r#"{"paid":["sam"]}"#;
    read(world.http.put(world.url(&format!("{page}/state?revision=0"))).body(state)).await;

    let answer = world.ann().ask("undo").await;
    assert_eq!(get(&world, &page).await.0, 404);
    let (_, command) = answer.split_once("To get it back, send ").expect(&answer);
    let again = path(&world.ann().ask(command).await);
    assert!(get(&world, &again).await.1.contains("Owes"));
    assert!(get(&world, &format!("{again}/state")).await.1.contains("sam"));

    publish(&world, json!({"title": "Unused", "html": "Hello"})).await;
    world.ann().ask("undo").await;
    assert_eq!(world.column("select title from pages").await, ["Dinner bill"]);
}

#[tokio::test]
async fn state_must_be_json_of_a_bounded_size() {
    let world = World::start().await;
    let page = publish(&world, bill("")).await;
    let save = async |state: String| {
        read(world.http.put(world.url(&format!("{page}/state?revision=0"))).body(state)).await.0
    };
    assert_eq!(save("{".into()).await, 400);
    assert_eq!(save(json!("x".repeat(64_000)).to_string()).await, 413);
    assert_eq!(save(json!("x".repeat(100_000)).to_string()).await, 413);
    assert_eq!(save(r#"["\u0000"]"#.into()).await, 200);
    assert_eq!(save(r#"["\u0000"]"#.into()).await, 200, "a repeat is no conflict");
    assert_eq!(save("[]".into()).await, 409);
}

#[tokio::test]
async fn nobody_reads_or_replaces_another_persons_page() {
    let world = World::start().await;
    let page = publish(&world, bill("")).await;
    for page_id in [json!(1), json!("1"), json!(world.url(&page))] {
        let replacement = json!({"title": "Mine", "html": "Mine", "page_id": page_id});
        for (tool, arguments) in
            [("read_page_state", json!({"page_id": page_id})), ("generate_ui", replacement)]
        {
            world.model.script(one_call("ui-agent", tool, arguments));
            world.phone(BOB).ask("that page, please").await;
            let result = world.model.requests().pop().unwrap().tool_results().pop().unwrap();
            assert!(result.is_error && result.content.contains("no such page"));
        }
    }
    let by_link = json!({"title": "Lunch", "html": "Lunch", "page_id": world.url(&page)});
    world.model.script(one_call("ui-agent", "generate_ui", by_link));
    assert_eq!(path(&world.ann().ask("that page, please").await), page);
    assert_eq!(world.column("select title from pages").await, ["Lunch"]);
}
