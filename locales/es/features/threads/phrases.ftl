about_agent = el siguiente agente (o /tab), o el indicado
about_agents = los agentes disponibles
about_subagents = deja que general pase trabajo a otros agentes
about_mcp = el estado de cada servidor MCP
about_new = empezar la charla de cero
about_new_agent = abrir otro hilo
about_close = cerrar un hilo
about_cancel = detener el trabajo en curso
about_safe = preguntar antes de cada cambio
about_status = tus hilos
about_id = desde qué contacto escribes
thread_created = He creado @agent{ $number }, con el agente { $agent }. Pon @agent{ $number } en un mensaje para enviarlo a ese hilo.
thread_closed = He cerrado @agent{ $number }.
thread_reminders_moved = Sus recordatorios llegan ahora desde @agent{ $number }.
thread_cleared = He borrado esta charla. Tus recordatorios, datos y listas se conservan.
threads_at_limit = Tienes { $count } hilos, que es el tope. Cierra uno con /close.
thread_refused =
    { $why }
    Hilos: { $threads }
thread_unknown = Ese hilo no existe.
thread_main_stays = @agent0 sigue abierto. /new lo limpia.
nearest_spelling = Lo que mejor encaja es { $command }.
agent_unknown =
    Ese agente no existe. El que mejor encaja es { $nearest }.
    Agentes: { $agents }
agent_current = { $read_only ->
        [true] Agente: { $name } (solo lectura)
       *[false] Agente: { $name }
    }
agent_general = se ocupa de todo lo cotidiano
agent_build = crea cosas que funcionan, como webs, herramientas, listas y horarios
agent_create = escribe y diseña, desde un brindis hasta una web para invitar
agent_explore = investiga una pregunta en tus fuentes, sin cambiar nada
agent_plan = convierte un objetivo en pasos ordenados, sin cambiar nada
agent_advise = sopesa opciones y recomienda una, sin enviar correo
subagents_on = Subagentes activados. El agente general puede pasar trabajo a los otros.
subagents_off = Subagentes desactivados. El agente general hace el trabajo él mismo.
mcp_none = No hay servidores MCP. El operador puede añadir uno.
mcp_server = { $name }: { $state }, { $tools ->
        [1] 1 herramienta
       *[other] { $tools } herramientas
    }
mcp_connecting = conectando
mcp_connected = conectado
mcp_retrying = reintentando
mcp_misconfigured = mal configurado
mcp_last_error = Error reciente: { $error }
work_stopped = He detenido { $request }.
work_had_changed_nothing = No hubo cambios.
work_already_done = Ya hecho:
work_spared = Queda por hacer: { $count ->
        [1] 1 mensaje
       *[other] { $count } mensajes
    } en espera, como recordatorios. /cancel all también los detiene.
work_none_here = No hay nada que detener en este hilo.
work_elsewhere = Siguen trabajando: { $threads }. /cancel all lo detiene.
say_on_or_off = Escribe on u off.
safe_on = Modo seguro activado. Pregunto antes de cada cambio.
safe_off = Modo seguro desactivado. Solo pregunto antes de cambios arriesgados.
status_nothing_said = sin mensajes por ahora
status_settings = Agente { $agent } ({ $read_only ->
        [true] solo lectura
       *[false] escritura
    }), modo seguro { $safe }, uso de subagentes { $subagents }
status_on = activado
status_off = desactivado
status_idle = Libre
status_working = { $waiting ->
        [0] Trabajando en { $request }
       *[other] Trabajando en { $request }, { $waiting } en espera
    }
status_messages = { $count ->
        [1] 1 mensaje
       *[other] { $count } mensajes
    }
status_last = actividad reciente: { $at }
status_requests = @agent{ $number } tiene { $count ->
        [1] 1 solicitud
       *[other] { $count } solicitudes
    } por terminar.
status_nothing_running = No hay nada en curso.
status_has_more = /status da los detalles.
own_address = Escribes desde { $address }
mcp_needs_sign_in = { $name }: cada persona conecta su cuenta con /connect
