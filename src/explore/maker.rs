//! Makes fresh inputs and values, from what the scripts say of them.

use smol_str::{SmolStr, StrExt};
use std::collections::BTreeSet;
use std::mem::discriminant;
use strum::VariantArray;

use super::inference::hinted;
use super::shape::{BROKEN, DEPTH_MAX, RARE, RETUNED, Shape, sort_of};
use super::{Input, RoutineId, Settings, Survey};
use crate::hunt::{self, Reach};
use crate::mission::scripts::Runtime;
use crate::model::{Call, Function};
use crate::sqf::{Role, Sort};
use crate::world::{
    Camp, CampId, Group, GroupId, Kind, Pos, Rng, Side, Town, TownId, Unit, UnitId, Value, Vars, Vehicle, VehicleId,
    WorldSpec,
};

const LITERALS_MAX: usize = 400;
/// Long enough into a match for a stamp to be old.
const START_S: f32 = 1200.0;

/// What the missions say about one function and its surroundings.
#[derive(Clone)]
pub struct Lore<'a> {
    /// The call, without its arguments.
    call: Call,
    /// The call is a model's view of a larger script, so its arguments are not the script's.
    pub(super) is_view: bool,
    /// It can sleep, or start something that does.
    pub(super) can_wait: bool,
    /// Constants that are changed more often than the runs' clues alone would have it.
    focus: Vec<SmolStr>,
    pub(super) arguments: Shape,
    surveys: Vec<&'a Survey>,
    pub(super) numbers: Vec<f32>,
    pub(super) texts: Vec<SmolStr>,
    /// The function's locals that a caller has too, and that dynamic scope can therefore share.
    pub(super) shared_locals: BTreeSet<SmolStr>,
    pub pins: &'a Vars,
}

impl<'a> Lore<'a> {
    /// `name` is what the call says, and `versions` the routine that answers it in each mission.
    pub fn new(name: &str, versions: &[(&'a Survey, RoutineId)], settings: &'a Settings) -> Lore<'a> {
        let (survey, id) = versions[versions.len() - 1];
        let mut lore = Lore {
            call: Call::named(name, Value::Nil),
            is_view: Runtime::host_file(Function::named(name)).is_some(),
            can_wait: false,
            focus: Vec::new(),
            arguments: Shape::default(),
            surveys: versions.iter().rev().map(|&(survey, _)| survey).collect(),
            numbers: Vec::new(),
            texts: Vec::new(),
            shared_locals: BTreeSet::new(),
            pins: &settings.pins,
        };
        if lore.call.function.is_model_only() {
            lore.call = Call::named(&survey[id].file, Value::Nil);
        }
        for &(survey, id) in versions {
            lore.arguments.merge(&survey[id].arguments, 0);
            survey.closure(id).into_iter().take(8).flat_map(|id| &survey[id].tokens).for_each(|token| {
                match token.role {
                    Role::Number => add_once(&mut lore.numbers, token.text.parse().unwrap_or(0.0)),
                    Role::Text if token.text.len() < 48 && !token.text.starts_with('_') => {
                        add_once(&mut lore.texts, token.text.clone())
                    }
                    Role::Other => lore.can_wait |= ["sleep", "uisleep", "waituntil"].contains(&token.text.as_str()),
                    _ => {}
                }
            });
        }
        let locals: BTreeSet<&str> =
            survey[id].tokens.iter().filter_map(|it| it.name()).filter(|it| it.starts_with('_')).collect();
        let is_shared = |name: &&str| {
            !["_this", "_x", "_foreachindex"].contains(name)
                && versions.iter().all(|&(survey, id)| survey[id].mentions(name))
                && survey.callers(id).take(20).any(|caller| caller.mentions(name))
        };
        lore.shared_locals = locals.into_iter().filter(is_shared).map(SmolStr::new).collect();
        if let Some((_, stated)) = settings.arguments.iter().find(|(name, _)| survey.look_up(name) == Some(id)) {
            lore.arguments = stated.clone();
        }
        lore
    }

    fn constant(&self, name: &str) -> Option<&Value> {
        self.surveys.iter().find_map(|survey| survey.constants.get(name))
    }

    fn has_heard_of(&self, name: &str) -> bool {
        self.constant(name).is_some() || self.surveys.iter().any(|survey| survey.variables.contains_key(name))
    }

    /// The name is in lower case.
    pub(super) fn variable(&self, name: &str, world: &WorldSpec) -> Shape {
        let mut shape = self.surveys.iter().find_map(|survey| survey.variables.get(name)).cloned().unwrap_or_default();
        if let Some(value) = self.constant(name) {
            shape.merge_example(&Shape::like(value, world));
        }
        if shape.is_blank() { hinted(name) } else { shape }
    }

    /// How far the input is from anything that the scripts lead one to expect. 0 is plausible.
    pub fn oddity(&self, input: &Input) -> u32 {
        let (world, call) = (&input.world, &input.call);
        let of_variable = |(name, value): (&SmolStr, &Value)| match value {
            _ if self.pins.stored(name).is_some() || name.starts_with('@') => 0,
            _ => match self.variable(name, world) {
                shape if shape.is_blank() || !self.has_heard_of(name) => RARE.max(shape.oddity(value, world)),
                shape => shape.oddity(value, world) + RETUNED * u32::from(self.constant(name).is_some()),
            },
        };
        let of_arguments = if self.is_view { 0 } else { self.arguments.oddity(&call.args, world) };
        let of_state = match hunt::reach_of(&input.scenario(Default::default())).0 {
            Reach::Live => 0,
            Reach::StartUp => RETUNED,
            Reach::Injected => BROKEN,
        };
        of_arguments + input.variables().flat_map(Vars::iter).map(of_variable).sum::<u32>() + of_state
    }

    /// Takes those of the names, in lower case, that are constants.
    pub fn focus_on(&mut self, names: impl IntoIterator<Item = SmolStr>) {
        self.focus = names.into_iter().filter(|name| self.constant(name).is_some()).collect();
    }

    /// A constant of the mission may take another value or none, but no other type.
    pub(super) fn allows(&self, name: &str, value: &Value) -> bool {
        let is_logic = Runtime::is_logic(name);
        value.is_nil()
            || !is_logic
                && self.constant(name).is_none_or(|own| discriminant(own) == discriminant(value) || *own == Value::Null)
    }

    pub fn keeps_pins(&self, input: &Input) -> bool {
        self.pins.iter().all(|(name, value)| input.world.vars.stored(name) == Some(value))
    }
}

fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if list.len() < LITERALS_MAX && !list.contains(&item) {
        list.push(item);
    }
}

pub struct Maker<'a> {
    pub lore: &'a Lore<'a>,
    pub rng: Rng,
}

impl Maker<'_> {
    pub fn one_in(&mut self, times: usize) -> bool {
        self.rng.below(times) == 0
    }

    pub fn pick<T: Clone, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.rng.below(N)].clone()
    }

    pub fn among<'c, T>(&mut self, choices: &'c [T]) -> Option<&'c T> {
        choices.get(self.rng.below(choices.len()))
    }

    pub fn among_mut<'c, T>(&mut self, choices: &'c mut [T]) -> Option<&'c mut T> {
        choices.get_mut(self.rng.below(choices.len()))
    }

    /// A modelled function starts from the hunt's own generators, which know its edges.
    pub fn fresh(&mut self) -> Input {
        let lore = self.lore;
        let is_modelled = lore.call.function != Function::Other;
        let example =
            (is_modelled || self.one_in(4)).then(|| hunt::example(lore.call.function, &mut self.rng)).flatten();
        let (world, call) =
            example.unwrap_or_else(|| (WorldSpec { time: START_S, ..WorldSpec::default() }, lore.call.clone()));
        let mut input = Input { world, call: Call { locals: Vars::default(), meanwhile: Vec::new(), ..call } };
        if input.call.function == Function::GroupsGC && self.one_in(2) {
            input.call.args = self.pick([1.0, 2.0]).into();
        }
        if !lore.is_view && (!is_modelled || self.one_in(4)) {
            input.call = Call { seed: self.rng.below(100) as u32, ..lore.call.clone() };
            input.call.args = if lore.arguments.is_blank() && self.one_in(2) {
                Value::List(Vec::new())
            } else {
                self.value(&lore.arguments, &mut input, 0)
            };
        }
        if !is_modelled {
            input.call.watch = self.watch();
        }
        (0..self.pick([0, 1, 2, 4])).for_each(|_| self.retune(&mut input));
        input
    }

    pub fn watch(&mut self) -> Option<f32> {
        self.pick([None, Some(70.0), Some(70.0), Some(400.0), Some(2000.0)]).filter(|_| self.lore.can_wait)
    }

    /// Unsets or changes one of the constants that the search is about.
    pub fn retune(&mut self, input: &mut Input) {
        let lore = self.lore;
        let Some((name, own)) = self.among(&lore.focus).and_then(|name| Some((name, lore.constant(name)?))) else {
            return;
        };
        let value = if self.one_in(3) { Value::Nil } else { self.variable(name, own, input) };
        if lore.allows(name, &value) {
            input.world.vars.set(name, value);
        }
    }

    pub fn value(&mut self, shape: &Shape, input: &mut Input, depth: usize) -> Value {
        let likely = shape.likely();
        let mut ticket = self.rng.below(likely.iter().map(|&(_, votes)| votes).sum());
        let is_drawn =
            |&&(_, votes): &&(Sort, usize)| ticket.checked_sub(votes).inspect(|&rest| ticket = rest).is_none();
        let Some(&(sort, _)) = likely.iter().find(is_drawn) else {
            let sort =
                self.pick([Sort::Number, Sort::Number, Sort::Bool, Sort::Text, Sort::Object, Sort::Side, Sort::Array]);
            return self.of_sort(sort, input);
        };
        let sample = self.among(&shape.samples).filter(|&sample| sort_of(sample, &input.world) == Some(sort));
        match sample {
            Some(sample) if self.one_in(2) => sample.clone(),
            _ if sort == Sort::Array && depth < DEPTH_MAX => self.list(shape, input, depth + 1),
            _ => self.of_sort(sort, input),
        }
    }

    fn list(&mut self, shape: &Shape, input: &mut Input, depth: usize) -> Value {
        let length = match shape.items.len() {
            0 => self.pick([0, 1, 1, 2, 2, 3]),
            fixed if shape.is_counted && self.one_in(3) => 1 + self.rng.below(fixed),
            fixed => fixed,
        };
        // Elements of which nothing is known are at least alike.
        let unknown = Shape::of(self.pick([Sort::Number, Sort::Number, Sort::Text, Sort::Object]), 1);
        let each = shape.each.as_deref().filter(|each| !each.is_blank());
        let shape_at = |at: usize| shape.items.get(at).filter(|item| !item.is_blank() || each.is_none()).or(each);
        Value::list((0..length).map(|at| self.value(shape_at(at).unwrap_or(&unknown), input, depth)))
    }

    pub fn number(&mut self) -> f32 {
        let literal = self.among(&self.lore.numbers).copied().unwrap_or(1000.0);
        match self.rng.below(8) {
            0 | 1 => literal,
            2 => literal + self.pick([1.0, -1.0]),
            3 => self.pick([-1.0, 0.5, 1000.0, 20_000.0, -100.0]),
            _ => self.pick([0.0, 0.0, 1.0, 1.0, 2.0, 3.0, 10.0, 100.0]),
        }
    }

    /// On something, or at a distance from it that the scripts mention.
    pub fn position(&mut self, input: &mut Input) -> Pos {
        let anchor = self.among(&input.places()).map_or(Pos::default(), |pos| **pos);
        let distance = self.number() * self.pick([1.0, 1.0, -1.0]);
        match self.rng.below(6) {
            0 | 1 => anchor,
            2 => Pos::flat(anchor.x, anchor.y + distance),
            3 => Pos { x: self.number(), y: self.number(), z: self.number() },
            _ => Pos::flat(anchor.x + distance, anchor.y),
        }
    }

    pub fn side(&mut self) -> Side {
        self.pick([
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
            Sort::Bool => self.one_in(2).into(),
            Sort::Text => match self.among(&self.lore.texts) {
                Some(text) if !self.one_in(3) => text.clone().into(),
                _ => self.pick(["a", "a", ""]).into(),
            },
            Sort::Side => self.side().into(),
            Sort::Position => self.position(input).into(),
            Sort::Array => Value::list((0..self.rng.below(3)).map(|_| self.number())),
            Sort::Logic => self.pick(Side::WARRING).logic().into(),
            Sort::Object => {
                let sort = self.pick([Sort::Unit, Sort::Vehicle]);
                self.of_sort(sort, input)
            }
            _ if self.one_in(16) => Value::Null,
            Sort::Group => self.group(input).into(),
            Sort::Unit => self.unit(input).into(),
            Sort::Vehicle => self.vehicle(input).into(),
            Sort::Town => self.town(input).into(),
            Sort::Camp => self.camp(input).into(),
        }
    }

    /// One of the first few, or else none, so that a new one is made.
    fn existing<'c, T>(&mut self, entities: &'c [T]) -> Option<&'c T> {
        entities.get(self.rng.below(entities.len().min(6) + 1)).filter(|_| entities.len() < 6 || !self.one_in(6))
    }

    pub fn group(&mut self, input: &mut Input) -> GroupId {
        self.existing(&input.world.groups).map(|it| it.id).unwrap_or_else(|| {
            let group = Group::new(GroupId(input.unused_name("group")), self.side());
            let (id, members) = (group.id, self.pick([0, 1, 1, 2]));
            input.world.groups.push(group);
            (0..members).for_each(|_| _ = self.add_unit(id, input));
            id
        })
    }

    fn add_unit(&mut self, group: GroupId, input: &mut Input) -> UnitId {
        let unit = Unit::new(UnitId(input.unused_name("unit")), group, self.position(input));
        let (id, player, alive) = (unit.id, self.one_in(5), !self.one_in(8));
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
            let kind = self.among(Kind::VARIANTS).copied().unwrap_or_default();
            let vehicle = Vehicle::new(VehicleId(input.unused_name("vehicle")), kind, self.position(input));
            let (id, alive) = (vehicle.id, !self.one_in(5));
            input.world.vehicles.push(Vehicle { alive, ..vehicle });
            id
        })
    }

    pub fn town(&mut self, input: &mut Input) -> TownId {
        self.existing(&input.world.towns).map(|it| it.id).unwrap_or_else(|| {
            let town = Town::new(TownId(input.unused_name("town")), self.position(input));
            let (id, owner) = (town.id, self.pick(Side::WARRING).as_owner());
            input.world.towns.push(Town { owner, ..town });
            id
        })
    }

    pub fn camp(&mut self, input: &mut Input) -> CampId {
        self.existing(&input.world.camps).map(|it| it.id).unwrap_or_else(|| {
            let (town, pos) = (self.town(input), self.position(input));
            let camp = Camp::new(CampId(input.unused_name("camp")), town, pos);
            let (id, owner) = (camp.id, self.pick(Side::WARRING).as_owner());
            input.world.camps.push(Camp { owner, ..camp });
            id
        })
    }

    /// A value for a variable that a run found to be `seen`.
    pub fn variable(&mut self, name: &str, seen: &Value, input: &mut Input) -> Value {
        match seen {
            Value::Bool(flag) if !self.one_in(16) => (!flag).into(),
            &Value::Number(number) if !self.one_in(16) => {
                let (other, now) = (self.number(), input.world.time);
                let is_switch = number == 0.0 || number == 1.0;
                let flipped = if is_switch { 1.0 - number } else { 0.0 };
                self.pick([flipped, flipped, 1.0, number + 1.0, number - 1.0, number * 2.0, other, other, now - other])
                    .into()
            }
            Value::Text(_) if self.one_in(2) => self.of_sort(Sort::Text, input),
            Value::List(items) if !items.is_empty() && self.one_in(2) => {
                let mut changed = seen.clone();
                self.change_value(&mut changed, &Shape::like(seen, &input.world), input, 0);
                changed
            }
            Value::Null if name.starts_with('@') => self.of_sort(Sort::Object, input),
            _ => {
                let mut shape = self.lore.variable(&name.to_ascii_lowercase_smolstr(), &input.world);
                shape.merge_example(&Shape::like(seen, &input.world));
                self.value(&shape, input, 0)
            }
        }
    }
}
