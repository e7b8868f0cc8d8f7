//! Plays two builds side by side, a second at a time, and finds the first event at which their matches differ.

use serde::Serialize;
use std::sync::atomic::AtomicBool;

use crate::diagnostic::Location;
use crate::engine::{Engine, Object, STEP_S, TapedEvent};
use crate::soak::logs::machine_name;
use crate::soak::play::Match;
use crate::soak::{Ending, Mission, Plan, Played};
use crate::sqf::Handle;

/// Of a long event, this much is kept on each side of the place where it differs.
const CONTEXT_BYTES: usize = 120;

/// These types are the JSON report, so a field is a promise.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Comparison {
    /// How many events were the same before the first difference, or in the whole match.
    pub same_events: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Difference>,
    /// The first that is more than text in a log or on a screen. From here on, chance takes each match its own way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference_in_play: Option<Difference>,
}

/// A side is `None` if only the other build has an event here.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    pub seconds: f32,
    pub mission: Option<Event>,
    pub base: Option<Event>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Event {
    pub seconds: f32,
    /// Empty for the state of the world.
    pub machine: String,
    pub text: String,
    /// Unknown for what the world does by itself.
    #[serde(flatten)]
    pub location: Location,
}

/// The mission's match has the comparison in its summary. The base's comes second.
pub fn play_both(
    [mission, base]: [&Mission; 2],
    plan: &Plan,
    seed: u64,
    stop: &AtomicBool,
    show_progress: &dyn Fn(f32),
) -> (Played, Played) {
    let taped = Plan { is_taped: true, ..plan.clone() };
    let mut new = Match::start(mission, &taped, seed);
    let mut old = Match::start(base, &taped, seed);
    let mut new_ending = Ending::TimeIsUp;
    let mut old_ending = Ending::TimeIsUp;
    let mut comparison = Comparison::default();
    let end_s = plan.minutes * 60.0;
    let mut time = 0.0;
    while time < end_s && (new_ending == Ending::TimeIsUp || old_ending == Ending::TimeIsUp) {
        time = end_s.min(time + STEP_S);
        if new_ending == Ending::TimeIsUp {
            new_ending = new.run_until(time, stop, show_progress);
        }
        if old_ending == Ending::TimeIsUp {
            old_ending = old.run_until(time, stop, &|_| ());
        }
        // An interrupt stops the two at different places.
        if new_ending != Ending::Interrupted && old_ending != Ending::Interrupted {
            comparison.compare(&mut new.engine, &mut old.engine);
        }
    }
    let mut played = new.finish(new_ending);
    played.summary.comparison = Some(comparison);
    (played, old.finish(old_ending))
}

impl Comparison {
    /// Reads what both tapes have taken since the last time.
    fn compare(&mut self, new: &mut Engine, old: &mut Engine) {
        let (Some(mut new_events), Some(mut old_events)) = (new.tape.take(), old.tape.take()) else { return };
        if self.difference.is_none() {
            let same = common_start(&new_events, &old_events);
            self.same_events += same as u64;
            self.difference = difference(new, &new_events[same..], old, &old_events[same..]);
        }
        new_events.retain(|event| !event.is_only_text);
        old_events.retain(|event| !event.is_only_text);
        let same = common_start(&new_events, &old_events);
        self.difference_in_play =
            difference(new, &new_events[same..], old, &old_events[same..]).or_else(|| difference_of_worlds(new, old));
        match &self.difference_in_play {
            Some(in_play) => drop(self.difference.get_or_insert_with(|| in_play.clone())),
            None => {
                new.tape = Some(Vec::new());
                old.tape = Some(Vec::new());
            }
        }
    }
}

fn is_same(new: &TapedEvent, old: &TapedEvent) -> bool {
    new.frame == old.frame && new.machine == old.machine && new.text == old.text
}

fn common_start(new: &[TapedEvent], old: &[TapedEvent]) -> usize {
    new.iter().zip(old).take_while(|(new, old)| is_same(new, old)).count()
}

/// The two lists do not start alike.
fn difference(new: &Engine, new_events: &[TapedEvent], old: &Engine, old_events: &[TapedEvent]) -> Option<Difference> {
    let comes_later = |event: &TapedEvent, others: &[TapedEvent]| others.iter().any(|other| is_same(event, other));
    // An event that the other build has too, only further on, is not what differs.
    let (new_event, old_event) = match (new_events.first(), old_events.first()) {
        (Some(first), Some(other)) => match (comes_later(first, old_events), comes_later(other, new_events)) {
            (false, true) => (Some(first), None),
            (true, false) => (None, Some(other)),
            _ => (Some(first), Some(other)),
        },
        firsts => firsts,
    };
    let seconds = new_event.into_iter().chain(old_event).map(|event| event.time).reduce(f32::min)?;
    let same_bytes = new_event
        .zip(old_event)
        .map_or(0, |(new, old)| new.text.bytes().zip(old.text.bytes()).take_while(|(new, old)| new == old).count());
    Some(Difference {
        seconds,
        mission: new_event.map(|event| Event::of(new, event, same_bytes)),
        base: old_event.map(|event| Event::of(old, event, same_bytes)),
    })
}

/// Not every command is taped, but what one does to an object shows here within the second.
fn difference_of_worlds(new: &Engine, old: &Engine) -> Option<Difference> {
    let mut pairs = new.entities.objects().zip(old.entities.objects());
    let (new_object, old_object) = pairs.find(|&((handle, object), (old_handle, old_object))| {
        new.entities.position(handle) != old.entities.position(old_handle)
            || object.crew != old_object.crew
            || object.owner != old_object.owner
    })?;
    Some(Difference {
        seconds: new.clock.time(),
        mission: Some(Event::state_of(new, new_object)),
        base: Some(Event::state_of(old, old_object)),
    })
}

impl Event {
    fn of(engine: &Engine, event: &TapedEvent, same_bytes: usize) -> Event {
        Event {
            seconds: event.time,
            machine: machine_name(engine, event.machine),
            text: excerpt(&event.text, same_bytes),
            location: event.location(),
        }
    }

    fn state_of(engine: &Engine, (handle, object): (Handle, &Object)) -> Event {
        let at = engine.entities.position(handle).unwrap_or_default();
        let owner = machine_name(engine, object.owner);
        let text = format!(
            "<{} #{}> is at [{},{},{}] with a crew of {}, and is local to {owner}",
            &**object.class.name,
            object.serial,
            at.x,
            at.y,
            at.z,
            object.crew.len(),
        );
        Event { seconds: engine.clock.time(), machine: String::new(), text, location: Location::default() }
    }
}

/// Its start, which says what it is, and the part around that offset.
fn excerpt(text: &str, offset: usize) -> String {
    let end = text.floor_char_boundary(offset.max(CONTEXT_BYTES) + CONTEXT_BYTES);
    let more = if end < text.len() { " ..." } else { "" };
    if offset <= 2 * CONTEXT_BYTES {
        return format!("{}{more}", &text[..end]);
    }
    let head = &text[..text.floor_char_boundary(CONTEXT_BYTES / 2)];
    format!("{head} ... {}{more}", &text[text.floor_char_boundary(offset - CONTEXT_BYTES / 2)..end])
}
