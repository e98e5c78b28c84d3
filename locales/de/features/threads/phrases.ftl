about_agent = der nächste Agent (oder /tab) oder der genannte
about_agents = die Agenten zur Auswahl
about_subagents = general darf Arbeit an andere Agenten abgeben
about_mcp = der Zustand jedes MCP-Servers
about_new = das Gespräch neu beginnen
about_new_agent = einen weiteren Thread öffnen
about_close = einen Thread schließen
about_cancel = laufende Arbeit abbrechen
about_safe = vor jeder Änderung fragen
about_status = deine Threads
about_id = die Adresse, von der du schreibst
thread_created = @agent{ $number } ist angelegt, mit dem Agenten { $agent }. Schreib @agent{ $number } in eine Nachricht, um sie dorthin zu schicken.
thread_closed = @agent{ $number } ist geschlossen.
thread_reminders_moved = Seine Erinnerungen kommen jetzt von @agent{ $number }.
thread_cleared = Dieses Gespräch ist geleert. Deine Erinnerungen, Fakten und Listen bleiben.
threads_at_limit = Du hast { $count } Threads, mehr gehen nicht. Schließ einen mit /close.
thread_refused =
    { $why }
    Threads: { $threads }
thread_unknown = Diesen Thread gibt es nicht.
thread_main_stays = @agent0 bleibt offen. /new leert ihn.
nearest_spelling = Am nächsten kommt { $command }.
agent_unknown =
    Diesen Agenten gibt es nicht. Am nächsten kommt { $nearest }.
    Agenten: { $agents }
agent_current = { $read_only ->
        [true] Agent: { $name } (nur lesen)
       *[false] Agent: { $name }
    }
agent_general = kümmert sich um alles Alltägliche
agent_build = baut Dinge, die funktionieren, etwa Seiten, Werkzeuge, Listen und Zeitpläne
agent_create = schreibt und gestaltet, vom Trinkspruch bis zur Einladungsseite
agent_explore = recherchiert eine Frage in deinen Quellen und ändert nichts
agent_plan = macht aus einem Ziel geordnete Schritte und ändert nichts
agent_advise = wägt Optionen ab, empfiehlt eine und sendet keine Mails
subagents_on = Subagenten sind an. Der Agent general darf Arbeit an die anderen abgeben.
subagents_off = Subagenten sind aus. Der Agent general macht die Arbeit selbst.
mcp_none = Es ist kein MCP-Server eingerichtet. Der Betreiber kann einen hinzufügen.
mcp_server = { $name }: { $state }, { $tools ->
        [one] 1 Werkzeug
       *[other] { $tools } Werkzeuge
    }
mcp_connecting = verbindet
mcp_connected = verbunden
mcp_retrying = neuer Versuch
mcp_misconfigured = falsch eingerichtet
mcp_last_error = Letzter Fehler: { $error }
work_stopped = { $request } abgebrochen.
work_had_changed_nothing = Es hatte nichts geändert.
work_already_done = Schon erledigt:
work_spared = Noch offen: { $count ->
        [one] 1 wartende Nachricht
       *[other] { $count } wartende Nachrichten
    }, etwa Erinnerungen. /cancel all bricht auch die ab.
work_none_here = Hier gibt es nichts abzubrechen.
work_elsewhere = Noch bei der Arbeit: { $threads }. /cancel all bricht das ab.
say_on_or_off = Schreib on oder off.
safe_on = Der sichere Modus ist an. Ich frage vor jeder Änderung.
safe_off = Der sichere Modus ist aus. Ich frage nur vor riskanten Änderungen.
status_nothing_said = noch nichts gesagt
status_settings = Agent { $agent } ({ $read_only ->
        [true] nur lesen
       *[false] schreiben
    }), sicherer Modus { $safe }, Subagenten { $subagents }
status_on = an
status_off = aus
status_idle = Frei
status_working = { $waiting ->
        [0] Arbeitet an { $request }
       *[other] Arbeitet an { $request }, { $waiting } in der Warteschlange
    }
status_messages = { $count ->
        [one] 1 Nachricht
       *[other] { $count } Nachrichten
    }
status_last = zuletzt { $at }
status_requests = @agent{ $number } hat noch { $count ->
        [one] 1 Anfrage
       *[other] { $count } Anfragen
    } offen.
status_nothing_running = Es läuft nichts.
status_has_more = Mehr unter /status.
own_address = Deine Adresse ist { $address }
mcp_needs_sign_in = { $name }: jede Person meldet sich mit /connect an
