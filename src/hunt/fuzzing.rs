//! What the cargo-fuzz targets call. Each function panics on anything that would fail a hunt.

use enumset::EnumSet;
use std::cell::RefCell;

use super::generate::generate;
use super::oracle::Check;
use super::scenario::check_forms;
use super::stats::Stats;
use super::{Kind, Oracle};
use crate::log::{self, Event, Reader, Record};
use crate::mission::{Map, MissionFiles};
use crate::model::{Function, Quirks};
use crate::replay::{Audience, Clock, Inquiry, MatchVerdict, Scene, Session, Settings};
use crate::world::Side;

pub use super::Target;

thread_local! {
    static SO_FAR: RefCell<(Stats, Quirks)> = RefCell::new((Stats::new(), Quirks::empty()));
}

/// Prints the first find of each quirk, which shows how far a run reaches.
pub fn scenario(target: Target, bytes: &[u8]) {
    let scenario = generate(Some(target), bytes).0;
    // The log forms cost more than all else together. The choice rests on the input, so a crash repeats.
    let checks = EnumSet::all()
        - Check::Hiding
        - if bytes.len() % 64 == 63 { EnumSet::empty() } else { Check::Steadiness.into() };
    SO_FAR.with_borrow_mut(|(stats, known)| {
        for sighting in Oracle::default().examine(&scenario, checks, *known, stats) {
            assert!(!sighting.kind.class().fails_the_run(), "{}: {:#?}", sighting.kind, sighting.detail);
            if let Kind::Explained(cause) = sighting.kind
                && cause.0.len() == 1
                && !cause.0.is_subset(*known)
            {
                *known |= cause.0;
                eprintln!("first find: {cause} at input {}", stats.inputs);
            }
        }
    });
}

struct Nobody;

impl Audience for Nobody {
    fn scene(&mut self, _: Clock, _: Scene<'_>) {}

    fn verdict(&mut self, _: MatchVerdict) {}
}

/// A log in any form: whatever is read from it survives every form, and replays without a panic.
pub fn log(bytes: &[u8]) {
    let records: Vec<Record> = Reader::new(bytes).into_iter().flatten().map_while(Result::ok).collect();
    if records.is_empty() {
        return;
    }
    assert_eq!(check_forms(&records), Ok(()));
    // A day of passes is legal and slow, and shows nothing that an hour does not.
    let is_brief = |record: &Record| match &record.event {
        Event::Wait(seconds) => *seconds <= 3600.0,
        Event::Ask(call) => call.function != Function::GroupsGC || call.args.as_number() <= Some(60.0),
        _ => true,
    };
    let inquiry = Inquiry { at: Some(Clock(90)), town: None, side: Some(Side::West) };
    let settings = Settings { inquiry: Some(&inquiry), ..Settings::default() };
    Session::play(records.into_iter().filter(is_brief).map(Ok), settings, 0, &mut Nobody).ok();
}

/// The bytes as a binary file, and as the content of a block, since no mutation keeps a checksum right.
pub fn binary_log(bytes: &[u8]) {
    log(bytes);
    log(&log::binary_file_of_block(bytes).expect("writing to memory cannot fail"));
}

/// Any map that is read makes a world.
pub fn mission_sqm(bytes: &[u8]) {
    let mut files = MissionFiles::new("fuzz");
    if let Ok(map) = files.insert("mission.sqm", bytes.to_vec()).and_then(|()| Map::of(&files)) {
        let mut spec = crate::world::WorldSpec::default();
        map.add_to(&mut spec);
        assert!(matches!(spec.build(), Ok(_) | Err(crate::world::WorldError::TooManyEntities)));
    }
}
