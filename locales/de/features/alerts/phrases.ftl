about_alerts = deine Meldungen zu Terminen und Mails
alerts_heading = Deine Meldungen:
alerts_none = Du hast keine Meldungen.
alert_name_by_number = Nenne eine mit ihrer Nummer.
alert_or_watch_unknown = Diese Meldung gibt es nicht.
alert_unknown = Diese Meldung gibt es nicht. /alerts zeigt alle.
alert_event_started = Dieser Termin hat schon begonnen.
alerts_at_limit = { $kind ->
        [reply] Du kannst höchstens { $most } Meldungen zu erwarteten Antworten haben. Schalte erst eine ab.
        [event] Du kannst höchstens { $most } Meldungen zu Terminen haben. Schalte erst eine ab.
       *[mail] Du kannst höchstens { $most } Meldungen zu Mails haben. Schalte erst eine ab.
    }
alert_watching = { $stage ->
        [already] Ich melde dir bereits { $mail }
        [starting] Ab jetzt melden: { $mail }
        [stopping] Nicht mehr melden: { $mail }
        [stopped] Ich melde nicht mehr: { $mail }
       *[running] Ich melde dir { $mail }
    }
alert_any_mail = jede neue Mail
alert_matching_mail = neue Mails zur Suche { $query }
alert_important_mail = wichtige Mails
alert_matching_important_mail = wichtige Mails zur Suche { $query }
alert_waiting = { $stage ->
        [already] Ich warte bereits bis { $by } auf { $reply }
        [starting] Bis { $by } auf { $reply } warten
        [stopping] Nicht mehr bis { $by } auf { $reply } warten
        [stopped] Ich warte nicht mehr bis { $by } auf { $reply }
       *[running] Ich warte bis { $by } auf { $reply }
    }
alert_mail_from = eine Mail von { $who }
alert_reply_to_mail = eine Antwort von { $who } auf deine Mail
alert_reply_to_subject = eine Antwort von { $who } auf "{ $subject }"
alert_alerting = { $stage ->
        [already] Ich melde mich bereits { $time }
        [starting] Dich { $time } benachrichtigen
        [stopping] Dich nicht mehr { $time } benachrichtigen
        [stopped] Ich melde mich nicht mehr { $time }
       *[running] Ich melde mich { $time }
    }
alert_at_start = zu Beginn von { $event }
alert_before = { $lead } vor { $event }
alert_each_event = jedem Termin
alert_each_matching_event = jedem Termin zur Suche { $query }
alert_days = { $count ->
        [one] { $count } Tag
       *[other] { $count } Tage
    }
alert_hours = { $count ->
        [one] { $count } Stunde
       *[other] { $count } Stunden
    }
alert_minutes = { $count ->
        [one] { $count } Minute
       *[other] { $count } Minuten
    }
alert_follows_event = Beginn: { $start }. Verschiebt sich der Termin, wandert die Meldung mit.
alert_reply_proposal = Dir Bescheid geben, falls { $who } bis { $by } nicht geantwortet hat
alert_any_mail_counts = Ich habe keine neuere Mail von dir an diese Person gefunden, daher zählt jede neue Mail von ihr.
alert_only_if_none = Ich schreibe dir nur, wenn keine kommt.
alert_already_replied = { $who } hat deine letzte Mail schon beantwortet, am { $at }. Du musst auf nichts warten.
alert_no_reply = Du hast bis { $by } { $reply } erwartet. Es ist keine gekommen.
alert_reply_unknown = Du hast bis { $by } { $reply } erwartet. Ich konnte deine Mails nicht lesen und weiß daher nicht, ob sie gekommen ist.
alert_cannot_watch = Bis dahin kann ich das Konto nicht für dich beobachten.
alert_new_mail = Neue Mail von { $heading }
alert_no_subject = (kein Betreff)
alert_mail_limit = Das sind { $most } an einem Tag, daher fasse ich weitere Mails alle { $hours } Stunden zusammen.
alert_mail_before_restore = Ich wurde aus einer Sicherung wiederhergestellt und habe dir diese E-Mails vielleicht schon gemeldet.
alert_more_mail = { $count ->
        [one] Eine weitere kam:
       *[other] { $count } weitere kamen, zuletzt:
    }
alert_at_least_more_mail = { $count ->
        [one] Mindestens eine weitere kam:
       *[other] Mindestens { $count } weitere kamen, zuletzt:
    }
alert_ask_for_mail = Du kannst mich nach jeder davon fragen. /alerts zeigt, worauf ich achte.
alert_budget_used = Das Tagesbudget ist aufgebraucht, daher kann ich bis { $until } keine wichtigen Mails heraussuchen. Danach hole ich das nach.
alert_starts_in = Noch { $length } bis zum Beginn:
alert_starts_now = Beginnt jetzt:
alert_just_started = Hat gerade begonnen:
alert_join = Teilnehmen: { $link }
alert_invitation_limit = Das sind { $most } Meldungen zu Einladungen in 24 Stunden, mehr geht nicht.
alert_accepted_limit = Das sind { $most } Meldungen zu zugesagten Terminen in 24 Stunden, mehr geht nicht.
alert_already_nearer = Diese Termine sind schon näher als der Vorlauf deiner Meldung:
alert_and_more = Und noch { $count }.
alert_event_lost = Ich finde { $title } ({ $start }) nicht mehr in deinem Kalender und habe die Meldung dazu abgeschaltet.
