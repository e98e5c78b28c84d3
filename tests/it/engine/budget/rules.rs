//! The rules of spending, with no database.

use textaide::{
    base::{Cap, Money},
    engine::budget::{
        Account, Balance, Reached, Repeat, Ruling, TooExpensive, rule_on_call, rule_on_repeat,
    },
};

fn account(cap: Cap, limit: i64, spent: i64, held: i64, in_flight: bool) -> Account {
    let balance = Balance { spent: Money(spent), held: Money(held), in_flight };
    Account { cap, limit: Money(limit), balance }
}

fn daily(cost: i64) -> Repeat {
    Repeat { busiest_day: Money(cost), average_day: Money(cost), ..Repeat::default() }
}

#[test]
fn a_call_starts_while_every_cap_has_room_and_waits_only_for_calls_in_flight() {
    let refused = Ruling::Refuse(Reached { cap: Cap::Person, amount: Money(100) });
    for (spent, held, in_flight, ruling) in [
        (0, 0, false, Ruling::Start { room: Money(50) }),
        (60, 39, true, Ruling::Start { room: Money(1) }),
        (60, -500, false, Ruling::Start { room: Money(40) }),
        (60, 40, true, Ruling::Wait),
        (60, 40, false, refused),
        (100, 0, true, refused),
    ] {
        let own = account(Cap::Person, 100, spent, held, in_flight);
        assert_eq!(rule_on_call(&[own, account(Cap::Total, 500, 450, 0, false)]), ruling);
    }
}

#[test]
fn a_repeat_may_cost_exactly_a_third() {
    let cap = Money(300);
    assert_eq!(rule_on_repeat(daily(100), &[], cap), Ok(()));
    let refusal = TooExpensive::Alone { cost: Money(101), cap };
    assert_eq!(rule_on_repeat(daily(101), &[], cap), Err(refusal));
}

#[test]
fn repeats_from_outside_share_one_third_and_leave_the_rest_to_the_person() {
    let (cap, from_mail) = (Money(300), Repeat { is_untrusted: true, ..daily(60) });
    let refusal = TooExpensive::FromOutside { cost: Money(120), cap };
    assert_eq!(rule_on_repeat(from_mail, &[from_mail], cap), Err(refusal));
    assert_eq!(rule_on_repeat(daily(100), &[from_mail, daily(100)], cap), Ok(()));
}

#[test]
fn a_cap_of_nothing_still_allows_a_daily_reminder_and_any_that_is_free() {
    let frequent = |cost| Repeat { is_frequent: true, ..daily(cost) };
    assert_eq!(rule_on_repeat(daily(8300), &[], Money(0)), Ok(()));
    assert_eq!(rule_on_repeat(frequent(0), &[], Money(0)), Ok(()));
    assert!(rule_on_repeat(frequent(8300), &[], Money(0)).is_err());
}
