//! A whole match in one long run of a mission's scripts, as on a server: the collector loops, the getters are called
//! through their globals, and an installed recorder writes its lines.
//!
//! The scenario stands for all that we cannot run. What its other calls do to the world, the faithful model decides.

mod machine;

use crate::log::{Event, LogLine};
use crate::sqf::{Fault, Halt};
use crate::wasp::Scripts;
use crate::wasp::model::{Call, Faithful, Function, Implementation, PASS_INTERVAL_S};
use crate::wasp::world::{Assumptions, Edit, Owner, Side, UnitId, Value, World};
use machine::Machine;

const COLLECTOR_FILE: &str = "Server\\FSM\\server_groupsGC.sqf";
/// Stands for the mission's handler of deaths, which pays bounties and much else that no world holds.
const DEATH_HANDLER: &str = "SRVFNCRequestOnUnitKilled";

pub struct Live {
    server: Machine,
    /// Each call is made by a player who has just joined, and sees the server's world.
    client: Machine,
    captures: u32,
    /// What the getters and the handler of deaths gave back, in order.
    pub answers: Vec<Value>,
}

impl Live {
    /// `is_recorded`: the mission must load the recorder.
    pub fn start(scripts: &Scripts, world: &World, engine: Assumptions, is_recorded: bool) -> Result<Live, Halt> {
        let machine = || Machine::new(&scripts.booted(engine), engine, is_recorded);
        let mut live = Live { server: machine(), client: machine(), captures: 0, answers: Vec::new() };
        live.server.log(format!("## Island Name: [{}]", scripts.files.world_name));
        live.server.join(world, None, &format!("townInitServer = true; {DEATH_HANDLER} = {{_this select 2}}"))?;
        live.server.spawn_file(COLLECTOR_FILE)?;
        Ok(live)
    }

    pub fn world(&self) -> &World {
        self.server.world()
    }

    /// The operations that the server has run.
    pub fn operations(&self) -> u64 {
        self.server.operations()
    }

    /// What the server has logged since this was last asked.
    pub fn take_log(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.server.events)
    }

    /// Events that are no steps do nothing.
    pub fn play(&mut self, event: &Event) -> Result<(), Halt> {
        let before: Vec<Option<Owner>> = self.world().towns().map(|town| town.owner).collect();
        match event {
            Event::Wait(seconds) => self.server.wait(*seconds)?,
            Event::Ask(Call { function: Function::GroupsGC, args: Value::Number(passes), .. }) => {
                self.server.wait(passes * PASS_INTERVAL_S)?
            }
            Event::Ask(call) => self.ask(call)?,
            Event::Edit(edit) => self.edit(edit)?,
            _ => {}
        }
        self.server.change(|_| ())?;
        self.log_captures(&before);
        Ok(())
    }

    /// The town loop would.
    fn log_captures(&mut self, before: &[Option<Owner>]) {
        let world = self.world().clone();
        for (town, old) in world.towns().zip(before) {
            if let Some((old, new)) = old.zip(town.owner).filter(|(old, new)| old != new) {
                self.captures += 1;
                let (number, name, seconds) = (self.captures, town.name(), world.time as u32);
                self.server.log(format!("WASPSTAT|v1|{number}|CAPTURE|{name}|{}|{}|t={seconds}", old.id(), new.id()));
            }
        }
    }

    fn edit(&mut self, edit: &Edit) -> Result<(), Halt> {
        let victim = match edit {
            Edit::Set(patch) if patch.alive == Some(false) => self.world().unit(UnitId(patch.id)),
            _ => None,
        };
        let victim = victim.filter(|unit| unit.alive).map(|unit| (unit.id, self.world().unit_side(unit).as_owner()));
        self.server.change(|world| world.apply(edit))?.map_err(|error| Fault::unknown(error.to_string()))?;
        if let Some((victim, Some(side))) = victim {
            let args = Value::List(vec![victim.into(), Value::Null, f32::from(side.id()).into()]);
            self.answers.push(self.server.call(DEATH_HANDLER, &args)?);
        }
        Ok(())
    }

    fn ask(&mut self, call: &Call) -> Result<(), Halt> {
        let (is_on_client, getters) =
            getter_calls(call.function, call.args_in(self.world()).into_owned(), self.world());
        if is_on_client {
            let world = self.world().clone();
            let player = world.units().find(|unit| unit.player).map(|unit| unit.id);
            self.client.join(&world, Some(player.unwrap_or(UnitId(world.unused_name("player-", 1)))), "")?;
        }
        for (getter, args) in getters {
            let machine = if is_on_client { &mut self.client } else { &mut self.server };
            self.answers.push(machine.call(&getter, &args)?);
        }
        if is_on_client {
            // The recorder reports a call that failed when it has waited for it in vain.
            if !std::mem::take(&mut self.client.events).is_empty() {
                self.client.wait(PASS_INTERVAL_S / 2.0)?;
            }
            self.client.send_to(&mut self.server)?;
        }
        let engine = self.server.engine();
        self.server.change(|world| {
            let outcome = Faithful::MISSION.answer(world, call, engine);
            if outcome.unknown.is_none() {
                *world = outcome.world;
            }
        })
    }
}

/// Whether the call is a player's, and the getters that it stands for.
fn getter_calls(function: Function, args: Value, world: &World) -> (bool, Vec<(String, Value)>) {
    use Function::*;
    let item = |at: usize| args.as_list().and_then(|items| items.get(at)).cloned().unwrap_or(Value::Null);
    let counts = |prefix: &str, town: Value, side: Value| {
        let on_side = Value::List(vec![town.clone(), side]);
        vec![(format!("{prefix}{GetTotalCamps}"), town), (format!("{prefix}{GetTotalCampsOnSide}"), on_side)]
    };
    match function {
        GetTotalCamps | GetTotalCampsOnSide | GetFriendlyCamps => (false, vec![(function.to_string(), args)]),
        GetRespawnCamps | GetRespawnThreeway => (true, vec![(function.to_string(), args)]),
        PlayerRespawn => (true, vec![(GetRespawnThreeway.to_string(), item(1)), (GetRespawnCamps.to_string(), args)]),
        DepotPurchase => (true, counts("", item(0), item(1))),
        CaptureRate => (false, counts("WFBE_CO_FNC_", item(0), item(1))),
        CaptureTick => {
            (false, Side::WARRING.into_iter().flat_map(|side| counts("", args.clone(), side.into())).collect())
        }
        FastTravel => {
            let traveller = item(0).as_name().and_then(|name| world.unit(UnitId(name)));
            let nearest = traveller.and_then(|unit| world.unit_pos(unit).nearest(world.towns(), |town| town.pos));
            let args = nearest.zip(traveller).map(|(town, unit)| vec![town.id.into(), world.unit_side(unit).into()]);
            (true, args.into_iter().map(|args| (GetFriendlyCamps.to_string(), Value::List(args))).collect())
        }
        _ => (false, Vec::new()),
    }
}

fn logged(text: String) -> Event {
    Event::Log(LogLine { text, cut: None })
}
