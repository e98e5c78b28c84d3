about_alerts = seus alertas de eventos e de e-mail
alerts_heading = Seus alertas:
alerts_none = Você não tem alertas.
alert_name_by_number = Indique um pelo número.
alert_or_watch_unknown = Esse alerta não existe.
alert_unknown = Esse alerta não existe. /alerts mostra todos.
alert_event_started = Esse evento já começou.
alerts_at_limit = { $kind ->
        [reply] O limite é de { $most } alertas de respostas pendentes. Desative um primeiro.
        [event] O limite é de { $most } alertas de eventos. Desative um primeiro.
       *[mail] O limite é de { $most } alertas de e-mail. Desative um primeiro.
    }
alert_watching = { $stage ->
        [already] Já estou avisando sobre { $mail }
        [starting] Passar a avisar sobre { $mail }
        [stopping] Deixar de avisar sobre { $mail }
        [stopped] Deixei de avisar sobre { $mail }
       *[running] Vou avisar sobre { $mail }
    }
alert_any_mail = cada e-mail novo
alert_matching_mail = e-mails novos que correspondam a { $query }
alert_important_mail = e-mails importantes
alert_matching_important_mail = e-mails importantes que correspondam a { $query }
alert_waiting = { $stage ->
        [already] Já estou aguardando { $reply } até { $by }
        [starting] Aguardar { $reply } até { $by }
        [stopping] Deixar de aguardar { $reply } até { $by }
        [stopped] Deixei de aguardar { $reply } até { $by }
       *[running] Aguardando { $reply } até { $by }
    }
alert_mail_from = um e-mail de { $who }
alert_reply_to_mail = uma resposta de { $who } ao seu e-mail
alert_reply_to_subject = uma resposta de { $who } a "{ $subject }"
alert_alerting = { $stage ->
        [already] Já estou avisando { $time }
        [starting] Passar a avisar { $time }
        [stopping] Deixar de avisar { $time }
        [stopped] Deixei de avisar { $time }
       *[running] Vou avisar { $time }
    }
alert_at_start = no início de { $event }
alert_before = { $lead } antes de { $event }
alert_each_event = cada evento
alert_each_matching_event = cada evento que corresponda a { $query }
alert_days = { $count ->
        [one] { $count } dia
       *[other] { $count } dias
    }
alert_hours = { $count ->
        [one] { $count } hora
       *[other] { $count } horas
    }
alert_minutes = { $count ->
        [one] { $count } minuto
       *[other] { $count } minutos
    }
alert_follows_event = Está marcado para { $start }. Se mudar, o alerta muda junto.
alert_reply_proposal = Avisar se { $who } não responder até { $by }
alert_any_mail_counts = Não achei e-mails recentes seus para essa pessoa, então vale qualquer e-mail novo dela.
alert_only_if_none = Aviso apenas se nada chegar.
alert_already_replied = { $who } já respondeu ao seu último e-mail ({ $at }). Não há o que aguardar.
alert_no_reply = Você esperava { $reply } até { $by }. Nada chegou.
alert_reply_unknown = Você esperava { $reply } até { $by }. Não consegui ler seus e-mails, então não sei se chegou.
alert_cannot_watch = Enquanto isso, não consigo acompanhar essa conta.
alert_new_mail = Novo e-mail de { $heading }
alert_no_subject = (sem assunto)
alert_mail_limit = Foram { $most } em um dia, por isso vou resumir os demais e-mails a cada { $hours } horas.
alert_mail_before_restore = Fui restaurado de um backup, e talvez já tenha avisado sobre estes e-mails.
alert_more_mail = { $count ->
        [one] Chegou mais { $count }:
       *[other] Chegaram mais { $count }. Por último:
    }
alert_at_least_more_mail = { $count ->
        [one] Chegou pelo menos mais { $count }:
       *[other] Chegaram pelo menos mais { $count }. Por último:
    }
alert_ask_for_mail = Pode me pedir qualquer um deles. /alerts mostra seus alertas.
alert_budget_used = O limite do dia acabou, por isso não consigo separar os e-mails importantes até { $until }. Depois vejo os que ficaram pendentes.
alert_starts_in = Daqui a { $length }:
alert_starts_now = Começa agora:
alert_just_started = Acabou de começar:
alert_join = Participar: { $link }
alert_invitation_limit = Foram { $most } alertas de convites em 24 horas, que é o limite.
alert_accepted_limit = Foram { $most } alertas de eventos aceitos em 24 horas, que é o limite.
alert_already_nearer = Para estes, falta menos tempo que o do seu alerta:
alert_and_more = E mais { $count }.
alert_event_lost = Não encontro mais { $title } ({ $start }) na sua agenda, por isso desativei o alerta.
