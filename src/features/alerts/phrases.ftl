about_alerts = your alerts and watches
alerts_heading = Your alerts and watches:
alerts_none = You have no alerts or watches.
alert_name_by_number = Name one by its number.
alert_or_watch_unknown = There is no such alert or watch.
alert_unknown = There is no such alert. /alerts lists them all.
alert_event_started = That event has already started.
alerts_at_limit = { $kind ->
        [reply] You can have at most { $most } awaited replies. Stop one first.
        [event] You can have at most { $most } event alerts. Stop one first.
       *[mail] You can have at most { $most } watches. Stop one first.
    }
alert_watching = { $stage ->
        [already] Already watching for { $mail }
        [starting] Start watching for { $mail }
        [stopping] Stop watching for { $mail }
        [stopped] Stopped watching for { $mail }
       *[running] Watching for { $mail }
    }
alert_any_mail = any new mail
alert_matching_mail = new mail that matches { $query }
alert_important_mail = important mail
alert_matching_important_mail = important mail that matches { $query }
alert_waiting = { $stage ->
        [already] Already waiting until { $by } for { $reply }
        [starting] Start waiting until { $by } for { $reply }
        [stopping] Stop waiting until { $by } for { $reply }
        [stopped] Stopped waiting until { $by } for { $reply }
       *[running] Waiting until { $by } for { $reply }
    }
alert_mail_from = mail from { $who }
alert_reply_to_mail = a reply from { $who } to your mail
alert_reply_to_subject = a reply from { $who } to "{ $subject }"
alert_alerting = { $stage ->
        [already] Already alerting you { $time }
        [starting] Start alerting you { $time }
        [stopping] Stop alerting you { $time }
        [stopped] Stopped alerting you { $time }
       *[running] Alerting you { $time }
    }
alert_at_start = at the start of { $event }
alert_before = { $lead } before { $event }
alert_each_event = each event
alert_each_matching_event = each event that matches { $query }
alert_days = { $count ->
        [one] { $count } day
       *[other] { $count } days
    }
alert_hours = { $count ->
        [one] { $count } hour
       *[other] { $count } hours
    }
alert_minutes = { $count ->
        [one] { $count } minute
       *[other] { $count } minutes
    }
alert_follows_event = It starts { $start }. If it moves, so does the alert.
alert_reply_proposal = Tell you if { $who } has not replied by { $by }
alert_any_mail_counts = I found no recent mail from you to them, so any new mail of theirs counts.
alert_only_if_none = I'll text you only if none comes.
alert_already_replied = { $who } already replied to your last mail, on { $at }. There is nothing to wait for.
alert_no_reply = You wanted { $reply } by { $by }. None has come.
alert_reply_unknown = You wanted { $reply } by { $by }. I couldn't read your mail, so I can't tell whether it came.
alert_cannot_watch = Until then I can't watch it for you.
alert_new_mail = New mail from { $heading }
alert_no_subject = (no subject)
alert_mail_limit = That makes { $most } in a day, so I sum up further mail every { $hours } hours.
alert_mail_before_restore = I was restored from a backup, and may have told you of this mail already.
alert_more_mail = { $count } more came, most recently:
alert_at_least_more_mail = At least { $count } more came, most recently:
alert_ask_for_mail = Ask me for any of it. /alerts lists what I watch for.
alert_budget_used = The daily budget is used up, so I can't pick out important mail until { $until }. I'll catch up after that.
alert_starts_in = Starts in { $length }:
alert_starts_now = Starts now:
alert_just_started = Just started:
alert_join = Join: { $link }
alert_invitation_limit = That makes { $most } alerts for invitations in 24 hours, which is the limit.
alert_accepted_limit = That makes { $most } alerts for accepted events in 24 hours, which is the limit.
alert_already_nearer = These are already nearer than your alert:
alert_and_more = And { $count } more.
alert_event_lost = I can no longer find { $title } ({ $start }) in your calendar, so I've stopped its alert.
