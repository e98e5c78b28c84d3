//! Shortcuts act only when they are sure.

use std::any::Any;

use textaide::{
    app::all_features,
    features::{reminders::shortcuts::ReminderShortcut, settings::PlaceShortcut},
    when,
};

use super::{NEW_YORK, brief, check_table, monday};

#[track_caller]
fn check_texts(table: &str) {
    let abilities = all_features().abilities;
    check_table(table, |text, _| {
        let Some(shortcut) = abilities.shortcut(text, monday(), NEW_YORK) else {
            return "model".to_owned();
        };
        let any: &dyn Any = &*shortcut;
        match (any.downcast_ref(), any.downcast_ref()) {
            (Some(ReminderShortcut::Remind { text, when, nag }), _) => {
                let schedule = when::parse(when, monday(), NEW_YORK).unwrap();
                let next = brief(schedule.next_after(monday(), NEW_YORK).unwrap());
                let marks = [(schedule.repeats(), " repeating"), (*nag, " nagging")];
                let marks: String = marks.iter().filter(|mark| mark.0).map(|mark| mark.1).collect();
                format!("{text} @ {next}{marks}")
            }
            (Some(ReminderShortcut::Snooze(until)), _) => {
                format!("Snooze {}", brief(when::moment(until, monday(), NEW_YORK).unwrap().at))
            }
            (_, Some(PlaceShortcut::Travel { zone, until })) => {
                format!(
                    "Travel {zone} {}",
                    brief(when::end_of_stay(until, monday(), *zone).unwrap())
                )
            }
            _ => format!("{shortcut:?}"),
        }
    });
}

#[test]
fn a_reminder_keeps_its_words_and_finds_its_time() {
    check_texts("
        remind me at 5pm to call Mom | Remind me to call Mom at 5. | At 5pm, remind me to call Mom => call Mom @ 03-08 17:00
        can you please remind me to call Mom at 5 pm? | set a reminder for 5pm to call Mom, thanks => call Mom @ 03-08 17:00
        remind me in 1 minute to stretch | remind me to stretch in 1 minute => stretch @ 03-08 10:01
        remind me at ten to six to go to the gym => go to the gym @ 03-08 17:50
        remind me to turn the oven on at 5 => turn the oven on @ 03-08 17:00
        remind me to turn the heating on tomorrow => turn the heating on @ 03-09 09:00
        remind me to take 2 pills every day at 8am and 8pm => take 2 pills @ 03-08 20:00 repeating
        remind me about the dentist thurs 4pm => the dentist @ 03-11 16:00
        remind me at 3 to book the 5pm train => book the 5pm train @ 03-08 15:00
        remind me at 3 to call Dr. Lee about <b>José</b> & co => call Dr. Lee about <b>José</b> & co @ 03-08 15:00
        remind me at 3 to say thanks => say thanks @ 03-08 15:00
        nag me at 3 to pay rent | remind me to pay rent at 3 until done => pay rent @ 03-08 15:00 nagging
        remind me tomorrow call Mom | remind me call Mom tomorrow => call Mom @ 03-09 09:00
        remind me to call Mom 5 may at 3pm | remind me to call Mom may 5 3pm => call Mom @ 05-05 15:00
        remind me to call Mom sat 3pm | remind me to call Mom the 13th at 3 => call Mom @ 03-13 15:00
        remind me to call Mom tmrw am | remind me at 9am - call Mom => call Mom @ 03-09 09:00
        remind me to go for a run at 6pm => go for a run @ 03-08 18:00
        remind me mwf at 7 to run => run @ 03-10 07:00 repeating
        remind me at 3 to read https://example.com/?a=1;b => read https://example.com/?a=1;b @ 03-08 15:00
        remind me to cancel the trial in 29 days => cancel the trial @ 04-06 10:00
        remind me that I have to call Mom at 5 | I have to call Mom at 5, remind me => I have to call Mom @ 03-08 17:00
        remind me at 11 that I have an appointment => I have an appointment @ 03-08 11:00
        remind me to call Jo about the invoice at 5 => call Jo about the invoice @ 03-08 17:00
        remind me today at 8am to run => Passed
    ");
}

#[test]
fn a_terse_reminder_needs_no_linking_word() {
    check_texts("
        remind me every tues at 7pm bins | remind me bins every tues 7pm | remind me tuesdays 7pm: bins => bins @ 03-09 19:00 repeating
        remind me thurs 330 dentist | remind me dentist thurs 330 | set a reminder thurs at 330 dentist => dentist @ 03-11 15:30
        remind me in 20 min laundry | remind me laundry in 20 min => laundry @ 03-08 10:20
        remind me tomorrow lunch call mom | remind me for tomorrow interview => model
        remind me sun cream | remind me daily standup | remind me Friday night lights | remind me tomorrow 2 eggs => model
        remind me tomorrow is mom's birthday | remind me at 5 instead | remind me tomorrow too | remind me at 5 ok => model
        remind me at 5pm IST standup | remind me at 5 Narnia time | remind me at 10 Downing Street => model
        remind me tomorrow cuz I forget | remind me Sam's address today | remind me 1/2 cup sugar | remind me at 7 London call Jo => model
        Reminder: dentist tomorrow 3pm | remind me tomorrow 7pm bins friday | remind me where I parked today => model
    ");
}

#[test]
fn a_day_may_come_before_the_subject_and_its_hour_after() {
    check_texts("
        remind me tomorrow to call mom at 5 | remind me on Tuesday to call mom at 5 pm => call mom @ 03-09 17:00
        set a reminder for friday pick up the keys at six o'clock => pick up the keys @ 03-12 18:00
        remind me every day to take my pill at 9pm => take my pill @ 03-08 21:00 repeating
        remind me tomorrow to book a table at 7 | remind me tomorrow about the meeting at 3 => model
        remind me today to set the alarm at 6 | remind me tomorrow at 9 to call mom at 5 | remind me in 2 hours to call mom at 5 => model
    ");
}

#[test]
fn a_meal_or_a_number_is_a_time_only_where_it_is_used_as_one() {
    check_texts("
        remind me at lunch tomorrow to call mom | remind me to call mom tomorrow lunchtime => call mom @ 03-09 12:00
        remind me first thing tomorrow to call mom | remind me to call mom first thing tomorrow => call mom @ 03-09 08:00
        remind me to buy a cake the day before March 19 => buy a cake @ 03-18 09:00
        remind me at 5 to make dinner | remind me to make dinner at 5 => make dinner @ 03-08 17:00
        remind me at 10pm to go to bed => go to bed @ 03-08 22:00
        remind me at 350 to leave => leave @ 03-08 15:50
        remind me to take my pill with dinner tomorrow => take my pill @ 03-09 18:00
        remind me on dec 1 to decorate for Christmas => decorate for Christmas @ 12-01 09:00
        don't let me forget to take my insulin before dinner => take my insulin @ 03-08 17:30
        remind me to pay Bob friday 1200 | remind me to pay Bob tomorrow 100 | remind me to heat the oven at 415 => model
    ");
}

#[test]
fn a_dotted_date_keeps_its_last_dot() {
    let prague = chrono_tz::Europe::Prague;
    for (text, expected) in [
        ("remind me 12.11. to pay rent", "Fri 12 Nov, 9:00 AM"),
        ("remind me 8.10. to pay rent", "Fri 8 Oct, 9:00 AM"),
        ("remind me to pay rent on 1.4.", "Thu 1 Apr, 9:00 AM"),
        ("remind me to pay rent at 20.10.", "Mon 8 Mar, 8:10 PM"),
    ] {
        let shortcut = all_features().abilities.shortcut(text, monday(), prague);
        let shortcut = shortcut.as_deref().and_then(|it| (it as &dyn Any).downcast_ref());
        let Some(ReminderShortcut::Remind { text, when, .. }) = shortcut else {
            panic!("no shortcut took {text:?}");
        };
        let at = when::moment(&when, monday(), prague).unwrap().at;
        assert_eq!((text.as_str(), &*when::show(at, prague)), ("pay rent", expected));
    }
}

#[test]
fn an_unsure_reminder_goes_to_the_model() {
    check_texts("
        remind me what I said on Friday | remind me an hour before the meeting | remind me to book the 5pm train => model
        remind me | remind me at 5 | remind me to call mom | remind me Sunday morning | remind me about this tomorrow => model
        remind me to book a table for 7pm | remind me to move the meeting to 5pm | remind me to file taxes by Friday => model
        remind me tonight to call mom at 5 | remind me at 5 to call mom tomorrow | remind me at 5 to stretch every day => model
        remind me oven at 5 and call Jo at 5:10 | remind me to check the oven at 5 and call Jo at 5:10 => model
        remind me at 5 to call mom and add milk to groceries | remind me at 5 to call mom. What is on today => model
        remind me to bake it at 350 | remind me to sit in the sun | remind me to call room 5 | remind me to shop Black Friday => model
        remind me at 8 to take an umbrella if it rains | remind me every morning of my calendar => model
        don't remind me at 5 to call mom | did you remind me to call mom at 5 | delete the reminder to call mom at 5 => model
        remind me to call mom tomorrrow at 5 | remind me at 5 to call mom tomorro | remind me to call mom wendsday at 5 => model
        remind me to call mom on her birthday at 9am | remind me to call mom after work tomorrow | remind me to call Bob 5 tomorrow => model
        remind me to pay rent the first Friday | remind me to keep the heat at 19 | remind me at 5 to call mom sat => model
        remind me to leave a quarter past five pm | remind me at 5 to call mom, actually 6 | remind me at 5 to call mom no 6 => model
        remind me to get tickets for the game on Saturday | remind me that the store closes at 9 | remind me to tell Jim we leave at 5 => model
        remind me tomorrow to call mom after work | remind me at 5 to call mom; add milk to groceries => model
        remind me to call dad thanksgiving at 3 | remind me to call dad boxing day at 3 => model
        remind me I have an appointment at noon | remind me that Sam lands tomorrow at 3 | remind me there is a game tonight at 7 => model
        remind me to catch the train at 5 | remind me I need to be at the library at 5 | remind me to ask Jo about dinner on Friday => model
        remind me to study for chemistry on Friday | remind me to wish Sam luck for his exam tomorrow => model
        remind me in 20 mins to check the oven and in 40 to take it out => model
        I have to call mom at 5, don't remind me | I have a meeting at 5, remind me => model
        remind me at 5 to 6 to call | remind me to leave 10 minutes before the show at 8 => model
    ");
}

#[test]
fn short_commands_are_recognised() {
    check_texts(
        r#"
        reminders | show my reminders word for word | What reminders do I have? | list reminders please => List
        snooze | Snooze. => Snooze 03-08 10:10
        snooze 20 | snooze for 20 min | snooze 20m | remind me again in 20 minutes => Snooze 03-08 10:20
        snooze 5 => Snooze 03-08 10:05
        snooze until 5 | snooze 5pm | snooze 7 hours => Snooze 03-08 17:00
        done | DONE! | ok, done | done ✅ => Done
        undo | Undo that => Undo
        delete 2 | remove #2 | cancel reminder 2 => Delete([2])
        delete 3, 1 and 3 => Delete([1, 3])
        pause 1 => Pause([1])
        resume 1 => Resume([1])
        skip 1 => Skip([1])
        keep 2 on home time | leave reminder 2 at home time => Keep([2], "home")
        keep 1 and 3 on New York time => Keep([1, 3], "America/New_York")
        make it 4 | actually make it 4 | no, change it to 4 instead | no 4 | I meant 4 => Change("4")
        remember that my dentist is Lee => Remember("my dentist is Lee")
        remember that my password is Hunter2! => Remember("my password is Hunter2!")
        my timezone is London | set time zone to Europe/London => Zone(Europe/London)
        London | I'm in London => Place(Europe/London)
        I'm in London till Tuesday => Travel Europe/London 03-09 19:00
    "#,
    );
}

#[test]
fn lookalikes_of_short_commands_go_to_the_model() {
    check_texts("
        done with the report | done? | undo my shoelaces | snooze the alarm | snooze every day | cancel | cancel the dentist => model
        delete 2 emails | delete 0 | delete all | make it louder | make it | reminders for sunday | skip => model
        remember that song we heard | remember that I have a flight tomorrow | remember that my dentist is Patel now => model
        remember that place we liked that has noodles | remember that I need to buy milk | I'm in PT till 5 | no thanks => model
        remember to call mom | do you remember that my dentist is Lee? | I'm in meetings till Tuesday => model
    ");
}
