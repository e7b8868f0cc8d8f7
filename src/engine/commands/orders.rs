//! Orders to the AI. Only a whole match carries them out.

use super::operand::{Array, Man, Object, Place, Team, Text, element, one_or_many};
use crate::engine::{Engine, EventKind, Order};
use crate::sqf::{Halt, Value};

commands! {
    Approximate "doMove" | "commandMove" (e, units: Value, to: Array) => {
        let destination = e.destination(Place(to.clone().into()))?;
        give(e, &units, "doMove", Some(to.into()), Order::MoveTo(destination))?
    };
    Approximate "doStop" | "commandStop" (e, units: Value) => give(e, &units, "doStop", None, Order::Stop)?;
    Approximate "doFollow" | "commandFollow" (e, units: Value, leader: Object) => {
        give(e, &units, "doFollow", Some(Value::Object(leader.0)), Order::FollowGroup)?
    };
    Approximate "move" (e, team: Team, to: Array) => {
        let destination = e.destination(Place(to.clone().into()))?;
        e.record(EventKind::Action, "move", || [Some(team.0.into()), Some(to.into())])?;
        if let Some(group) = e.entities.group_of(team.0).and_then(|group| e.group_mut(group)) {
            group.destination = Some(destination);
        }
    };
    Approximate "doGetOut" | "commandGetOut" (e, units: Value) => {
        for Man(man) in one_or_many(&units)? {
            e.record(EventKind::Action, "doGetOut", || [None, Some(Value::Object(man))])?;
            if let Some(unit) = e.unit_mut(man) {
                unit.is_ordered_in = false;
            }
        }
    };
    Approximate "action" (e, man: Man, arguments: Array) => {
        let name: Text = element(&arguments, 0)?;
        e.record(EventKind::Action, "action", || [Some(Value::Object(man.0)), Some(arguments.into())])?;
        if name.eq_ignore_ascii_case("eject") || name.eq_ignore_ascii_case("getOut") {
            e.dismount(man.0)?;
        }
    };
    Exact "stop" (e, man: Man, is_stopped: bool) => e.set_property(man.0, "stopped", is_stopped)?;
    Approximate "stopped" (e, man: Man) => e.read_property(man.0, "stopped", false)?;
    Approximate "unitReady" (e, man: Man) => if matches!(order_of(e, man), Order::MoveTo(_)) { false.into() } else { e.read_property(man.0, "ready", true)? };
    Approximate "currentCommand" (e, man: Man) => match order_of(e, man) {
        Order::MoveTo(_) => "MOVE".into(),
        Order::Stop => "STOP".into(),
        Order::FollowGroup => e.read_property(man.0, "command", "")?,
    };
}

fn order_of(engine: &Engine, man: Man) -> Order {
    engine.entities.unit(man.0).map(|unit| unit.order).unwrap_or_default()
}

/// An order to a vehicle goes to its crew.
fn give(engine: &mut Engine, units: &Value, command: &str, operand: Option<Value>, order: Order) -> Result<(), Halt> {
    for Object(handle) in one_or_many(units)? {
        engine.vm.spend(1)?;
        engine.record(EventKind::Action, command, || [Some(Value::Object(handle)), operand.clone()])?;
        let crew = engine.entities.object(handle).map(|object| object.crew.clone()).unwrap_or_default();
        for man in crew.into_iter().chain([handle]) {
            if let Some(unit) = engine.unit_mut(man) {
                unit.order = order;
            }
        }
    }
    Ok(())
}
