//! Rules of the engine that need no database.

use textaide::{
    base::{Effect, Trust},
    engine::{
        run::JournalPath,
        tool::{Decision, Mode, Permits, Tally, decide},
    },
};

/// Decides on the calls in order, as one run would, each in a turn of its own.
fn decisions(effects: &[Effect], trust: &Trust, mode: Mode) -> Vec<Decision> {
    let mut used = Tally::default();
    let next = |effect| {
        let (decision, uses) = decide(effect, trust, mode, used, 0);
        used = used + uses;
        decision
    };
    effects.iter().map(next).collect()
}

fn usual() -> Mode {
    Mode { safe: false, permits: Permits::all() }
}

#[test]
fn each_effect_is_allowed_or_asked_about_by_who_wrote_what_the_step_has_read() {
    use Decision::{Allow, Ask};
    let own_server = Trust::Server("notes".into());
    for (effect, expected) in [
        (Effect::Read, [Allow, Allow, Allow]),
        (Effect::Add(20), [Allow, Allow, Allow]),
        (Effect::Add(21), [Allow, Ask, Ask]),
        (Effect::Change(3), [Allow, Ask, Ask]),
        (Effect::Change(4), [Ask, Ask, Ask]),
        (Effect::Steer, [Allow, Ask, Ask]),
        (Effect::Exempt("notes".into()), [Allow, Allow, Ask]),
        (Effect::Exempt("bank".into()), [Allow, Ask, Ask]),
        (Effect::ChangeWithGuests, [Ask, Ask, Ask]),
        (Effect::Reach, [Ask, Ask, Ask]),
    ] {
        let first = |trust| decide(&effect, trust, usual(), Tally::default(), 0).0;
        let found = [&Trust::Trusted, &own_server, &Trust::Untrusted].map(first);
        assert_eq!(found, expected, "{effect:?}");
    }
}

#[test]
fn a_run_uses_up_its_allowances() {
    let changes = decisions(&vec![Effect::Change(1); 4], &Trust::Trusted, usual());
    assert_eq!(changes[2..], [Decision::Allow, Decision::Ask]);
    let mails = decisions(&vec![Effect::Reach; 6], &Trust::Trusted, usual());
    assert!(matches!(mails[4..], [Decision::Ask, Decision::Refuse(_)]), "{mails:?}");
}

#[test]
fn safe_mode_asks_and_a_read_only_agent_refuses_but_both_may_read() {
    let effects = [Effect::Read, Effect::Add(1)];
    let safe = decisions(&effects, &Trust::Trusted, Mode { safe: true, ..usual() });
    assert_eq!(safe, [Decision::Allow, Decision::Ask]);
    let read_only =
        decisions(&effects, &Trust::Trusted, Mode { permits: Permits::NONE, ..usual() });
    assert!(matches!(read_only[..], [Decision::Allow, Decision::Refuse(_)]), "{read_only:?}");
}

#[test]
fn a_journal_path_is_spelt_as_stored_runs_have_it_and_knows_what_it_is_part_of() {
    let turn = JournalPath::step(1).turns().child(0);
    let intent = turn.call(12).intent();
    assert_eq!(intent.to_string(), "step/1/turn/0/call/12/intent");
    assert_eq!(intent.intent_of().unwrap().turn_and_index(), Some((turn.clone(), 12)));
    assert_eq!((turn.intent_of(), intent.turn_and_index()), (None, None));
    assert!(intent.is_within(&JournalPath::step(1)) && turn.is_within(&turn));
    assert!(!JournalPath::step(10).is_within(&JournalPath::step(1)));
}
