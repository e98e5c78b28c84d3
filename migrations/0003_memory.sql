create table facts (
    id bigint generated always as identity primary key,
    person_id bigint not null references people on delete cascade,
    -- Null: known in every thread.
    thread_id bigint references threads on delete cascade,
    run_id uuid references runs on delete set null,
    text text not null,
    -- The text without case or punctuation, to find duplicates.
    gist text not null,
    -- What it is about, where a second fact on that subject must be a correction.
    subject text,
    untrusted boolean not null,
    -- The row stays so that forgetting can be undone.
    forgotten boolean not null default false,
    created_at timestamptz not null,
    words tsvector not null generated always as (to_tsvector('english', text)) stored
);
create index on facts (person_id, id);
create index on facts (person_id, subject) where subject is not null;
create index on facts using hash (gist);
create index on facts (run_id);
create index on facts using gin (words) with (gin_pending_list_limit = 256);

-- Exchanges that would give a forgotten fact away. No prompt, search or summary sees them.
create table hidden_runs (
    run_id uuid not null references runs on delete cascade,
    fact_id bigint not null references facts on delete cascade,
    primary key (run_id, fact_id)
);
create index on hidden_runs (fact_id);

-- A list is the items that bear its name.
create table list_items (
    id bigint generated always as identity primary key,
    person_id bigint not null references people on delete cascade,
    list text not null,
    text text not null,
    state text not null default 'open' check (state in ('open', 'ticked', 'removed')),
    untrusted boolean not null,
    -- Raised by every change, so that a stale form cannot overwrite a newer one.
    version integer not null default 1,
    created_at timestamptz not null
);
create index on list_items (person_id, list, id);

-- A search for each word of a phrase. Whatever the phrase holds is only ever words.
create function each_word(phrase text) returns setof tsquery
language sql immutable as $$
    select array_to_tsvector(array[stem])::text::tsquery
    from unnest(tsvector_to_array(to_tsvector('english', phrase))) stem
$$;

create function any_word(phrase text) returns tsquery
language sql immutable as $$
    select string_agg(word::text, ' | ')::tsquery from each_word(phrase) word
$$;

-- The searches to draw candidates from: all words together, then the first few alone.
create function searches(phrase text) returns setof tsquery
language sql immutable as $$
    select string_agg(word::text, ' & ')::tsquery from each_word(phrase) word having count(*) > 1
    union all (select each_word(phrase) limit 8)
$$;

-- A common word is soon found among the newest rows, and any other through the text index. Postgres
-- cannot tell the two apart, so `id + 0` keeps it from reading a whole history in order.
create function matching_messages(thread bigint, phrase text) returns setof bigint
language plpgsql stable rows 100 set plan_cache_mode = force_custom_plan as $$
declare search tsquery; hits integer;
begin
    for search in select searches(phrase) loop
        return query select id from (
            select id, words from messages where thread_id = thread order by id desc limit 500
        ) newest where words @@ search limit 30;
        get diagnostics hits = row_count;
        continue when hits = 30;
        return query select id from messages where thread_id = thread and words @@ search
            order by id + 0 desc limit 30;
    end loop;
end $$;

create function matching_facts(person bigint, phrase text) returns setof bigint
language plpgsql stable rows 100 set plan_cache_mode = force_custom_plan as $$
declare search tsquery; hits integer;
begin
    for search in select searches(phrase) loop
        return query select id from (
            select id, words from facts where person_id = person and not forgotten
            order by id desc limit 500
        ) newest where words @@ search limit 30;
        get diagnostics hits = row_count;
        continue when hits = 30;
        return query select id from facts where person_id = person and words @@ search
            and not forgotten order by id + 0 desc limit 30;
    end loop;
end $$;
