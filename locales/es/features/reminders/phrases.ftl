reminder_heading = Recordatorio:
late_reminder_heading = Recordatorio (con retraso, era para { $due }):
reminder_note_nags = hasta que esté hecho
reminder_note_paused = en pausa
reminder_note_held = en espera
reminder_nag = Responde LISTO cuando esté hecho.
reminder_set = { $is_task ->
        [true] Tarea programada para el { $time }
       *[false] Recordatorio para el { $time }
    }
reminder_moved = { $is_task ->
        [true] He movido la tarea al { $time }
       *[false] He movido el recordatorio al { $time }
    }
reminder_changed = { $is_task ->
        [true] He cambiado la tarea, queda para el { $time }
       *[false] He cambiado el recordatorio, queda para el { $time }
    }
reminder_removed = { $is_task ->
        [true] He borrado la tarea del { $time }
       *[false] He borrado el recordatorio del { $time }
    }
reminder_back = { $is_task ->
        [true] La tarea vuelve a quedar para el { $time }
       *[false] El recordatorio vuelve a quedar para el { $time }
    }
reminder_kept = Se queda en { $clock }, el siguiente es el { $time }
reminder_paused = En pausa
reminder_paused_again = De nuevo en pausa
reminder_resumed = Reanudado, el siguiente es el { $time }
reminder_skipped = Me salto el del { $skipped }. El siguiente es el { $time }
reminder_skipped_last = Me salto el del { $skipped }, y ya no queda ninguno
reminder_snoozed = Pospuesto hasta el { $time }
reminder_marked_done = Marcado como hecho
reminder_running = En marcha ahora
reminder_off_no_contact = Queda desactivado, porque quien lo puso ya no es tu contacto
reminder_off_passed = Su hora ya ha pasado y queda desactivado
reminder_already_set = Ya estaba puesto para el { $time }
reminder_already_sent = Ya enviado el { $time }

reminder_field_text = texto del recordatorio
reminder_unknown = Ese recordatorio no existe.
reminder_time_passed = Esa hora ya ha pasado.
reminder_passed_ask_again = Esa hora ya ha pasado y no he programado nada. ¿A qué hora te lo recuerdo?
reminder_does_not_travel = Ese recordatorio no se mueve cuando viajas.
reminder_already_paused = Ese recordatorio ya estaba en pausa.
reminder_not_paused = Ese recordatorio no estaba en pausa.
reminder_passed_in_pause = Su hora ha pasado durante la pausa. Ponle antes una hora nueva.
reminder_cannot_skip = Solo puede saltarse una vez un recordatorio activo que se repite.
reminder_not_on_trip = No tienes un viaje en curso. Indica el lugar: "keep 1 on Chicago time".
reminder_zone_unknown = No conozco esa zona horaria. Indica una ciudad grande.
reminder_too_often = Es demasiado frecuente: un recordatorio puede repetirse como mucho una vez por minuto.
reminder_task_too_often = Es demasiado frecuente: una tarea puede repetirse como mucho cada { $minutes } minutos.
reminder_task_cannot_nag = Solo un recordatorio simple puede repetirse hasta que esté hecho.
reminders_too_many = Puedes tener hasta { $most } recordatorios. Borra uno antes.
reminders_too_many_tasks = Puedes tener hasta { $most } tareas programadas. Borra una antes.
reminder_over_budget = Se ha agotado el presupuesto diario: hasta el { $until } no puedo poner un recordatorio con intervalos de menos de una hora.
reminders_due_before_restore = Me han restaurado desde una copia de seguridad. Esto ha vencido después de esa copia, y puede que ya lo hayas recibido:
reminders_tasks_not_run = No he ejecutado las tareas de esta lista.
reminders_paused_by_own_budget = Se ha agotado tu presupuesto diario de { $amount }: los recordatorios con intervalos de menos de una hora quedan en pausa hasta el { $until }. El resto sigue llegando.
reminders_paused_by_contacts_budget = Se ha agotado el presupuesto diario de un contacto: sus recordatorios con intervalos de menos de una hora quedan en pausa hasta el { $until }. El resto sigue llegando.
reminders_paused_by_shared_budget = Se ha agotado el presupuesto diario que comparten todos: los recordatorios con intervalos de menos de una hora quedan en pausa hasta el { $until }. El resto sigue llegando.

reminder_propose_set = Poner un recordatorio
reminder_propose_another = Poner otro recordatorio del mismo correo
reminder_propose_keep = Mantener el recordatorio
reminder_propose_task = Programar una tarea
reminder_propose_nags = repetido hasta que esté hecho
reminder_propose_change = Cambiar el recordatorio del { $time }
reminder_propose_pause = Pausar el recordatorio del { $time }
reminder_propose_resume = Reanudar el recordatorio del { $time }
reminder_propose_skip = Saltar el recordatorio del { $time }
reminder_propose_delete = Borrar el recordatorio del { $time }
reminder_propose_snooze = Avisarte de nuevo ({ $until })
reminder_propose_done = Marcar como hecho
reminder_new_time = Nueva hora: { $time }
reminder_new_clock = Mantenerlo en { $clock }
reminder_new_text = Nuevo texto: { $text }
reminder_new_nag = { $nag ->
        [true] Repetir hasta que esté hecho
       *[false] No repetir hasta que esté hecho
    }

reminders_none = No tienes recordatorios.
reminders_more = Y { $count } después. /edit muestra todos.
reminders_list_ends = Esa lista termina en el { $last }. No he cambiado nada.

reminder_trip_moved = Pasa al { $time }
reminder_trip_put_off = Se mueve tras llegar otra vez el { $time }
reminders_more_moved = Aparte de esos, he movido { $count }.
reminder_keep_home_advice = Si alguno no debe moverse, escribe "keep { $number } on home time".
reminder_keep_advice = Si alguno no debe moverse, escribe "keep { $number } on { $clock }".

reminder_done_by_contact = { $name } lo ha marcado como hecho: { $text }
reminder_sender_told = He avisado a { $name }.
reminder_report_undone = Quien lo puso fue avisado, pero ya no lo ve como hecho.
reminder_for_contact_done = Para { $name } (marcado como hecho el { $time })
reminder_for_contact_sent = Para { $name } (enviado, sin marcar como hecho)
reminder_for_contact_unsent = Para { $name } (pendiente de enviar)

reminders_page_title = Recordatorios
reminders_page_empty = Aún no hay recordatorios. Añade uno aquí o escríbeme «recuérdame a las 5 llamar a mamá».
reminders_page_zone = Palabra por palabra, en { $zone }.
reminders_page_add_one = Añadir uno
reminders_page_text = Texto
reminders_page_task = Tarea que debo hacer
reminders_page_text_example = Regar las plantas
reminders_page_when = Cuándo (en inglés)
reminders_page_when_example = tomorrow at 5pm, weekdays at 7am
reminders_page_held = En espera
reminders_page_paused = En pausa
reminders_page_repeats = Se repite
reminders_page_next = Próximas veces: { $times }
reminders_page_then = Después: { $times }
reminders_page_save = Guardar
reminders_page_pause = Pausar
reminders_page_resume = Reanudar
reminders_page_delete = Borrar
reminders_page_new = Nuevo recordatorio
reminders_page_add = Añadir recordatorio
reminders_page_unchanged = Sin cambios.
too_expensive_alone = Eso supone { $cost } diarios en mensajes y supera un tercio de tu presupuesto diario de { $cap }. Reduce la frecuencia o el texto.
too_expensive_together = Con eso, tus recordatorios repetidos suman { $cost } diarios en mensajes y superan tu presupuesto diario de { $cap }. Borra uno antes.
too_expensive_from_outside = Con eso, los recordatorios repetidos de correos y otros textos externos suman { $cost } diarios y superan un tercio de tu presupuesto diario de { $cap }. Borra uno antes.
