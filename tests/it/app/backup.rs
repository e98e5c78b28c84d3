use std::{
    collections::BTreeMap,
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use chrono::TimeDelta;
use serde_json::json;
use sqlx::{Connection, PgConnection, PgPool};
use textaide::db::cluster::Cluster;

use super::shell::Shell;
use crate::support::{ANN, World, google::FakeGoogle, scripts::one_call};

/// Moves the world onto the private Postgres in `data_dir`, which runs while the result lives.
pub async fn move_to(world: &mut World, data_dir: &Path) -> Cluster {
    world.stop().await;
    let cluster = Cluster::start(data_dir).await.unwrap();
    world.database.pool = PgPool::connect_lazy_with(cluster.options());
    world.settings.insert("DATABASE_URL".into(), String::new());
    world.settings.insert("DATA_DIR".into(), data_dir.to_str().unwrap().into());
    world.restart().await;
    cluster
}

fn files(directory: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| match path.is_dir() {
        true => files(&path),
        false => [(path.clone(), fs::read(path).unwrap())].into(),
    };
    entries.flat_map(read).collect()
}

#[tokio::test]
async fn a_restored_backup_fires_the_same_reminders_and_reads_the_same_account() {
    let (google, shell) = (FakeGoogle::start().await, Shell::new());
    let mut world = World::with_google(&google).await;
    let original = move_to(&mut world, &shell.path("data")).await;
    world.connect_google(ANN, &google, "ann@example.com").await;
    world.ann().ask("remind me in 2 hours to feed the cat").await;

    let file = shell.run(&["backup"]).await.succeeded().out.trim().to_owned();
    assert_eq!(fs::metadata(shell.path(&file)).unwrap().permissions().mode() & 0o777, 0o600);
    world.stop().await;
    original.stop().await;
    fs::remove_dir_all(shell.path("data")).unwrap();
    let shell = shell.with([("DATA_DIR", "new/home")]);
    shell.run(&["restore", &file]).await.succeeded();
    let restored = move_to(&mut world, &shell.path("new/home")).await;

    world.advance(TimeDelta::hours(2)).await;
    assert_eq!(world.ann().heard_with("Reminder: feed the cat").len(), 1);
    world.model.script(one_call("email-agent", "get_emails", json!({"query": "is:unread"})));
    world.ann().ask("any mail?").await;
    assert_eq!(google.requests(reqwest::Method::GET, "/messages").len(), 1);
    assert!(!world.model.requests().pop().unwrap().tool_results()[0].is_error);
    world.stop().await;
    restored.stop().await;
}

#[tokio::test]
async fn a_backup_made_without_the_services_key_is_kept_but_does_not_pass_for_good() {
    let (google, shell) = (FakeGoogle::start().await, Shell::new());
    let (mut world, key) = (World::with_google(&google).await, "only-the-service-has-this");
    world.settings.insert("SECRET_KEY".into(), key.into());
    let cluster = move_to(&mut world, &shell.path("data")).await;
    world.connect_google(ANN, &google, "ann@example.com").await;

    shell.run(&["backup", "keyless"]).await.failed_with("does not open people's accounts");
    assert!(shell.path("keyless").exists());
    let shell = shell.with([("SECRET_KEY", key)]);
    shell.run(&["backup", "whole"]).await.succeeded();
    world.stop().await;
    cluster.stop().await;
}

#[tokio::test]
async fn nothing_is_overwritten_and_a_damaged_backup_leaves_nothing_behind() {
    let mut shell = Shell::of_ordinary_user();
    shell.run(&["backup"]).await.failed_with("has no database to back up");
    shell.chat("/safe on\n").await;
    shell.run(&["backup", "whole"]).await.succeeded();
    shell.run(&["backup", "whole"]).await.failed_with("already exists");
    shell.run(&["restore", "whole"]).await.failed_with("already has a database");

    shell.env.insert("DATA_DIR".into(), "new".into());
    let whole = fs::read(shell.path("whole")).unwrap();
    for damaged in [&whole[..whole.len() / 2], &whole[..whole.len() - 3], b"not a backup", b""] {
        fs::write(shell.path("damaged"), damaged).unwrap();
        shell.run(&["restore", "damaged"]).await.failed_with("is not a whole Textaide backup");
    }
    shell.env.insert("SECRET_KEY".into(), "another key".into());
    shell.run(&["restore", "whole"]).await.failed_with("SECRET_KEY is not the backup's key");
    assert_eq!(fs::read_dir(shell.path("new")).unwrap().count(), 0);

    shell.env.remove("SECRET_KEY");
    shell.run(&["restore", "whole"]).await.succeeded();
    assert_eq!(shell.read("new/admin-token"), shell.read("data/admin-token"));
    assert!(shell.chat("/safe\n").await.contains("Safe mode is on"));

    let external = shell.with([("DATABASE_URL", "postgres://db.invalid/textaide")]);
    external.run(&["backup"]).await.failed_with("use pg_dump");
}

#[tokio::test]
async fn a_directory_of_another_major_version_is_explained_and_left_untouched() {
    let shell = Shell::new();
    shell.chat("").await;
    fs::write(shell.path("data/postgres/PG_VERSION"), "99\n").unwrap();
    let before = files(&shell.path("data/postgres"));

    for command in ["serve", "chat", "doctor", "backup"] {
        shell.run(&[command]).await.failed_with("made by Postgres 99, which is not installed");
    }

    assert!(files(&shell.path("data/postgres")) == before);
}

#[tokio::test]
async fn a_newer_schema_is_explained_and_left_untouched_and_can_still_be_backed_up() {
    let shell = Shell::new();
    shell.chat("").await;
    let cluster = Cluster::start(&shell.path("data")).await.unwrap();
    let mut conn = PgConnection::connect_with(&cluster.options()).await.unwrap();
    let from_the_future = "insert into _sqlx_migrations
        (version, description, success, checksum, execution_time) values (9999, '', true, '', 0)";
    sqlx::query(from_the_future).execute(&mut conn).await.unwrap();
    // Starting would set this.
    sqlx::query("update sms_price set each_segment = 1").execute(&mut conn).await.unwrap();

    for command in ["serve", "chat", "doctor"] {
        shell.run(&[command]).await.failed_with("written by a newer Textaide");
    }
    let price = sqlx::query_scalar::<_, i64>("select each_segment from sms_price");
    assert_eq!(price.fetch_one(&mut conn).await.unwrap(), 1);

    shell.run(&["backup", "newer"]).await.succeeded();
    let shell = shell.with([("DATA_DIR", "new")]);
    shell.run(&["restore", "newer"]).await.failed_with("written by a newer Textaide");
    assert_eq!(fs::read_dir(shell.path("new")).unwrap().count(), 0);
    cluster.stop().await;
}
