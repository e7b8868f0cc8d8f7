//! Changes to an input that follow from what its run read and compared.

use smol_str::{SmolStr, StrExt};
use std::mem::discriminant;
use strum::VariantArray;

use super::inference::hinted;
use super::maker::Maker;
use super::{Input, Lead};
use crate::sqf::{Clue, Sort, Thing};
use crate::wasp::scripts::DERIVED;
use crate::wasp::world::{Class, Config, Kind, Name, PLAYER, SideLogic, Value};

impl Maker<'_> {
    /// `earlier` are the leads before this one.
    pub fn follow(&mut self, clue: &Clue, earlier: &[Lead], input: &mut Input) {
        match clue {
            Clue::Read { holder, name, value } => {
                let new = match self.rng.below(8) {
                    0 if holder.is_none() || self.one_in(4) => Some(Value::Nil),
                    0 | 1 if !value.is_nil() && self.one_in(2) => None,
                    _ if name == PLAYER => Some(self.unit(input).into()),
                    _ => Some(self.variable(name, value, input)),
                };
                self.store(*holder, name, new, input);
            }
            Clue::Compared(left, right) => {
                let (from, to) = if self.one_in(3) { (right, left) } else { (left, right) };
                self.bring_together(from, to, earlier, input);
            }
            Clue::Local(name) => {
                let name = name.to_ascii_lowercase_smolstr();
                if self.lore.shared_locals.contains(&name) {
                    let value = self.value(&hinted(&name), input, 0);
                    input.call.locals.set(&name, value);
                }
            }
            Clue::Config(path, sort) => {
                let entry = sort.map_or_else(Config::default, |sort| match sort {
                    Sort::Array => {
                        Config::Property(Value::list((0..self.rng.below(3)).map(|_| self.of_sort(Sort::Text, input))))
                    }
                    sort => Config::Property(self.of_sort(sort, input)),
                });
                set_config(&mut input.world.config, path, entry);
            }
            Clue::KindOf(name, class) => self.make_kind_of(*name, class, input),
            Clue::Random => {
                let rolls = (0..self.pick([1, 2, 2, 4])).map(|_| self.pick([0.0, 0.5, 0.999_999, 0.999_999]));
                input.call.rolls = rolls.collect();
            }
        }
    }

    /// `None` takes the variable out of the input.
    fn store(&mut self, holder: Option<Thing>, name: &str, value: Option<Value>, input: &mut Input) {
        let name = name.to_ascii_lowercase_smolstr();
        let entity = holder.map(Thing::name);
        let town = input.world.towns.iter_mut().find(|town| Some(town.id.0) == entity);
        let camp = input.world.camps.iter_mut().find(|camp| Some(camp.id.0) == entity);
        let number = value.as_ref().and_then(Value::as_number);
        match (name.as_str(), holder, town, camp) {
            (_, Some(Thing::Logic(side)), ..) if SideLogic::FIELDS.contains(&name.as_str()) => {
                self.change_logic(side, &name, input)
            }
            ("sideid", _, Some(town), _) => town.owner = self.owner(),
            ("sideid", _, _, Some(camp)) => camp.owner = self.owner(),
            ("supplyvalue", _, Some(town), _) => town.supply = number.map(|supply| supply.max(1.0)),
            ("startingsupplyvalue", _, Some(town), _) => town.starting_supply = number.unwrap_or(10.0).max(1.0),
            ("camps", _, Some(town), _) if self.one_in(3) => town.camps_listed ^= true,
            ("camps", _, Some(_), _) => _ = self.camp(input),
            ("wfbe_camp_bunker", _, _, Some(camp)) => camp.bunker = self.bunker(),
            ("name", _, Some(_), _) | ("town" | "wfbe_flag", _, _, Some(_)) => {}
            ("towns", None, ..) => _ = self.town(input),
            (_, None, ..) if DERIVED.iter().any(|it| it.eq_ignore_ascii_case(&name)) => {
                input.world.sides.entry(self.pick(crate::wasp::world::Side::WARRING)).or_default();
            }
            (_, None, ..) if value.as_ref().is_some_and(|value| !self.lore.allows(&name, value)) => {}
            // A replay cannot write other names.
            _ if name.is_empty() || name.trim() != name => {}
            _ => input.vars_mut(holder).into_iter().for_each(|vars| match &value {
                Some(value) => vars.set(&name, value.clone()),
                None => vars.unset(&name),
            }),
        }
    }

    /// Guesses which part of the input one operand stems from, and moves it to the other or just beside that.
    fn bring_together(&mut self, from: &Value, to: &Value, earlier: &[Lead], input: &mut Input) {
        let gap = from.as_number().zip(to.as_number()).map(|(from, to)| to - from + self.pick([0.0, 0.0, 1.0, -1.0]));
        let moved = |value: &Value, sign: f32| match (value.as_number(), gap) {
            (Some(number), Some(gap)) => Value::from(number + sign * gap),
            _ => to.clone(),
        };
        let reads = earlier.iter().rev().filter_map(|lead| match &lead.clue {
            Clue::Read { holder, name, value } => Some((*holder, name, value)),
            _ => None,
        });
        let (sign, skipped, way) = (self.pick([1.0, -1.0]), self.pick([0, 0, 0, 1, 1, 2, 3]), self.rng.below(8));
        let same = reads.clone().filter(|(_, _, value)| *value == from).nth(skipped / 2).filter(|_| way < 3);
        let mut numbers =
            reads.filter(|(_, _, value)| gap.is_some() && (value.as_number().is_some() || value.is_nil()));
        let read = same.map(|read| (read, 1.0)).or_else(|| Some((numbers.nth(skipped).filter(|_| way < 4)?, sign)));
        if let Some(((holder, name, value), sign)) = read {
            return self.store(holder, name, Some(moved(value, sign)), input);
        }
        match (way, gap) {
            (4, Some(gap)) if gap >= 1.0 && gap.fract() == 0.0 => self.multiply(gap as usize, input),
            (5, Some(gap)) if self.one_in(2) => {
                self.among_mut(&mut input.places()).into_iter().for_each(|pos| pos.x += sign * gap)
            }
            (5, Some(gap)) if self.one_in(4) => input.world.time = (input.world.time + gap).max(0.0),
            _ => {
                let mut leaves = input.leaves();
                let is_exact =
                    way != 7 && discriminant(from) == discriminant(to) && leaves.iter().any(|leaf| *leaf == from);
                leaves
                    .retain(|leaf| if is_exact { *leaf == from } else { gap.is_some() && leaf.as_number().is_some() });
                self.among_mut(&mut leaves)
                    .into_iter()
                    .for_each(|leaf| **leaf = moved(leaf, if is_exact { 1.0 } else { sign }));
            }
        }
    }

    fn make_kind_of(&mut self, name: Name, class: &SmolStr, input: &mut Input) {
        let Ok(class) = class.parse::<Class>() else {
            return self.store(Some(Thing::Entity(name)), "@class", Some(class.clone().into()), input);
        };
        let kinds: Vec<Kind> = Kind::VARIANTS.iter().copied().filter(|kind| kind.is(class)).collect();
        let (vehicle, kind) = (input.world.vehicles.iter_mut().find(|it| it.id.0 == name), self.among(&kinds));
        vehicle.zip(kind).into_iter().for_each(|(vehicle, &kind)| vehicle.kind = kind);
    }
}

fn set_config(config: &mut Config, path: &[String], entry: Config) {
    let Some((name, rest)) = path.split_first() else { return *config = entry };
    if let Config::Property(_) = config {
        *config = Config::default();
    }
    let Config::Class(entries) = config else { return };
    let at = entries.iter().position(|(key, _)| key.eq_ignore_ascii_case(name)).unwrap_or_else(|| {
        entries.push((name.into(), Config::default()));
        entries.len() - 1
    });
    set_config(&mut entries[at].1, rest, entry);
}
