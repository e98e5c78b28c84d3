late_task_heading = Opération (en retard, prévue { $due }):
whatsapp_window_warning = Attention: WhatsApp ne me laisse écrire que 24 heures après ton dernier message, et je n'ai pas d'autre moyen de te joindre. Écris-moi la veille, ou lie une autre adresse avec /link.
notice_late_heading = En retard (prévu { $due }):
