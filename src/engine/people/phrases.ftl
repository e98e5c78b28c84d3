linking_offer =
    Within { $minutes } minutes, send this from your other number or app:
    /link { $code }
    Give it to nobody: whoever sends it gets all that is yours here.
linking_notice = { $address } is now linked to you. If that was not you, send /unlink { $address }
linking_done = Linked. Your reminders, memory and accounts are now here too.
linking_same_address = This address is yours already. Send the code from the other one.
linking_has_data = This address has data of its own, such as reminders, facts or pages, which linking would lose. Link the other way round by sending /link here, or /erase this one first.
linking_busy = I was still working on something here. Please send the code again.
linking_bad_code = That code is wrong, used or expired. Send /link from your usual address for a new one.
unlinking_own_address = Send that from an address that you are keeping.
unlinking_unknown = That is not one of your addresses.
unlinking_done = Unlinked { $address }.
zone_guess = I guess you are on { $zone }. Text your city to change it.
