use std::{collections::HashSet, fs, os::unix::fs::PermissionsExt, path::Path, thread};

use secrecy::ExposeSecret;
use textaide::internals::config::{Config, Keys};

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
