//! One calendar's events within a window. There is a limit, and no series can crowd out another.

use std::collections::BTreeMap;

use chrono::NaiveDate;

use super::event::Event;

/// Of the person's own occurrences, and as many again of those that others wrote.
const MAX_LISTED: usize = 2_500;
const MAX_NAMED: usize = 5;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Listing {
    pub events: Vec<Event>,
    /// Something could not be read or was over a limit, so a gap may not be free time.
    pub incomplete: bool,
    /// The first few events that could not be read, or not with all their repeats.
    pub skipped: Vec<Skipped>,
}

/// What is known of such an event, apart from words that an outsider chose.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Skipped {
    /// Only if the person made it.
    pub title: Option<String>,
    pub first_day: Option<NaiveDate>,
}

/// Makes a [`Listing`]. Past the limit, the series that come most often lose their last occurrences.
#[derive(Default)]
pub struct Collector {
    /// Others' and the person's own, by their place in their series and then by arrival.
    kept: [BTreeMap<(usize, usize), Event>; 2],
    arrivals: usize,
    listing: Listing,
}

impl Collector {
    /// Offers the occurrence with this `place` in its series. False if no later one would be kept.
    pub fn offer(&mut self, event: Event, place: usize) -> bool {
        let (kept, key) = (&mut self.kept[usize::from(event.own)], (place, self.arrivals));
        self.arrivals += 1;
        kept.insert(key, event);
        if kept.len() <= MAX_LISTED {
            return true;
        }
        self.listing.incomplete = true;
        kept.pop_last().is_some_and(|(dropped, _)| dropped != key)
    }

    pub fn skip(&mut self, event: Skipped) {
        self.listing.incomplete = true;
        if self.listing.skipped.len() < MAX_NAMED {
            self.listing.skipped.push(event);
        }
    }

    pub fn finish(self) -> Listing {
        let mut kept: Vec<_> = self.kept.into_iter().flatten().collect();
        kept.sort_by_key(|((_, arrival), _)| *arrival);
        Listing { events: kept.into_iter().map(|(_, event)| event).collect(), ..self.listing }
    }
}
