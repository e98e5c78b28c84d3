use secrecy::ExposeSecret;
use textaide::{base::PersonId, connectors::Vault};

#[test]
fn a_secret_opens_only_with_its_key_for_its_person_and_unaltered() {
    let (vault, ann) = (Vault::new(&"one key".into()), PersonId(1));
    let sealed = vault.seal(ann, &"hunter2".into());

    assert_eq!(vault.open(ann, &sealed).unwrap().expose_secret(), "hunter2");
    assert!(!String::from_utf8_lossy(&sealed).contains("hunter2"));
    assert_ne!(sealed, vault.seal(ann, &"hunter2".into()));
    assert!(vault.open(PersonId(2), &sealed).is_none());
    assert!(Vault::new(&"another key".into()).open(ann, &sealed).is_none());
    for index in 0..sealed.len() {
        let mut altered = sealed.clone();
        altered[index] ^= 1;
        assert!(vault.open(ann, &altered).is_none());
        assert!(vault.open(ann, &sealed[..index]).is_none());
    }
}
