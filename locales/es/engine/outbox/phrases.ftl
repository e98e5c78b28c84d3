late_task_heading = Tarea (con retraso, era para { $due }):
whatsapp_window_warning = Aviso: WhatsApp solo me deja escribirte durante 24 horas tras tu último mensaje, y no tengo otra forma de contactarte. Escríbeme el día anterior, o vincula otra dirección con /link.
notice_late_heading = Con retraso (era para { $due }):
