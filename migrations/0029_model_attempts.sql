-- What a run's model call sent and got back: one row for each request, so a retry and the fallback
-- have their own. It stands apart from `model_calls`, which the lists of costs scan.
create table model_attempts (
    call_id bigint not null references model_calls on delete cascade,
    position integer not null,
    milliseconds integer not null,
    -- Null if no response came.
    status integer,
    model text not null,
    problem text,
    -- Text and not JSON, so that Postgres parses neither.
    request text not null,
    response text,
    primary key (call_id, position)
) with (toast_tuple_target = 8160);

-- Compressing would cost more than the rest of the insert. A row that fits a page is stored whole.
alter table model_attempts alter request set storage external, alter response set storage external;

-- The person's newest run when a fact of theirs was last forgotten. It and all before it may have
-- the fact in their prompts, so they keep no attempts.
alter table people add attempts_dropped_through uuid;
