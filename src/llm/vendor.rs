//! The company behind each provider's API, and what is used when only its key is set.

use crate::base::config::Provider;

pub(super) struct Vendor {
    pub url: &'static str,
    pub main_model: &'static str,
    pub fast_model: &'static str,
}

impl Vendor {
    pub fn of(provider: Provider) -> Self {
        match provider {
            Provider::Anthropic => Self {
                url: "https://api.anthropic.com",
                main_model: "claude-sonnet-5-6",
                fast_model: "claude-haiku-5-5",
            },
            Provider::OpenAi => Self {
                url: "https://api.openai.com/v1",
                main_model: "gpt-6.1-terra",
                fast_model: "gpt-6-luna",
            },
        }
    }
}
