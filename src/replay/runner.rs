//! One world, stepped through a scenario by one implementation.

use foldhash::HashSet;

use crate::log::Event;
use crate::wasp::model::{Call, Function, Implementation, Outcome, PASS_INTERVAL_S};
use crate::wasp::world::{
    Assumptions, Edit, NEW_GROUP_PREFIX, NEW_UNIT_PREFIX, NEW_VEHICLE_PREFIX, Name, Side, Vars, World, WorldSpec,
};

const WAIT_S_MAX: f32 = 24.0 * 3600.0;
/// A six-hour match with full sides makes under 20,000.
const IDS_MAX: usize = 500_000;

/// One call and what came of it.
pub struct CallResult {
    pub before: World,
    pub call: Call,
    pub outcome: Outcome,
}

#[derive(Clone)]
pub struct Runner {
    pub world: World,
    pub engine: Assumptions,
    next_pass: f32,
    /// A step may name what has been deleted since, but an id that never existed is a typing error.
    opening: World,
    added: HashSet<Name>,
}

impl Runner {
    pub fn new(spec: &WorldSpec, engine: Assumptions) -> Result<Runner, String> {
        let world = spec.build().map_err(|error| error.to_string())?;
        let next_pass = world.time + PASS_INTERVAL_S;
        let runner = Runner { opening: world.clone(), added: HashSet::default(), next_pass, world, engine };
        let mut mentioned = Vec::new();
        let towns = spec.towns.iter().map(|town| &town.vars);
        let camps = spec.camps.iter().filter(|camp| !camp.deleted).map(|camp| &camp.vars);
        let groups = spec.groups.iter().map(|group| &group.vars);
        let units = spec.units.iter().map(|unit| &unit.vars);
        let vehicles = spec.vehicles.iter().map(|vehicle| &vehicle.vars);
        let all_vars = towns.chain(camps).chain(groups).chain(units).chain(vehicles).chain([&spec.vars]);
        for (_, value) in all_vars.flat_map(Vars::iter) {
            value.mentions(&mut mentioned);
        }
        mentioned.sort_unstable();
        runner.check_declared(&mentioned)?;
        Ok(runner)
    }

    /// Plays a step. Events that are no steps do nothing.
    pub fn play(&mut self, event: &Event, actor: &dyn Implementation) -> Result<Option<CallResult>, String> {
        match event {
            Event::Edit(edit) => self.edit(edit).map(|()| None),
            Event::Wait(seconds) => self.wait(*seconds, actor),
            Event::Ask(call) => self.ask(call, actor).map(Some),
            _ => Ok(None),
        }
    }

    pub fn check_declared(&self, names: &[Name]) -> Result<(), String> {
        let is_made =
            |name: &str| [NEW_GROUP_PREFIX, NEW_UNIT_PREFIX, NEW_VEHICLE_PREFIX].iter().any(|it| name.starts_with(it));
        let is_known = |name: &&Name| {
            self.opening.has_name(**name)
                || self.added.contains(name)
                || is_made(name.as_str())
                || Side::of_logic(**name).is_some()
        };
        names.iter().find(|name| !is_known(name)).map_or(Ok(()), |name| Err(format!("nothing has the id \"{name}\"")))
    }

    fn edit(&mut self, edit: &Edit) -> Result<(), String> {
        if let Edit::Add(entities) = edit {
            self.added.extend(entities.names());
            if self.added.len() > IDS_MAX {
                return Err(format!("the match uses more than {IDS_MAX} ids"));
            }
        }
        let mut mentioned = Vec::new();
        edit.mentions(&mut mentioned);
        self.check_declared(&mentioned)?;
        self.world.apply(edit).map_err(|error| error.to_string())
    }

    fn ask(&mut self, call: &Call, actor: &dyn Implementation) -> Result<CallResult, String> {
        if let Some(name) = call.script.as_ref().filter(|_| !actor.runs_scripts()) {
            return Err(format!("{name:?} is no modelled function (see docs/functions.md); --with MISSION can run it"));
        }
        if !call.meanwhile.is_empty() || call.args.any(&mut |value| self.world.is_dangling(value)) {
            let mut mentioned = Vec::new();
            call.mentions(&mut mentioned);
            self.check_declared(&mentioned)?;
        }
        let started = self.world.time;
        let result = self.take_result(call.clone(), actor);
        if self.world.time != started {
            self.world.set_time(self.world.time).map_err(|error| error.to_string())?;
            self.next_pass = self.world.time + PASS_INTERVAL_S;
        }
        Ok(result)
    }

    /// The passes that fall into the wait are one call, so that a timer can run out in it.
    fn wait(&mut self, seconds: f32, actor: &dyn Implementation) -> Result<Option<CallResult>, String> {
        if !(0.0..=WAIT_S_MAX).contains(&seconds) {
            return Err(format!("a wait must be from 0 to {WAIT_S_MAX} seconds"));
        }
        let end = self.world.time + seconds;
        self.world.set_time(end).map_err(|error| error.to_string())?;
        if end < self.next_pass {
            return Ok(None);
        }
        let passes = 1 + ((end - self.next_pass) / PASS_INTERVAL_S) as usize;
        self.world.time = self.next_pass - PASS_INTERVAL_S;
        self.next_pass += passes as f32 * PASS_INTERVAL_S;
        let result = self.take_result(Call::new(Function::GroupsGC, passes), actor);
        self.world.time = end;
        Ok(Some(result))
    }

    fn take_result(&mut self, call: Call, actor: &dyn Implementation) -> CallResult {
        let outcome = actor.answer(&self.world, &call, self.engine);
        let after = if outcome.unknown.is_none() { &outcome.world } else { &self.world }.clone();
        CallResult { before: std::mem::replace(&mut self.world, after), call, outcome }
    }
}
