use std::{collections::HashSet, fs, os::unix::fs::PermissionsExt, path::Path, thread};

use secrecy::ExposeSecret;
use textaide::base::config::{Config, Keys};

use super::shell::Shell;
use crate::support::{ANN, NO_MODEL, World, google::FakeGoogle};

fn load(data_dir: &Path) -> anyhow::Result<[String; 2]> {
    let keys = Keys::load(&Config::from_pairs([("DATA_DIR", data_dir.to_str().unwrap())])?)?;
    Ok([keys.admin_token, keys.secret_key].map(|key| key.expose_secret().to_owned()))
}

#[test]
fn copies_that_start_together_agree_on_private_keys() {
    let parent = tempfile::tempdir().unwrap();
    let data_dir = parent.path().join("new/data");
    let seen: HashSet<_> = thread::scope(|scope| {
        let copies: Vec<_> = (0..8).map(|_| scope.spawn(|| load(&data_dir).unwrap())).collect();
        copies.into_iter().map(|copy| copy.join().unwrap()).collect()
    });
    let [token, key] = load(&data_dir).unwrap();
    assert_ne!(token, key);
    assert_eq!(seen, HashSet::from([[token, key]]));
    let modes = fs::read_dir(&data_dir)
        .unwrap()
        .map(|file| file.unwrap().metadata().unwrap().permissions().mode() & 0o777);
    assert_eq!(modes.collect::<Vec<_>>(), [0o600, 0o600]);
}

#[test]
fn an_emptied_key_is_refused_and_not_replaced() {
    let data_dir = tempfile::tempdir().unwrap();
    fs::write(data_dir.path().join(Keys::SECRET_KEY_FILE), "\n").unwrap();
    assert!(load(data_dir.path()).unwrap_err().to_string().contains("secret-key is empty"));
}

#[tokio::test]
async fn a_lost_or_changed_key_is_named_by_doctor_and_at_every_start_until_it_is_back() {
    let google = FakeGoogle::start().await;
    let mut world = World::with(&NO_MODEL).await;
    world.connect_google(ANN, &google, "ann@example.com").await;
    world.stop().await;
    let wanted = ["DATABASE_URL", "DATA_DIR"].map(|name| (name, world.settings[name].clone()));
    let mut shell = Shell::new().with(wanted);
    let file = world.directory.path().join(Keys::SECRET_KEY_FILE);
    let key = fs::read(&file).unwrap();
    let lost = "secret-key was lost or changed, so 1 of 1 connected accounts cannot be opened";

    fs::remove_file(&file).unwrap();
    shell.run(&["doctor"]).await.failed_with(lost);
    assert!(!file.exists(), "doctor changes nothing");
    assert!(world.spawn().await.log().contains(lost));
    assert!(shell.run(&["chat"]).await.succeeded().err.contains(lost));
    shell.run(&["doctor"]).await.failed_with(lost);

    fs::write(&file, key).unwrap();
    shell.run(&["doctor"]).await.succeeded();
    assert!(!world.spawn().await.log().contains("cannot be opened"));
    shell.env.insert("SECRET_KEY".into(), "another key altogether".into());
    shell.run(&["doctor"]).await.failed_with("SECRET_KEY has changed");
}
