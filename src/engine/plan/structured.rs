//! Reads structured output, also from servers that ignore the schema and wrap JSON in prose.

use serde::de::DeserializeOwned;

use crate::llm::{Reply, Stop};

/// The error is written for the model, so that it can correct itself.
pub fn read<T: DeserializeOwned>(reply: &Reply) -> Result<T, String> {
    if reply.stop != Stop::Done {
        return Err("The reply was cut off.".into());
    }
    let json = reply.text.find('{').map_or("", |start| &reply.text[start..]);
    let mut values = serde_json::Deserializer::from_str(json).into_iter();
    values.next().ok_or("The reply holds no JSON object.")?.map_err(|error| format!("{error}."))
}
