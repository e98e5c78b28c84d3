late_task_heading = Aufgabe (verspätet, fällig { $due }):
whatsapp_window_warning = Achtung: WhatsApp lässt mich nur 24 Stunden nach deiner letzten Nachricht schreiben, und anders erreiche ich dich nicht. Schreib mir am Tag davor, oder verknüpfe mit /link eine weitere Adresse.
notice_late_heading = Verspätet (fällig { $due }):
