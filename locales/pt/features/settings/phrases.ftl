about_link = adicionar outro telefone ou app
about_unlink = remover um
about_quiet = horas de descanso
about_usage = seus gastos
settings_link_argument = {"["}código]
settings_unlink_argument = {"["}contato]
settings_addresses = Seus contatos vinculados:

settings_field_name = nome
settings_propose_name = Mudar seu nome para { $name }
settings_name_set = Nome definido: { $name }.
settings_name_removed = Nome removido.

settings_propose_quiet = Mudar suas horas de descanso para { $hours }
settings_quiet_hours = Horas de descanso: de { $from } a { $until }. Os lembretes com hora de sua escolha continuam chegando.
settings_quiet_off = Horas de descanso desativadas.
settings_quiet_unread = Indique duas horas diferentes, como "10pm to 7am", ou "off".

settings_propose_zone = Mudar seu fuso para { $clock }
settings_propose_trip = Mudar seu fuso para { $clock } até { $end }
settings_zone_set = Seu fuso é { $clock }, onde agora é { $time }.
settings_trip_set = Seu fuso é { $clock } até { $end }, e depois volta a ser { $home }.
settings_trip_over = Essa viagem já teria terminado.
settings_zone_back = Seu fuso voltou a ser { $clock }.

settings_usage_nothing = Hoje: nada de { $cap }
settings_usage_today =
    Hoje: { $cost } de { $cap }
    Chamadas ao modelo: { $calls }, tokens: { $tokens } ({ $cached } em cache), segmentos de SMS: { $segments }
settings_usage_shared_cap = O limite que todos dividem acabou.
settings_usage_renews = Renova em { $time }
settings_usage_period = Últimos { $days } dias: { $cost }
