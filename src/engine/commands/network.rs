//! Public variables, init code, and event handlers.

use smol_str::StrExt;

use super::operand::{Array, Object, Operand, Text, element};
use crate::engine::handlers::Handler;
use crate::engine::network::Recipient;
use crate::engine::{Engine, EventKind};
use crate::sqf::{Code, Fault, Halt, Value};

const HANDLERS_MAX: usize = 5_000;

commands! {
    Exact "publicVariable" (e, name: Text) => e.send_variable(name, Recipient::Everyone)?;
    Exact "publicVariableServer" (e, name: Text) => e.send_variable(name, Recipient::Server)?;
    Exact "publicVariableClient" (e, client: f32, name: Text) => e.send_variable(name, Recipient::Client(client))?;
    // In this engine a second handler of one variable replaces the first.
    Exact "addPublicVariableEventHandler" (e, name: Text, handler: Code) => {
        let operands = || [Some(name.to_ascii_lowercase().into()), Some(handler.clone().into())];
        e.record(EventKind::Setting, "addPublicVariableEventHandler", operands)?;
        let symbol = e.vm.symbol(&name)?;
        drop(e.machine_mut(e.here).variable_handlers.insert(symbol, handler))
    };
    Exact "onPlayerConnected" (e, handler: Value) => {
        let code = code_of(e, handler)?;
        e.record(EventKind::Setting, "onPlayerConnected", || [None, Some(code.clone().into())])?;
        e.machine_mut(e.here).on_player_connected = Some(code)
    };
    Exact "onPlayerDisconnected" (e, handler: Value) => {
        let code = code_of(e, handler)?;
        e.record(EventKind::Setting, "onPlayerDisconnected", || [None, Some(code.clone().into())])?;
        e.machine_mut(e.here).on_player_disconnected = Some(code)
    };

    Exact "setVehicleInit" (e, object: Object, code: Text) => {
        e.record(EventKind::Network, "setVehicleInit", || [Some(Value::Object(object.0)), Some(code.clone().into())])?;
        if let Some(found) = e.object_mut(object.0) {
            found.init_code = Some(code);
            let pending = &mut e.machine_mut(e.here).pending_inits;
            pending.retain(|&listed| listed != object.0);
            pending.push(object.0);
        }
    };
    Exact "clearVehicleInit" (e, object: Object) => {
        e.record(EventKind::Network, "clearVehicleInit", || [None, Some(Value::Object(object.0))])?;
        if let Some(found) = e.object_mut(object.0) {
            found.init_code = None;
        }
    };
    Exact "processInitCommands" (e) => e.process_init_commands()?;

    Approximate "addEventHandler" | "addMPEventHandler" (e, object: Object, handler: Array) => add_handler(e, object, &handler)?;
    Exact "removeEventHandler" | "removeMPEventHandler" (e, object: Object, which: Array) => {
        let index: f32 = element(&which, 1)?;
        remove_handlers(e, object, &element::<Text>(&which, 0)?, Some(index))?
    };
    Exact "removeAllEventHandlers" | "removeAllMPEventHandlers" (e, object: Object, event: Text) => remove_handlers(e, object, &event, None)?;
}

/// Handlers may be given as text.
pub(super) fn code_of(engine: &mut Engine, handler: Value) -> Result<Code, Halt> {
    match handler {
        Value::Text(text) => engine.compile_handler(&text),
        code => Code::read(code),
    }
}

/// Gives its index among this machine's handlers of that event.
fn add_handler(engine: &mut Engine, object: Object, arguments: &Array) -> Result<f32, Halt> {
    let event = element::<Text>(arguments, 0)?.to_ascii_lowercase_smolstr();
    let code = code_of(engine, element(arguments, 1)?)?;
    let operands = || [Some(Value::Object(object.0)), Some(code.clone().into())];
    engine.record(EventKind::Setting, &format!("changes its {event} handlers: adds"), operands)?;
    let machine = engine.here;
    let added_at = engine.vm.script.call_sites().next();
    let Some(object) = engine.object_mut(object.0) else { return Ok(-1.0) };
    if object.handlers.len() == HANDLERS_MAX {
        return Err(Fault::budget(format!("one object has more than {HANDLERS_MAX} event handlers")));
    }
    let index = object.handlers.iter().filter(|handler| handler.machine == machine && handler.event == event).count();
    object.handlers.push(Handler { machine, event, code, added_at });
    Ok(index as f32)
}

/// The handlers behind a removed one move up.
fn remove_handlers(engine: &mut Engine, object: Object, event: &str, only: Option<f32>) -> Result<(), Halt> {
    let event = event.to_ascii_lowercase_smolstr();
    let operands = || [Some(Value::Object(object.0)), Some(only.map_or("all".into(), Value::from))];
    engine.record(EventKind::Setting, &format!("changes its {event} handlers: removes"), operands)?;
    let machine = engine.here;
    let Some(object) = engine.object_mut(object.0) else { return Ok(()) };
    let mut index = -1.0;
    object.handlers.retain(|handler| {
        let is_of_event = handler.machine == machine && handler.event == event;
        index += f32::from(is_of_event);
        !is_of_event || only.is_some_and(|only| only != index)
    });
    Ok(())
}
