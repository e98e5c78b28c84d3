linking_offer =
    Em até { $minutes } minutos, envie isto do seu outro telefone ou app:
    /link { $code }
    Guarde em segredo: quem enviar recebe tudo o que é seu aqui.
linking_notice = { $address } foi vinculado à sua conta. Se foi outra pessoa, envie /unlink { $address }
linking_done = Vinculado. Seus lembretes, fatos e contas agora valem aqui também.
linking_same_address = Este contato é seu mesmo. Envie o código pelo outro.
linking_has_data = Este contato tem dados dele, como lembretes ou fatos, que se perderiam ao vincular. Vincule no sentido inverso enviando /link aqui, ou use /erase neste antes.
linking_busy = Eu ainda estava terminando algo aqui. Envie o código de novo.
linking_bad_code = Esse código é incorreto, foi usado ou expirou. Envie /link do seu contato de sempre para receber outro.
unlinking_own_address = Envie isso de um contato que vai ser mantido.
unlinking_unknown = Esse contato não é um dos seus.
unlinking_done = Desvinculei { $address }.
zone_guess = Suponho que seu fuso seja: { $zone }. Envie sua cidade para mudar.
