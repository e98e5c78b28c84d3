-- Budgets are held, and SMS charged, for a whole batch at a time. `hold_budget` stays for the
-- copies of an earlier release that are still running during an upgrade.

-- Holds the estimate of each call unless a cap stands in its way. It then names that cap, and says
-- whether it is only `crowded` by calls in flight, which may turn out cheaper. There is no row for
-- the call of someone who is being erased.
create function hold_budgets(
    today date, calls jsonb, run_cap bigint, daily_cap bigint, total_cap bigint
) returns table (place integer, cap text, amount bigint, crowded boolean) language plpgsql as $$
declare
    total record;
    call record;
    free bigint;
    holding bigint := 0;
    latest timestamptz;
begin
    -- Copies cannot see each other's holds until they commit, so they take turns. A hold that
    -- Postgres loses in a crash is for a call whose reply is lost too.
    perform pg_advisory_xact_lock(hashtextextended('hold_budget', 0)),
            set_config('synchronous_commit', 'off', true);
    select coalesce(sum(cost), 0)::bigint as cost, coalesce(sum(held), 0)::bigint as held,
           max(held_until) as held_until
    into total from day_totals where day = today;

    for call in
        select asked.*, daily_budget, clock_timestamp() + make_interval(secs => seconds) as until
        from jsonb_to_recordset(calls) as asked(
                 number integer, person bigint, run uuid, agent text, model text,
                 estimate bigint, seconds float8, run_held bigint),
             lateral (select daily_budget from people where id = person
                      for key share skip locked) payer
        -- The order in which settling locks these rows of `usage` too.
        order by person, agent, model
    loop
        select name, most, most - cost - held,
               cost < most and coalesce(held_until > clock_timestamp(), false)
        into cap, amount, free, crowded
        from (
            select 'run', run_cap, coalesce(sum(cost), 0)::bigint, call.run_held, call.until
            from model_calls where run_id = call.run
            union all
            select 'person', coalesce(call.daily_budget, daily_cap),
                   coalesce(sum(cost), 0)::bigint, coalesce(sum(held), 0)::bigint, max(held_until)
            from usage where person_id = call.person and day = today
            union all
            values ('total', total_cap, total.cost, total.held + holding,
                    greatest(total.held_until, latest))
        ) caps (name, most, cost, held, held_until)
        order by cost < most, most - cost - held limit 1;
        if free > 0 then
            insert into usage (person_id, day, agent, model, held, held_until)
            values (call.person, today, call.agent, call.model, call.estimate, call.until)
            on conflict (person_id, day, agent, model) do update
            set held = usage.held + excluded.held,
                held_until = greatest(usage.held_until, excluded.held_until);
            holding := holding + call.estimate;
            latest := greatest(latest, call.until);
            cap := null;
        end if;
        place := call.number;
        return next;
    end loop;
    if latest is not null then
        perform add_to_total(today, 0, holding, latest);
    end if;
end $$;

drop trigger charge on outbox;

create function price_sms() returns trigger language plpgsql as $$
begin
    select new.cost + new.segments * each_segment into new.cost from sms_price where only_row;
    return new;
end $$;
create trigger price before insert on outbox
    for each row when (new.segments > 0) execute function price_sms();

-- A trigger, so that no way of sending can miss it.
create or replace function charge_for_sms() returns trigger language plpgsql as $$
declare charge record;
begin
    for charge in
        with sent as (
            select person_id, (sent_at at time zone 'UTC')::date as day,
                   sum(segments) as segments, sum(cost)::bigint as cost
            from added,
                 lateral (select person_id, sent_at from messages where id = message_id limit 1) message
            where segments > 0 group by 1, 2
        ), counted as (
            insert into usage (person_id, day, agent, model, segments, cost)
            select person_id, day, '', '', segments, cost from sent
            on conflict (person_id, day, agent, model) do update
            set segments = usage.segments + excluded.segments, cost = usage.cost + excluded.cost
        )
        select day, sum(cost)::bigint as cost from sent group by day
    loop
        perform add_to_total(charge.day, charge.cost, 0, null);
    end loop;
    return null;
end $$;
create trigger charge after insert on outbox referencing new table as added
    for each statement execute function charge_for_sms();
