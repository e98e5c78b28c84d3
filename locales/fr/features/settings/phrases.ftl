about_link = ajouter un autre numéro ou une appli
about_unlink = en retirer un
about_quiet = heures calmes
about_usage = ce que tu as dépensé
settings_link_argument = {"["}code]
settings_unlink_argument = {"["}adresse]
settings_addresses = Tes adresses:

settings_field_name = nom
settings_propose_name = Changer ton nom en { $name }
settings_name_set = Nom enregistré: { $name }.
settings_name_removed = Nom supprimé.

settings_propose_quiet = Régler tes heures calmes sur { $hours }
settings_quiet_hours = Heures calmes: de { $from } à { $until }. Les rappels dont tu choisis l'heure arrivent toujours.
settings_quiet_off = Les heures calmes sont désactivées.
settings_quiet_unread = Indique deux heures différentes, comme "10pm to 7am", ou "off".

settings_propose_zone = Changer ton fuseau: { $clock }
settings_propose_trip = Changer ton fuseau: { $clock } (retour: { $end })
settings_zone_set = Ton fuseau: { $clock }, où l'on est le { $time }.
settings_trip_set = Ton fuseau: { $clock } (retour: { $end }), puis de nouveau { $home }.
settings_trip_over = Ce voyage serait déjà terminé.
settings_zone_back = Ton fuseau est de nouveau: { $clock }.

settings_usage_nothing = Aujourd'hui: rien sur { $cap }
settings_usage_today =
    Aujourd'hui: { $cost } sur { $cap }
    Appels au modèle: { $calls }, tokens: { $tokens } ({ $cached } en cache), segments SMS: { $segments }
settings_usage_shared_cap = Le budget commun à tous est épuisé.
settings_usage_renews = Renouvelé le { $time }
settings_usage_period = { $days } derniers jours: { $cost }
