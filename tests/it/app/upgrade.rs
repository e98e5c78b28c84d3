//! What an earlier release stored opens whole in this one.

use std::fs::{self, File};

use chrono::TimeDelta;
use flate2::{Compression, write::GzEncoder};
use reqwest::Method;
use serde_json::json;
use sqlx::PgPool;
use textaide::db::cluster::Cluster;

use super::{backup::move_to, shell::Shell};
use crate::{
    features::calendar::desk::{ADDRESS, assert_has},
    support::{
        ADMIN_TOKEN, BOB, Database, World, at,
        google::FakeGoogle,
        model::{Role, Say, Seen},
        scripts::{call_then_done, hands_to, one_call},
        until,
    },
};

/// Approves a mail to Jo, which Ann was asked about.
const WAITING_CODE: &str = "1540";
const KEY_OF_11: &str = "the key of the stored release";
const PACKING_PAGE: &str = "/p/TLYo6qGfifahwyMgDq1YYv";

async fn upgraded_from(version: i64, rows: &'static str) -> World {
    let mut world = World::unstarted(&[]).await;
    world.database = Database::empty().await;
    world.settings.insert("DATABASE_URL".into(), world.database.url.clone());
    load(world.pool(), version, rows).await;
    world
}

async fn load(pool: &PgPool, version: i64, rows: &'static str) {
    pgmq::install::install_sql_from_embedded(pool).await.unwrap();
    sqlx::migrate!().run_to(version, pool).await.unwrap();

    let mut tx = pool.begin().await.unwrap();
    let without_triggers = "set local session_replication_role = replica";
    let time_passes = "update pgmq.q_jobs set vt = now(); update outbox set review_at = null";
    for sql in [without_triggers, rows, time_passes] {
        sqlx::raw_sql(sql).execute(&mut *tx).await.unwrap();
    }
    tx.commit().await.unwrap();
}

#[tokio::test]
async fn a_run_that_schema_10_left_unfinished_ends_with_one_effect_and_true_books() {
    let mut world = upgraded_from(10, include_str!("schema_10.sql")).await;
    world.set_time(at("2026-12-25T15:30:00Z"));
    world.model.say([Say::text("Done."), Say::chat("Number 12.")]);
    world.restart().await;
    world.settle().await;

    assert_eq!(world.ann().heard(), ["Reminder set for Mon 9 Mar 2099, 4:00 PM: water the plants"]);
    assert_eq!(world.count("select count(*) from reminders").await, 1);
    assert_eq!(world.column("select state from steps").await, ["done"]);
    assert_eq!(world.model.requests().len(), 1);

    assert_eq!(world.ann().ask("which is mine?").await, "Number 12.");
    let prompt = &world.model.requests_by(Role::Classifier)[0];
    assert!(prompt.mentions("my locker is number 12") && prompt.mentions("how are you?"));
    let itemised = "select ((select sum(cost) from model_calls) + sum(cost))::int8 from outbox";
    let itemised = world.count(itemised).await;
    assert_eq!(world.count("select sum(cost)::int8 from usage").await, itemised);
    assert_eq!(world.count("select sum(cost)::int8 from day_totals").await, itemised);
}

/// Starts on schema 11, where Ann has a bit of everything and eight others have unfinished runs.
async fn upgraded_from_11() -> (World, FakeGoogle) {
    let mut world = upgraded_from(11, include_str!("schema_11.sql")).await;
    let google = surroundings_of_11(&mut world).await;
    world.settings.insert("SECRET_KEY".into(), KEY_OF_11.into());
    world.restart().await;
    world.settle().await;
    (world, google)
}

/// Sets the time, the model and Google as they were for schema 11's rows.
async fn surroundings_of_11(world: &mut World) -> FakeGoogle {
    let google = FakeGoogle::start().await;
    google.honour(ADDRESS, "1//83d68670757f42439bcc6cefcffc367a");
    google.honour("kim@example.com", "1//39661d171a6a498ebb32caf74a5ca913");
    google.honour("lee@example.com", "1//fdeeeda10ee145a885ed7204cae2f5dc");
    google.calendars.lock().unwrap().primary(ADDRESS).put(json!({
        "id": "a96c3437bb455cf2911a19ac0e1118d4", "summary": "Tea with Jo",
        "start": {"dateTime": "2027-03-10T16:00:00-05:00", "timeZone": "America/New_York"},
        "end": {"dateTime": "2027-03-10T17:00:00-05:00", "timeZone": "America/New_York"},
    }));

    world.settings.extend(google.env().map(|(name, value)| (name.to_owned(), value)));
    world.set_time(at("2027-03-08T15:06:00Z"));
    world.model.script(hands_to("scheduler-agent", finishes_what_was_begun));
    google
}

fn finishes_what_was_begun(seen: &Seen) -> Say {
    let chores = [
        ("the cat needs feeding", "feed the cat"),
        ("the dog needs a walk", "walk the dog"),
        ("the plants need water", "water the plants"),
        ("to wash the car", "wash the car"),
    ];
    match chores.iter().find(|(request, _)| seen.mentions(request)) {
        Some((_, chore)) if seen.has_tool("create_scheduled_job") => {
            let arguments = json!({"schedule": "Friday at 4pm", "text": chore});
            call_then_done(seen, "create_scheduled_job", arguments)
        }
        _ => Say::text("Done."),
    }
}

#[tokio::test]
async fn each_run_that_schema_11_left_unfinished_ends_once_with_a_true_reply() {
    let (world, google) = upgraded_from_11().await;
    assert_runs_of_11_ended_once(&world, &google).await;
}

/// Packs schema 11 as release 52bba27 did, without today's code for archives. The dump is made here,
/// since a Postgres cannot load one from a later version.
async fn back_up_11(shell: &Shell, file: &str, rows: &'static str) {
    let cluster = Cluster::start(&shell.path("old")).await.unwrap();
    let pool = PgPool::connect_lazy_with(cluster.options());
    load(&pool, 11, rows).await;
    pool.close().await;
    cluster.dump(File::create(shell.path("database.dump")).unwrap()).await.unwrap();
    cluster.stop().await;
    fs::write(shell.path("admin-token"), format!("{ADMIN_TOKEN}\n")).unwrap();
    fs::write(shell.path("secret-key"), format!("{KEY_OF_11}\n")).unwrap();

    let packed = GzEncoder::new(File::create(shell.path(file)).unwrap(), Compression::fast());
    let mut archive = tar::Builder::new(packed);
    for member in ["admin-token", "secret-key", "database.dump"] {
        archive.append_path_with_name(shell.path(member), member).unwrap();
    }
    archive.into_inner().unwrap().finish().unwrap();
}

#[tokio::test]
async fn a_backup_of_schema_11_restores_with_its_keys_accounts_and_unfinished_runs() {
    let shell = Shell::new();
    back_up_11(&shell, "old.tar.gz", include_str!("schema_11.sql")).await;
    shell.run(&["restore", "old.tar.gz"]).await.succeeded();
    assert_eq!(shell.read("data/admin-token").trim(), ADMIN_TOKEN);

    let mut world = World::unstarted(&[]).await;
    let google = surroundings_of_11(&mut world).await;
    let cluster = move_to(&mut world, &shell.path("data")).await;
    world.settle().await;

    assert_eq!(world.count("select count(restored_at) from restore_detector").await, 1);
    assert_runs_of_11_ended_once(&world, &google).await;
    assert_has(&world.ann().ask("@agent0 /memory").await, "my locker is number 12");
    // Only the archive's key opens the account that sends it.
    world.ann().ask(&format!("OK {WAITING_CODE}")).await;
    assert_eq!(google.mails(ADDRESS).len(), 1);
    world.stop().await;
    cluster.stop().await;
}

#[tokio::test]
async fn a_backup_of_schema_11_is_known_for_a_restore_even_if_it_never_used_twilio() {
    const ROWS: &str = concat!(
        include_str!("schema_11.sql"),
        "delete from pgmq.q_jobs; delete from public.catch_up_marks"
    );
    let shell = Shell::new();
    back_up_11(&shell, "old.tar.gz", ROWS).await;
    shell.run(&["restore", "old.tar.gz"]).await.succeeded();

    let mut world = World::unstarted(&[]).await;
    world.set_time(at("2027-03-08T15:06:00Z"));
    let cluster = move_to(&mut world, &shell.path("data")).await;
    assert_eq!(world.count("select count(restored_at) from restore_detector").await, 1);
    world.stop().await;
    cluster.stop().await;
}

async fn assert_runs_of_11_ended_once(world: &World, google: &FakeGoogle) {
    let heard = |person: u8| world.phone(&format!("+121255501{person}")).heard();

    for (person, stopped, chores) in [
        (11, "before the classifier answered", &["feed the cat"][..]),
        (12, "after the assignment, with a text waiting", &["walk the dog", "buy a lead"]),
        (13, "after its tool call", &["water the plants"]),
        (14, "after the first of two steps", &["wash the car"]),
        (15, "after a shortcut's effect", &["pay the plumber"]),
        (17, "after an approved effect", &["put the bins out"]),
    ] {
        let replies = heard(person);
        assert_eq!(replies.len(), chores.len(), "{stopped}: {replies:?}");
        for (reply, chore) in replies.iter().zip(chores) {
            assert_eq!(reply.matches(chore).count(), 1, "{stopped}: {reply}");
            assert!(reply.contains("Fri 12 Mar") && !reply.contains("Nothing"), "{reply}");
            let stored = format!("select count(*) from reminders where text = '{chore}'");
            assert_eq!(world.count(&stored).await, 1, "{stopped}");
        }
    }
    assert_has(&heard(14)[0], "soap");
    assert_eq!(world.count("select count(*) from list_items where text = 'soap'").await, 1);

    // A briefing that had read its sources. The mail that it lists is no longer there to read.
    let [briefing] = heard(16).try_into().unwrap();
    assert!(briefing.contains("lock up") && briefing.contains("Permission slip"), "{briefing}");

    // An approved mail that may have left.
    let [doubt] = heard(18).try_into().unwrap();
    assert_has(&doubt, "can't tell whether");
    assert!(google.requests(Method::POST, "/messages/send").is_empty());

    assert_eq!(world.count("select count(*) from runs where state = 'open'").await, 0);
    assert!(world.ann().heard().is_empty());
}

#[tokio::test]
async fn what_schema_11_stored_is_there_and_its_secrets_stay_out_of_prompts() {
    let (world, google) = upgraded_from_11().await;
    let ann = world.ann();
    let prompt_for = async |text| {
        world.model.say([Say::chat("Hello.")]);
        world.model.take_requests();
        ann.ask(text).await;
        world.model.take_requests().remove(0)
    };

    let prompt = prompt_for("@agent0 which locker is mine?").await;
    assert!(prompt.mentions("my locker is number 12") && prompt.mentions("noon is fine"));
    // A waiting code, a forgotten fact, words from a mail, and another thread.
    for secret in [WAITING_CODE, "7391", "zebra", "balloons"] {
        assert!(!prompt.mentions(secret), "{secret} is in {}", prompt.text());
    }
    assert!(prompt_for("@agent1 what else?").await.mentions("the party needs balloons"));
    assert!(prompt_for("@agent0 use the pack-bag skill").await.mentions("Start with socks."));

    for (command, stored) in [
        ("/watches", "from:school"),
        ("/contact", "partner"),
        ("/quiet", "11:00 PM"),
        ("/pages", "Packing"),
        ("/usage", "Today: $0."),
    ] {
        assert_has(&ann.ask(command).await, stored);
    }
    world.model.script(one_call("memory-agent", "show_list", json!({"list": "groceries"})));
    assert_has(&ann.ask("@agent0 what do we need?").await, "milk");
    let state = world.http.get(world.url(&format!("{PACKING_PAGE}/state"))).send().await.unwrap();
    assert_has(&state.text().await.unwrap(), r#"{\"socks\":true}"#);

    ann.ask(&format!("OK {WAITING_CODE}")).await;
    let [sent] = google.mails(ADDRESS).try_into().ok().unwrap();
    assert_eq!(sent.parsed().body_text(0).unwrap().trim(), "Noon is fine.");
}

#[tokio::test]
async fn the_reminders_and_the_watch_of_schema_11_fire() {
    let (world, google) = upgraded_from_11().await;
    world.model.script(|seen| match seen.role() {
        Role::Planner => Say::plan(&[]),
        _ => Say::text("Snow on the old pond."),
    });
    let mail = b"From: Ms Lee <lee@school.example>\r\nSubject: Trip\r\n\r\nBring boots.\r\n";
    google.file_mail(
        ADDRESS,
        mail,
        world.clock.now() + TimeDelta::minutes(1),
        &["INBOX", "UNREAD"],
    );
    for _ in 0..10 {
        world.advance(TimeDelta::hours(1)).await;
    }

    let ann = world.ann();
    for words in [": stretch", ": call mom", ": take my pill", "old pond", "Tomorrow"] {
        assert!(!ann.heard_with(words).is_empty(), "no {words:?} in {:?}", ann.heard());
    }
    assert_eq!(ann.heard_with("Reply DONE").len(), 5);
    assert!(ann.heard_with(": walk").is_empty(), "it is paused");
    assert_eq!(world.phone(BOB).heard_with("do pickup").len(), 1);
    until("the watch reports", async || ann.heard_with("New mail from").len() == 1).await;
}

#[tokio::test]
async fn every_change_of_schema_11_can_be_undone() {
    let (world, google) = upgraded_from_11().await;
    for change in [
        "pack-bag",
        "Tea with Jo",
        "from:school",
        "Packing",
        "eggs",
        "milk",
        "7391",
        "7391",
        "locker",
        "do pickup",
        "partner",
        "daily-summary",
        "haiku",
        "walk",
        "walk",
        "pay rent",
        "take my pill",
        "call mom",
        "Quiet hours",
        "Ann",
        "stretch",
    ] {
        let reply = world.ann().ask("@agent0 undo").await;
        assert!(reply.contains(change) && !reply.contains("cannot"), "{change}: {reply}");
    }

    assert!(google.calendars.lock().unwrap().primary(ADDRESS).stored().is_empty());
    let left =
        "select count(*) from reminders where person_id <= 2 and state in ('live', 'paused')";
    assert_eq!(world.count(left).await, 0);
    assert_eq!(world.count("select count(name) from people").await, 0);
}

/// Ann's main thread as schema 11 left it: one fact lost to a guess, and one that she had forgotten.
const FACTS_OF_11: &str = r#"
    insert into facts (id, person_id, text, gist, subject, untrusted, forgotten, created_at)
    overriding system value
    select id, 1, text, text, subject, false, forgotten, '2027-03-08 15:05Z'
    from (values (11, 'I work at Acme', 'employer', true),
                 (12, 'I work at a standing desk', 'employer', false),
                 (13, 'the shed padlock code is 5823', 'shed padlock code', true),
                 (14, 'the shed padlock code is a secret', 'shed padlock code', false))
         fact (id, text, subject, forgotten);
    insert into changes (person_id, thread_id, receipt, untrusted, reversal, created_at) values
        (1, 1, 'Forgotten: the shed padlock code is 5823', false,
         '{"facts": {"added": null, "forgotten": [13]}}', '2027-03-08 15:05:10Z'),
        (1, 1, 'Remembered: I work at a standing desk. It replaces: I work at Acme', false,
         '{"facts": {"added": 12, "forgotten": [11]}}', '2027-03-08 15:05:20Z');
    with said (run, body) as (values (gen_random_uuid(), 'I work at Acme'), (gen_random_uuid(), '5823.')),
    ran as (insert into runs (id, person_id, thread_id, address, kind, request, untrusted, state, job_id, said_at)
            select run, 1, 1, '+12125550101', 'text', body, false, 'done', 0, '2027-03-08 15:05:05Z' from said),
    hid as (insert into hidden_runs select run, 11 from said where body like '%Acme')
    insert into messages (person_id, thread_id, run_id, kind, address, body, untrusted, sent_at)
    select 1, 1, run, 'answer', '+12125550101', body, false, '2027-03-08 15:05:05Z' from said;
"#;

#[tokio::test]
async fn what_was_forgotten_is_hidden_at_once_and_what_a_guess_replaced_is_never_erased() {
    let mut world = upgraded_from(11, include_str!("schema_11.sql")).await;
    sqlx::raw_sql(FACTS_OF_11).execute(world.pool()).await.unwrap();
    let no_more_work = "delete from pgmq.q_jobs; delete from watches; update reminders set state = 'paused' where state = 'live'";
    sqlx::raw_sql(no_more_work).execute(world.pool()).await.unwrap();
    world.settings.insert("SECRET_KEY".into(), KEY_OF_11.into());
    world.set_time(at("2027-04-08T15:00:00Z"));
    world.restart().await;
    world.model.say([Say::chat("Hello.")]);
    world.ann().ask("@agent0 hello").await;
    let prompt = world.model.take_requests().remove(0);
    assert!(prompt.mentions("noon is fine") && !prompt.mentions("5823"), "{}", prompt.text());

    let forgotten = "select text from facts where forgotten";
    assert_eq!(world.column(forgotten).await.len(), 3);
    world.set_time(at("2027-04-09T15:01:00Z"));
    world.restart().await;
    until("two facts are erased", async || world.column(forgotten).await == ["I work at Acme"])
        .await;
    let said = "select body from messages where body ~ 'Acme|5823\\.'";
    assert_eq!(world.column(said).await, ["I work at Acme"]);
    world.ann().ask("@agent0 undo").await;
    assert_has(&world.ann().ask("@agent0 /memory").await, "I work at Acme");
}

#[tokio::test]
async fn a_dump_of_schema_11_is_known_for_a_restore_and_an_upgrade_in_place_is_not() {
    const ROWS: &str = include_str!("schema_11.sql");
    // As `pg_dump` has it, one transaction writes the records of all migrations.
    const DUMP: &str =
        concat!(include_str!("schema_11.sql"), "update _sqlx_migrations set success = true");
    for (rows, is_restored) in [(ROWS, false), (DUMP, true)] {
        let mut world = upgraded_from(11, rows).await;
        world.set_time(at("2027-03-08T15:06:00Z"));
        world.restart().await;
        let marked = world.count("select count(restored_at) from catch_up_marks").await;
        assert_eq!(marked > 0, is_restored);
    }
}

#[tokio::test]
async fn a_dump_of_schema_11_without_twilio_is_known_for_a_restore_unless_it_has_run_since() {
    const DUMP: &str = concat!(
        include_str!("schema_11.sql"),
        "delete from catch_up_marks; update _sqlx_migrations set success = true"
    );
    for has_run in [false, true] {
        let mut world = upgraded_from(11, DUMP).await;
        if has_run {
            let sending = "do $$ begin for _ in 1..200 loop
                               update outbox set attempts = attempts; commit;
                           end loop; end $$";
            sqlx::raw_sql(sending).execute(world.pool()).await.unwrap();
        }
        world.set_time(at("2027-03-08T15:06:00Z"));
        world.restart().await;
        let restores = world.count("select count(restored_at) from restore_detector").await;
        assert_eq!(restores, i64::from(!has_run));
    }
}

#[tokio::test]
async fn the_lists_of_schema_11_keep_their_owners_items_and_undo_once_shared() {
    let (world, _google) = upgraded_from_11().await;
    let (ann, bob) = (world.ann(), world.phone(BOB));
    assert_eq!(
        ann.ask("@agent0 show my lists").await,
        "[@agent0] Left on groceries: milk\nTicked: eggs"
    );
    assert_eq!(bob.ask("show my lists").await, "There is nothing on your lists.");
    ann.ask("@agent1 share the grocery list with my partner").await;
    bob.ask("got the milk").await;

    // The four changes after those to the list come first.
    for _ in 0..4 {
        ann.ask("@agent0 undo").await;
    }
    assert_eq!(
        ann.ask("@agent0 undo").await,
        "[@agent0] Undone. Back on the list: eggs (groceries)"
    );
    assert_has(&ann.ask("@agent0 undo").await, "left alone: milk");
    assert_eq!(
        bob.ask("show groceries").await,
        "Left on groceries (with Ann): nothing\nTicked: milk (Ann)"
    );
}

#[tokio::test]
async fn the_facts_and_messages_of_schema_11_are_indexed() {
    const ROWS: &str = concat!(
        include_str!("schema_11.sql"),
        "delete from pgmq.q_jobs;
         insert into public.facts (person_id, text, gist, untrusted, created_at)
         select 1, 'Zoë has crate ' || n, 'crate ' || n, false, now() from generate_series(1, 30) n;"
    );
    let embeddings = crate::support::embeddings::FakeEmbeddings::start().await;
    let mut world = upgraded_from(11, ROWS).await;
    world.settings.extend(embeddings.settings().into_iter().map(|it| (it.0.to_owned(), it.1)));
    world.set_time(at("2027-03-08T15:06:00Z"));
    world.restart().await;

    let milk = "select count(*) from vectors join messages on id = message_id
                where body = 'we are out of milk and eggs'";
    until("the messages are indexed", async || world.count(milk).await == 1).await;
    assert_eq!(world.count("select count(fact_id) from vectors").await, 31);
    assert!(embeddings.texts().iter().all(|text| !text.contains("7391")));
    assert_eq!(world.count("select count(*) from facts where folded @@ 'zoe'").await, 30);
}
