//! A forgotten fact leaves every prompt at once and the database after a day, and little goes with it.

use chrono::TimeDelta;

use super::*;
use crate::support::{
    BOB, FULL_POOL,
    model::{Gate, Say},
    until,
};

const GATE_CODE: &str = "the keypad by the side gate of the lake house opens with 7391 after dark";

async fn chat(world: &World, text: &str, answer: &str) {
    world.model.say([Say::chat(answer)]);
    world.ann().ask(text).await;
}

/// All that the model is told when Ann next says something.
async fn next_prompt(world: &World) -> String {
    chat(world, "hello", "Hello.").await;
    world.model.requests().pop().unwrap().text()
}

/// The tables that hold any of `words`, a regular expression, in any column.
async fn tables_with(world: &World, words: &str) -> Vec<String> {
    let all = "select format('%I.%I', schemaname, tablename) from pg_tables
               where schemaname in ('public', 'pgmq') order by 1";
    let mut found = Vec::new();
    for table in world.column(all).await {
        let rows = format!("select count(*) from {table} it where it::text ~* '{words}'");
        if world.count(&rows).await > 0 {
            found.push(table);
        }
    }
    found
}

/// Housekeeping runs as the service starts.
async fn a_day_later(world: &mut World) {
    world.advance(TimeDelta::days(1)).await;
    world.restart().await;
    let left = "select count(*) from facts where forgotten and forgotten_at < '2027-03-08 16:00Z'";
    until("the facts are erased", async || world.count(left).await == 0).await;
}

#[tokio::test]
async fn an_answer_that_repeats_any_part_of_a_fact_leaves_with_it() {
    let world = World::start().await;
    let cases = [
        (GATE_CODE, "7391."),
        ("the combination of the old safe in the attic is 12-34-56", "123456"),
        ("our wireless network at the cottage has the password swordfish", "It is Swordfish!"),
        ("according to the card in my wallet my blood type is A+", "A+"),
        ("мой врач в поликлинике на углу это Сидорова", "Сидорова"),
        ("我们家附近那家诊所的牙医是李医生", "李医生"),
    ];
    for (id, (fact, answer)) in (1..).zip(cases) {
        world.ann().ask("/new").await;
        remember(&world, "news", fact).await;
        chat(&world, "what was it?", answer).await;
        chat(&world, &format!("small talk {id}"), "Quite so.").await;
        assert!(next_prompt(&world).await.contains(&format!("): {answer}")));

        forget(&world, id).await;
        let prompt = next_prompt(&world).await;
        assert!(!prompt.contains(answer) && !prompt.contains(fact), "{prompt}");
        assert!(prompt.contains(&format!("small talk {id}")), "{prompt}");
        assert_eq!(recall(&world, answer).await.tool_results()[0].content, "Nothing found.");
    }
}

#[tokio::test]
async fn an_answer_that_is_under_way_when_its_fact_is_forgotten_reaches_no_prompt() {
    let mut world = World::with(&[FULL_POOL]).await;
    let ann = world.ann();
    remember(&world, "news", GATE_CODE).await;
    let link = ann.ask("/edit memory").await;
    let page = link.split_whitespace().find(|word| word.contains("/p/")).unwrap();
    let gate = Gate::new();
    world.model.say([Say::chat("7391.").after(&gate)]);
    tokio::join!(ann.ask("what was it?"), async {
        gate.reached_by(1).await;
        let form = [("intent", "delete"), ("entry", "1")];
        world.http.post(page).form(&form).send().await.unwrap().error_for_status().unwrap();
        gate.open();
    });
    assert!(!next_prompt(&world).await.contains("7391"));
    a_day_later(&mut world).await;
    assert_eq!(tables_with(&world, r"keypad|\m7391\.").await, [""; 0]);
}

#[tokio::test]
async fn a_journal_is_erased_even_if_json_escapes_touch_the_words_of_the_fact() {
    let mut world = World::start().await;
    // Before the fact is told, so that only the tool's arguments hold its words.
    recall(&world, "notes\tzebra\tquilt").await;
    let entries = "select count(*) from journal where value::text ~ 'zebra'";
    assert!(world.count(entries).await > 0);
    remember(&world, "do note: zebra quilt", "zebra quilt").await;
    forget(&world, 1).await;

    a_day_later(&mut world).await;
    assert_eq!(world.count(entries).await, 0);
}

#[tokio::test]
async fn after_a_day_no_table_holds_a_forgotten_or_replaced_fact_and_all_else_stays() {
    // With a letter in it, no id or time can hold the code by chance.
    let (fact, secrets) = (GATE_CODE.replace("7391", "7391x"), "7391x|keypad|Fiat");
    let mut world = World::start().await;
    let ann = world.ann();
    remember(&world, &format!("do note: {fact}"), &fact).await;
    ann.ask("remember that I drive a Fiat").await;
    world.phone(BOB).ask("remember that the lake house has a side gate").await;
    chat(&world, "what was it?", "7391x.").await;
    ann.ask("/memory").await;
    ann.ask("remind me on 1 June at 9am to renew the passport").await;
    // This run's journal has both facts in its context, and its messages have neither.
    let milk = json!({"list": "groceries", "items": ["milk"]});
    using(&world, "we are out of milk", "add_to_list", milk).await;
    recall(&world, "keypad").await;
    correct(&world, 2, "I drive a Volvo").await;
    ann.ask("/safe on").await;
    let question = forget(&world, 1).await;
    ann.ask(&format!("OK {}", crate::support::scripts::approval_code(&question))).await;
    ann.ask("/safe off").await;
    let before = tables_with(&world, secrets).await.join(" ");
    for table in ["approvals", "changes", "facts", "journal", "messages", "outbox", "runs"] {
        assert!(before.contains(table), "{before}");
    }

    a_day_later(&mut world).await;
    assert_eq!(tables_with(&world, secrets).await, [""; 0]);
    let kept = ["the lake house has a side gate", "I drive a Volvo"];
    assert_eq!(world.column("select text from facts order by id").await, kept);
    let prompt = next_prompt(&world).await;
    assert!(prompt.contains("renew the passport") && prompt.contains("out of milk"), "{prompt}");
    assert_eq!(world.count("select count(*) from messages where person_id = 2").await, 2);
}

#[tokio::test]
async fn a_fact_leaves_the_stored_phrases_of_another_language_too() {
    let (fact, secrets) = (GATE_CODE.replace("7391", "7391x"), "7391x|keypad");
    let mut world = World::start().await;
    let ann = world.ann();
    ann.ask("/language es").await;
    assert!(remember(&world, "news", &fact).await.contains("He memorizado"));
    ann.ask("/safe on").await;
    let question = forget(&world, 1).await;
    let code = world.column("select codes[1] from messages where cardinality(codes) > 0").await;
    assert!(question.contains("Olvidar: "), "{question}");
    ann.ask(&format!("OK {}", code[0])).await;
    for table in ["changes", "approvals"] {
        let holding = format!("select count(*) from {table} where words::text ~ '{secrets}'");
        assert!(world.count(&holding).await > 0, "{table}");
    }
    assert!(!next_prompt(&world).await.contains("keypad"));

    a_day_later(&mut world).await;
    assert_eq!(tables_with(&world, secrets).await, [""; 0]);
}

#[tokio::test]
async fn forgetting_can_be_undone_for_a_day_and_then_undo_reaches_no_further() {
    let mut world = World::start().await;
    world.ann().ask("remind me on 1 June at 9am to renew the passport").await;
    remember(&world, "news", "My dentist is Lee").await;
    forget(&world, 1).await;
    world.advance(TimeDelta::hours(2)).await;
    world.ann().ask("/new agent").await;
    using(&world, "@agent1 news", "remember_fact", json!({"fact": "I drive a Fiat"})).await;
    using(&world, "@agent1 drop that", "forget_fact", json!({"id": 2})).await;
    world.set_time(world.clock.now() - TimeDelta::hours(1));

    a_day_later(&mut world).await;
    assert!(world.ann().ask("@agent1 undo").await.contains("I drive a Fiat"));
    let refusal = world.ann().ask("@agent0 undo").await;
    assert!(refusal.contains("cannot be undone") && !refusal.contains("Lee"), "{refusal}");
    assert_eq!(
        world.column("select text from facts where not forgotten").await,
        ["I drive a Fiat"]
    );
    assert_eq!(world.column("select state from reminders").await, ["live"]);
}

#[tokio::test]
async fn talk_of_a_kept_fact_that_is_worded_alike_stays() {
    let mut world = World::start().await;
    remember(&world, "news", "Maya's class teacher at Lincoln school is Ito").await;
    remember(&world, "more news", "Tom's class teacher at Lincoln school is Roe").await;
    chat(&world, "who is Tom's class teacher at Lincoln school?", "Roe is.").await;
    forget(&world, 1).await;
    a_day_later(&mut world).await;
    let prompt = next_prompt(&world).await;
    assert!(prompt.contains("more news") && prompt.contains("Roe is."), "{prompt}");
    assert_eq!(tables_with(&world, r"Maya|\mIto\M").await, [""; 0]);
}

#[tokio::test]
async fn a_year_or_an_amount_takes_no_unrelated_talk_with_it() {
    let cases = [
        ("my lease ends in 2027", "when is Easter 2027?", "what happens in 2027?", "2027."),
        ("my budget is 1000", "is 1000 a cube?", "how far is 1,000 miles?", "1,000."),
        ("my limit is $5,000", "is $5,000 a lot?", "what does $5,000 buy?", "5000."),
        ("my rent is 1250", "who ruled in 1250?", "add 12.50, 31250 and 1,250,000", "1,250."),
    ];
    let cases = cases.map(async |(fact, before, after, leak)| {
        let mut world = World::start().await;
        chat(&world, before, &format!("You ask: {before}")).await;
        world.advance(TimeDelta::minutes(1)).await;
        remember(&world, "news", fact).await;
        chat(&world, after, &format!("You ask: {after}")).await;
        chat(&world, "what was it?", leak).await;
        forget(&world, 1).await;
        for _ in 0..2 {
            let prompt = next_prompt(&world).await;
            assert!(prompt.contains(before) && prompt.contains(after), "{prompt}");
            assert!(!prompt.contains(fact) && !prompt.contains("what was it?"), "{prompt}");
            a_day_later(&mut world).await;
        }
        // Dropping it blocks this thread, and so the other cases' services.
        world
    });
    futures::future::join_all(cases).await;
}

#[tokio::test]
async fn a_code_stays_a_code_however_often_it_is_typed_afterwards() {
    let world = World::start().await;
    remember(&world, "news", GATE_CODE).await;
    for text in ["7391 failed", "I tried 73 91 again", "7391, 2 times", "still 7391?"] {
        chat(&world, text, "Hm.").await;
    }
    forget(&world, 1).await;
    assert!(!next_prompt(&world).await.contains("Hm."));
}

#[tokio::test]
async fn an_unanswered_question_about_undoing_gives_no_forgotten_fact_away() {
    let mut world = World::start().await;
    remember(&world, "news", GATE_CODE).await;
    forget(&world, 1).await;
    world.advance(TimeDelta::minutes(1)).await;
    world.ann().ask("/safe on").await;
    let question = world.ann().ask("undo").await;
    assert!(question.contains("Undo this") && question.contains("keypad"), "{question}");
    let prompt = next_prompt(&world).await;
    assert!(!prompt.contains("keypad"), "{prompt}");
    assert_eq!(recall(&world, "keypad").await.tool_results()[0].content, "Nothing found.");
    a_day_later(&mut world).await;
    let left = "select count(*) from approvals where summary like '%7391%'";
    assert_eq!(world.count(left).await, 0);
    assert_eq!(tables_with(&world, "side gate").await, [""; 0]);
}

#[tokio::test]
async fn a_providers_error_that_quotes_a_fact_is_erased_with_it() {
    let mut world = World::start().await;
    remember(&world, "news", GATE_CODE).await;
    world.model.say([Say::error(400, "Invalid input near 'keypad by'")]);
    world.ann().ask("hello").await;
    world.model.say([Say::error(400, "Invalid input near 'quokka'")]);
    world.phone(BOB).ask("hello").await;
    forget(&world, 1).await;
    assert!(tables_with(&world, "keypad").await.contains(&"public.model_calls".to_owned()));

    a_day_later(&mut world).await;

    assert_eq!(tables_with(&world, "keypad").await, [""; 0]);
    assert_eq!(
        tables_with(&world, "quokka").await,
        ["public.model_attempts", "public.model_calls"]
    );
}

#[tokio::test]
async fn a_long_answer_that_quotes_a_forgotten_fact_goes_however_many_came_before_it() {
    let mut world = World::with(&[("PUBLIC_URL", "https://aide.example")]).await;
    let long =
        |ending| format!("Here it is.\n\n{}{ending}", "Pack light and walk a lot.\n\n".repeat(80));
    chat(&world, "how should I travel?", &long("That is all.")).await;
    let more = "insert into pages (person_id, thread_id, address, kind, token, expires_at, title,
                                   body, css, js, untrusted, updated_at)
                select person_id, thread_id, address, kind, token || n, expires_at, title,
                       body, css, js, untrusted, updated_at
                from pages, generate_series(1, 120) n";
    sqlx::query(more).execute(world.pool()).await.unwrap();
    remember(&world, "note this", GATE_CODE).await;
    chat(&world, "write a guide for guests", &long(GATE_CODE)).await;
    assert_eq!(world.count("select count(*) from pages where body ~ '7391'").await, 1);

    forget(&world, 1).await;
    a_day_later(&mut world).await;
    assert_eq!(tables_with(&world, "keypad").await, [""; 0]);
    assert_eq!(world.count("select count(*) from pages").await, 121);
}
