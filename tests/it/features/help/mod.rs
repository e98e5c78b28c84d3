//! `/help` is short, and `/help all` is whole.

use super::threads::assert_holds;
use crate::support::{NO_MODEL, World};

#[tokio::test]
async fn help_is_short_and_help_all_has_every_command() {
    let world = World::with(&NO_MODEL).await;
    let ann = world.ann();
    let help = ann.ask("/help").await;
    assert!(help.chars().count() <= 480 && help.contains("/help all"), "{help}");
    assert_eq!(ann.ask("What can you do?").await, help);
    assert_holds(&ann.ask("/help quiet").await, &["/quiet "]);
    ann.ask("/help all").await;
    assert_holds(&ann.heard().join("\n"), &["/subagents"]);
}

#[tokio::test]
async fn the_manual_lists_every_command_that_help_does() {
    let world = World::with(&NO_MODEL).await;
    world.ann().ask("/help all").await;
    let help = world.ann().heard().join("\n");
    let names: Vec<_> = help.split_whitespace().filter(|word| word.starts_with('/')).collect();
    assert!(names.len() > 15, "{help}");
    for name in names {
        let name = name.trim_end_matches([')', ',']);
        assert_holds(include_str!("../../../../docs/using/commands.md"), &[&format!("`{name}")]);
    }
}
