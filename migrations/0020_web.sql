-- Whose weather a person gets when they name no place, and in which units.
create table weather_settings (
    person_id bigint primary key references people on delete cascade,
    -- Its name and coordinates.
    town jsonb,
    -- Null follows the custom of where they live.
    fahrenheit boolean
);

-- The town that a person named for a trip. It counts only while they are on that very trip, so
-- ending the trip or undoing it needs no change here.
create table trip_places (
    person_id bigint not null references people on delete cascade,
    zone text not null,
    until timestamptz not null,
    town text not null,
    primary key (person_id, zone, until)
);
