about_agent = the next agent (or /tab), or that one
about_agents = the agents to choose from
about_subagents = let general hand work to the other agents
about_mcp = the state of each MCP server
about_new = start the conversation afresh
about_new_agent = open another thread
about_close = close a thread
about_cancel = stop work in progress
about_safe = ask before every change
about_status = your threads
about_id = the address you text from
thread_created = Created @agent{ $number }, with the { $agent } agent. Put @agent{ $number } in a text to send it there.
thread_closed = Closed @agent{ $number }.
thread_reminders_moved = Its reminders now come from @agent{ $number }.
thread_cleared = This conversation is cleared. Your reminders, facts and lists are kept.
threads_at_limit = You have { $count } threads, which is the limit. Close one with /close.
thread_refused =
    { $why }
    Threads: { $threads }
thread_unknown = There is no such thread.
thread_main_stays = @agent0 stays open. /new clears it.
nearest_spelling = The nearest is { $command }.
agent_unknown =
    There is no such agent. The nearest is { $nearest }.
    Agents: { $agents }
agent_current = { $read_only ->
        [true] Agent: { $name } (read-only)
       *[false] Agent: { $name }
    }
agent_general = everyday help with anything
agent_build = makes working things, such as pages, tools, lists and schedules
agent_create = writes and designs, from a toast to an invitation page
agent_explore = researches a question across your sources, and changes nothing
agent_plan = turns a goal into ordered steps, and changes nothing
agent_advise = weighs options and recommends one, and sends no mail
subagents_on = Subagents are on. The general agent may hand work to the others.
subagents_off = Subagents are off. The general agent does the work itself.
mcp_none = No MCP server is set up. The operator can add one.
mcp_server = { $name }: { $state }, { $tools ->
        [one] 1 tool
       *[other] { $tools } tools
    }
mcp_connecting = connecting
mcp_connected = connected
mcp_retrying = retrying
mcp_misconfigured = misconfigured
mcp_last_error = Last error: { $error }
work_stopped = Stopped { $request }.
work_had_changed_nothing = It had changed nothing.
work_already_done = Already done:
work_spared = Still to be done: { $count ->
        [one] 1 waiting text
       *[other] { $count } waiting texts
    }, such as reminders. /cancel all stops those too.
work_none_here = There is nothing to cancel here.
work_elsewhere = Still working: { $threads }. /cancel all stops that.
say_on_or_off = Say on or off.
safe_on = Safe mode is on. I ask before every change.
safe_off = Safe mode is off. I ask only before risky changes.
status_nothing_said = nothing said yet
status_settings = Agent { $agent } ({ $read_only ->
        [true] read-only
       *[false] write
    }), safe { $safe }, subagents { $subagents }
status_on = on
status_off = off
status_idle = Idle
status_working = { $waiting ->
        [0] Working on { $request }
       *[other] Working on { $request }, { $waiting } waiting
    }
status_messages = { $count ->
        [one] 1 message
       *[other] { $count } messages
    }
status_last = last { $at }
status_requests = @agent{ $number } has { $count ->
        [one] 1 request
       *[other] { $count } requests
    } to finish.
status_nothing_running = Nothing is running.
status_has_more = /status has more.
own_address = Your address is { $address }
mcp_needs_sign_in = { $name }: each person signs in with /connect
