use std::{fs, os::unix::fs::PermissionsExt, path::Path, time::Duration};

use nix::{
    sys::signal::{Signal, killpg},
    unistd::{Pid, getpgid},
};
use sqlx::{Connection, PgConnection};
use tempfile::TempDir;
use textaide::db::cluster::Cluster;

/// A directory that no other account can enter, as /root is.
fn closed_directory() -> TempDir {
    tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o700)).tempdir().unwrap()
}

async fn connect(cluster: &Cluster) -> PgConnection {
    let accepted = async {
        loop {
            match PgConnection::connect_with(&cluster.options()).await {
                Ok(connection) => return connection,
                Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
            }
        }
    };
    tokio::time::timeout(Duration::from_secs(60), accepted).await.expect("Postgres is up")
}

async fn write_note(cluster: &Cluster) {
    let create = sqlx::query("create table notes as select lower('ÉCLAIR') as note");
    create.execute(&mut connect(cluster).await).await.unwrap();
}

async fn assert_note_survived(cluster: &Cluster) {
    let read = sqlx::query_scalar("select note from notes");
    let note: String = read.fetch_one(&mut connect(cluster).await).await.unwrap();
    assert_eq!(note, "éclair");
}

fn pid_file(data_dir: &Path) -> std::path::PathBuf {
    Cluster::path(data_dir).join("postmaster.pid")
}

#[tokio::test]
async fn data_survives_a_restart_in_a_long_closed_and_oddly_named_directory() {
    let parent = closed_directory();
    let data_dir = parent.path().join("it's a \"long\", $name ".repeat(8));
    let cluster = Cluster::start(&data_dir).await.unwrap();
    write_note(&cluster).await;
    cluster.stop().await;
    assert!(!pid_file(&data_dir).exists(), "Postgres shut down cleanly");

    let cluster = Cluster::start(&data_dir).await.unwrap();
    assert_note_survived(&cluster).await;
    cluster.stop().await;
}

#[tokio::test]
async fn a_killed_server_comes_back_although_its_id_now_belongs_to_another_process() {
    let data_dir = closed_directory();
    let cluster = Cluster::start(data_dir.path()).await.unwrap();
    write_note(&cluster).await;

    let recorded = fs::read_to_string(pid_file(data_dir.path())).unwrap();
    let (pid, rest) = recorded.split_once('\n').unwrap();
    fs::write(pid_file(data_dir.path()), format!("{}\n{rest}", std::process::id())).unwrap();
    let group = getpgid(Some(Pid::from_raw(pid.parse().unwrap()))).unwrap();
    killpg(group, Signal::SIGKILL).unwrap();

    assert_note_survived(&cluster).await;
    cluster.stop().await;
}

#[tokio::test]
async fn two_users_share_one_server_and_either_may_leave_first() {
    let data_dir = closed_directory();
    let (first, second) =
        tokio::try_join!(Cluster::start(data_dir.path()), Cluster::start(data_dir.path())).unwrap();
    write_note(&first).await;
    let third = Cluster::start(data_dir.path()).await.unwrap();
    first.stop().await;
    second.stop().await;
    assert_note_survived(&third).await;
    third.stop().await;
    assert!(!pid_file(data_dir.path()).exists());
}

#[tokio::test]
async fn a_cluster_of_another_major_version_is_refused_untouched() {
    let data_dir = closed_directory();
    let cluster = Cluster::path(data_dir.path());
    fs::create_dir(&cluster).unwrap();
    fs::write(cluster.join("PG_VERSION"), "9.6\n").unwrap();

    let refusal = Cluster::start(data_dir.path()).await.err().unwrap().to_string();

    assert!(refusal.contains("made by Postgres 9.6"), "{refusal}");
    assert_eq!(fs::read_dir(&data_dir).unwrap().count(), 1);
    assert_eq!(fs::read_dir(&cluster).unwrap().count(), 1);
}
