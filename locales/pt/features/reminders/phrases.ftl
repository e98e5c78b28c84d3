reminder_heading = Lembrete:
late_reminder_heading = Lembrete (atrasado, era para { $due }):
reminder_note_nags = até ser feito
reminder_note_paused = em pausa
reminder_note_held = em espera
reminder_nag = Responda FEITO quando terminar.
reminder_set = { $is_task ->
        [true] Tarefa marcada para { $time }
       *[false] Lembrete marcado para { $time }
    }
reminder_moved = { $is_task ->
        [true] Mudei a tarefa para { $time }
       *[false] Mudei o lembrete para { $time }
    }
reminder_changed = { $is_task ->
        [true] Alterei a tarefa, fica para { $time }
       *[false] Alterei o lembrete, fica para { $time }
    }
reminder_removed = { $is_task ->
        [true] Apaguei a tarefa de { $time }
       *[false] Apaguei o lembrete de { $time }
    }
reminder_back = { $is_task ->
        [true] A tarefa voltou para { $time }
       *[false] O lembrete voltou para { $time }
    }
reminder_kept = Fica na { $clock }, volta a chegar { $time }
reminder_paused = Em pausa
reminder_paused_again = De novo em pausa
reminder_resumed = Retomado, volta a chegar { $time }
reminder_skipped = Pulei { $skipped }. Volta a chegar { $time }
reminder_skipped_last = Pulei { $skipped }, e era a vez final
reminder_snoozed = Adiado até { $time }
reminder_marked_done = Marcado como feito
reminder_running = Executando agora
reminder_off_no_contact = Quem o criou deixou de ser seu contato, por isso fica desativado
reminder_off_passed = A hora passou, por isso fica desativado
reminder_already_set = Continua marcado para { $time }
reminder_already_sent = Já enviado em { $time }

reminder_field_text = texto do lembrete
reminder_unknown = Esse lembrete não existe.
reminder_time_passed = Essa hora já passou.
reminder_passed_ask_again = Essa hora já passou, por isso não marquei nada. Quando devo lembrar você?
reminder_does_not_travel = Esse lembrete não muda quando você viaja.
reminder_already_paused = Esse lembrete já está em pausa.
reminder_not_paused = Esse lembrete não está em pausa.
reminder_passed_in_pause = A hora passou durante a pausa. Marque primeiro uma nova hora.
reminder_cannot_skip = Apenas um lembrete ativo que se repete pode pular uma vez.
reminder_not_on_trip = Você não está em viagem, por isso indique o lugar: "keep 1 on Chicago time".
reminder_zone_unknown = Fuso desconhecido. Indique uma cidade grande.
reminder_too_often = É frequente demais: um lembrete pode se repetir até uma vez por minuto.
reminder_task_too_often = É frequente demais: uma tarefa pode se repetir até uma vez a cada { $minutes } minutos.
reminder_task_cannot_nag = Apenas um lembrete simples pode se repetir até ser feito.
reminders_too_many = O limite é de { $most } lembretes. Apague um primeiro.
reminders_too_many_tasks = O limite é de { $most } tarefas agendadas. Apague uma primeiro.
reminder_over_budget = O limite diário acabou, por isso até { $until } não posso marcar um lembrete que venha mais de uma vez por hora.
reminders_due_before_restore = Fui restaurado de um backup. Estes itens venceram depois dele, e talvez já tenham chegado:
reminders_tasks_not_run = Não executei as tarefas desta lista.
reminders_paused_by_own_budget = Seu limite de { $amount } por dia acabou, por isso os lembretes que chegam mais de uma vez por hora ficam em pausa até { $until }. Os outros continuam.
reminders_paused_by_contacts_budget = O limite por dia de um contato acabou, por isso os lembretes dele que chegam mais de uma vez por hora ficam em pausa até { $until }. Os outros continuam.
reminders_paused_by_shared_budget = O limite por dia que todos aqui dividem acabou, por isso os lembretes que chegam mais de uma vez por hora ficam em pausa até { $until }. Os outros continuam.

reminder_propose_set = Marcar um lembrete
reminder_propose_another = Marcar outro lembrete do mesmo e-mail
reminder_propose_keep = Manter o lembrete
reminder_propose_task = Agendar uma tarefa
reminder_propose_nags = repetido até ser feito
reminder_propose_change = Alterar o lembrete de { $time }
reminder_propose_pause = Pausar o lembrete de { $time }
reminder_propose_resume = Retomar o lembrete de { $time }
reminder_propose_skip = Pular o lembrete de { $time }
reminder_propose_delete = Apagar o lembrete de { $time }
reminder_propose_snooze = Lembrar de novo ({ $until })
reminder_propose_done = Marcar como feito
reminder_new_time = Nova hora: { $time }
reminder_new_clock = Manter na { $clock }
reminder_new_text = Novo texto: { $text }
reminder_new_nag = { $nag ->
        [true] Repetir até ser feito: sim
       *[false] Repetir até ser feito: não
    }

reminders_none = Nenhum lembrete.
reminders_more = E mais { $count } depois. /edit mostra todos.
reminders_list_ends = Essa lista termina no { $last }, por isso nada mudou.

reminder_trip_moved = Mudou para { $time }
reminder_trip_put_off = Muda depois de chegar mais uma vez em { $time }
reminders_more_moved = E mudei mais { $count }.
reminder_keep_home_advice = Para manter um como estava, envie "keep { $number } on home time".
reminder_keep_advice = Para manter um como estava, envie "keep { $number } on { $clock }".

reminder_done_by_contact = { $name } marcou como feito: { $text }
reminder_sender_told = Avisei { $name }.
reminder_report_undone = Quem o enviou foi avisado, mas para essa pessoa deixa de constar como feito.
reminder_for_contact_done = Para { $name } (marcado como feito em { $time })
reminder_for_contact_sent = Para { $name } (enviado, falta marcar como feito)
reminder_for_contact_unsent = Para { $name } (ainda por enviar)

reminders_page_title = Lembretes
reminders_page_empty = Ainda não há lembretes. Adicione um aqui ou me escreva “me lembre às 17h de ligar para a mãe”.
reminders_page_zone = Palavra por palavra, na { $zone }.
reminders_page_add_one = Adicionar um
reminders_page_text = Texto
reminders_page_task = Tarefa para eu fazer
reminders_page_text_example = Regar as plantas
reminders_page_when = Quando (em inglês)
reminders_page_when_example = tomorrow at 5pm, weekdays at 7am
reminders_page_held = Em espera
reminders_page_paused = Em pausa
reminders_page_repeats = Repete-se
reminders_page_next = Próximas vezes: { $times }
reminders_page_then = Depois: { $times }
reminders_page_save = Salvar
reminders_page_pause = Pausar
reminders_page_resume = Retomar
reminders_page_delete = Apagar
reminders_page_new = Novo lembrete
reminders_page_add = Adicionar lembrete
reminders_page_unchanged = Sem alterações.
too_expensive_alone = Isso custaria { $cost } por dia em mensagens, mais de 1/3 do seu limite de { $cap } por dia. Repita menos vezes ou encurte o texto.
too_expensive_together = Seus lembretes recorrentes custariam { $cost } por dia em mensagens, acima do seu limite de { $cap } por dia. Apague um antes.
too_expensive_from_outside = Lembretes recorrentes vindos de e-mails e outros textos externos custariam { $cost } por dia, mais de 1/3 do seu limite de { $cap } por dia. Apague um antes.
