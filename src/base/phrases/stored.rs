//! Words are stored as their English, which searches and operators read, with JSON beside it.

use serde::Deserialize;
use serde_json::{Value, json};

use super::words::Words;

impl Words {
    /// What to store beside the English. It repeats the arguments, so erase the two together.
    pub fn to_stored(&self) -> Option<Value> {
        (!self.is_verbatim()).then(|| json!(self))
    }

    /// The English of every phrase in what was stored. It may hold what the whole has cut short.
    pub fn english_within(stored: &Value) -> Vec<&str> {
        let own = stored["english"].as_str();
        let fields = stored.as_object().into_iter().flat_map(|it| it.values());
        let inner = fields.chain(stored.as_array().into_iter().flatten());
        own.into_iter().chain(inner.flat_map(Self::english_within)).collect()
    }

    /// The English stands alone if nothing was stored beside it, or if it has been replaced since.
    pub fn from_stored(english: String, beside: Option<Value>) -> Self {
        let words = beside.and_then(|it| Self::deserialize(it).ok());
        words.filter(|words| *words == english).unwrap_or_else(|| english.into())
    }
}
