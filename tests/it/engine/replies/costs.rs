//! What everyday requests cost. `scripts/test conversation::costs -- --nocapture` prints it.

use super::*;
use crate::{
    features::calendar::{
        desk::{CREATE, LIST, UPDATE},
        fixtures::{new_event, timed},
    },
    support::model::Wire,
};

fn event() -> Say {
    Say::call(CREATE, json!({"title": "Haircut", "start": "Thursday at 11am"}))
}

/// Checks one request's calls and bytes, and that its one text holds `wanted`.
async fn within(world: &World, text: &str, wanted: &str, most_calls: usize, most_bytes: usize) {
    world.model.take_requests();
    let before = world.ann().heard().len();
    assert_has(&world.ann().ask(text).await, wanted);
    assert_eq!(world.ann().heard().len(), before + 1, "{text}");
    let requests = world.model.take_requests();
    let (calls, bytes) = (requests.len(), requests.iter().map(|seen| seen.bytes).sum::<usize>());
    println!("{:?}, {text}: {calls} calls, {bytes} bytes", requests[0].wire);
    assert!(calls <= most_calls && bytes <= most_bytes, "{text}: {calls} calls, {bytes} bytes");
}

#[tokio::test]
async fn everyday_requests_stay_within_their_calls_and_bytes() {
    for wire in Wire::ALL {
        let mut desk = Desk::google().await;
        desk.world.settings.retain(|name, _| !name.starts_with("ANTHROPIC"));
        let settings = desk.world.model.settings(wire);
        desk.world
            .settings
            .extend(settings.into_iter().map(|(name, value)| (name.to_owned(), value)));
        desk.world.restart().await;
        desk.diary.create(&new_event("Soccer", timed("2027-03-09 16:00", 60))).await;
        let world = &desk.world;
        within(world, "hi", "Hello.", 1, 3200).await;

        let agenda = Say::call(LIST, json!({"when": "tomorrow"}));
        for (text, agent, changes, call, wanted) in [
            ("nudge me about the vet at five", SCHEDULER, true, reminder("at 5", "vet"), "set for"),
            ("we need milk", MEMORY, true, add_milk(), "milk"),
            ("haircut Thursday 11", CALENDAR, true, event(), "Haircut"),
            ("what's on tomorrow", CALENDAR, false, agenda, "Soccer"),
        ] {
            world.ann().ask("/new").await;
            world.model.say([Say::hand_to(agent, changes), call.and_end("done", "")]);
            within(world, text, wanted, 2, 8000).await;
        }

        world.model.script(|seen| match seen.role() {
            Role::Classifier => Say::hand_to(CALENDAR, true),
            _ => Say::call(UPDATE, json!({"event_id": id_after(seen, "event_id "), "start": "5"}))
                .and_end("done", ""),
        });
        within(world, "move soccer to 5", "Moved Soccer to Tue 9 Mar, 5:00 PM", 2, usize::MAX)
            .await;

        world.ann().ask("/new").await;
        world.model.script(|seen| match seen.role() {
            Role::Classifier => Say::hand_to_each(&[
                (CALENDAR, "Add a haircut on Thursday at 11am", true),
                (SCHEDULER, "Remind them to call mom at 6pm", true),
            ]),
            _ if seen.has_tool(CREATE) => event().and_end("done", ""),
            _ => reminder("at 6pm", "call mom").and_end("done", ""),
        });
        within(world, "haircut Thursday 11, and mom at 6pm", "call mom", 3, 14_000).await;
    }
}

#[tokio::test]
async fn the_composer_runs_only_when_two_steps_have_prose() {
    let world = World::start().await;
    for (second, wanted, calls) in [("Two.", "Joined.", 4), ("Done.", "One.", 3)] {
        world.model.take_requests();
        world.model.script(move |seen| match seen.role() {
            Role::Classifier => Say::hand_to_each(&[(MEMORY, "1", false), (SCHEDULER, "2", false)]),
            Role::Specialist => Say::text(if seen.has_tool("show_list") { "One." } else { second }),
            _ => Say::text("Joined."),
        });
        assert_eq!(world.ann().ask("two things").await, wanted);
        assert_eq!(world.model.requests().len(), calls);
    }
}
