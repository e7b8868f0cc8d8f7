//! One input of a search: a world and a call in it.

use crate::log::Event;
use crate::search::{Scenario, shrink_within};
use crate::wasp::model::Call;
use crate::wasp::scripts::{Thing, is_in_match};
use crate::wasp::world::{Assumptions, Name, PLAYER, Pos, Side, Value, Vars, WorldSpec};

#[derive(Clone, Debug)]
pub struct Input {
    pub world: WorldSpec,
    /// Made first, so that the function finds the state that it left itself.
    pub earlier_calls: Vec<Call>,
    pub call: Call,
}

fn add_leaves<'a>(value: &'a mut Value, leaves: &mut Vec<&'a mut Value>) {
    match value {
        Value::List(items) => items.iter_mut().for_each(|item| add_leaves(item, leaves)),
        leaf => leaves.push(leaf),
    }
}

impl Input {
    pub fn new(world: WorldSpec, call: Call) -> Input {
        Input { world, earlier_calls: Vec::new(), call }
    }

    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        self.earlier_calls.iter().chain([&self.call])
    }

    pub fn is_in_match(&self) -> bool {
        is_in_match(&self.world.vars)
    }

    /// One that has booted in a match.
    pub fn is_on_players_machine(&self) -> bool {
        self.is_in_match() && self.world.vars.get(PLAYER).and_then(Value::as_name).is_some()
    }

    pub fn scenario(&self, engine: Assumptions) -> Scenario {
        Scenario { engine, world: self.world.clone(), steps: self.calls().cloned().map(Event::Ask).collect() }
    }

    pub fn from_scenario(scenario: &Scenario) -> Option<Input> {
        let call_of = |step: &Event| if let Event::Ask(call) = step { Some(call.clone()) } else { None };
        let mut earlier_calls: Vec<Call> = scenario.steps.iter().map(call_of).collect::<Option<_>>()?;
        let call = earlier_calls.pop()?;
        Some(Input { world: scenario.world.clone(), earlier_calls, call })
    }

    /// The smallest input found of which `holds` is still true.
    pub fn shrunk(&self, holds: &mut dyn FnMut(&Input) -> bool) -> Input {
        const ATTEMPTS_MAX: usize = 2_500;
        // Settings mislead a reader most, so they go before the attempts can run out.
        let mut start = self.clone();
        for (name, _) in self.world.vars.iter() {
            let mut plainer = start.clone();
            plainer.world.vars.unset(name);
            if holds(&plainer) {
                start = plainer;
            }
        }
        let mut still_holds =
            |scenario: &Scenario| Input::from_scenario(scenario).is_some_and(|it| it.is_replayable() && holds(&it));
        let smallest = shrink_within(&start.scenario(Assumptions::default()), &mut still_holds, ATTEMPTS_MAX);
        Input::from_scenario(&smallest).unwrap_or(start)
    }

    /// A replay refuses an id that nothing has.
    pub fn is_replayable(&self) -> bool {
        let Ok(world) = self.world.build() else { return false };
        let mut mentioned = Vec::new();
        for call in self.calls() {
            call.mentions(&mut mentioned);
        }
        for (_, value) in self.variables().flat_map(Vars::iter) {
            value.mentions(&mut mentioned);
        }
        mentioned.into_iter().all(|name| world.has_name(name) || Side::of_logic(name).is_some())
    }

    /// A replay cannot write any other number.
    pub(super) fn is_finite(&mut self) -> bool {
        self.places().iter().all(|pos| (pos.x + pos.y + pos.z).is_finite())
            && self.leaves().iter().all(|leaf| leaf.as_number().is_none_or(f32::is_finite))
    }

    pub fn size(&self) -> usize {
        let WorldSpec { towns, camps, groups, units, vehicles, vars, .. } = &self.world;
        towns.len() + camps.len() + groups.len() + units.len() + vehicles.len() + vars.iter().count()
    }

    /// The variables of the mission, of each entity and of each logic.
    pub fn variables(&self) -> impl Iterator<Item = &Vars> {
        let world = &self.world;
        (world.towns.iter().map(|it| &it.vars))
            .chain(world.camps.iter().map(|it| &it.vars))
            .chain(world.groups.iter().map(|it| &it.vars))
            .chain(world.units.iter().map(|it| &it.vars))
            .chain(world.vehicles.iter().map(|it| &it.vars))
            .chain(world.sides.values().map(|it| &it.vars))
            .chain([&world.vars])
    }

    pub(super) fn vars_mut(&mut self, holder: Option<Thing>) -> Option<&mut Vars> {
        let world = &mut self.world;
        match holder {
            None => Some(&mut world.vars),
            Some(Thing::Logic(side)) => Some(&mut world.sides.entry(side).or_default().vars),
            Some(Thing::Bunker(_)) => None,
            Some(Thing::Entity(name)) => entity_vars(world).find(|(id, _)| *id == name).map(|(_, vars)| vars),
        }
    }

    /// Every value in the arguments and the variables that is no list.
    pub(super) fn leaves(&mut self) -> Vec<&mut Value> {
        let mut leaves = Vec::new();
        add_leaves(&mut self.call.args, &mut leaves);
        for call in &mut self.earlier_calls {
            add_leaves(&mut call.args, &mut leaves);
        }
        let WorldSpec { vars, towns, camps, groups, units, vehicles, sides, .. } = &mut self.world;
        let all = (towns.iter_mut().map(|it| &mut it.vars))
            .chain(camps.iter_mut().map(|it| &mut it.vars))
            .chain(groups.iter_mut().take(8).map(|it| &mut it.vars))
            .chain(units.iter_mut().take(8).map(|it| &mut it.vars))
            .chain(vehicles.iter_mut().map(|it| &mut it.vars))
            .chain(sides.values_mut().map(|it| &mut it.vars))
            .chain([vars, &mut self.call.locals]);
        for value in all.flat_map(Vars::values_mut) {
            add_leaves(value, &mut leaves);
        }
        leaves
    }

    pub(super) fn places(&mut self) -> Vec<&mut Pos> {
        let WorldSpec { towns, camps, units, vehicles, .. } = &mut self.world;
        (towns.iter_mut().map(|it| &mut it.pos))
            .chain(camps.iter_mut().map(|it| &mut it.pos))
            .chain(units.iter_mut().map(|it| &mut it.pos))
            .chain(vehicles.iter_mut().map(|it| &mut it.pos))
            .collect()
    }

    /// Adds the other's entities under new ids, and those of its variables that this one lacks. With `other_leads`,
    /// the other's call, clock and headquarters prevail.
    pub(super) fn absorb(&mut self, other: &Input, other_leads: bool) {
        const SIZE_MAX: usize = 60;
        if self.size() + other.size() > SIZE_MAX {
            return;
        }
        let mut other = other.clone();
        let mut taken: Vec<Name> = entity_vars(&mut self.world).map(|(id, _)| id).collect();
        let mut renamed = foldhash::HashMap::default();
        for (old, _) in entity_vars(&mut other.world) {
            let stem = old.as_str().trim_end_matches(|c: char| c.is_ascii_digit());
            taken.extend((1..).map(|number| Name::numbered(stem, number)).find(|name| !taken.contains(name)));
            renamed.insert(old, taken[taken.len() - 1]);
        }
        other.rename(&|name| *name = renamed.get(name).copied().unwrap_or(*name));
        if other_leads {
            std::mem::swap(self, &mut other);
        }
        let own = &mut self.world;
        let added = other.world;
        own.towns.extend(added.towns);
        own.camps.extend(added.camps);
        own.groups.extend(added.groups);
        own.units.extend(added.units);
        own.vehicles.extend(added.vehicles);
        for (side, logic) in added.sides {
            own.sides.entry(side).or_insert(logic);
        }
        let prevailing = std::mem::replace(&mut own.vars, added.vars);
        own.vars.overlay(&prevailing);
    }

    fn rename(&mut self, rename: &dyn Fn(&mut Name)) {
        for leaf in self.leaves() {
            if let Value::Ref(name) = leaf {
                rename(name);
            }
        }
        let world = &mut self.world;
        world.towns.iter_mut().for_each(|town| rename(&mut town.id.0));
        world.camps.iter_mut().flat_map(|camp| [&mut camp.id.0, &mut camp.town.0]).for_each(rename);
        world.groups.iter_mut().for_each(|group| rename(&mut group.id.0));
        world.vehicles.iter_mut().for_each(|vehicle| rename(&mut vehicle.id.0));
        for unit in &mut world.units {
            [&mut unit.id.0, &mut unit.group.0]
                .into_iter()
                .chain(unit.vehicle.as_mut().map(|it| &mut it.0))
                .for_each(rename);
        }
        for logic in world.sides.values_mut() {
            logic.hq.iter_mut().chain(&mut logic.structures).for_each(|vehicle| rename(&mut vehicle.0));
            logic.teams.iter_mut().flatten().chain(&mut logic.commander).for_each(|group| rename(&mut group.0));
        }
    }

    pub(super) fn unused_name(&mut self, stem: &str) -> Name {
        let taken: foldhash::HashSet<Name> = entity_vars(&mut self.world).map(|(id, _)| id).collect();
        (1..).map(|number| Name::numbered(stem, number)).find(|name| !taken.contains(name)).unwrap_or(Name::cut(stem))
    }
}

fn entity_vars(world: &mut WorldSpec) -> impl Iterator<Item = (Name, &mut Vars)> {
    (world.towns.iter_mut().map(|it| (it.id.0, &mut it.vars)))
        .chain(world.camps.iter_mut().map(|it| (it.id.0, &mut it.vars)))
        .chain(world.groups.iter_mut().map(|it| (it.id.0, &mut it.vars)))
        .chain(world.units.iter_mut().map(|it| (it.id.0, &mut it.vars)))
        .chain(world.vehicles.iter_mut().map(|it| (it.id.0, &mut it.vars)))
}
