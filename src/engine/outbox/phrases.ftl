late_task_heading = Task (late, due { $due }):
whatsapp_window_warning = Warning: WhatsApp lets me write for only 24 hours after your last message, and I have no other way to reach you. Message me in the day before it is due, or /link another address.
notice_late_heading = Late (due { $due }):
