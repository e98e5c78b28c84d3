about_agent = o agente seguinte (ou /tab), ou o indicado
about_agents = os agentes para escolher
about_subagents = deixa o general passar trabalho aos outros agentes
about_mcp = o estado de cada servidor MCP
about_new = reiniciar a conversa
about_new_agent = abrir outra conversa
about_close = fechar uma conversa
about_cancel = interromper o trabalho em curso
about_safe = perguntar antes de alterar qualquer coisa
about_status = suas conversas
about_id = o contato de onde vem sua mensagem
thread_created = Criei @agent{ $number }, com o agente { $agent }. Coloque @agent{ $number } na mensagem para enviar a essa conversa.
thread_closed = Fechei @agent{ $number }.
thread_reminders_moved = Os lembretes dela agora chegam por @agent{ $number }.
thread_cleared = Limpei esta conversa. Seus lembretes, fatos e listas foram mantidos.
threads_at_limit = O limite de { $count } conversas foi atingido. Feche uma com /close.
thread_refused =
    { $why }
    Conversas: { $threads }
thread_unknown = Conversa desconhecida.
thread_main_stays = @agent0 fica sempre aberta. /new a limpa.
nearest_spelling = O mais parecido é { $command }.
agent_unknown =
    Agente desconhecido. O mais parecido é { $nearest }.
    Agentes: { $agents }
agent_current = { $read_only ->
        [true] Agente: { $name } (apenas leitura)
       *[false] Agente: { $name }
    }
agent_general = cuida de tudo no dia a dia
agent_build = cria coisas que funcionam, como sites, ferramentas, listas e cronogramas
agent_create = escreve e desenha, de um brinde a um convite online
agent_explore = pesquisa um assunto nas suas fontes, sem alterar nada
agent_plan = transforma um objetivo em passos ordenados, sem alterar nada
agent_advise = compara alternativas e recomenda uma, sem enviar e-mail
subagents_on = Subagentes ativados. O agente general pode passar trabalho aos outros.
subagents_off = Subagentes desativados. O agente general faz o trabalho sozinho.
mcp_none = Nenhum servidor MCP configurado. O operador pode incluir um.
mcp_server = { $name }: { $state }, { $tools ->
        [1] 1 ferramenta
       *[other] { $tools } ferramentas
    }
mcp_connecting = conectando
mcp_connected = conectado
mcp_retrying = tentando de novo
mcp_misconfigured = mal configurado
mcp_last_error = Erro mais recente: { $error }
work_stopped = Interrompi { $request }.
work_had_changed_nothing = Nada tinha sido alterado.
work_already_done = Feito até aqui:
work_spared = Ainda por fazer: { $count ->
        [1] 1 mensagem
       *[other] { $count } mensagens
    } na fila, como lembretes. /cancel all interrompe tudo.
work_none_here = Nada para interromper aqui.
work_elsewhere = Ainda trabalhando: { $threads }. /cancel all interrompe isso.
say_on_or_off = Escreva on ou off.
safe_on = Modo seguro ativado. Pergunto antes de alterar qualquer coisa.
safe_off = Modo seguro desativado. Pergunto apenas antes de algo arriscado.
status_nothing_said = nada dito ainda
status_settings = Agente { $agent } ({ $read_only ->
        [true] apenas leitura
       *[false] escrita
    }), modo seguro { $safe }, uso de subagentes { $subagents }
status_on = ligado
status_off = desligado
status_idle = Livre
status_working = { $waiting ->
        [0] Trabalhando em { $request }
       *[other] Trabalhando em { $request }, { $waiting } na fila
    }
status_messages = { $count ->
        [1] 1 mensagem
       *[other] { $count } mensagens
    }
status_last = a mais recente: { $at }
status_requests = @agent{ $number } tem { $count ->
        [1] 1 pedido
       *[other] { $count } pedidos
    } para terminar.
status_nothing_running = Nada em andamento.
status_has_more = /status tem mais.
own_address = Seu contato é { $address }
mcp_needs_sign_in = { $name }: cada pessoa conecta sua conta com /connect
