linking_offer =
    Antes de { $minutes } minutos, manda esto desde tu otro teléfono o app:
    /link { $code }
    No se lo des a nadie: quien lo mande accede a todo lo tuyo.
linking_notice = { $address } ha quedado vinculado a ti. Si no fue cosa tuya, escribe /unlink { $address }
linking_done = Vinculado. Ya tienes también en este chat tus recordatorios, memoria y cuentas.
linking_same_address = Este contacto ya es tuyo. Manda el código desde el otro.
linking_has_data = Este contacto tiene datos propios, como recordatorios o listas, que se pierden al vincular. Vincula al revés escribiendo /link en este chat, o usa antes /erase en él.
linking_busy = Estaba terminando algo. Vuelve a enviar el código.
linking_bad_code = Ese código es incorrecto, ya se ha usado o ha caducado. Escribe /link desde tu contacto habitual para tener otro.
unlinking_own_address = Manda eso desde un contacto que vayas a conservar.
unlinking_unknown = Ese no es uno de tus contactos vinculados.
unlinking_done = He desvinculado { $address }.
zone_guess = Supongo que usas { $zone }. Dime tu ciudad para cambiarla.
