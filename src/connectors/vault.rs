//! Seals tokens and passwords with `SECRET_KEY`. A sealed secret opens only with the same key and
//! for the same person, so neither a database dump nor a row moved between people gives it away.

use chacha20poly1305::{
    XChaCha20Poly1305,
    aead::{Aead, KeyInit, Payload},
};
use secrecy::{ExposeSecret, SecretString};
use sha2::{Digest, Sha256};

use crate::base::PersonId;

const NONCE_BYTES: usize = 24;

#[derive(Clone)]
pub struct Vault(XChaCha20Poly1305);

impl Vault {
    pub fn new(secret_key: &SecretString) -> Self {
        let key = Sha256::new_with_prefix("textaide account secrets\0")
            .chain_update(secret_key.expose_secret())
            .finalize();
        Self(XChaCha20Poly1305::new(&key))
    }

    pub fn seal(&self, person: PersonId, secret: &SecretString) -> Vec<u8> {
        let nonce: [u8; NONCE_BYTES] = rand::random();
        let payload =
            Payload { msg: secret.expose_secret().as_bytes(), aad: &person.0.to_be_bytes() };
        let sealed = self.0.encrypt(&nonce.into(), payload).expect("a secret is far below 256 GiB");
        [nonce.as_slice(), &sealed].concat()
    }

    /// `None` if the key has changed, or the bytes are not what was sealed for this person.
    pub fn open(&self, person: PersonId, sealed: &[u8]) -> Option<SecretString> {
        let (nonce, msg) = sealed.split_first_chunk::<NONCE_BYTES>()?;
        let payload = Payload { msg, aad: &person.0.to_be_bytes() };
        let secret = self.0.decrypt(&(*nonce).into(), payload).ok()?;
        String::from_utf8(secret).ok().map(SecretString::from)
    }
}
