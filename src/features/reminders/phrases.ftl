reminder_heading = Reminder:
late_reminder_heading = Reminder (late, due { $due }):
reminder_note_nags = until done
reminder_note_paused = paused
reminder_note_held = held
reminder_nag = Reply DONE when it is done.
reminder_set = { $is_task ->
        [true] Task set for { $time }
       *[false] Reminder set for { $time }
    }
reminder_moved = { $is_task ->
        [true] Moved the task to { $time }
       *[false] Moved the reminder to { $time }
    }
reminder_changed = { $is_task ->
        [true] Changed the task to { $time }
       *[false] Changed the reminder to { $time }
    }
reminder_removed = { $is_task ->
        [true] Removed the task for { $time }
       *[false] Removed the reminder for { $time }
    }
reminder_back = { $is_task ->
        [true] The task is back at { $time }
       *[false] The reminder is back at { $time }
    }
reminder_kept = Kept on { $clock }, next on { $time }
reminder_paused = Paused
reminder_paused_again = Paused again
reminder_resumed = Resumed, next on { $time }
reminder_skipped = Skipped { $skipped }. Next on { $time }
reminder_skipped_last = Skipped { $skipped }, which was the last
reminder_snoozed = Snoozed until { $time }
reminder_marked_done = Marked done
reminder_running = Running now
reminder_off_no_contact = Whoever set it is no longer your contact, so it is off
reminder_off_passed = Its time has passed, so it is off
reminder_already_set = Already set for { $time }
reminder_already_sent = Already sent on { $time }

reminder_field_text = reminder's text
reminder_unknown = There is no such reminder.
reminder_time_passed = That time has passed.
reminder_passed_ask_again = That time has passed, so I set nothing. When should I remind you?
reminder_does_not_travel = That reminder does not move when you travel.
reminder_already_paused = That reminder is already paused.
reminder_not_paused = That reminder is not paused.
reminder_passed_in_pause = Its time passed while it was paused. Give it a new time first.
reminder_cannot_skip = Only a repeating reminder that is on can skip a time.
reminder_not_on_trip = You are not on a trip, so name the place: "keep 1 on Chicago time".
reminder_zone_unknown = That zone is unknown. Name a large city.
reminder_too_often = That is too often: a reminder can repeat at most once a minute.
reminder_task_too_often = That is too often: a task can repeat at most once in { $minutes } minutes.
reminder_task_cannot_nag = Only a plain reminder can repeat until done.
reminders_too_many = The limit is { $most } reminders. Delete one first.
reminders_too_many_tasks = The limit is { $most } scheduled tasks. Delete one first.
reminder_over_budget = The daily budget is used up, so until { $until } I can't set a reminder that comes more often than hourly.
reminders_due_before_restore = I was restored from a backup. These came due after it was made, and you may have had them already:
reminders_tasks_not_run = I did not run the tasks among them.
reminders_paused_by_own_budget = Your daily budget of { $amount } is used up, so reminders more frequent than hourly are paused until { $until }. Others still come.
reminders_paused_by_contacts_budget = A contact's daily budget is used up, so their reminders more frequent than hourly are paused until { $until }. Others still come.
reminders_paused_by_shared_budget = The daily budget that everyone here shares is used up, so reminders more frequent than hourly are paused until { $until }. Others still come.

reminder_propose_set = Set a reminder
reminder_propose_another = Set another reminder from the same mail
reminder_propose_keep = Keep the reminder
reminder_propose_task = Schedule a task
reminder_propose_nags = repeated until done
reminder_propose_change = Change the reminder for { $time }
reminder_propose_pause = Pause the reminder for { $time }
reminder_propose_resume = Resume the reminder for { $time }
reminder_propose_skip = Skip the reminder for { $time }
reminder_propose_delete = Delete the reminder for { $time }
reminder_propose_snooze = Remind you again ({ $until })
reminder_propose_done = Mark as done
reminder_new_time = New time: { $time }
reminder_new_clock = Keep it on { $clock }
reminder_new_text = New text: { $text }
reminder_new_nag = { $nag ->
        [true] Repeat until done: yes
       *[false] Repeat until done: no
    }

reminders_none = You have no reminders.
reminders_more = And { $count } later. /edit shows all.
reminders_list_ends = That list ends at { $last }, so nothing was changed.

reminder_trip_moved = Moved to { $time }
reminder_trip_put_off = Moves after one more on { $time }
reminders_more_moved = And { $count } more moved.
# The words in quotes are a shortcut, which is read only in English.
reminder_keep_home_advice = If one should not move, text "keep { $number } on home time".
reminder_keep_advice = If one should not move, text "keep { $number } on { $clock }".

reminder_done_by_contact = { $name } marked it done: { $text }
reminder_sender_told = I told { $name }.
reminder_report_undone = Its sender was told, but no longer sees it as done.
reminder_for_contact_done = For { $name } (marked done { $time })
reminder_for_contact_sent = For { $name } (sent, not marked done)
reminder_for_contact_unsent = For { $name } (not sent yet)

reminders_page_title = Reminders
reminders_page_empty = No reminders yet. Add one here, or text me “remind me at 5pm to call mom”.
reminders_page_zone = Word for word, in { $zone }.
reminders_page_add_one = Add one
reminders_page_text = Text
reminders_page_task = Task for me to do
reminders_page_text_example = Water the plants
# The time grammar reads this field, so a translation says that it takes English.
reminders_page_when = When
reminders_page_when_example = tomorrow at 5pm, weekdays at 7am
reminders_page_held = Held
reminders_page_paused = Paused
reminders_page_repeats = Repeats
reminders_page_next = Next: { $times }
reminders_page_then = Then: { $times }
reminders_page_save = Save
reminders_page_pause = Pause
reminders_page_resume = Resume
reminders_page_delete = Delete
reminders_page_new = New reminder
reminders_page_add = Add reminder
reminders_page_unchanged = No changes.
too_expensive_alone = That would cost { $cost } a day in texts, which is over a third of your daily budget of { $cap }. Make it less frequent or shorter.
too_expensive_together = Your repeating reminders would then cost { $cost } a day in texts, which is over your daily budget of { $cap }. Delete one first.
too_expensive_from_outside = Repeating reminders from mail and other outside text would then cost { $cost } a day, which is over a third of your daily budget of { $cap }. Delete one first.
