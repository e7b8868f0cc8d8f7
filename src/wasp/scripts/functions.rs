//! How each function is put to the mission's code, and how the answer is read from what that did.

use super::runtime::Runtime;
use crate::engine::{Clock, TIME_SLICE, Vector};
use crate::sqf::{Code, Fault, FaultCode, Halt, ScriptId, Symbol, Value};
use crate::wasp::model::{Call, Function, Outcome, PASS_INTERVAL_S, Query, WATCH_S, flags};
use crate::wasp::world::{self, Group, GroupId, Kind, Owner, Setting, Side, TownId, Unit, UnitId, World};

/// A world's variable: pairs of a global's name and a value, which are set shortly after a call has started.
pub const MEANWHILE: &str = "@meanwhile";
const MEANWHILE_S: f32 = 0.4;
/// A function that sleeps for longer than this has no answer.
const CALL_S_MAX: f32 = 3600.0;
/// The town loop naps between towns, and sleeps for longer than this between turns.
const NAP_S_MAX: f32 = 1.0;

type Locals<'a> = Vec<(&'a str, Value)>;

/// One call on its way: the code that answers it, and the outcome so far.
struct Asking<'a> {
    runtime: &'a mut Runtime,
    call: &'a Call,
    code: Code,
    outcome: &'a mut Outcome,
}

impl Runtime {
    pub(super) fn run(&mut self, world: &World, call: &Call, outcome: &mut Outcome) -> Result<(), Halt> {
        self.enter(world, call)?;
        let code = match &call.script {
            Some(name) => self.script(name)?,
            None => self.entry(call.function)?,
        };
        // The models describe calls that nothing interrupts.
        let is_modelled = call.function != Function::Other;
        let engine = &mut self.mirror.engine;
        engine.vm.set_time_slice((!is_modelled).then_some(TIME_SLICE));
        engine.journal.iter_mut().for_each(|journal| journal.has_timeline = !is_modelled);
        Asking { runtime: self, call, code, outcome }.ask(world)
    }
}

impl Asking<'_> {
    fn ask(&mut self, world: &World) -> Result<(), Halt> {
        let args = self.call.args_in(world);
        match Query::read(self.call.function, &args, world) {
            Ok(Query::GroupsGC(passes)) => self.collect(passes),
            Ok(Query::CaptureTick(town)) => self.capture(town),
            Ok(Query::CaptureRate(town, side)) => self.capture_rate(town, side),
            Ok(Query::DepotPurchase(town, side, is_infantry)) => self.depot(town, side, is_infantry),
            Ok(Query::FastTravel(unit, funds)) => self.fast_travel(unit, funds),
            Ok(Query::PlayerRespawn(death, side)) => self
                .run_excerpt(vec![
                    ("_deathLoc", Vector::from(death.0).into()),
                    ("_side", side.into()),
                    ("_availableSpawn", Value::empty_array()),
                    ("_hq", Value::NULL_OBJECT),
                    ("_has_baserespawn", true.into()),
                ])
                .map(drop),
            Ok(Query::CapWarnings(west, east, resistance)) => self
                .run_excerpt(vec![
                    ("_cntWest", west.into()),
                    ("_cntEast", east.into()),
                    ("_cntGuer", resistance.into()),
                    ("_now", world.time.into()),
                ])
                .map(drop),
            // A plain function takes whatever it is given, and only these need to know what their arguments are.
            Err(reason) if Runtime::host_file(self.call.function).is_some() => Err(Fault::unknown(reason)),
            _ => self.call_function(&args),
        }
    }

    /// As a scheduled script, like the mission's own callers.
    fn start(&mut self, this: Value, locals: Locals<'_>) -> Result<ScriptId, Halt> {
        let engine = &mut self.runtime.mirror.engine;
        let mut bound = vec![(Symbol::THIS, this)];
        bound.extend(locals.into_iter().map(|(name, value)| (engine.vm.symbols.of(name), value)));
        let script = engine.start_on(engine.here, self.code.clone(), bound, true)?;
        engine.keep(script);
        Ok(script)
    }

    /// Gives the script's value and the frame in which it ended, unless it has not by that frame.
    fn run_to_end(&mut self, script: ScriptId, last_frame: u64) -> Result<Option<(Value, u64)>, Halt> {
        let engine = &mut self.runtime.mirror.engine;
        while engine.task(script).is_some() {
            if !engine.run_next(last_frame)? {
                return Ok(None);
            }
        }
        let value = engine.script_mut(script).and_then(|script| script.result()).unwrap_or_default();
        Ok(Some((value, engine.clock.frame)))
    }

    /// Notes what the run did, even if an error ended it, and gives that error back.
    fn finish(&mut self, ran: Result<Option<(Value, u64)>, Halt>) -> Result<(), Halt> {
        self.runtime.leave(ran.as_ref().ok().cloned().flatten(), self.call, self.outcome)?;
        ran.map(drop)
    }

    fn wait_for(&mut self, script: ScriptId) -> Result<(), Halt> {
        let ran = self.run_to_end(script, Clock::frames_in(CALL_S_MAX)).and_then(|result| {
            let result = result
                .ok_or_else(|| Fault::error(FaultCode::EndlessWait, "the call is still waiting after an hour"))?;
            let engine = &mut self.runtime.mirror.engine;
            engine.run_until(engine.clock.frame).map(|()| Some(result))
        });
        self.finish(ran)
    }

    fn run_excerpt(&mut self, locals: Locals<'_>) -> Result<ScriptId, Halt> {
        let script = self.start(Value::Nil, locals)?;
        self.wait_for(script).map(|()| script)
    }

    /// Runs the script, and all that it starts, for that long.
    fn watch(&mut self, script: ScriptId, seconds: f32) -> Result<(), Halt> {
        let last_frame = Clock::frames_in(seconds);
        let mut result = None;
        let started = self.set_meanwhile(script, last_frame);
        let ran = started.and_then(|ended| match ended {
            Some(_) => Ok(ended),
            None => self.run_to_end(script, last_frame),
        });
        let ran = ran.and_then(|ended| {
            result = ended;
            self.runtime.mirror.engine.run_until(last_frame)
        });
        self.runtime.is_waiting = ran.is_ok() && result.is_none();
        if self.runtime.is_waiting {
            self.outcome.value = "(still running)".into();
        }
        self.finish(Ok(result)).and(ran)
    }

    /// Runs up to the moment at which the world has globals set, if it does. Gives what `run_to_end` gives by then.
    fn set_meanwhile(&mut self, script: ScriptId, last_frame: u64) -> Result<Option<(Value, u64)>, Halt> {
        let Some(world::Value::List(pairs)) = self.outcome.world.vars.get(MEANWHILE).cloned() else { return Ok(None) };
        let frame = Clock::frames_in(MEANWHILE_S).min(last_frame);
        let ended = self.run_to_end(script, frame)?;
        let mirror = &mut self.runtime.mirror;
        mirror.engine.run_until(frame)?;
        for pair in &pairs {
            let Some([world::Value::Text(name), value]) = pair.as_list() else {
                return Err(Fault::unknown(format!("{MEANWHILE} must be a list of pairs of a name and a value")));
            };
            let value = mirror.import(value);
            mirror.engine.provide(name, value);
        }
        Ok(ended)
    }

    /// The outermost variable of that name, which for one that the script was started with is that one.
    fn local(&mut self, script: ScriptId, name: &str) -> Option<&mut Value> {
        let engine = &mut self.runtime.mirror.engine;
        let symbol = engine.vm.symbols.of(name);
        engine.script_mut(script)?.local_mut(symbol)
    }

    fn exported_local(&mut self, script: ScriptId, name: &str) -> Result<world::Value, Halt> {
        let value = self.local(script, name).cloned().unwrap_or_default();
        self.runtime.mirror.export(&value)
    }

    fn call_function(&mut self, args: &world::Value) -> Result<(), Halt> {
        use Function::*;
        let call = self.call;
        let mirror = &self.runtime.mirror;
        let this = mirror.import(args);
        let first = if let Value::Array(list) = &this { list.get(0) } else { None };
        let locals = call.locals.iter().map(|(name, value)| (name.as_str(), mirror.import(value))).collect();
        let script = self.start(this.clone(), locals)?;
        let ran = if call.function == Other {
            self.watch(script, call.watch.unwrap_or(WATCH_S))
        } else {
            self.wait_for(script)
        };
        let mirror = &mut self.runtime.mirror;
        if call.function == Other {
            let mut before = args.clone();
            self.outcome.world.nullify(&mut before);
            self.outcome.argument = Some(mirror.export(&this)?).filter(|after| *after != before);
        } else if matches!(call.function, ArrayPush | ArrayRemoveIndex | ArrayShift | ReplaceArray) {
            self.outcome.argument = first.map(|array| mirror.export(&array)).transpose()?;
        }
        for (name, _) in call.locals.iter() {
            let value = self.exported_local(script, name)?;
            self.outcome.locals.set(name, value);
        }
        ran
    }

    /// The loop runs unedited, from its first line. What it sets up before its first sleep and changes later is its
    /// memory, which the world carries from one step to the next.
    fn collect(&mut self, passes: usize) -> Result<(), Halt> {
        let remembered = self.outcome.world.collector.clone();
        let script = self.start(Value::empty_array(), Vec::new())?;
        let started = self.runtime.mirror.engine.run_until(0);
        let initial = self.locals_with_values(script)?;
        for (name, value) in remembered.iter() {
            let value = self.runtime.mirror.import(value);
            self.local(script, name).into_iter().for_each(|local| *local = value.clone());
        }
        let ran = started.and_then(|()| self.run_passes(script, passes));
        let ran = self.finish(ran.map(|()| None));
        for (name, initial) in initial {
            let value = self.exported_local(script, &name)?;
            if self.local(script, &name).is_some() && (value != initial || remembered.get(&name).is_some()) {
                self.outcome.world.collector.set(&name, value);
            }
        }
        ran
    }

    fn locals_with_values(&mut self, script: ScriptId) -> Result<Vec<(String, world::Value)>, Halt> {
        let engine = &mut self.runtime.mirror.engine;
        let locals = engine.script_mut(script).into_iter().flat_map(|script| script.locals());
        let symbols: Vec<Symbol> = locals.filter(|(_, value)| !value.is_nil()).map(|(symbol, _)| symbol).collect();
        let names: Vec<String> = symbols.into_iter().map(|symbol| engine.vm.symbols.key(symbol).to_string()).collect();
        names.into_iter().map(|name| self.exported_local(script, &name).map(|value| (name, value))).collect()
    }

    fn run_passes(&mut self, script: ScriptId, passes: usize) -> Result<(), Halt> {
        let engine = &mut self.runtime.mirror.engine;
        let interval = Clock::frames_in(PASS_INTERVAL_S);
        for _ in 0..passes {
            let frame = engine.clock.frame + interval;
            let time = engine.clock.time() + PASS_INTERVAL_S;
            engine.vm.refuel();
            engine.run_until(frame - 1)?;
            engine.advance_to(frame)?;
            // The models add up the time in 32 bits.
            engine.clock.set_time(time);
            engine.run_until(frame)?;
        }
        if engine.task(script).is_some_and(|task| task.wakes_at != engine.clock.frame + interval) {
            return Err(Fault::unknown(
                "the collector no longer sleeps exactly 60 s between passes, so steps cannot be cut at them",
            ));
        }
        Ok(())
    }

    /// One turn of the town loop over one town. What a capture starts for later is left out.
    fn turn_town_loop(&mut self, town: TownId, locals: Locals<'_>) -> Result<ScriptId, Halt> {
        let mirror = &mut self.runtime.mirror;
        let only = Value::array([Value::Object(mirror.object(town.0))]);
        mirror.engine.provide("towns", only);
        let script = self.start(Value::empty_array(), locals)?;
        let engine = &mut self.runtime.mirror.engine;
        let nap = Clock::frames_in(NAP_S_MAX);
        while let Some(frame) =
            engine.task(script).map(|task| task.wakes_at).filter(|&frame| frame < engine.clock.frame + nap)
        {
            engine.run_until(frame)?;
        }
        Ok(script)
    }

    /// A capture also does much that no model covers, so the outcome holds the gate's part alone.
    fn capture(&mut self, id: TownId) -> Result<(), Halt> {
        let ran = self.turn_town_loop(id, Vec::new()).map(drop);
        self.runtime.vm_mut().refuel_in_full();
        let leftovers = self.runtime.mirror.read_back()?;
        if let Some(leftover) =
            leftovers.iter().find(|it| it.starts_with("sets sideid ") || it.starts_with("sets supplyvalue "))
        {
            return Err(Fault::unknown(format!("the world cannot hold it: the script {leftover}")));
        }
        let after = self.runtime.mirror.world();
        let world = &mut self.outcome.world;
        for camp in after.camps_of(id) {
            world.camp_mut(camp.id).into_iter().for_each(|own| own.owner = camp.owner);
        }
        if let Some((own, town)) = world.town_mut(id).zip(after.town(id)) {
            self.outcome.value = if ran.is_ok() { (own.owner != town.owner).into() } else { world::Value::Nil };
            own.owner = town.owner;
            own.supply = town.supply;
            if let Some(value) = town.vars.stored(flags::CONTESTED) {
                own.vars.set(flags::CONTESTED, value.clone());
            }
        }
        ran
    }

    /// Puts one attacker into the town, alone, and reads the loop's rate through dynamic scope.
    fn capture_rate(&mut self, id: TownId, side: Side) -> Result<(), Halt> {
        let besieged = besieged(&self.outcome.world, id, side)?;
        self.runtime.enter(&besieged, self.call)?;
        let script = self.turn_town_loop(id, vec![("_rate", "unread".into())])?;
        self.outcome.value = self.exported_local(script, "_rate")?;
        match self.outcome.value.as_text() {
            Some(_) => Err(Fault::unknown("the town loop no longer leaves its rate in _rate")),
            None => Ok(()),
        }
    }

    fn depot(&mut self, town: TownId, side: Side, is_infantry: bool) -> Result<(), Halt> {
        self.runtime.mirror.engine.provide("sideJoined", side);
        let script = self.run_excerpt(vec![
            ("_type", "Depot".into()),
            ("_isInfantry", is_infantry.into()),
            ("_closest", Value::Object(self.runtime.mirror.object(town.0))),
            ("_skip", false.into()),
        ])?;
        self.outcome.value = self.exported_local(script, "_skip")?.as_bool().map(|is_refused| !is_refused).into();
        Ok(())
    }

    /// The menu's refresh, on the traveller's machine. The fees are read from the map's markers.
    fn fast_travel(&mut self, traveller: UnitId, funds: f32) -> Result<(), Halt> {
        let world = &self.outcome.world;
        let mirror = &mut self.runtime.mirror;
        let side = world.unit(traveller).map_or(Side::Civilian, |unit| world.unit_side(unit));
        let level = usize::from(world.logic(side).is_some_and(|logic| logic.fast_travel));
        let centres = world.structures(side).filter(|it| it.kind == Kind::CommandCentre && it.alive);
        let centres = Value::array(centres.map(|centre| Value::Object(mirror.object(centre.id.0))));
        mirror.play_as(traveller.0);
        let engine = &mut mirror.engine;
        engine.provide("sideJoined", side);
        engine.provide("sideJoinedText", side.engine_name());
        engine.provide("sideID", side.as_owner().map_or(-1.0, |owner| f32::from(owner.id())));
        for (function, answer) in [("GetFactories", centres), ("GetPlayerFunds", funds.into())] {
            let constant = engine.vm.compile_string("(stand-in)", &format!("{function}_answer"));
            engine.provide(function, constant);
            engine.provide(&format!("{function}_answer"), answer);
        }
        let locals = vec![
            ("_ft", engine.global_named(Setting::TravelMode.name())?),
            ("_ftr", engine.global_named(Setting::TravelRange.name())?),
            ("_currentUpgrades", Value::array([level; 64])),
            ("_lastUpdate", (-1e6).into()),
            ("_markers", Value::empty_array()),
            ("_FTLocations", Value::empty_array()),
        ];
        let script = self.run_excerpt(locals).inspect_err(|_| self.outcome.value = world::Value::Nil)?;
        let places = self.exported_local(script, "_FTLocations")?;
        let markers = self.exported_local(script, "_markers")?;
        let mut fees = markers.as_list().unwrap_or_default().iter().filter_map(|marker| self.fee_on(marker.as_text()?));
        let offer =
            |place: &world::Value| world::Value::List(vec![place.clone(), fees.next().unwrap_or(Some(0.0)).into()]);
        let offers = world::Value::list(places.as_list().unwrap_or_default().iter().map(offer));
        self.outcome.value = offers;
        Ok(())
    }

    /// `None` for a marker without text, and `Some(None)` for one whose text is no price.
    fn fee_on(&self, marker: &str) -> Option<Option<f32>> {
        let engine = &self.runtime.mirror.engine;
        let Value::Text(text) = engine.marker(engine.here, marker)?.properties.get("text")? else { return None };
        Some(text.trim_start_matches('$').parse().ok())
    }
}

/// The world's towns and camps, with one attacker in a neutral town that cannot fall at once.
fn besieged(world: &World, id: TownId, side: Side) -> Result<World, Halt> {
    let mut spec = world.to_spec();
    spec.groups.clear();
    spec.units.clear();
    spec.vehicles.clear();
    spec.sides.clear();
    spec.vars.set(Setting::CaptureMode.name(), 0.0);
    let mut besieged = spec.build().map_err(|error| Fault::unknown(error.to_string()))?;
    besieged.take_defaults_of(world, Setting::CaptureMode.name());
    let town = besieged
        .town_mut(id)
        .filter(|_| side.slot().is_some())
        .ok_or_else(|| Fault::unknown("civilians attack no town"))?;
    town.owner = Some(Owner::Neutral);
    town.supply = Some(1e6);
    let pos = town.pos;
    let group = GroupId(besieged.unused_name("attackers-", 1));
    besieged.insert_group(Group::new(group, side));
    besieged.insert_unit(Unit::new(UnitId(besieged.unused_name("attacker-", 1)), group, pos));
    Ok(besieged)
}
