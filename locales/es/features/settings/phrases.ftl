about_link = añadir otro teléfono o app
about_unlink = quitar uno
about_quiet = horas de silencio
about_usage = lo que has gastado
settings_link_argument = {"["}código]
settings_unlink_argument = {"["}contacto]
settings_addresses = Tus contactos vinculados:

settings_field_name = nombre
settings_propose_name = Cambiar tu nombre a { $name }
settings_name_set = Nombre guardado: { $name }.
settings_name_removed = Nombre eliminado.

settings_propose_quiet = Cambiar tus horas de silencio a { $hours }
settings_quiet_hours = Horas de silencio: de { $from } a { $until }. Los recordatorios cuya hora eliges siguen llegando.
settings_quiet_off = Horas de silencio desactivadas.
settings_quiet_unread = Indica dos horas distintas, como "10pm to 7am", u "off".

settings_propose_zone = Ponerte en { $clock }
settings_propose_trip = Ponerte en { $clock } hasta { $end }
settings_zone_set = Tu zona es { $clock }, donde ahora es { $time }.
settings_trip_set = Usas { $clock } hasta { $end }, y luego vuelves a { $home }.
settings_trip_over = Ese viaje ya ha terminado.
settings_zone_back = Vuelves a { $clock }.

settings_usage_nothing = Hoy: nada de { $cap }
settings_usage_today =
    Hoy: { $cost } de { $cap }
    Llamadas al modelo: { $calls }, tokens: { $tokens } ({ $cached } en caché), segmentos SMS: { $segments }
settings_usage_shared_cap = Se ha agotado el presupuesto que comparten todos.
settings_usage_renews = Se renueva el { $time }
settings_usage_period = Últimos { $days } días: { $cost }
