//! `/start`, and `/help`: a few examples, or every command.

use crate::{
    engine::{
        Abilities,
        command::{About, Command, nearest},
        reply::{PartKind, Reply, welcome},
        run::Work,
        tool::{ActionResult, Scope},
    },
    features::Feature,
    http::Site,
};

const EXAMPLES: &str = "Text me in your own words, such as:
remind me at 5pm to call mom
add milk to groceries
what's on my calendar tomorrow
any mail from school today
will it rain tomorrow
remember that my dentist is Lee
Or send a photo of a flyer. I can't make calls or place orders.
\"undo\" takes back my last change. /connect adds mail or a calendar, /edit opens your reminders, \
and /help all lists every command.";

pub struct Help;

impl Command for Help {
    fn about(&self) -> About {
        let summary = "examples, or every command";
        About { name: "help", aliases: &[], arguments: "[all]", summary }
    }

    fn is_meant_by(&self, sentence: &str) -> bool {
        const SENTENCES: &str = "help|what can you do|what can you do for me|what else can you do|\
            what can you help with|what can you help me with";
        SENTENCES.split('|').any(|it| it == sentence)
    }

    async fn run(&self, work: &Work, _: &mut Scope<'_>, topic: &str) -> ActionResult<Reply> {
        let abilities = work.services.abilities();
        let usages = abilities.commands.iter().map(|command| command.about().usage());
        Ok(PartKind::List.saying(match topic.trim_start_matches('/').to_lowercase().as_str() {
            "" | "me" => EXAMPLES.into(),
            "all" => usages.collect::<Vec<_>>().join("\n"),
            command => format!("{}\n/help all lists every command.", nearest(abilities, command)),
        }))
    }
}

pub struct Start;

impl Command for Start {
    fn about(&self) -> About {
        About { name: "start", aliases: &[], arguments: "", summary: "the welcome" }
    }

    async fn run(&self, work: &Work, scope: &mut Scope<'_>, _: &str) -> ActionResult<Reply> {
        Ok(welcome::give(scope.conn, work).await?)
    }
}

pub fn feature() -> Feature {
    Feature {
        abilities: Abilities { commands: vec![&Help, &Start], ..Abilities::default() },
        site: Site::default(),
    }
}
