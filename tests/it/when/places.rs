//! Zones from places and phone numbers.

use chrono_tz::Tz;
use textaide::when::{find_zone, guess_zone};

use crate::features::reminders::check_table;

fn name(zone: Option<Tz>) -> String {
    zone.map_or("none", Tz::name).to_owned()
}

#[test]
fn a_place_gives_its_zone_unless_it_could_have_several() {
    let table = "
        London | europe/london | UK | Manchester | London time => Europe/London
        Boston | NYC | EST | Portland, Maine | new_york => America/New_York
        San Francisco | California | Seattle, USA | Portland => America/Los_Angeles
        São Paulo | sao paulo => America/Sao_Paulo
        Mumbai | India => Asia/Kolkata
        Lord Howe => Australia/Lord_Howe
        Narnia | USA | Australia | Springfield | IST | Paris, USA | ../etc/passwd => none
    ";
    check_table(table, |place, _| name(find_zone(place)));
}

#[test]
fn a_phone_number_suggests_a_zone() {
    let table = "
        +12125550123 => America/New_York
        +14155550123 => America/Los_Angeles
        +447700900123 => Europe/London
        +919876543210 => Asia/Kolkata
        +15555550123 | +18005550123 | 2125550123 | + | +é => none
    ";
    check_table(table, |number, _| name(guess_zone(number)));
}
