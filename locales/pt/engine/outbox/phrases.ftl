late_task_heading = Tarefa (atrasada, era para { $due }):
whatsapp_window_warning = Aviso: o WhatsApp só me deixa escrever por 24 horas após sua última mensagem, e não tenho outro meio de falar com você. Escreva para mim no dia anterior, ou vincule outro endereço com /link.
notice_late_heading = Atrasado (era para { $due }):
