//! Changes to an input that follow from what its run read and compared.

use smol_str::{SmolStr, StrExt};
use std::mem::discriminant;
use strum::VariantArray;

use super::generator::InputGenerator;
use super::{Hint, Input};
use crate::search::index::{Shape, hinted};
use crate::wasp::scripts::{Clue, DERIVED, Sort, Thing};
use crate::wasp::world::{Class, Config, Kind, Name, PLAYER, SideLogic, Value};

const LIST_LENGTH_MAX: f32 = 40.0;
const RECENT_READS: usize = 4;
const TYPE_NAMES: [&str; 8] = ["SCALAR", "STRING", "BOOL", "ARRAY", "OBJECT", "GROUP", "SIDE", "CODE"];

impl InputGenerator<'_> {
    /// Follows the hint with that index, of all that one run gave.
    pub fn follow(&mut self, hints: &[Hint], index: usize, input: &mut Input) {
        let earlier = &hints[..index];
        match &hints[index].clue {
            // A match has its own player, and its server has none.
            Clue::Read { name, .. } if name == PLAYER && input.is_in_match() => self.change_player(input),
            Clue::Read { holder, name, value } => {
                let new = match self.choices.below(8) {
                    0 if holder.is_none() || self.choices.one_in(4) => Some(Value::Nil),
                    0 | 1 if !value.is_nil() && self.choices.one_in(2) => None,
                    _ if name == PLAYER => Some(self.unit(input).into()),
                    _ => Some(self.variable(name, value, input)),
                };
                self.store(*holder, name, new, input);
            }
            Clue::Compared(left, right) if is_type_name(left) && is_type_name(right) => {
                self.change_type(earlier, input)
            }
            Clue::Compared(left, right) => {
                let (from, to) = if self.choices.one_in(3) { (right, left) } else { (left, right) };
                self.bring_together(from, to, earlier, input);
            }
            Clue::Local(name) => {
                let name = name.to_ascii_lowercase_smolstr();
                if self.hints.shared_locals.contains(&name) {
                    let value = self.value(&hinted(&name), input, 0);
                    input.call.locals.set(&name, value);
                }
            }
            Clue::Config(path, sort) => {
                let entry = sort.map_or_else(Config::default, |sort| match sort {
                    Sort::Array => Config::Property(Value::list(
                        (0..self.choices.below(3)).map(|_| self.of_sort(Sort::Text, input)),
                    )),
                    sort => Config::Property(self.of_sort(sort, input)),
                });
                set_config(&mut input.world.config, path, entry);
            }
            Clue::KindOf(name, class) => self.make_kind_of(*name, class, input),
            Clue::Random => {
                let rolls =
                    (0..self.choices.pick([1, 2, 2, 4])).map(|_| self.choices.pick([0.0, 0.5, 0.999_999, 0.999_999]));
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
            ("camps", _, Some(town), _) if self.choices.one_in(3) => town.camps_listed ^= true,
            ("camps", _, Some(_), _) => _ = self.camp(input),
            ("wfbe_camp_bunker", _, _, Some(camp)) => camp.bunker = self.bunker(),
            ("name", _, Some(_), _) | ("town" | "wfbe_flag", _, _, Some(_)) => {}
            ("towns", None, ..) => _ = self.town(input),
            (_, None, ..) if DERIVED.iter().any(|it| it.eq_ignore_ascii_case(&name)) => {
                input.world.sides.entry(self.choices.pick(crate::wasp::world::Side::WARRING)).or_default();
            }
            (_, None, ..) if value.as_ref().is_some_and(|value| !self.hints.allows(&name, value)) => {}
            // A replay cannot write other names.
            _ if name.is_empty() || name.trim() != name => {}
            (_, None, ..) if self.may_be_overwritten(&name) && !self.choices.one_in(3) => {
                self.set_meanwhile(&name, value.unwrap_or_default(), input)
            }
            _ => match (input.vars_mut(holder), value) {
                (Some(vars), Some(value)) => vars.set(&name, value),
                (Some(vars), None) => vars.unset(&name),
                (None, _) => {}
            },
        }
    }

    fn may_be_overwritten(&self, global: &str) -> bool {
        let is_assigned = self.hints.habitat.as_ref().is_some_and(|habitat| habitat.assigns(global));
        is_assigned && self.hints.can_wait && self.hints.pins.stored(global).is_none()
    }

    /// A script has tested a type. Gives another type to a variable that it has just read, or to an argument.
    fn change_type(&mut self, earlier: &[Hint], input: &mut Input) {
        let skipped = self.choices.pick([0, 0, 0, 1, 2]);
        if let Some((holder, name, value)) = reads(earlier).nth(skipped).filter(|_| self.choices.one_in(2)) {
            let other = self.of_other_type(value, input);
            return self.store(holder, name, Some(other), input);
        }
        if !self.hints.has_free_arguments(&input.call) {
            return;
        }
        let mut args = std::mem::take(&mut input.call.args);
        let mut part = &mut args;
        while part.as_list().is_some_and(|items| !items.is_empty()) && !self.choices.one_in(4) {
            let Value::List(items) = part else { return };
            let at = self.choices.below(items.len());
            part = &mut items[at];
        }
        *part = self.of_other_type(part, input);
        input.call.args = args;
    }

    /// Guesses which part of the input one operand stems from, and moves it to the other or just beside that.
    fn bring_together(&mut self, from: &Value, to: &Value, earlier: &[Hint], input: &mut Input) {
        let gap =
            from.as_number().zip(to.as_number()).map(|(from, to)| to - from + self.choices.pick([0.0, 0.0, 1.0, -1.0]));
        let moved = |value: &Value, sign: f32| match (value.as_number(), gap) {
            (Some(number), Some(gap)) => Value::from(number + sign * gap),
            _ => to.clone(),
        };
        if self.choices.one_in(3) && self.resize_counted_list(from, &moved(from, 1.0), earlier, input) {
            return;
        }
        let reads = reads(earlier);
        let sign = self.choices.pick([1.0, -1.0]);
        let skipped = self.choices.pick([0, 0, 0, 1, 1, 2, 3]);
        let way = self.choices.below(8);
        let same = reads.clone().filter(|(_, _, value)| *value == from).nth(skipped / 2).filter(|_| way < 3);
        let mut numbers =
            reads.filter(|(_, _, value)| gap.is_some() && (value.as_number().is_some() || value.is_nil()));
        let read = same.map(|read| (read, 1.0)).or_else(|| Some((numbers.nth(skipped).filter(|_| way < 4)?, sign)));
        if let Some(((holder, name, value), sign)) = read {
            return self.store(holder, name, Some(moved(value, sign)), input);
        }
        match (way, gap) {
            (4, Some(gap)) if gap >= 1.0 && gap.fract() == 0.0 => self.multiply(gap as usize, input),
            (5, Some(gap)) if self.choices.one_in(2) => {
                if let Some(pos) = self.choices.among_mut(&mut input.places()) {
                    pos.x += sign * gap;
                }
            }
            (5, Some(gap)) if self.choices.one_in(4) => input.world.time = (input.world.time + gap).max(0.0),
            _ => {
                let mut leaves = input.leaves();
                let is_exact =
                    way != 7 && discriminant(from) == discriminant(to) && leaves.iter().any(|leaf| *leaf == from);
                leaves
                    .retain(|leaf| if is_exact { *leaf == from } else { gap.is_some() && leaf.as_number().is_some() });
                if let Some(leaf) = self.choices.among_mut(&mut leaves) {
                    **leaf = moved(leaf, if is_exact { 1.0 } else { sign });
                }
            }
        }
    }

    /// Takes `from` for the length of a list that was just read or passed. Says whether there is such a list.
    fn resize_counted_list(&mut self, from: &Value, to: &Value, earlier: &[Hint], input: &mut Input) -> bool {
        let Some(length) = to.as_number().filter(|length| (0.0..=LIST_LENGTH_MAX).contains(length)) else {
            return false;
        };
        let is_counted =
            |value: &Value| value.as_list().is_some_and(|items| from.as_number() == Some(items.len() as f32));
        if let Some((holder, name, value)) = reads(earlier).take(RECENT_READS).find(|(.., value)| is_counted(value)) {
            let shape = self.hints.variable(&name.to_ascii_lowercase_smolstr(), &input.world);
            let resized = self.resized(value, length as usize, &shape, input);
            self.store(holder, name, Some(resized), input);
            return true;
        }
        let is_passed = self.hints.has_free_arguments(&input.call) && is_counted(&input.call.args);
        if is_passed {
            input.call.args = self.resized(&input.call.args.clone(), length as usize, &self.hints.arguments, input);
        }
        is_passed
    }

    fn resized(&mut self, list: &Value, length: usize, shape: &Shape, input: &mut Input) -> Value {
        let mut items: Vec<Value> = list.as_list().unwrap_or_default().iter().take(length).cloned().collect();
        let number = Shape::of(Sort::Number, 1);
        for at in items.len()..length {
            let own = shape.items.get(at).filter(|item| !item.is_blank()).or(shape.each.as_deref());
            items.push(self.value(own.unwrap_or(&number), input, 1));
        }
        Value::List(items)
    }

    fn make_kind_of(&mut self, name: Name, class: &SmolStr, input: &mut Input) {
        let Ok(class) = class.parse::<Class>() else {
            return self.store(Some(Thing::Entity(name)), "@class", Some(class.clone().into()), input);
        };
        let kinds: Vec<Kind> = Kind::VARIANTS.iter().copied().filter(|kind| kind.is(class)).collect();
        let vehicle = input.world.vehicles.iter_mut().find(|it| it.id.0 == name);
        if let Some((vehicle, &kind)) = vehicle.zip(self.choices.among(&kinds)) {
            vehicle.kind = kind;
        }
    }
}

/// The variables that were read, the latest first.
fn reads(hints: &[Hint]) -> impl Iterator<Item = (Option<Thing>, &SmolStr, &Value)> + Clone {
    hints.iter().rev().filter_map(|hint| match &hint.clue {
        Clue::Read { holder, name, value } => Some((*holder, name, value)),
        _ => None,
    })
}

fn is_type_name(value: &Value) -> bool {
    value.as_text().is_some_and(|text| TYPE_NAMES.iter().any(|name| name.eq_ignore_ascii_case(text)))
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
