//! Whether each model still exists, and whether the main one really calls a tool.

use serde_json::json;

use super::finding::{Finding, Subject, Verdict};
use crate::{
    base::config::{Config, Price},
    llm::{
        Lifecycle, Message, ModelError, ModelFailure, Models, Request, Tier, ToolSpec, Transcriber,
    },
};

const MODEL: Subject = Subject("model");
const CHOOSE_ANOTHER: &str =
    "Name a current model in MODEL, FAST_MODEL or FALLBACK_MODEL, or unset it for the default.";
const CHOOSE_ANOTHER_TRANSCRIBER: &str =
    "Name a current model in TRANSCRIPTION_MODEL, or unset it for the default.";
const CHOOSE_WITH_TOOLS: &str = "Set MODEL to one that can call tools. llama.cpp needs --jinja and a template with tools. \
     A gateway to OpenAI may need OPENAI_API_FORMAT=responses.";
const PROBE_TOOL: &str = "ring_bell";

pub async fn check(config: &Config, http: &reqwest::Client) -> Vec<Finding> {
    // With a fallback, a broken main model would seem to work.
    let mut settings = config.models.clone();
    let all = Models::new(&settings, http.clone());
    settings.fallback = None;
    let Some((all, preferred)) = all.zip(Models::new(&settings, http.clone())) else {
        return vec![MODEL.off(
            "only shortcuts and commands work; ANTHROPIC_API_KEY or OPENAI_API_KEY adds a model",
        )];
    };
    let lifecycles = all.lifecycles().await;
    let unpriced: Vec<_> =
        lifecycles.iter().filter_map(|(name, _)| unpriced(config, name)).collect();
    let mut findings: Vec<_> =
        lifecycles.into_iter().map(|found| standing(found, CHOOSE_ANOTHER)).collect();
    if findings.first().is_some_and(|main| main.verdict != Verdict::Failed) {
        findings.push(calls_a_tool(&preferred.within(config.run_deadline)).await);
    }
    findings.extend(unpriced);
    findings.extend(transcriber_ending(config, http).await);
    findings
}

/// Many transcription servers list no models, so only an announced retirement is reported.
async fn transcriber_ending(config: &Config, http: &reqwest::Client) -> Option<Finding> {
    let transcriber = Transcriber::new(&config.models, http.clone())?;
    let lifecycle = transcriber.lifecycle().await.ok().filter(|it| *it != Lifecycle::Active)?;
    Some(standing((transcriber.model, Ok(lifecycle)), CHOOSE_ANOTHER_TRANSCRIBER))
}

fn unpriced(config: &Config, name: &str) -> Option<Finding> {
    let Price { input, output, .. } = config.budgets.prices.unlisted;
    config.known_price(name).is_none().then(|| {
        MODEL.warning(
            format!("{name} has no price, so a million tokens count as ${input} in, ${output} out"),
            format!("Add the line \"{name} INPUT OUTPUT\" to the file that PRICES_FILE names."),
        )
    })
}

fn standing((name, lifecycle): (String, Result<Lifecycle, ModelFailure>), fix: &str) -> Finding {
    match lifecycle {
        Ok(Lifecycle::Active) => MODEL.passed(format!("{name} is available")),
        Ok(Lifecycle::Deprecated { retires_on }) => {
            let when = retires_on.map_or("soon".into(), |day| format!("on {day}"));
            MODEL.warning(format!("{name} retires {when}"), fix)
        }
        Ok(Lifecycle::Retired) => MODEL.failed(format!("{name} is retired"), fix),
        Err(error) => failure(&name, &error),
    }
}

async fn calls_a_tool(models: &Models) -> Finding {
    let name = models.name(Tier::Main);
    let request = Request {
        system: "Use your tool to do what is asked.".into(),
        messages: vec![Message::user("Ring the bell 2 times.")],
        tools: vec![
            ToolSpec {
                name: PROBE_TOOL.into(),
                description: "Rings the bell.".into(),
                schema: json!({
                    "type": "object",
                    "properties": { "times": { "type": "integer" } },
                    "required": ["times"],
                    "additionalProperties": false,
                }),
            }
            .into(),
        ],
        schema: None,
        max_tokens: 256,
        hedge_after: None,
    };
    match models.complete(Tier::Main, &request).await {
        Ok(reply) if reply.calls.iter().any(|call| call.name == PROBE_TOOL) => {
            MODEL.passed(format!("{name} called a tool"))
        }
        Ok(_) => {
            MODEL.failed(format!("{name} answered without calling its tool"), CHOOSE_WITH_TOOLS)
        }
        Err(error) => failure(name, &error),
    }
}

fn failure(name: &str, error: &ModelFailure) -> Finding {
    let fix = match error.cause {
        ModelError::BadKey => "Check ANTHROPIC_API_KEY or OPENAI_API_KEY.",
        ModelError::WorkspaceNeeded => {
            "Set ANTHROPIC_WORKSPACE_ID to the id in Anthropic's console."
        }
        ModelError::OutOfCredit => "Add credit, or raise the limit, in the provider's console.",
        ModelError::ToolsRefused => CHOOSE_WITH_TOOLS,
        ModelError::TimedOut => "Raise RUN_DEADLINE_SECONDS, or choose a faster model.",
        ModelError::Unavailable(_) => "Try again later. FALLBACK_MODEL covers such outages.",
        ModelError::Unreachable => "Check the network, and ANTHROPIC_BASE_URL or OPENAI_BASE_URL.",
        _ => "Check MODEL, and ANTHROPIC_BASE_URL or OPENAI_BASE_URL.",
    };
    MODEL.failed(format!("{name}: {}", error.for_operator()), fix)
}
