about_link = weitere Nummer oder App hinzufügen
about_unlink = eine entfernen
about_quiet = Ruhezeit
about_usage = deine Ausgaben
settings_link_argument = {"["}Code]
settings_unlink_argument = {"["}Adresse]
settings_addresses = Deine Adressen:

settings_field_name = Name
settings_propose_name = Deinen Namen auf { $name } setzen
settings_name_set = Name festgelegt: { $name }.
settings_name_removed = Name entfernt.

settings_propose_quiet = Deine Ruhezeit auf { $hours } setzen
settings_quiet_hours = Ruhezeit ist von { $from } bis { $until }. Erinnerungen, deren Zeit du selbst wählst, kommen trotzdem.
settings_quiet_off = Die Ruhezeit ist aus.
settings_quiet_unread = Nenne zwei verschiedene Zeiten, etwa "10pm to 7am", oder "off".

settings_propose_zone = Dich auf { $clock } stellen
settings_propose_trip = Dich bis { $end } auf { $clock } stellen
settings_zone_set = Für dich gilt { $clock }, dort ist es { $time }.
settings_trip_set = Für dich gilt { $clock } bis { $end }, danach wieder { $home }.
settings_trip_over = Diese Reise wäre schon vorbei.
settings_zone_back = Für dich gilt wieder { $clock }.

settings_usage_nothing = Heute: nichts von { $cap }
settings_usage_today =
    Heute: { $cost } von { $cap }
    Modellaufrufe: { $calls }, Tokens: { $tokens } ({ $cached } aus dem Cache), SMS-Segmente: { $segments }
settings_usage_shared_cap = Das gemeinsame Budget ist aufgebraucht.
settings_usage_renews = Erneuert sich am { $time }
settings_usage_period = Letzte { $days } Tage: { $cost }
