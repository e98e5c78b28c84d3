about_alerts = tus avisos de eventos y de correo
alerts_heading = Tus avisos:
alerts_none = No tienes avisos.
alert_name_by_number = Indica uno por su número.
alert_or_watch_unknown = Ese aviso no existe.
alert_unknown = Ese aviso no existe. /alerts los muestra todos.
alert_event_started = Ese evento ya ha empezado.
alerts_at_limit = { $kind ->
        [reply] Puedes tener hasta { $most } avisos de respuestas pendientes. Quita uno primero.
        [event] Puedes tener hasta { $most } avisos de eventos. Quita uno primero.
       *[mail] Puedes tener hasta { $most } avisos de correo. Quita uno primero.
    }
alert_watching = { $stage ->
        [already] Ya te aviso de { $mail }
        [starting] Empezar a avisarte de { $mail }
        [stopping] Dejar de avisarte de { $mail }
        [stopped] Ya no te aviso de { $mail }
       *[running] Te avisaré de { $mail }
    }
alert_any_mail = cada correo nuevo
alert_matching_mail = cada correo nuevo que coincida con { $query }
alert_important_mail = los correos importantes
alert_matching_important_mail = los correos importantes que coincidan con { $query }
alert_waiting = { $stage ->
        [already] Ya estoy esperando { $reply } hasta el { $by }
        [starting] Esperar { $reply } hasta el { $by }
        [stopping] Dejar de esperar { $reply } hasta el { $by }
        [stopped] Ya no espero { $reply } hasta el { $by }
       *[running] Espero { $reply } hasta el { $by }
    }
alert_mail_from = un correo de { $who }
alert_reply_to_mail = una respuesta de { $who } a tu correo
alert_reply_to_subject = una respuesta de { $who } a "{ $subject }"
alert_alerting = { $stage ->
        [already] Ya te aviso { $time }
        [starting] Empezar a avisarte { $time }
        [stopping] Dejar de avisarte { $time }
        [stopped] Ya no te aviso { $time }
       *[running] Te avisaré { $time }
    }
alert_at_start = al inicio de { $event }
alert_before = { $lead } antes de { $event }
alert_each_event = cada evento
alert_each_matching_event = cada evento que coincida con { $query }
alert_days = { $count ->
        [one] { $count } día
       *[other] { $count } días
    }
alert_hours = { $count ->
        [one] { $count } hora
       *[other] { $count } horas
    }
alert_minutes = { $count ->
        [one] { $count } minuto
       *[other] { $count } minutos
    }
alert_follows_event = Empieza el { $start }. Si cambia de hora, el aviso también.
alert_reply_proposal = Avisarte si { $who } no ha respondido para el { $by }
alert_any_mail_counts = Como no encuentro correos recientes tuyos a esa persona, cuenta cualquier correo nuevo suyo.
alert_only_if_none = Solo te escribiré si no llega nada.
alert_already_replied = { $who } ya ha respondido a tu último correo, el { $at }. No hay nada que esperar.
alert_no_reply = Esperabas { $reply } para el { $by }. No ha llegado nada.
alert_reply_unknown = Esperabas { $reply } para el { $by }. No he podido leer tu correo y no sé si ha llegado.
alert_cannot_watch = Hasta entonces no puedo vigilar esa cuenta.
alert_new_mail = Correo nuevo de { $heading }
alert_no_subject = (sin asunto)
alert_mail_limit = Ya van { $most } en 24 horas, por lo que resumiré el resto del correo cada { $hours } horas.
alert_mail_before_restore = Me han restaurado desde una copia de seguridad, y puede que ya te haya avisado de este correo.
alert_more_mail = { $count ->
        [one] Ha llegado otro:
       *[other] Han llegado otros { $count }. Lo último:
    }
alert_at_least_more_mail = { $count ->
        [one] Ha llegado al menos otro:
       *[other] Han llegado al menos otros { $count }. Lo último:
    }
alert_ask_for_mail = Puedes pedirme cualquiera. /alerts muestra tus avisos.
alert_budget_used = Se ha agotado el presupuesto diario y no puedo seleccionar el correo importante hasta el { $until }. Después revisaré lo pendiente.
alert_starts_in = Empieza en { $length }:
alert_starts_now = Empieza ahora:
alert_just_started = Acaba de empezar:
alert_join = Unirse: { $link }
alert_invitation_limit = Ya van { $most } avisos de invitaciones en 24 horas, que es el tope.
alert_accepted_limit = Ya van { $most } avisos de eventos aceptados en 24 horas, que es el tope.
alert_already_nearer = Para estos ya falta menos que el margen de tu aviso:
alert_and_more = Y { $count } más.
alert_event_lost = Ya no encuentro { $title } ({ $start }) en tu calendario, por lo que he quitado su aviso.
