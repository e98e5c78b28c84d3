linking_offer =
    Dans les { $minutes } minutes, envoie ceci depuis ton autre numéro ou appli:
    /link { $code }
    Ne le donne à personne: qui l'envoie obtient tout ce qui est à toi ici.
linking_notice = { $address } est maintenant lié à toi. Si ce n'était pas toi, envoie /unlink { $address }
linking_done = C'est lié. Tes rappels, ta mémoire et tes comptes sont aussi ici.
linking_same_address = Cette adresse est déjà la tienne. Envoie le code depuis l'autre.
linking_has_data = Cette adresse a ses propres données, comme des rappels, des faits ou des pages, qui seraient perdues. Lie dans l'autre sens en envoyant /link ici, ou efface d'abord celle-ci avec /erase.
linking_busy = Je travaillais encore sur quelque chose ici. Renvoie le code.
linking_bad_code = Ce code est faux, déjà utilisé ou expiré. Envoie /link depuis ton adresse habituelle pour en avoir un autre.
unlinking_own_address = Envoie cela depuis une adresse que tu gardes.
unlinking_unknown = Ce n'est pas une de tes adresses.
unlinking_done = { $address } n'est plus lié.
zone_guess = Je suppose que ton fuseau est: { $zone }. Envoie ta ville pour le changer.
