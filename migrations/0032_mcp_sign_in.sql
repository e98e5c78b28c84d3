-- Set while one copy exchanges a refresh token that works only once. The others wait for its result.
alter table accounts add column renewing_until timestamptz;

-- A request may wait for a sign-in to an MCP server. `server` is the address that its account will
-- have, and is empty for mail and calendars.
alter table waiting_requests
    add column server text not null default '',
    drop constraint waiting_requests_pkey,
    add primary key (thread_id, purpose, server),
    drop constraint waiting_requests_purpose_check,
    add check (purpose in ('read_mail', 'send_mail', 'calendar', 'tools'));
