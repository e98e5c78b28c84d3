-- What is spent, and a person's rights over their data.
-- Every amount is in millionths of a dollar, and a day is a UTC day.

alter table people
    -- Overrides DAILY_BUDGET_USD.
    add daily_budget bigint check (daily_budget >= 0),
    -- The cap that they were last told of, and the run that told them.
    add cap_told text,
    add cap_told_by uuid;

alter table model_calls add cost bigint not null default 0;

-- `segments` is 0 for any channel but SMS. Setting it sets `cost` and charges the person.
alter table outbox
    add segments integer not null default 0,
    add cost bigint not null default 0;

-- One person's use of one model through one agent. Their SMS have an empty agent and model.
create table usage (
    person_id bigint not null references people on delete cascade,
    day date not null,
    agent text not null,
    model text not null,
    calls bigint not null default 0,
    failures bigint not null default 0,
    input_tokens bigint not null default 0,
    output_tokens bigint not null default 0,
    cache_read_tokens bigint not null default 0,
    cache_write_tokens bigint not null default 0,
    segments bigint not null default 0,
    cost bigint not null default 0,
    -- What calls in flight may cost, and the last of their deadlines. Whatever is still held after
    -- that belongs to a copy that died, and counts as spent: the provider has likely billed it.
    held bigint not null default 0,
    held_until timestamptz,
    primary key (person_id, day, agent, model)
) with (fillfactor = 70);
create index on usage (day);

-- Everyone's spending, which outlasts an erasure. A day is the sum of its rows: a writer takes any
-- row that is free, so that none waits for another.
create table day_totals (
    day date not null,
    id bigint generated always as identity,
    cost bigint not null,
    held bigint not null,
    held_until timestamptz,
    primary key (day, id)
) with (fillfactor = 30);

create function add_to_total(today date, spent bigint, holding bigint, until timestamptz)
returns void language plpgsql as $$
begin
    update day_totals
    set cost = cost + spent, held = held + holding, held_until = greatest(held_until, until)
    where day = today
      and id = (select id from day_totals where day = today limit 1 for update skip locked);
    if not found then
        insert into day_totals (day, cost, held, held_until) values (today, spent, holding, until);
    end if;
end $$;

-- Holds `estimate` for a model call unless a cap stands in the way. It then names that cap, and
-- says whether it is only `crowded` by calls in flight, which may turn out cheaper.
create function hold_budget(
    person bigint, run uuid, today date, for_agent text, for_model text,
    estimate bigint, lasting interval, run_held bigint,
    run_cap bigint, daily_cap bigint, total_cap bigint
) returns table (cap text, amount bigint, crowded boolean) language plpgsql as $$
declare
    until timestamptz := clock_timestamp() + lasting;
    free bigint;
    alone boolean := false;
begin
    -- A hold that Postgres loses in a crash is for a call whose reply is lost too.
    perform set_config('synchronous_commit', 'off', true);
    loop
        select name, most, most - cost - held,
               cost < most and coalesce(held_until > clock_timestamp(), false)
        into cap, amount, free, crowded
        from (
            select 'run', run_cap, coalesce(sum(cost), 0), run_held, until
            from model_calls where run_id = run
            union all
            select 'person', coalesce((select daily_budget from people where id = person), daily_cap),
                   coalesce(sum(cost), 0), coalesce(sum(held), 0), max(held_until)
            from usage where person_id = person and day = today
            union all
            select 'total', total_cap,
                   coalesce(sum(cost), 0), coalesce(sum(held), 0), max(held_until)
            from day_totals where day = today
        ) caps (name, most, cost, held, held_until)
        order by cost < most, most - cost - held limit 1;
        if free <= 0 then
            return next;
            return;
        end if;
        -- Callers cannot see each other's holds until they commit, so near a cap they take turns.
        exit when alone or free > 64 * estimate;
        perform pg_advisory_xact_lock(hashtextextended('hold_budget', 0));
        alone := true;
    end loop;
    insert into usage (person_id, day, agent, model, held, held_until)
    values (person, today, for_agent, for_model, estimate, until)
    on conflict (person_id, day, agent, model) do update
    set held = usage.held + estimate, held_until = greatest(usage.held_until, until);
    perform add_to_total(today, 0, estimate, until);
end $$;

-- Each copy writes its price here as it starts.
create table sms_price (
    only_row boolean primary key default true check (only_row),
    each_segment bigint not null
);
insert into sms_price (each_segment) values (0);

-- A trigger, so that no way of sending can miss it, and a reply needs no extra round trip.
create function charge_for_sms() returns trigger language plpgsql as $$
declare
    added integer := new.segments - coalesce(old.segments, 0);
    charge bigint := added * (select each_segment from sms_price);
    today date;
begin
    insert into usage (person_id, day, agent, model, segments, cost)
    select person_id, (sent_at at time zone 'UTC')::date, '', '', added, charge
    from messages where id = new.message_id
    on conflict (person_id, day, agent, model) do update
    set segments = usage.segments + added, cost = usage.cost + charge
    returning day into today;
    perform add_to_total(today, charge, 0, null);
    new.cost := new.cost + charge;
    return new;
end $$;
create trigger charge before insert or update of segments on outbox
    for each row when (new.segments > 0) execute function charge_for_sms();

-- The link from which a person can download their data. The download is made when it is asked for.
create table exports (
    person_id bigint primary key references people on delete cascade,
    token text not null unique,
    expires_at timestamptz not null
);

-- Every table that an erasure reaches, with the condition on its rows for the person in $1.
-- It is read from the foreign keys, so a new table cannot be forgotten.
create view personal_tables as
with recursive links as (
    select conrelid::regclass as child, confrelid::regclass as parent,
           (select string_agg(quote_ident(attname), ', ' order by array_position(conkey, attnum))
            from pg_attribute where attrelid = conrelid and attnum = any(conkey)) as columns,
           (select string_agg(quote_ident(attname), ', ' order by array_position(confkey, attnum))
            from pg_attribute where attrelid = confrelid and attnum = any(confkey)) as keys
    from pg_constraint where contype = 'f' and confdeltype = 'c'
), reached (relation, condition, path) as (
    select 'people'::regclass, 'id = $1' collate "C", array['people'::regclass]
    union all
    select child, format('(%s) in (select %s from %s where %s)', columns, keys, parent, condition),
           path || child
    from reached join links on parent = relation where child <> all(path)
)
select relation::text as name, string_agg(condition, ' or ') as condition
from (select *, rank() over (partition by relation order by cardinality(path)) from reached) ways
where rank = 1 group by relation;

comment on column media.bytes is 'exported';

-- A person's rows in one table, as JSON. Credentials, link tokens, codes and the operator's IP
-- address are left out by their columns' names, and bytes unless the column's comment is
-- 'exported'.
create function personal_rows(person bigint, from_table text) returns setof text
language plpgsql stable as $$
declare columns text := (
    select string_agg(
        case when atttypid = 'bytea'::regtype
             then format('translate(encode(%1$I, ''base64''), E''\n'', '''') as %1$I', attname)
             else quote_ident(attname) end,
        ', ' order by attnum)
    from pg_attribute
    where attrelid = from_table::regclass and attnum > 0 and not attisdropped and attgenerated = ''
      and attname !~ '^code$|^client$|token$|secret|sealed|password|credential|verifier|hash'
      and (atttypid <> 'bytea'::regtype or col_description(attrelid, attnum) = 'exported'));
begin
    return query execute format(
        'select row_to_json(it)::text from (select %s from %s where %s order by 1) it',
        columns, from_table, (select condition from personal_tables where name = from_table)
    ) using person;
end $$;
