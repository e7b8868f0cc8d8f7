//! How each function is put to the mission's code, and how the answer is read from what that did.

use std::rc::Rc;

use super::runtime::Runtime;
use crate::sqf::{Block, Fault, Halt, Value};
use crate::wasp::model::{Call, Function, Outcome, PASS_INTERVAL_S, Query, WATCH_S, flags};
use crate::wasp::world::{self, Group, GroupId, Kind, Name, Owner, Setting, Side, TownId, Unit, UnitId, World};

/// A function that sleeps for longer than this has no answer.
const CALL_S_MAX: f32 = 3600.0;
/// The town loop naps between towns, and sleeps for longer than this between turns.
const NAP_S_MAX: f32 = 1.0;

type Locals<'a> = Vec<(&'a str, Value)>;

impl Runtime {
    pub(super) fn run(&mut self, world: &World, call: &Call, outcome: &mut Outcome) -> Result<(), Halt> {
        self.enter(world, call)?;
        let code = match &call.script {
            Some(name) => self.script(name)?,
            None => self.entry(call.function)?,
        };
        // Looking the function up is no part of the run.
        self.vm.trace.iter_mut().flat_map(|trace| &mut trace.clues).for_each(Vec::clear);
        let args = call.args_in(world);
        match Query::read(call.function, &args, world) {
            Ok(Query::GroupsGC(passes)) => return self.collect(code, passes, outcome),
            Ok(Query::CaptureTick(town)) => self.capture(code, town, outcome),
            Ok(Query::CaptureRate(town, side)) => self.capture_rate(code, call, town, side, outcome),
            Ok(Query::DepotPurchase(town, side, is_infantry)) => self.depot(code, town, side, is_infantry, outcome),
            Ok(Query::FastTravel(unit, funds)) => self.fast_travel(code, unit, funds, outcome),
            Ok(Query::PlayerRespawn(death, side)) => {
                let (nothing, hq) = (Value::array([(); 0]), self.vm.object_value(None::<Name>));
                let locals = vec![
                    ("_deathLoc", death.0.into()),
                    ("_side", side.into()),
                    ("_availableSpawn", nothing),
                    ("_hq", hq),
                    ("_has_baserespawn", true.into()),
                ];
                self.call(code, Value::Nil, locals, outcome)
            }
            Ok(Query::CapWarnings(west, east, resistance)) => {
                let locals = vec![
                    ("_cntWest", west.into()),
                    ("_cntEast", east.into()),
                    ("_cntGuer", resistance.into()),
                    ("_now", world.time.into()),
                ];
                self.call(code, Value::Nil, locals, outcome)
            }
            // A plain function takes whatever it is given, and only these need to know what their arguments are.
            Err(reason) if Runtime::host_file(call.function).is_some() => Err(Fault::unknown(reason)),
            _ => self.call_function(code, call, &args, outcome),
        }
        .inspect(|()| outcome.world.time = world.time)
        .inspect_err(|_| outcome.world.time = world.time)
    }

    /// Runs code to its end, as a scheduled script like the mission's own callers.
    fn call(&mut self, code: Rc<Block>, this: Value, locals: Locals<'_>, outcome: &mut Outcome) -> Result<(), Halt> {
        let (script, limit) = (self.vm.start(code, this, locals, true)?, self.vm.world.time + CALL_S_MAX);
        let mut ran = Ok(());
        while let Some(time) = self.vm.wakes_at(script).filter(|_| ran.is_ok()) {
            ran = if time > limit {
                Err(Fault::unknown("the call is still waiting after an hour"))
            } else {
                self.vm.run_until(time)
            };
        }
        if ran.is_ok() {
            outcome.value = self.vm.export(&self.vm.result().unwrap_or_default())?;
        }
        self.leave(ran, outcome)
    }

    /// Runs code, and all that it starts, for that long.
    fn watch(
        &mut self,
        code: Rc<Block>,
        this: Value,
        locals: Locals<'_>,
        seconds: f32,
        outcome: &mut Outcome,
    ) -> Result<(), Halt> {
        self.vm.start(code, this, locals, true)?;
        let ran = self.vm.run_until(self.vm.world.time + seconds);
        outcome.value = match self.vm.result() {
            Some(value) => self.vm.export(&value)?,
            None if ran.is_ok() => "(still running)".into(),
            None => world::Value::Nil,
        };
        self.leave(ran, outcome)
    }

    fn call_function(
        &mut self,
        code: Rc<Block>,
        call: &Call,
        args: &world::Value,
        outcome: &mut Outcome,
    ) -> Result<(), Halt> {
        use Function::*;
        let this = self.vm.import(args);
        let first = if let Value::Array(list) = &this { list.get(0) } else { None };
        let locals = call.locals.iter().map(|(name, value)| (name.as_str(), self.vm.import(value))).collect();
        let ran = match call.function {
            Other => self.watch(code, this.clone(), locals, call.watch.unwrap_or(WATCH_S), outcome),
            _ => self.call(code, this.clone(), locals, outcome),
        };
        if call.function == Other {
            let mut before = args.clone();
            outcome.world.nullify(&mut before);
            outcome.argument = Some(self.vm.export(&this)?).filter(|after| *after != before);
        } else if matches!(call.function, ArrayPush | ArrayRemoveIndex | ArrayShift | ReplaceArray) {
            outcome.argument = first.map(|array| self.vm.export(&array)).transpose()?;
        }
        for (name, _) in call.locals.iter() {
            outcome.locals.set(name, self.exported_local(name)?);
        }
        ran
    }

    /// The loop runs unedited, from its first line. What it sets up before its first sleep and
    /// changes later is its memory, which the world carries from one step to the next.
    fn collect(&mut self, code: Rc<Block>, passes: usize, outcome: &mut Outcome) -> Result<(), Halt> {
        let (start, remembered) = (self.vm.world.time, self.vm.world.collector.clone());
        let script = self.vm.start(code, Value::array([(); 0]), Vec::new(), true)?;
        let mut ran = self.vm.run_until(start);
        let names: Vec<String> =
            self.vm.first_locals().filter(|(_, value)| !value.is_nil()).map(|(name, _)| name.to_string()).collect();
        let initial = names.iter().map(|name| self.exported_local(name)).collect::<Result<Vec<_>, _>>()?;
        for (name, value) in remembered.iter() {
            let value = self.vm.import(value);
            self.vm.set_first_local(name, value);
        }
        let mut time = start;
        for _ in 0..passes {
            time += PASS_INTERVAL_S;
            if ran.is_ok() && self.vm.wakes_at(script).is_some() {
                self.vm.refuel();
                ran = self.vm.run_until(time);
            }
        }
        if ran.is_ok() && self.vm.wakes_at(script).is_some_and(|next| next != time + PASS_INTERVAL_S) {
            ran = Err(Fault::unknown(
                "the collector no longer sleeps exactly 60 s between passes, so steps cannot be cut at them",
            ));
        }
        for (name, initial) in names.iter().zip(initial) {
            let value = self.exported_local(name)?;
            if self.vm.first_local(name).is_some() && (value != initial || remembered.get(name).is_some()) {
                self.vm.world.collector.set(name, value);
            }
        }
        if ran.is_ok() {
            self.vm.world.time = time;
        }
        self.leave(ran, outcome)
    }

    /// One turn of the town loop over one town. What a capture starts for later is left out.
    fn turn_town_loop(&mut self, code: Rc<Block>, town: TownId, locals: Locals<'_>) -> Result<(), Halt> {
        let only = self.vm.objects_value(|_| vec![town.0])?;
        self.vm.provide("towns", only);
        let script = self.vm.start(code, Value::array([(); 0]), locals, true)?;
        while let Some(time) = self.vm.wakes_at(script).filter(|&time| time < self.vm.world.time + NAP_S_MAX) {
            self.vm.run_until(time)?;
        }
        Ok(())
    }

    /// A capture also does much that no model covers, so the outcome holds the gate's part alone.
    fn capture(&mut self, code: Rc<Block>, id: TownId, outcome: &mut Outcome) -> Result<(), Halt> {
        let ran = self.turn_town_loop(code, id, Vec::new());
        let (after, world) = (&self.vm.world, &mut outcome.world);
        for camp in after.camps_of(id) {
            world.camp_mut(camp.id).into_iter().for_each(|own| own.owner = camp.owner);
        }
        if let Some((own, town)) = world.town_mut(id).zip(after.town(id)) {
            outcome.value = if ran.is_ok() { (own.owner != town.owner).into() } else { world::Value::Nil };
            (own.owner, own.supply) = (town.owner, town.supply);
            town.vars
                .stored(flags::CONTESTED)
                .into_iter()
                .for_each(|value| own.vars.set(flags::CONTESTED, value.clone()));
        }
        ran
    }

    /// Puts one attacker into the town, alone, and reads the loop's rate through dynamic scope.
    fn capture_rate(
        &mut self,
        code: Rc<Block>,
        call: &Call,
        id: TownId,
        side: Side,
        outcome: &mut Outcome,
    ) -> Result<(), Halt> {
        let mut spec = outcome.world.to_spec();
        (spec.groups, spec.units, spec.vehicles, spec.sides) = Default::default();
        spec.vars.set(Setting::CaptureMode.name(), 0.0);
        let mut besieged = spec.build().map_err(|error| Fault::unknown(error.to_string()))?;
        let town = besieged
            .town_mut(id)
            .filter(|_| side.slot().is_some())
            .ok_or_else(|| Fault::unknown("civilians attack no town"))?;
        (town.owner, town.supply) = (Some(Owner::Neutral), Some(1e6));
        let (pos, group) = (town.pos, GroupId(besieged.unused_name("attackers-", 1)));
        besieged.insert_group(Group::new(group, side));
        besieged.insert_unit(Unit::new(UnitId(besieged.unused_name("attacker-", 1)), group, pos));
        self.enter(&besieged, call)?;
        self.turn_town_loop(code, id, vec![("_rate", "unread".into())])?;
        outcome.value = self.exported_local("_rate")?;
        if outcome.value.as_text().is_some() {
            Err(Fault::unknown("the town loop no longer leaves its rate in _rate"))
        } else {
            Ok(())
        }
    }

    fn depot(
        &mut self,
        code: Rc<Block>,
        town: TownId,
        side: Side,
        is_infantry: bool,
        outcome: &mut Outcome,
    ) -> Result<(), Halt> {
        self.vm.provide("sideJoined", side);
        let locals = vec![
            ("_type", "Depot".into()),
            ("_isInfantry", is_infantry.into()),
            ("_closest", self.vm.object_value(Some(town))),
            ("_skip", false.into()),
        ];
        self.call(code, Value::Nil, locals, outcome)?;
        outcome.value = self.exported_local("_skip")?.as_bool().map(|is_refused| !is_refused).into();
        Ok(())
    }

    /// The menu's refresh, on the traveller's machine. The fees are read from the map's markers.
    fn fast_travel(
        &mut self,
        code: Rc<Block>,
        traveller: UnitId,
        funds: f32,
        outcome: &mut Outcome,
    ) -> Result<(), Halt> {
        let world = self.vm.world.clone();
        let side = world.unit(traveller).map_or(Side::Civilian, |unit| world.unit_side(unit));
        let level = usize::from(world.logic(side).is_some_and(|logic| logic.fast_travel));
        let is_centre = |it: &&world::Vehicle| it.kind == Kind::CommandCentre && it.alive;
        let centres =
            self.vm.objects_value(|world| world.structures(side).filter(is_centre).map(|it| it.id.0).collect())?;
        let vm = &mut self.vm;
        vm.player = Some(traveller);
        vm.provide("sideJoined", side);
        vm.provide("sideJoinedText", side.engine_name());
        vm.provide("sideID", side.as_owner().map_or(-1.0, |owner| f32::from(owner.id())));
        for (function, answer) in [("GetFactories", centres), ("GetPlayerFunds", funds.into())] {
            let constant = vm.compile_string("(stand-in)", &format!("{function}_answer"));
            vm.provide(function, Value::Code(constant));
            vm.provide(&format!("{function}_answer"), answer);
        }
        let locals = vec![
            ("_ft", vm.global_named(Setting::TravelMode.name())?),
            ("_ftr", vm.global_named(Setting::TravelRange.name())?),
            ("_currentUpgrades", Value::array([level; 64])),
            ("_lastUpdate", (-1e6).into()),
            ("_markers", Value::array([(); 0])),
            ("_FTLocations", Value::array([(); 0])),
        ];
        self.call(code, Value::Nil, locals, outcome).inspect_err(|_| outcome.value = world::Value::Nil)?;
        let places = self.exported_local("_FTLocations")?;
        let mut fees = self.vm.marker_texts().iter().map(|(_, text)| text.trim_start_matches('$').parse::<f32>().ok());
        let offer =
            |place: &world::Value| world::Value::List(vec![place.clone(), fees.next().unwrap_or(Some(0.0)).into()]);
        outcome.value = world::Value::list(places.as_list().unwrap_or_default().iter().map(offer));
        Ok(())
    }
}
