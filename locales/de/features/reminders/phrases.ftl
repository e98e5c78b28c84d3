reminder_heading = Erinnerung:
late_reminder_heading = Erinnerung (verspätet, fällig { $due }):
reminder_note_nags = bis erledigt
reminder_note_paused = pausiert
reminder_note_held = zurückgehalten
reminder_nag = Antworte ERLEDIGT, wenn es erledigt ist.
reminder_set = { $is_task ->
        [true] Aufgabe geplant für { $time }
       *[false] Erinnerung gestellt für { $time }
    }
reminder_moved = { $is_task ->
        [true] Aufgabe verschoben auf { $time }
       *[false] Erinnerung verschoben auf { $time }
    }
reminder_changed = { $is_task ->
        [true] Aufgabe geändert, fällig { $time }
       *[false] Erinnerung geändert, fällig { $time }
    }
reminder_removed = { $is_task ->
        [true] Aufgabe für { $time } gelöscht
       *[false] Erinnerung für { $time } gelöscht
    }
reminder_back = { $is_task ->
        [true] Die Aufgabe steht wieder auf { $time }
       *[false] Die Erinnerung steht wieder auf { $time }
    }
reminder_kept = Bleibt auf { $clock }, nächstes Mal { $time }
reminder_paused = Pausiert
reminder_paused_again = Wieder pausiert
reminder_resumed = Fortgesetzt, nächstes Mal { $time }
reminder_skipped = { $skipped } entfällt. Nächstes Mal { $time }
reminder_skipped_last = { $skipped } entfällt, das war das letzte Mal
reminder_snoozed = Verschoben auf { $time }
reminder_marked_done = Als erledigt markiert
reminder_running = Läuft jetzt
reminder_off_no_contact = Wer sie gestellt hat, ist nicht mehr dein Kontakt, darum ist sie aus
reminder_off_passed = Ihre Zeit ist vorbei, darum ist sie aus
reminder_already_set = Schon gestellt für { $time }
reminder_already_sent = Schon gesendet am { $time }

reminder_field_text = Text der Erinnerung
reminder_unknown = Diese Erinnerung gibt es nicht.
reminder_time_passed = Diese Zeit ist vorbei.
reminder_passed_ask_again = Diese Zeit ist vorbei, darum habe ich nichts gestellt. Wann soll ich dich erinnern?
reminder_does_not_travel = Diese Erinnerung verschiebt sich auf Reisen nicht.
reminder_already_paused = Diese Erinnerung ist schon pausiert.
reminder_not_paused = Diese Erinnerung ist nicht pausiert.
reminder_passed_in_pause = Ihre Zeit ist während der Pause verstrichen. Gib ihr zuerst eine neue Zeit.
reminder_cannot_skip = Nur eine aktive, wiederkehrende Erinnerung kann einmal aussetzen.
reminder_not_on_trip = Du bist nicht auf Reisen, nenne also den Ort: "keep 1 on Chicago time".
reminder_zone_unknown = Diese Zeitzone kenne ich nicht. Nenne eine große Stadt.
reminder_too_often = Das ist zu oft: Eine Erinnerung kann höchstens einmal pro Minute kommen.
reminder_task_too_often = Das ist zu oft: Eine Aufgabe kann höchstens alle { $minutes } Minuten laufen.
reminder_task_cannot_nag = Nur eine einfache Erinnerung kann sich wiederholen, bis sie erledigt ist.
reminders_too_many = Erlaubt sind { $most } Erinnerungen. Lösche zuerst eine.
reminders_too_many_tasks = Erlaubt sind { $most } geplante Aufgaben. Lösche zuerst eine.
reminder_over_budget = Das Tagesbudget ist aufgebraucht, darum kann ich bis { $until } keine Erinnerung stellen, die öfter als stündlich kommt.
reminders_due_before_restore = Ich wurde aus einer Sicherung wiederhergestellt. Das hier wurde danach fällig, und vielleicht hast du es schon bekommen:
reminders_tasks_not_run = Die Aufgaben darunter habe ich nicht ausgeführt.
reminders_paused_by_own_budget = Dein Tagesbudget von { $amount } ist aufgebraucht, darum pausieren Erinnerungen, die öfter als stündlich kommen, bis { $until }. Andere kommen weiter.
reminders_paused_by_contacts_budget = Das Tagesbudget eines Kontakts ist aufgebraucht, darum pausieren seine Erinnerungen, die öfter als stündlich kommen, bis { $until }. Andere kommen weiter.
reminders_paused_by_shared_budget = Das gemeinsame Tagesbudget ist aufgebraucht, darum pausieren Erinnerungen, die öfter als stündlich kommen, bis { $until }. Andere kommen weiter.

reminder_propose_set = Eine Erinnerung stellen
reminder_propose_another = Noch eine Erinnerung aus derselben Mail stellen
reminder_propose_keep = Die Erinnerung behalten
reminder_propose_task = Eine Aufgabe planen
reminder_propose_nags = wiederholt bis erledigt
reminder_propose_change = Die Erinnerung für { $time } ändern
reminder_propose_pause = Die Erinnerung für { $time } pausieren
reminder_propose_resume = Die Erinnerung für { $time } fortsetzen
reminder_propose_skip = Die Erinnerung für { $time } auslassen
reminder_propose_delete = Die Erinnerung für { $time } löschen
reminder_propose_snooze = Dich noch einmal erinnern ({ $until })
reminder_propose_done = Als erledigt markieren
reminder_new_time = Neue Zeit: { $time }
reminder_new_clock = Auf { $clock } lassen
reminder_new_text = Neuer Text: { $text }
reminder_new_nag = { $nag ->
        [true] Wiederholen bis erledigt: ja
       *[false] Wiederholen bis erledigt: nein
    }

reminders_none = Du hast keine Erinnerungen.
reminders_more = Und { $count } später. /edit zeigt alle.
reminders_list_ends = Die Liste endet bei { $last }, darum wurde nichts geändert.

reminder_trip_moved = Verschoben auf { $time }
reminder_trip_put_off = Verschiebt sich nach einem weiteren Mal am { $time }
reminders_more_moved = Und { $count } weitere verschoben.
reminder_keep_home_advice = Soll sich eine nicht verschieben, schreib "keep { $number } on home time".
reminder_keep_advice = Soll sich eine nicht verschieben, schreib "keep { $number } on { $clock }".

reminder_done_by_contact = { $name } hat es als erledigt markiert: { $text }
reminder_sender_told = Ich habe { $name } Bescheid gesagt.
reminder_report_undone = Der Absender wurde informiert, sieht es aber nicht mehr als erledigt.
reminder_for_contact_done = Für { $name } (als erledigt markiert am { $time })
reminder_for_contact_sent = Für { $name } (gesendet, nicht als erledigt markiert)
reminder_for_contact_unsent = Für { $name } (noch nicht gesendet)

reminders_page_title = Erinnerungen
reminders_page_empty = Noch keine Erinnerungen. Füge hier eine hinzu oder schreib mir „Erinnere mich um 17 Uhr, Mama anzurufen“.
reminders_page_zone = Wort für Wort, in { $zone }.
reminders_page_add_one = Eine hinzufügen
reminders_page_text = Text
reminders_page_task = Aufgabe für mich
reminders_page_text_example = Pflanzen gießen
reminders_page_when = Wann (auf Englisch)
reminders_page_when_example = tomorrow at 5pm, weekdays at 7am
reminders_page_held = Zurückgehalten
reminders_page_paused = Pausiert
reminders_page_repeats = Wiederkehrend
reminders_page_next = Als Nächstes: { $times }
reminders_page_then = Danach: { $times }
reminders_page_save = Speichern
reminders_page_pause = Pausieren
reminders_page_resume = Fortsetzen
reminders_page_delete = Löschen
reminders_page_new = Neue Erinnerung
reminders_page_add = Erinnerung hinzufügen
reminders_page_unchanged = Keine Änderungen.
too_expensive_alone = Das würde { $cost } pro Tag an Nachrichten kosten, mehr als ein Drittel deines Tagesbudgets von { $cap }. Mach es seltener oder kürzer.
too_expensive_together = Deine wiederkehrenden Erinnerungen würden dann { $cost } pro Tag kosten, mehr als dein Tagesbudget von { $cap }. Lösch zuerst eine.
too_expensive_from_outside = Wiederkehrende Erinnerungen aus Mails und anderem fremden Text würden dann { $cost } pro Tag kosten, mehr als ein Drittel deines Tagesbudgets von { $cap }. Lösch zuerst eine.
