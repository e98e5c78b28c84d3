about_link = add another number or app
about_unlink = remove one
about_quiet = quiet hours
about_usage = what you have spent
settings_link_argument = {"["}code]
settings_unlink_argument = {"["}address]
settings_addresses = Your addresses:

settings_field_name = name
settings_propose_name = Set your name to { $name }
settings_name_set = Name set to { $name }.
settings_name_removed = Name removed.

settings_propose_quiet = Set your quiet hours to { $hours }
settings_quiet_hours = Quiet hours are { $from } to { $until }. Reminders that you time yourself still come.
settings_quiet_off = Quiet hours are off.
settings_quiet_unread = Give two different times, as in 10pm to 7am, or off.

settings_propose_zone = Put you on { $clock }
settings_propose_trip = Put you on { $clock } until { $end }
settings_zone_set = You are on { $clock }, where it is { $time }.
settings_trip_set = You are on { $clock } until { $end }, and then back on { $home }.
settings_trip_over = That trip would be over already.
settings_zone_back = You are back on { $clock }.

settings_usage_nothing = Today: nothing of { $cap }
settings_usage_today =
    Today: { $cost } of { $cap }
    Model calls: { $calls }, tokens: { $tokens } ({ $cached } cached), SMS segments: { $segments }
settings_usage_shared_cap = The budget that everyone shares is used up.
settings_usage_renews = Renews { $time }
settings_usage_period = Last { $days } days: { $cost }
