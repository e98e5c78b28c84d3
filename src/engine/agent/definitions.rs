//! The internal agents and the built-in specialists. Rosters are generated from [`SPECIALISTS`].

use crate::llm::{Message, Request, Tier};

#[derive(Debug)]
pub struct Agent<'a> {
    pub name: &'a str,
    /// What the classifier and the planner are told that it does.
    pub description: &'a str,
    pub prompt: &'a str,
    pub tools: &'a [&'a str],
    pub tier: Tier,
    /// For the visible answer of one turn.
    pub max_tokens: u32,
}

impl<'a> Agent<'a> {
    /// One that no roster lists.
    pub const fn unlisted(name: &'a str, prompt: &'a str, tier: Tier, max_tokens: u32) -> Self {
        Self { name, description: "", prompt, tools: &[], tier, max_tokens }
    }

    /// A first request to this agent, with no tools.
    pub fn request(&self, input: String) -> Request {
        Request {
            system: self.prompt.into(),
            messages: vec![Message::user(input)],
            max_tokens: self.max_tokens,
            ..Request::default()
        }
    }
}

pub static CLASSIFIER: Agent =
    Agent::unlisted("classifier", include_str!("prompts/classifier.md"), Tier::Fast, 512);
pub static PLANNER: Agent =
    Agent::unlisted("planner", include_str!("prompts/planner.md"), Tier::Main, 1024);
pub static COMPOSER: Agent =
    Agent::unlisted("composer", include_str!("prompts/composer.md"), Tier::Main, 2048);
pub static SUMMARY: Agent =
    Agent::unlisted("summary", include_str!("prompts/summary.md"), Tier::Fast, 512);

pub static INTERNAL: [&Agent; 4] = [&CLASSIFIER, &PLANNER, &COMPOSER, &SUMMARY];

pub const SPECIALIST_RULES: &str = include_str!("prompts/specialist.md");
/// For the specialist of an MCP server.
pub(super) const SERVER: &str = include_str!("prompts/server.md");
/// For a primary agent that is handed a step.
pub(super) const DELEGATE: &str = include_str!("prompts/delegate.md");

/// A specialist's prompt: its own file, then the rules that they all share.
macro_rules! specialist_prompt {
    ($file:literal) => {
        concat!(include_str!($file), "\n", include_str!("prompts/specialist.md"))
    };
}

pub static SPECIALISTS: &[Agent] = &[
    Agent {
        name: "scheduler-agent",
        description: "reminders and scheduled tasks",
        prompt: specialist_prompt!("../../features/reminders/prompt.md"),
        tools: &[
            "create_scheduled_job",
            "list_scheduled_jobs",
            "update_scheduled_job",
            "delete_scheduled_job",
            "remind_contact",
        ],
        tier: Tier::Main,
        max_tokens: 2048,
    },
    Agent {
        name: "memory-agent",
        description: "facts about them, past messages, lists such as groceries",
        prompt: specialist_prompt!("../../features/memory/prompt.md"),
        tools: &[
            "remember_fact",
            "recall_facts",
            "forget_fact",
            "add_to_list",
            "show_list",
            "mark_list_items",
        ],
        tier: Tier::Main,
        max_tokens: 2048,
    },
    Agent {
        name: "calendar-agent",
        description: "events and free time",
        prompt: specialist_prompt!("../../features/calendar/prompt.md"),
        tools: &[
            "create_calendar_event",
            "list_calendar_events",
            "update_calendar_event",
            "delete_calendar_event",
        ],
        tier: Tier::Main,
        max_tokens: 4096,
    },
    Agent {
        name: "config-agent",
        description: "their name, time zone, trips, quiet hours; connects accounts; undo; what is running",
        prompt: specialist_prompt!("../../features/settings/prompt.md"),
        tools: &[
            "set_user_name",
            "set_user_timezone",
            "set_quiet_hours",
            "undo",
            "connect_account",
            "show_status",
        ],
        tier: Tier::Main,
        max_tokens: 1024,
    },
    Agent {
        name: "ui-agent",
        description: "makes and reads web pages; opens editors for stored data",
        prompt: specialist_prompt!("../../features/pages/prompt.md"),
        tools: &["generate_ui", "open_live_page", "read_page_state"],
        tier: Tier::Main,
        max_tokens: 8192,
    },
    Agent {
        name: "email-agent",
        description: "searches, reads, drafts, sends and watches mail",
        prompt: specialist_prompt!("../../features/mail/prompt.md"),
        tools: &[
            "get_emails",
            "read_email",
            "send_email",
            "draft_email",
            "watch_email",
            "list_email_watches",
            "stop_email_watch",
        ],
        tier: Tier::Main,
        max_tokens: 4096,
    },
    Agent {
        name: "photo-agent",
        description: "reads photos and PDFs, and saves what is in them",
        prompt: specialist_prompt!("../../features/photos/prompt.md"),
        tools: &["create_calendar_event", "create_scheduled_job", "add_to_list", "remember_fact"],
        tier: Tier::Main,
        max_tokens: 4096,
    },
];

/// A built-in specialist.
pub(super) fn specialist(name: &str) -> Option<&'static Agent<'static>> {
    SPECIALISTS.iter().find(|agent| agent.name == name)
}
