linking_offer =
    Schick das innerhalb von { $minutes } Minuten von deiner anderen Nummer oder App:
    /link { $code }
    Gib es niemandem: Wer es schickt, bekommt alles, was hier dir gehört.
linking_notice = { $address } ist jetzt mit dir verknüpft. Wenn du das nicht warst, schick /unlink { $address }
linking_done = Verknüpft. Deine Erinnerungen, Fakten und Konten sind jetzt auch hier.
linking_same_address = Diese Adresse gehört dir schon. Schick den Code von der anderen.
linking_has_data = Diese Adresse hat eigene Daten wie Erinnerungen, Fakten oder Seiten, die dabei verloren gingen. Verknüpfe andersherum, indem du hier /link schickst, oder lösch diese zuerst mit /erase.
linking_busy = Ich war hier noch mit etwas beschäftigt. Schick den Code bitte noch einmal.
linking_bad_code = Der Code ist falsch, verbraucht oder abgelaufen. Schick /link von deiner üblichen Adresse für einen neuen.
unlinking_own_address = Schick das von einer Adresse, die du behältst.
unlinking_unknown = Das ist keine deiner Adressen.
unlinking_done = { $address } ist nicht mehr verknüpft.
zone_guess = Ich nehme an, bei dir gilt { $zone }. Schick deine Stadt, um das zu ändern.
