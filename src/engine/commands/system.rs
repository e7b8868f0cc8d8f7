//! Constants, the clock, the machine and the log.

use super::operand::{Man, Text, object_or_null};
use crate::engine::{Engine, EventKind, MachineId, Role};
use crate::sqf::signatures::Type;
use crate::sqf::{Halt, Handle, Observation, Side, Value};

commands! {
    Exact "true" (_) => true;
    Exact "false" (_) => false;
    Exact "nil" (_) => ();
    Exact "objNull" (_) => Value::NULL_OBJECT;
    Exact "grpNull" (_) => Value::Group(Handle::NULL);
    Exact "displayNull" (_) => Value::Null(Type::Display);
    Exact "controlNull" (_) => Value::Null(Type::Control);
    Exact "locationNull" (_) => Value::Null(Type::Location);
    Exact "taskNull" (_) => Value::Null(Type::Task);
    Exact "west" (_) => Side::West;
    Exact "east" (_) => Side::East;
    Exact "resistance" (_) => Side::Resistance;
    Exact "civilian" (_) => Side::Civilian;
    Exact "sideLogic" (_) => Side::Logic;
    Exact "sideEnemy" (_) => Side::Enemy;
    Exact "sideFriendly" (_) => Side::Friendly;
    Exact "sideUnknown" (_) => Side::Unknown;

    Exact "time" (e) => e.clock.time();
    // A stored world may say how far each of these is ahead.
    Approximate "serverTime" (e) => e.clock.tick_time() + e.environment_number("serverlead", 0.0)?;
    Approximate "diag_tickTime" (e) => e.clock.tick_time() + e.environment_number("uptime", 0.0)?;
    Approximate "diag_frameNo" (e) => e.clock.frames_run() as f32;
    Approximate "diag_fps" | "diag_fpsMin" (e) => e.clock.frames_per_s as f32;
    Exact "accTime" (_) => 1.0;
    Exact "diag_log" (e, value: Value) => {
        let line = e.bare_text(&value)?;
        e.write_log(line, matches!(value, Value::Text(_)))?
    };
    Approximate "assert" (e, operand: Value) => e.assert(operand)?;
    Approximate "scoreSide" (_, _: Side) => 0.0;

    Exact "isServer" (e) => role(e) == Role::Server || is_hosted(e)?;
    Exact "isDedicated" (e) => role(e) == Role::Server && !is_hosted(e)?;
    Exact "hasInterface" (e) => role(e) == Role::Player || is_hosted(e)?;
    Exact "isMultiplayer" (_) => true;
    Exact "player" (e) => object_or_null(player(e));
    Approximate "playerSide" (e) => {
        let group = player(e).and_then(|player| e.entities.group_of(player.into()));
        group.and_then(|group| e.entities.group(group)).map_or(Side::Unknown, |group| group.side)
    };
    Approximate "selectPlayer" (e, man: Man) => {
        e.record(EventKind::Setting, "selectPlayer", || [None, Some(Value::Object(man.0))])?;
        e.hand_slot_on(e.machine(e.here).player, man.0);
        e.play_as(e.here, man.0)
    };
    Exact "worldName" (e) => e.setup.world_name.as_str();
    Approximate "missionName" (e) => e.read_environment("missionname", e.setup.mission_name.clone())?;
    Exact "productVersion" (_) => Value::array([Value::from("ArmA 2 OA"), "ArmA2OA".into(), 164.0.into(), 144_629.0.into()]);
    Approximate "endMission" (e, ending: Text) => end_mission(e, "endMission", ending)?;
    Approximate "failMission" (e, ending: Text) => end_mission(e, "failMission", ending)?;
}

/// A stored world names the player on whose machine scripts run, and so decides the role.
pub(super) fn role(engine: &mut Engine) -> Role {
    engine.vm.observe(|_| Observation::Property { holder: Value::Nil, name: "player".into(), value: Value::Nil });
    engine.machine(engine.here).role
}

fn player(engine: &mut Engine) -> Option<Handle> {
    (role(engine) != Role::Server).then(|| engine.machine(engine.here).player)
}

/// Whether the server is a player's own machine.
fn is_hosted(engine: &mut Engine) -> Result<bool, Halt> {
    Ok(engine.here == MachineId::SERVER && matches!(engine.read_environment("hosted", false)?, Value::Bool(true)))
}

fn end_mission(engine: &mut Engine, command: &str, ending: Text) -> Result<(), Halt> {
    engine.has_ended |= engine.here == MachineId::SERVER;
    engine.record(EventKind::Setting, command, || [None, Some(ending.into())])
}

impl Engine {
    /// Puts the object into the global of its name on every machine.
    pub fn publish_name(&mut self, handle: Handle) {
        let name = self.entities.object(handle).and_then(|object| object.properties.get("varname"));
        let Some(Value::Text(name)) = name.cloned() else { return };
        for machine in self.machine_ids().filter(|_| !name.is_empty()) {
            let slot = machine.global(self.vm.symbols.of(&name));
            self.vm.globals.provide(slot, Value::Object(handle));
        }
    }

    /// The unit that a player switches to is the one that respawns.
    fn hand_slot_on(&mut self, from: Handle, to: Handle) {
        let slot = self.entities.object(from).and_then(|object| object.properties.get("slot")).cloned();
        let Some(slot) = slot.filter(|_| self.entities.unit(to).is_some()) else { return };
        self.unit_mut(from).into_iter().for_each(|unit| unit.is_playable = false);
        self.unit_mut(to).into_iter().for_each(|unit| unit.is_playable = true);
        self.object_mut(to).into_iter().for_each(|object| object.properties.provide("slot", slot.clone()));
    }

    /// Makes the unit that machine's `player`.
    pub fn play_as(&mut self, machine: MachineId, handle: Handle) {
        let Some(group) = self.entities.unit(handle).map(|unit| unit.group) else { return };
        let before = std::mem::replace(&mut self.machine_mut(machine).player, handle);
        if let Some(unit) = self.unit_mut(before) {
            unit.is_player = false;
        }
        if self.entities.group(group).is_some_and(|group| group.units.first() == Some(&handle)) {
            self.set_group_owner(group, machine);
        }
        let name = self.machine(machine).player_name.as_str().into();
        let uid = self.machine(machine).player_uid.as_str().into();
        if let Some(object) = self.object_mut(handle) {
            object.owner = machine;
            object.properties.provide("name", name);
            object.properties.provide("uid", uid);
            object.unit = object.unit.map(|unit| crate::engine::Unit { is_player: true, ..unit });
        }
    }
}
