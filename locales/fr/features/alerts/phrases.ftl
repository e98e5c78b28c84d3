about_alerts = tes alertes d'agenda et de mail
alerts_heading = Tes alertes:
alerts_none = Tu n'as aucune alerte.
alert_name_by_number = Indique son numéro.
alert_or_watch_unknown = Cette alerte n'existe pas.
alert_unknown = Cette alerte n'existe pas. /alerts les affiche toutes.
alert_event_started = Cet événement a déjà commencé.
alerts_at_limit = { $kind ->
        [reply] Tu peux avoir au plus { $most } alertes de réponse attendue. Désactives-en une d'abord.
        [event] Tu peux avoir au plus { $most } alertes d'agenda. Désactives-en une d'abord.
       *[mail] Tu peux avoir au plus { $most } alertes de mail. Désactives-en une d'abord.
    }
alert_watching = { $stage ->
        [already] Je te signale déjà { $mail }
        [starting] Te signaler { $mail }
        [stopping] Ne plus te signaler { $mail }
        [stopped] Je ne te signale plus { $mail }
       *[running] Je te signalerai { $mail }
    }
alert_any_mail = chaque nouveau mail
alert_matching_mail = les nouveaux mails correspondant à { $query }
alert_important_mail = les mails importants
alert_matching_important_mail = les mails importants correspondant à { $query }
alert_waiting = { $stage ->
        [already] J'attends déjà { $reply } d'ici { $by }
        [starting] Attendre { $reply } d'ici { $by }
        [stopping] Ne plus attendre { $reply } d'ici { $by }
        [stopped] Je n'attends plus { $reply } d'ici { $by }
       *[running] J'attends { $reply } d'ici { $by }
    }
alert_mail_from = un mail de { $who }
alert_reply_to_mail = une réponse de { $who } à ton mail
alert_reply_to_subject = une réponse de { $who } à "{ $subject }"
alert_alerting = { $stage ->
        [already] Je te préviens déjà { $time }
        [starting] Te prévenir { $time }
        [stopping] Ne plus te prévenir { $time }
        [stopped] Je ne te préviens plus { $time }
       *[running] Je te préviendrai { $time }
    }
alert_at_start = au début de { $event }
alert_before = { $lead } avant { $event }
alert_each_event = chaque événement
alert_each_matching_event = chaque événement correspondant à { $query }
alert_days = { $count ->
        [one] { $count } jour
       *[other] { $count } jours
    }
alert_hours = { $count ->
        [one] { $count } heure
       *[other] { $count } heures
    }
alert_minutes = { $count ->
        [one] { $count } minute
       *[other] { $count } minutes
    }
alert_follows_event = Début: { $start }. Si l'événement est déplacé, l'alerte suit.
alert_reply_proposal = Te prévenir si { $who } n'a pas répondu d'ici { $by }
alert_any_mail_counts = Je n'ai trouvé aucun mail récent de toi à cette personne, donc tout nouveau mail de sa part compte.
alert_only_if_none = Je ne t'écrirai que si rien n'arrive.
alert_already_replied = { $who } a déjà répondu à ton dernier mail, le { $at }. Il n'y a rien à attendre.
alert_no_reply = Tu attendais { $reply } pour { $by }. Rien n'est arrivé.
alert_reply_unknown = Tu attendais { $reply } pour { $by }. Je n'ai pas pu lire tes mails, donc je ne sais pas si c'est arrivé.
alert_cannot_watch = D'ici là, je ne peux pas surveiller ce compte.
alert_new_mail = Nouveau mail de { $heading }
alert_no_subject = (sans objet)
alert_mail_limit = Cela fait { $most } en un jour, donc je résume les mails suivants toutes les { $hours } heures.
alert_mail_before_restore = J'ai été restauré depuis une sauvegarde, et il se peut que je t'aie déjà signalé ces e-mails.
alert_more_mail = { $count ->
        [one] { $count } autre est arrivé:
       *[other] { $count } autres sont arrivés. Les derniers:
    }
alert_at_least_more_mail = { $count ->
        [one] Au moins { $count } autre est arrivé:
       *[other] Au moins { $count } autres sont arrivés. Les derniers:
    }
alert_ask_for_mail = Demande-moi celui que tu veux. /alerts affiche ce que je surveille.
alert_budget_used = Le budget du jour est épuisé, donc je ne peux pas repérer les mails importants avant { $until }. Je rattraperai le retard ensuite.
alert_starts_in = Commence dans { $length }:
alert_starts_now = Commence maintenant:
alert_just_started = Vient de commencer:
alert_join = Rejoindre: { $link }
alert_invitation_limit = Cela fait { $most } alertes d'invitation en 24 heures, ce qui est la limite.
alert_accepted_limit = Cela fait { $most } alertes d'événements acceptés en 24 heures, ce qui est la limite.
alert_already_nearer = Ceux-ci sont déjà plus proches que le délai de ton alerte:
alert_and_more = Et { $count } de plus.
alert_event_lost = Je ne trouve plus { $title } ({ $start }) dans ton agenda, j'ai donc désactivé son alerte.
