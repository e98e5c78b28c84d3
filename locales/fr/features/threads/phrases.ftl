about_agent = l'agent suivant (ou /tab), ou celui-là
about_agents = les agents au choix
about_subagents = laisse general confier du travail aux autres agents
about_mcp = l'état de chaque serveur MCP
about_new = reprendre la conversation à zéro
about_new_agent = ouvrir un autre fil
about_close = fermer un fil
about_cancel = interrompre le travail en cours
about_safe = demander avant chaque changement
about_status = tes fils
about_id = l'adresse d'où tu écris
thread_created = J'ai créé @agent{ $number }, avec l'agent { $agent }. Mets @agent{ $number } dans un message pour l'y envoyer.
thread_closed = J'ai fermé @agent{ $number }.
thread_reminders_moved = Ses rappels viennent maintenant de @agent{ $number }.
thread_cleared = Cette conversation est effacée. Tes rappels, faits et listes sont conservés.
threads_at_limit = Tu as { $count } fils, c'est la limite. Fermes-en un avec /close.
thread_refused =
    { $why }
    Fils: { $threads }
thread_unknown = Ce fil n'existe pas.
thread_main_stays = @agent0 reste ouvert. /new l'efface.
nearest_spelling = Le plus proche est { $command }.
agent_unknown =
    Cet agent n'existe pas. Le plus proche est { $nearest }.
    Agents: { $agents }
agent_current = { $read_only ->
        [true] Agent: { $name } (lecture seule)
       *[false] Agent: { $name }
    }
agent_general = s'occupe de tout au quotidien
agent_build = fabrique des choses qui marchent, comme des pages, outils, listes et plannings
agent_create = écrit et met en forme, d'un toast à une page d'invitation
agent_explore = étudie une question dans tes sources, sans rien modifier
agent_plan = transforme un objectif en étapes ordonnées, sans rien modifier
agent_advise = pèse les options et en recommande une, sans envoyer de mail
subagents_on = Sous-agents activés. L'agent general peut confier du travail aux autres.
subagents_off = Sous-agents désactivés. L'agent general fait le travail seul.
mcp_none = Aucun serveur MCP n'est configuré. L'opérateur peut en ajouter un.
mcp_server = { $name }: { $state }, { $tools ->
        [one] { $tools } outil
       *[other] { $tools } outils
    }
mcp_connecting = connexion en cours
mcp_connected = connecté
mcp_retrying = nouvel essai
mcp_misconfigured = mal configuré
mcp_last_error = Dernière erreur: { $error }
work_stopped = J'ai interrompu { $request }.
work_had_changed_nothing = Rien n'avait été modifié.
work_already_done = Déjà fait:
work_spared = Reste à faire: { $count ->
        [one] { $count } message
       *[other] { $count } messages
    } en attente, comme des rappels. /cancel all les interrompt aussi.
work_none_here = Il n'y a rien à interrompre ici.
work_elsewhere = Encore au travail: { $threads }. /cancel all l'interrompt.
say_on_or_off = Écris on ou off.
safe_on = Mode prudent activé. Je demande avant chaque changement.
safe_off = Mode prudent désactivé. Je ne demande qu'avant les changements risqués.
status_nothing_said = rien de dit pour l'instant
status_settings = Agent { $agent } ({ $read_only ->
        [true] lecture seule
       *[false] écriture
    }), mode prudent { $safe }, recours aux sous-agents { $subagents }
status_on = activé
status_off = désactivé
status_idle = Libre
status_working = { $waiting ->
        [0] Travaille sur { $request }
       *[other] Travaille sur { $request }, { $waiting } en attente
    }
status_messages = { $count ->
        [one] { $count } message
       *[other] { $count } messages
    }
status_last = dernier: { $at }
status_requests = @agent{ $number } a { $count ->
        [one] { $count } demande
       *[other] { $count } demandes
    } à finir.
status_nothing_running = Rien n'est en cours.
status_has_more = /status en dit plus.
own_address = Ton adresse est { $address }
mcp_needs_sign_in = { $name }: chaque personne connecte son compte avec /connect
