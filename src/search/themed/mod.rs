//! Scenarios for the modelled functions: a coherent world around one theme, then steps in it.

mod calls;
mod edits;
mod small;
mod themes;
mod variables;
mod world;

pub use small::nth_small;

use enumset::{EnumSet, EnumSetType};
use strum::VariantArray;

use super::{Choices, Scenario};
use crate::log::Event;
use crate::wasp::model::{Call, Function};
use crate::wasp::world::{Assumption, Assumptions, Pos, Rng, Setting, Side, Value, WorldSpec};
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

struct ScenarioGenerator<'a> {
    choices: Choices<'a>,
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
    let mut choices = Choices::from_bytes(bytes);
    let themes = THEMES.iter().filter(|theme| target.is_none_or(|target| target == theme.target));
    let theme = choices.weighted(themes.map(|theme| (theme, theme.weight))).unwrap_or(&THEMES[0]);

    let engine: Assumptions = (0..choices.pick([0, 0, 0, 0, 0, 1, 1, 2]))
        .filter_map(|_| choices.among(Assumption::MODELLED).copied())
        .collect();
    let mut generator = ScenarioGenerator::new(theme, choices);
    let steps = generator.make_steps();
    let scenario = Scenario { engine, world: generator.spec, steps };
    let wildness = match (engine.is_default(), generator.is_wild) {
        (false, _) => Wildness::OtherEngine,
        (true, true) => Wildness::Broken,
        (true, false) if scenario.entities() > SMALL_ENTITIES_MAX => Wildness::Large,
        (true, false) => Wildness::WellFormed,
    };
    (scenario, wildness)
}

impl Scenario {
    /// What a cargo-fuzz target makes of these bytes.
    pub fn from_fuzz_input(target: Target, bytes: &[u8]) -> Scenario {
        generate(Some(target), bytes).0
    }
}

/// A world that suits the function, and a call of it. For a function that no theme has, any world with people in it.
pub fn example(function: Function, choices: &mut Choices<'_>) -> Option<(WorldSpec, Call)> {
    let suits = |theme: &&Theme| {
        theme.functions.contains(&function)
            || (function == Function::Other && theme.has_bases && theme.crowd != Crowd::Groups)
    };
    let theme = choices.weighted(THEMES.iter().filter(suits).map(|theme| (theme, theme.weight)))?;
    let mut generator = ScenarioGenerator::new(theme, choices.fork());
    let call = if function == Function::Other { Call::new(function, Value::Nil) } else { generator.call(function)? };
    Some((generator.spec, call))
}

pub fn random_bytes(rng: &mut Rng) -> [u8; INPUT_BYTES] {
    let mut bytes = [0; INPUT_BYTES];
    bytes.chunks_exact_mut(8).for_each(|word| word.copy_from_slice(&rng.bits().to_le_bytes()));
    bytes
}

impl<'a> ScenarioGenerator<'a> {
    /// With its world made.
    fn new(theme: &'static Theme, mut choices: Choices<'a>) -> ScenarioGenerator<'a> {
        let mut generator = ScenarioGenerator {
            theme,
            features: EnumSet::from_u8_truncated(choices.below(256) as u8),
            is_wild: choices.one_in(3),
            unset_quarters: choices.pick([3, 3, 2, 0]),
            home: choices.pick([Side::West, Side::West, Side::East, Side::Resistance]),
            spec: WorldSpec::default(),
            anchors: smallvec::smallvec![Pos::default()],
            choices,
        };
        generator.make_world();
        generator
    }

    /// True once in that many times, if the feature is on.
    fn has(&mut self, feature: Feature, times: usize) -> bool {
        self.features.contains(feature) && self.choices.one_in(times)
    }

    fn breaks(&mut self, times: usize) -> bool {
        self.is_wild && self.choices.one_in(times)
    }

    fn setting(&self, setting: Setting) -> f32 {
        self.spec.vars.get(setting.name()).and_then(Value::as_number).unwrap_or(setting.fallback())
    }

    fn side(&mut self) -> Side {
        let is_other = self.choices.one_in(if self.features.contains(Feature::Rivals) { 2 } else { 8 });
        if is_other { self.choices.pick([Side::East, Side::West, Side::Resistance, Side::Civilian]) } else { self.home }
    }

    /// On an anchor, close by, or at one of the theme's ranges from it. Along an axis, distances are exact.
    fn place(&mut self) -> Pos {
        let anchor = self.choices.among(&self.anchors).copied().unwrap_or_default();
        let range = self.choices.among(self.theme.ranges_m).copied().unwrap_or(0.0);
        let (east, north) = match self.choices.below(8) {
            0 | 1 => (0.0, 0.0),
            2 => (self.choices.below(30) as f32, 0.0),
            3 | 4 => (self.choices.around(range), 0.0),
            5 => (0.0, -self.choices.around(range)),
            6 => (-range * 3.0 / 5.0, range * 4.0 / 5.0),
            _ => (self.choices.below(16) as f32 * range / 8.0, self.choices.below(4) as f32 * 7.5),
        };
        let pos = Pos::flat(anchor.x + east, anchor.y + north);
        self.anchors.push(pos);
        pos
    }

    fn make_steps(&mut self) -> Vec<Event> {
        let mut steps = Vec::new();
        for number in 0..self.choices.between(self.theme.steps) {
            while number > 0 && steps.len() < 40 && self.has(Feature::Edits, 2) {
                steps.extend(self.edit().map(Event::Edit));
            }
            match self.choices.among(self.theme.functions) {
                Some(Function::GroupsGC) => {
                    steps.push(Event::Wait(self.choices.pick([60.0, 60.0, 60.0, 120.0, 90.0, 240.0, 300.0, 360.0])))
                }
                function => steps.extend(function.and_then(|&function| self.call(function)).map(Event::Ask)),
            }
        }
        steps
    }
}
