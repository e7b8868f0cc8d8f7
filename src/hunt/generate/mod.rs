//! Scenarios from bytes: a coherent world around one theme, then steps in it.

mod calls;
mod draw;
mod edits;
mod small;
mod themes;
mod variables;
mod world;

pub use small::nth_small;

use enumset::{EnumSet, EnumSetType};
use strum::VariantArray;

use super::Scenario;
use crate::log::Event;
use crate::wasp::model::{Call, Function};
use crate::wasp::world::{Assumption, Assumptions, Pos, Rng, Setting, Side, Value, WorldSpec};
use draw::Draw;
use themes::{Crowd, THEMES, Theme};

/// No scenario takes more of its input than about this.
const INPUT_BYTES: usize = 512;
const SMALL_ENTITIES_MAX: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[doc(hidden)]
pub enum Target {
    Getters,
    Collections,
    Flags,
    Collector,
    Matches,
}

/// Each scenario does without some of these, so that what one of them hides shows in the others.
#[derive(Debug, EnumSetType)]
enum Feature {
    Settings,
    Lobby,
    Deaths,
    Remote,
    Players,
    Rivals,
    Combat,
    Edits,
}

/// How far a scenario strays from a live server. Of two examples, the tamer is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Wildness {
    WellFormed,
    /// Well-formed too, but likely to shrink less far.
    Large,
    Broken,
    OtherEngine,
}

struct Maker<'a> {
    draw: Draw<'a>,
    theme: &'static Theme,
    features: EnumSet<Feature>,
    /// Broken states are allowed.
    is_wild: bool,
    /// Of four variables, this many are left unset.
    unset_quarters: usize,
    /// Most things belong to this side, and most questions are about it.
    home: Side,
    spec: WorldSpec,
    /// Where things have been put. New ones go at a range from one of these.
    anchors: smallvec::SmallVec<[Pos; 24]>,
}

/// With no target, any theme can come.
pub fn generate(target: Option<Target>, bytes: &[u8]) -> (Scenario, Wildness) {
    let mut draw = Draw::new(bytes);
    let themes = THEMES.iter().filter(|theme| target.is_none_or(|target| target == theme.target));
    let tickets: usize = themes.clone().map(|theme| theme.weight).sum();
    let mut ticket = ((draw.below(256) << 8 | draw.below(256)) * tickets) >> 16;
    let is_drawn = |theme: &&Theme| ticket.checked_sub(theme.weight).inspect(|&rest| ticket = rest).is_none();
    let theme = themes.clone().find(is_drawn).unwrap_or(&THEMES[0]);

    let engine: Assumptions =
        (0..draw.pick([0, 0, 0, 0, 0, 1, 1, 2])).filter_map(|_| draw.among(Assumption::MODELLED).copied()).collect();
    let mut maker = Maker::new(theme, draw);
    let steps = maker.make_steps();
    let scenario = Scenario { engine, world: maker.spec, steps };
    let wildness = match (engine.is_default(), maker.is_wild) {
        (false, _) => Wildness::OtherEngine,
        (true, true) => Wildness::Broken,
        (true, false) if scenario.entities() > SMALL_ENTITIES_MAX => Wildness::Large,
        (true, false) => Wildness::WellFormed,
    };
    (scenario, wildness)
}

/// A world that suits the function, and a call of it. For a function that no theme has, any world with people in it.
pub fn example(function: Function, rng: &mut Rng) -> Option<(WorldSpec, Call)> {
    let suits = |theme: &&Theme| {
        theme.functions.contains(&function)
            || (function == Function::Other && theme.has_bases && theme.crowd != Crowd::Groups)
    };
    let theme = rng.pick(
        &THEMES.iter().filter(suits).flat_map(|theme| std::iter::repeat_n(theme, theme.weight)).collect::<Vec<_>>(),
    )?;
    let bytes = random_bytes(rng);
    let mut maker = Maker::new(theme, Draw::new(&bytes));
    let call = if function == Function::Other { Call::new(function, Value::Nil) } else { maker.call(function)? };
    Some((maker.spec, call))
}

pub fn random_bytes(rng: &mut Rng) -> [u8; INPUT_BYTES] {
    let mut bytes = [0; INPUT_BYTES];
    bytes.chunks_exact_mut(8).for_each(|word| word.copy_from_slice(&rng.bits().to_le_bytes()));
    bytes
}

impl<'a> Maker<'a> {
    /// With its world made.
    fn new(theme: &'static Theme, mut draw: Draw<'a>) -> Maker<'a> {
        let mut maker = Maker {
            theme,
            features: EnumSet::from_u8_truncated(draw.below(256) as u8),
            is_wild: draw.one_in(3),
            unset_quarters: draw.pick([3, 3, 2, 0]),
            home: draw.pick([Side::West, Side::West, Side::East, Side::Resistance]),
            spec: WorldSpec::default(),
            anchors: smallvec::smallvec![Pos::default()],
            draw,
        };
        maker.make_world();
        maker
    }

    /// True once in that many times, if the feature is on.
    fn has(&mut self, feature: Feature, times: usize) -> bool {
        self.features.contains(feature) && self.draw.one_in(times)
    }

    fn breaks(&mut self, times: usize) -> bool {
        self.is_wild && self.draw.one_in(times)
    }

    fn setting(&self, setting: Setting) -> f32 {
        self.spec.vars.get(setting.name()).and_then(Value::as_number).unwrap_or(setting.fallback())
    }

    fn side(&mut self) -> Side {
        let is_other = self.draw.one_in(if self.features.contains(Feature::Rivals) { 2 } else { 8 });
        if is_other { self.draw.pick([Side::East, Side::West, Side::Resistance, Side::Civilian]) } else { self.home }
    }

    fn place(&mut self) -> Pos {
        let anchor = self.draw.among(&self.anchors).copied().unwrap_or_default();
        let pos = self.draw.near(anchor, self.theme.ranges_m);
        self.anchors.push(pos);
        pos
    }

    fn make_steps(&mut self) -> Vec<Event> {
        let mut steps = Vec::new();
        for number in 0..self.draw.between(self.theme.steps) {
            while number > 0 && steps.len() < 40 && self.has(Feature::Edits, 2) {
                steps.extend(self.edit().map(Event::Edit));
            }
            match self.draw.among(self.theme.functions) {
                Some(Function::GroupsGC) => {
                    steps.push(Event::Wait(self.draw.pick([60.0, 60.0, 60.0, 120.0, 90.0, 240.0, 300.0, 360.0])))
                }
                function => steps.extend(function.and_then(|&function| self.call(function)).map(Event::Ask)),
            }
        }
        steps
    }
}
