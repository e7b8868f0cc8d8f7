//! Draws a mix of hardships for each seed, and prefers those that have run new lines.

mod mix;
mod shrink;

pub use mix::{Hardship, Mix};
pub use shrink::shrink;

use smol_str::SmolStr;

use super::{Client, Series};
use crate::engine::Rng;
use mix::Stay;

/// The number of the stream from which a seed's mix is drawn.
const MIX_STREAM: u64 = 0xC4A05;
/// With few hardships at a time, one does not hide what another would show.
const HARDSHIP_CHANCE: f32 = 0.4;
const VISIT_CHANCE: f32 = 0.3;
const LOBBY_CHANGES_MAX: usize = 8;
const HEIR_CHANCE: f32 = 0.5;
/// For each hardship of the parent.
const INHERIT_CHANCE: f32 = 0.7;
/// A mix gets one heir for this many new lines, so that one which led nowhere further is soon dropped.
const LINES_AN_HEIR: usize = 10;
const HEIRS_MAX: usize = 12;

/// A lobby parameter, with the values that are not its default.
struct Choice {
    name: SmolStr,
    values: Vec<f32>,
    untried: Vec<f32>,
}

pub struct Chaos {
    choices: Vec<Choice>,
    clients: Vec<Client>,
    seconds: usize,
    /// Short slices end after a count of operations, so any edit moves them, and two builds would always differ.
    has_slices: bool,
    /// The mixes that ran new lines, once for each heir that they are still due.
    parents: Vec<Mix>,
    has_learnt: bool,
}

impl Chaos {
    pub fn new(series: &Series) -> Chaos {
        let headless = (1..=series.headless_clients).map(Client::Headless);
        Chaos {
            choices: choices(series),
            clients: headless.chain((1..=series.players).map(Client::Player)).collect(),
            seconds: (series.plan.minutes * 60.0) as usize,
            has_slices: series.base.is_none(),
            parents: Vec::new(),
            has_learnt: false,
        }
    }

    /// It depends on the seed, and on what has been drawn and learnt before.
    pub fn draw(&mut self, seed: u64) -> Mix {
        let mut chance = Rng::stream(seed, MIX_STREAM);
        let mut mix = Mix::default();
        while mix.is_calm() {
            mix = self.timing(&mut chance).into_iter().collect();
            for &client in &self.clients {
                if chance.chance(VISIT_CHANCE) {
                    mix.set(Hardship::Visits(client, self.stays(&mut chance)));
                }
            }
            for _ in 0..chance.below(LOBBY_CHANGES_MAX.min(self.choices.len().div_ceil(2)) + 1) {
                mix.set(self.lobby_change(&mut chance));
            }
        }
        if !self.parents.is_empty() && chance.chance(HEIR_CHANCE) {
            let parent = self.parents.swap_remove(chance.below(self.parents.len()));
            let inherited = parent.hardships().iter().filter(|_| chance.chance(INHERIT_CHANCE));
            inherited.for_each(|hardship| mix.set(hardship.clone()));
        }
        mix
    }

    pub fn learn(&mut self, mix: &Mix, new_lines: usize) {
        // All lines of the first match are new, whatever its mix.
        if std::mem::replace(&mut self.has_learnt, true) {
            let heirs = new_lines.div_ceil(LINES_AN_HEIR).min(HEIRS_MAX);
            self.parents.extend(std::iter::repeat_n(mix.clone(), heirs));
        }
    }

    fn timing(&self, chance: &mut Rng) -> Vec<Hardship> {
        let mut one_of = |values: [u32; 3]| values[chance.below(values.len())];
        let mut hardships = vec![
            Hardship::StartOrder,
            Hardship::Slices(one_of([1_000, 3_000, 10_000])),
            Hardship::Interrupts(one_of([10, 30, 100])),
            Hardship::Lag(one_of([100, 400, 2_000])),
            Hardship::Fps(one_of([5, 12, 25])),
            Hardship::Stuck(one_of([30, 90, 300])),
        ];
        hardships.retain(|_| chance.chance(HARDSHIP_CHANCE));
        hardships.retain(|hardship| self.has_slices || !matches!(hardship, Hardship::Slices(_)));
        hardships
    }

    /// A late join, a leave, or both, and often a return.
    fn stays(&self, chance: &mut Rng) -> Vec<Stay> {
        // As often a few seconds as many minutes: a client that leaves during its init is the harder case.
        let span = |chance: &mut Rng| {
            let longest = if chance.chance(0.5) { self.seconds / 2 } else { self.seconds.min(120) / 2 };
            1 + chance.below(longest) as u32
        };
        let from = if chance.chance(0.5) { span(chance) } else { 0 };
        if from > 0 && chance.chance(0.5) {
            return vec![Stay { from, until: None }];
        }
        let until = from + span(chance);
        let mut stays = vec![Stay { from, until: Some(until) }];
        if chance.chance(0.7) {
            stays.push(Stay { from: until + span(chance), until: None });
        }
        stays
    }

    /// Of two parameters it takes one with an untried value, and else the one with fewer values: that is more likely a
    /// switch, and a switch leads to other code where an amount does not.
    fn lobby_change(&mut self, chance: &mut Rng) -> Hardship {
        let first = chance.below(self.choices.len());
        let second = chance.below(self.choices.len());
        let rank = |&index: &usize| (self.choices[index].untried.is_empty(), self.choices[index].values.len());
        let index = std::cmp::min_by_key(first, second, rank);
        let choice = &mut self.choices[index];
        let value = match choice.untried.len() {
            0 => choice.values[chance.below(choice.values.len())],
            count => choice.untried.swap_remove(chance.below(count)),
        };
        Hardship::Lobby(choice.name.clone(), value)
    }
}

/// A value that the base does not offer is left alone, so a new feature's switch stays as it is set.
fn choices(series: &Series) -> Vec<Choice> {
    let mut choices = Vec::new();
    for parameter in series.mission.launch.description.parameters() {
        let is_pinned = series.plan.pins.iter().any(|pin| pin.0.eq_ignore_ascii_case(parameter.name));
        let is_in_base = |value: f32| series.base.is_none_or(|base| base.lobby_values(parameter.name).contains(&value));
        let mut values = parameter.values;
        values.retain(|&value| value != parameter.default && is_in_base(value));
        if !is_pinned && !values.is_empty() {
            choices.push(Choice { name: parameter.name.into(), untried: values.clone(), values });
        }
    }
    choices
}
