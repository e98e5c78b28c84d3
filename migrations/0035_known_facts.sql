-- A thread knows its own facts and those of the main thread. The planner puts this one expression
-- in place of the call, and so still uses the indexes. Declaring it strict would prevent that.
create function thread_knows(person bigint, thread bigint, fact facts) returns boolean
language sql immutable parallel safe
return fact.person_id = person and (fact.thread_id is null or fact.thread_id = thread)
   and not fact.forgotten;
