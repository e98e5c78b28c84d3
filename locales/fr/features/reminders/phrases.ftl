reminder_heading = Rappel:
late_reminder_heading = Rappel (en retard, prévu { $due }):
reminder_note_nags = tant que ce n'est pas fait
reminder_note_paused = en pause
reminder_note_held = en attente
reminder_nag = Réponds FAIT quand c'est fait.
reminder_set = { $is_task ->
        [true] Opération programmée pour le { $time }
       *[false] Rappel prévu le { $time }
    }
reminder_moved = { $is_task ->
        [true] Opération déplacée au { $time }
       *[false] Rappel déplacé au { $time }
    }
reminder_changed = { $is_task ->
        [true] Opération modifiée, prévue le { $time }
       *[false] Rappel modifié, prévu le { $time }
    }
reminder_removed = { $is_task ->
        [true] J'ai supprimé l'opération du { $time }
       *[false] J'ai supprimé le rappel du { $time }
    }
reminder_back = { $is_task ->
        [true] L'opération est de nouveau prévue le { $time }
       *[false] Le rappel est de nouveau prévu le { $time }
    }
reminder_kept = Maintenu ({ $clock }), prochain le { $time }
reminder_paused = En pause
reminder_paused_again = De nouveau en pause
reminder_resumed = Réactivé, prochain le { $time }
reminder_skipped = Je saute celui du { $skipped }. Prochain le { $time }
reminder_skipped_last = Je saute celui du { $skipped }, qui était le dernier
reminder_snoozed = Reporté au { $time }
reminder_marked_done = Marqué comme fait
reminder_running = Lancé maintenant
reminder_off_no_contact = Son auteur n'est plus dans tes contacts, il est donc désactivé
reminder_off_passed = Son heure est passée, il est donc désactivé
reminder_already_set = Déjà prévu le { $time }
reminder_already_sent = Déjà envoyé le { $time }

reminder_field_text = texte du rappel
reminder_unknown = Ce rappel n'existe pas.
reminder_time_passed = Cette heure est passée.
reminder_passed_ask_again = Cette heure est passée, je n'ai donc rien programmé. Quand veux-tu le rappel?
reminder_does_not_travel = Ce rappel ne bouge pas quand tu voyages.
reminder_already_paused = Ce rappel est déjà en pause.
reminder_not_paused = Ce rappel n'est pas en pause.
reminder_passed_in_pause = Son heure est passée pendant la pause. Donne-lui d'abord une nouvelle heure.
reminder_cannot_skip = Seul un rappel récurrent et actif peut sauter une fois.
reminder_not_on_trip = Tu n'es pas en voyage, indique donc le lieu: "keep 1 on Chicago time".
reminder_zone_unknown = Ce fuseau est inconnu. Indique une grande ville.
reminder_too_often = C'est trop fréquent: un rappel peut se répéter au plus une fois par minute.
reminder_task_too_often = C'est trop fréquent: une opération peut se répéter au plus toutes les { $minutes } minutes.
reminder_task_cannot_nag = Seul un simple rappel peut se répéter tant que ce n'est pas fait.
reminders_too_many = La limite est de { $most } rappels. Supprimes-en un d'abord.
reminders_too_many_tasks = La limite est de { $most } opérations programmées. Supprimes-en une d'abord.
reminder_over_budget = Le budget du jour est épuisé: jusqu'au { $until }, je ne peux pas créer de rappel qui revient plus d'une fois par heure.
reminders_due_before_restore = J'ai été restauré depuis une sauvegarde. Ces rappels sont arrivés à échéance depuis, et tu les as peut-être déjà eus:
reminders_tasks_not_run = Je n'ai pas exécuté les tâches de cette liste.
reminders_paused_by_own_budget = Ton budget du jour de { $amount } est épuisé: les rappels qui reviennent plus d'une fois par heure sont en pause jusqu'au { $until }. Les autres continuent.
reminders_paused_by_contacts_budget = Le budget du jour d'un contact est épuisé: ses rappels qui reviennent plus d'une fois par heure sont en pause jusqu'au { $until }. Les autres continuent.
reminders_paused_by_shared_budget = Le budget du jour commun à tous est épuisé: les rappels qui reviennent plus d'une fois par heure sont en pause jusqu'au { $until }. Les autres continuent.

reminder_propose_set = Créer un rappel
reminder_propose_another = Créer un autre rappel à partir de ce mail
reminder_propose_keep = Garder le rappel
reminder_propose_task = Programmer une opération
reminder_propose_nags = répété tant que ce n'est pas fait
reminder_propose_change = Modifier le rappel du { $time }
reminder_propose_pause = Mettre en pause le rappel du { $time }
reminder_propose_resume = Réactiver le rappel du { $time }
reminder_propose_skip = Sauter le rappel du { $time }
reminder_propose_delete = Supprimer le rappel du { $time }
reminder_propose_snooze = Te le rappeler de nouveau ({ $until })
reminder_propose_done = Marquer comme fait
reminder_new_time = Nouvelle heure: { $time }
reminder_new_clock = Le garder sur ce fuseau: { $clock }
reminder_new_text = Nouveau texte: { $text }
reminder_new_nag = { $nag ->
        [true] Répéter tant que ce n'est pas fait: oui
       *[false] Répéter tant que ce n'est pas fait: non
    }

reminders_none = Tu n'as aucun rappel.
reminders_more = Et { $count } de plus ensuite. /edit les montre tous.
reminders_list_ends = Cette liste se termine à { $last }, rien n'a donc changé.

reminder_trip_moved = Déplacé au { $time }
reminder_trip_put_off = Sera déplacé après un dernier envoi le { $time }
reminders_more_moved = Et j'en ai déplacé { $count } de plus.
reminder_keep_home_advice = Si l'un d'eux ne doit pas bouger, écris "keep { $number } on home time".
reminder_keep_advice = Si l'un d'eux ne doit pas bouger, écris "keep { $number } on { $clock }".

reminder_done_by_contact = { $name } l'a marqué comme fait: { $text }
reminder_sender_told = J'ai prévenu { $name }.
reminder_report_undone = Son auteur a été prévenu, mais ne le voit plus comme fait.
reminder_for_contact_done = Pour { $name } (marqué comme fait le { $time })
reminder_for_contact_sent = Pour { $name } (envoyé, pas marqué comme fait)
reminder_for_contact_unsent = Pour { $name } (pas encore envoyé)

reminders_page_title = Rappels
reminders_page_empty = Pas encore de rappel. Ajoutes-en un ici, ou écris-moi « rappelle-moi à 17 h d'appeler maman ».
reminders_page_zone = Mot pour mot ({ $zone }).
reminders_page_add_one = En ajouter un
reminders_page_text = Texte
reminders_page_task = Opération à effectuer
reminders_page_text_example = Arroser les plantes
reminders_page_when = Quand (en anglais)
reminders_page_when_example = tomorrow at 5pm, weekdays at 7am
reminders_page_held = En attente
reminders_page_paused = En pause
reminders_page_repeats = Récurrent
reminders_page_next = À venir : { $times }
reminders_page_then = Ensuite : { $times }
reminders_page_save = Enregistrer
reminders_page_pause = Mettre en pause
reminders_page_resume = Réactiver
reminders_page_delete = Supprimer
reminders_page_new = Nouveau rappel
reminders_page_add = Ajouter le rappel
reminders_page_unchanged = Aucun changement.
too_expensive_alone = Cela ferait { $cost } par jour en messages, plus d'un tiers de ton budget quotidien de { $cap }. Rends-le moins fréquent ou plus court.
too_expensive_together = Tes rappels récurrents feraient alors { $cost } par jour en messages, plus que ton budget quotidien de { $cap }. Supprimes-en un d'abord.
too_expensive_from_outside = Les rappels récurrents issus de mails et d'autres textes externes feraient alors { $cost } par jour, plus d'un tiers de ton budget quotidien de { $cap }. Supprimes-en un d'abord.
