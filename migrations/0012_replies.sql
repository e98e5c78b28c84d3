-- What code needs to know of a reply is stored beside its text, so that nothing searches the text.

alter table messages
    -- What a model may see in place of `body`, where that holds an approval code.
    add column redacted text,
    -- The approval codes that it asks for.
    add column codes text[] not null default '{}',
    -- `zone`: it asks the person to confirm the time zone that we guessed.
    add column question text check (question in ('open', 'zone')),
    -- The specialist that wrote it, or that asked its question.
    add column agent text,
    -- The ids of what it showed, one a line, in words that no outsider chose.
    add column mentions text,
    drop column words;

update messages
set redacted = regexp_replace(body, '^Reply OK \d{4} or NO \d{4}$', '[code hidden]', 'gn'),
    codes = array(select found[1] from regexp_matches(body, '^Reply OK (\d{4}) or NO \d{4}$', 'gn') found)
where kind = 'answer' and body ~ '(?n)^Reply OK \d{4} or NO \d{4}$';

update messages
set question = case when body like '%Text your city to confirm or change it.%' then 'zone' else 'open' end
where kind = 'answer'
  and (body like '%Text your city to confirm or change it.%' or body ~ '[?？؟]["*)]*(\s|$)')
  and id in (select max(id) from messages where kind = 'answer' group by thread_id);

-- Search sees what a model may see, so it cannot be used to test a guess at a code.
alter table messages add column words tsvector not null
    generated always as (to_tsvector('english', coalesce(redacted, body))) stored;
create index on messages using gin (words) with (gin_pending_list_limit = 256);

-- Calls that share a code are approved together. This is the run that may still add to them.
alter table approvals add column batch_of uuid references runs on delete set null;
-- Whether the summary quotes an outsider. That was not stored before, so it is assumed.
alter table approvals add column quotes_untrusted boolean not null default true;
create index on approvals (batch_of) where batch_of is not null;

alter table people add column zone_guessed_at timestamptz;

-- False for a thread that a tag has started, until its first reply has said so.
alter table threads add column announced boolean not null default true;

-- What a tool call shows is now a list of typed parts. Only an open run reads its calls again.
-- jsonb cannot hold NUL, so any is dropped first.
with call as (
    select run_id, path,
           regexp_replace(value::text, '(?<!\\)((?:\\\\)*)(?:\\u0000)+', '\1', 'g')::jsonb as record
    from journal
    where tool is not null and run_id in (select id from runs where state = 'open')
), shown as (
    select call.*, record #> '{outcome,shown}' as text, record ->> 'verdict' as verdict,
           regexp_match(record #>> '{outcome,shown,body}',
                        '^Needs your approval: (.*)\nReply OK (\d{4}) or NO \d{4}$') as asked
    from call
)
update journal
set value = jsonb_set(record, '{outcome,shown}', case
    when text ->> 'body' = '' then '[]'
    when verdict = 'asked' and asked is not null then jsonb_build_array(jsonb_build_object(
        'kind', jsonb_build_object('approval', asked[2]),
        'text', text || jsonb_build_object('body', asked[1])))
    else jsonb_build_array(jsonb_build_object(
        'kind', case verdict when 'read' then 'list' else 'receipt' end, 'text', text))
    end)::json
from shown
where (journal.run_id, journal.path) = (shown.run_id, shown.path);
