//! Makes fresh inputs and values, from what the scripts say of them.

use smol_str::StrExt;
use strum::VariantArray;

use super::{Input, InputHints};
use crate::search::index::{DEPTH_MAX, Shape, sort_of};
use crate::search::{Choices, themed};
use crate::wasp::model::{Call, Function};
use crate::wasp::scripts::Sort;
use crate::wasp::world::{
    Camp, CampId, Group, GroupId, Kind, Pos, Preset, Side, Town, TownId, Unit, UnitId, Value, Vars, Vehicle, VehicleId,
    WorldSpec,
};

/// Long enough into a match for a stamp to be old.
const START_S: f32 = 1200.0;
const BRIEF_WATCH_S: f32 = 1.5;

pub struct InputGenerator<'a> {
    pub hints: &'a InputHints<'a>,
    pub choices: Choices<'a>,
}

impl InputGenerator<'_> {
    /// A modelled function starts from the themed generator, which knows its edges.
    pub fn fresh(&mut self) -> Input {
        let hints = self.hints;
        let is_modelled = hints.call.function != Function::Other;
        let example = (is_modelled || !hints.is_players_only() && self.choices.one_in(4))
            .then(|| themed::example(hints.call.function, &mut self.choices))
            .flatten();
        let (world, call) =
            example.unwrap_or_else(|| (WorldSpec { time: START_S, ..WorldSpec::default() }, hints.call.clone()));
        let mut input = Input::new(world, Call { locals: Vars::default(), meanwhile: Vec::new(), ..call });
        if input.call.function == Function::GroupsGC && self.choices.one_in(2) {
            input.call.args = self.choices.pick([1.0, 2.0]).into();
        }
        if !is_modelled && input.size() == 0 {
            self.maybe_enter_match(&mut input);
        }
        if !hints.is_view && (!is_modelled || self.choices.one_in(4)) {
            input.call = Call { seed: self.choices.below(100) as u32, ..hints.call.clone() };
            input.call.args = if hints.arguments.is_blank() && self.choices.one_in(2) {
                Value::List(Vec::new())
            } else {
                self.value(&hints.arguments, &mut input, 0)
            };
        }
        self.maybe_open_dialog(&mut input);
        if self.choices.below(8) < hints.lobby_eighths && !input.is_in_match() {
            input.world.defaults = Preset::Lobby;
        }
        if !is_modelled {
            // Menus and displays are redrawn many times a second.
            let is_brief = input.is_on_players_machine() && hints.can_wait && !self.choices.one_in(4);
            input.call.watch = if is_brief { Some(BRIEF_WATCH_S) } else { self.watch() };
        }
        for _ in 0..self.choices.pick([0, 1, 2, 4]) {
            self.retune(&mut input);
        }
        input
    }

    pub fn watch(&mut self) -> Option<f32> {
        let seconds = [Some(BRIEF_WATCH_S), None, None, Some(70.0), Some(70.0), Some(70.0), Some(400.0), Some(2000.0)];
        self.choices.pick(seconds).filter(|_| self.hints.can_wait)
    }

    /// Unsets or changes one of the constants that the search is about.
    pub fn retune(&mut self, input: &mut Input) {
        let hints = self.hints;
        let Some((name, own)) = self.choices.among(&hints.focus).and_then(|name| Some((name, hints.constant(name)?)))
        else {
            return;
        };
        let value = if self.choices.one_in(3) { Value::Nil } else { self.variable(name, own, input) };
        if hints.allows(name, &value) {
            input.world.vars.set(name, value);
        }
    }

    pub fn value(&mut self, shape: &Shape, input: &mut Input, depth: usize) -> Value {
        if shape.passed.has_nil && self.choices.one_in(4) {
            return Value::Nil;
        }
        let Some(sort) = self.choices.weighted(shape.likely().into_iter()) else {
            let sort = self.choices.pick([
                Sort::Number,
                Sort::Number,
                Sort::Bool,
                Sort::Text,
                Sort::Object,
                Sort::Side,
                Sort::Array,
            ]);
            return self.of_sort(sort, input);
        };
        let sample = self.choices.among(&shape.samples).filter(|&sample| sort_of(sample, &input.world) == Some(sort));
        match sample {
            Some(sample) if self.choices.one_in(2) => sample.clone(),
            _ if sort == Sort::Array && depth < DEPTH_MAX => self.list(shape, input, depth + 1),
            _ => self.of_sort(sort, input),
        }
    }

    fn list(&mut self, shape: &Shape, input: &mut Input, depth: usize) -> Value {
        let length = match shape.items.len() {
            0 => self.choices.pick([0, 1, 1, 2, 2, 3]),
            fixed if shape.is_counted && self.choices.one_in(3) => 1 + self.choices.below(fixed),
            fixed => fixed,
        };
        // Elements of which nothing is known are at least alike.
        let unknown = Shape::of(self.choices.pick([Sort::Number, Sort::Number, Sort::Text, Sort::Object]), 1);
        let each = shape.each.as_deref().filter(|each| !each.is_blank());
        let shape_at = |at: usize| shape.items.get(at).filter(|item| !item.is_blank() || each.is_none()).or(each);
        Value::list((0..length).map(|at| self.value(shape_at(at).unwrap_or(&unknown), input, depth)))
    }

    pub fn number(&mut self) -> f32 {
        let literal = self.choices.among(&self.hints.numbers).copied().unwrap_or(1000.0);
        match self.choices.below(8) {
            0 | 1 => literal,
            2 => literal + self.choices.pick([1.0, -1.0]),
            3 => self.choices.pick([-1.0, 0.5, 1000.0, 20_000.0, -100.0]),
            _ => self.choices.pick([0.0, 0.0, 1.0, 1.0, 2.0, 3.0, 10.0, 100.0]),
        }
    }

    /// On something, or at a distance from it that the scripts mention.
    pub fn position(&mut self, input: &mut Input) -> Pos {
        let anchor = self.choices.among(&input.places()).map_or(Pos::default(), |pos| **pos);
        let distance = self.number() * self.choices.pick([1.0, 1.0, -1.0]);
        match self.choices.below(6) {
            0 | 1 => anchor,
            2 => Pos::flat(anchor.x, anchor.y + distance),
            3 => Pos { x: self.number(), y: self.number(), z: self.number() },
            _ => Pos::flat(anchor.x + distance, anchor.y),
        }
    }

    pub fn side(&mut self) -> Side {
        self.choices.pick([
            Side::West,
            Side::West,
            Side::West,
            Side::East,
            Side::East,
            Side::Resistance,
            Side::Resistance,
            Side::Civilian,
        ])
    }

    pub fn of_sort(&mut self, sort: Sort, input: &mut Input) -> Value {
        match sort {
            Sort::Number => self.number().into(),
            Sort::Bool => self.choices.one_in(2).into(),
            Sort::Text if !self.hints.keys().is_empty() && self.choices.one_in(5) => {
                self.choices.among(self.hints.keys()).cloned().unwrap_or_default().into()
            }
            Sort::Text => match self.choices.among(&self.hints.texts) {
                Some(text) if !self.choices.one_in(3) => text.clone().into(),
                _ => self.choices.pick(["a", "a", ""]).into(),
            },
            Sort::Side => self.side().into(),
            Sort::Position => self.position(input).into(),
            Sort::Array => Value::list((0..self.choices.below(3)).map(|_| self.number())),
            Sort::Logic => self.choices.pick(Side::WARRING).logic().into(),
            Sort::Object => {
                let sort = self.choices.pick([Sort::Unit, Sort::Vehicle]);
                self.of_sort(sort, input)
            }
            _ if self.choices.one_in(16) => Value::Null,
            Sort::Group => self.group(input).into(),
            Sort::Unit => self.unit(input).into(),
            Sort::Vehicle => self.vehicle(input).into(),
            Sort::Town => self.town(input).into(),
            Sort::Camp => self.camp(input).into(),
        }
    }

    /// One of the first few, or else none, so that a new one is made.
    fn existing<'c, T>(&mut self, entities: &'c [T]) -> Option<&'c T> {
        entities
            .get(self.choices.below(entities.len().min(6) + 1))
            .filter(|_| entities.len() < 6 || !self.choices.one_in(6))
    }

    pub fn group(&mut self, input: &mut Input) -> GroupId {
        self.existing(&input.world.groups).map(|it| it.id).unwrap_or_else(|| {
            let group = Group::new(GroupId(input.unused_name("group")), self.side());
            let id = group.id;
            input.world.groups.push(group);
            for _ in 0..self.choices.pick([0, 1, 1, 2]) {
                self.add_unit(id, input);
            }
            id
        })
    }

    fn add_unit(&mut self, group: GroupId, input: &mut Input) -> UnitId {
        let unit = Unit::new(UnitId(input.unused_name("unit")), group, self.position(input));
        let id = unit.id;
        let player = self.choices.one_in(5);
        let alive = !self.choices.one_in(8);
        input.world.units.push(Unit { player, alive, ..unit });
        id
    }

    pub fn unit(&mut self, input: &mut Input) -> UnitId {
        self.existing(&input.world.units).map(|it| it.id).unwrap_or_else(|| {
            let group = self.group(input);
            self.add_unit(group, input)
        })
    }

    pub fn vehicle(&mut self, input: &mut Input) -> VehicleId {
        self.existing(&input.world.vehicles).map(|it| it.id).unwrap_or_else(|| {
            let kind = self.choices.among(Kind::VARIANTS).copied().unwrap_or_default();
            let vehicle = Vehicle::new(VehicleId(input.unused_name("vehicle")), kind, self.position(input));
            let id = vehicle.id;
            let alive = !self.choices.one_in(5);
            input.world.vehicles.push(Vehicle { alive, ..vehicle });
            id
        })
    }

    pub fn town(&mut self, input: &mut Input) -> TownId {
        self.existing(&input.world.towns).map(|it| it.id).unwrap_or_else(|| {
            let town = Town::new(TownId(input.unused_name("town")), self.position(input));
            let id = town.id;
            let owner = self.choices.pick(Side::WARRING).as_owner();
            input.world.towns.push(Town { owner, ..town });
            id
        })
    }

    pub fn camp(&mut self, input: &mut Input) -> CampId {
        self.existing(&input.world.camps).map(|it| it.id).unwrap_or_else(|| {
            let (town, pos) = (self.town(input), self.position(input));
            let camp = Camp::new(CampId(input.unused_name("camp")), town, pos);
            let id = camp.id;
            let owner = self.choices.pick(Side::WARRING).as_owner();
            input.world.camps.push(Camp { owner, ..camp });
            id
        })
    }

    /// A plain value of another type than `seen`.
    pub fn of_other_type(&mut self, seen: &Value, input: &mut Input) -> Value {
        let own = sort_of(seen, &input.world);
        let mut sorts = vec![Sort::Number, Sort::Text, Sort::Bool, Sort::Array, Sort::Object, Sort::Group, Sort::Side];
        sorts.retain(|&sort| Some(sort) != own);
        let sort = sorts[self.choices.below(sorts.len())];
        self.of_sort(sort, input)
    }

    /// A value for a variable that a run found to be `seen`.
    pub fn variable(&mut self, name: &str, seen: &Value, input: &mut Input) -> Value {
        match seen {
            _ if self.hints.tests_types && self.choices.one_in(10) => self.of_other_type(seen, input),
            Value::Bool(flag) if !self.choices.one_in(16) => (!flag).into(),
            &Value::Number(number) if !self.choices.one_in(16) => {
                let other = self.number();
                let now = input.world.time;
                let is_switch = number == 0.0 || number == 1.0;
                let flipped = if is_switch { 1.0 - number } else { 0.0 };
                self.choices
                    .pick([flipped, flipped, 1.0, number + 1.0, number - 1.0, number * 2.0, other, other, now - other])
                    .into()
            }
            Value::Text(_) if self.choices.one_in(2) => self.of_sort(Sort::Text, input),
            Value::List(items) if !items.is_empty() && self.choices.one_in(2) => {
                let mut changed = seen.clone();
                self.change_value(&mut changed, &Shape::like(seen, &input.world), input, 0);
                changed
            }
            Value::Null if name.starts_with('@') => self.of_sort(Sort::Object, input),
            _ => {
                let mut shape = self.hints.variable(&name.to_ascii_lowercase_smolstr(), &input.world);
                shape.merge_example(&Shape::like(seen, &input.world));
                self.value(&shape, input, 0)
            }
        }
    }
}
