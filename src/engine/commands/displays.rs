//! Dialogs, titles and the action menu. All that changes them is recorded too, since a stored world holds no screen.

use super::network::code_of;
use super::operand::{Array, Object, Operand, Text, element, optional};
use crate::engine::interface::{Action, Display, Layer};
use crate::engine::{Engine, EventKind};
use crate::sqf::signatures::Type;
use crate::sqf::{Fault, Halt, Handle, Value};

/// A display, which may have closed.
#[derive(Clone, Copy)]
struct Shown(Handle);

impl Operand for Shown {
    fn read(value: Value) -> Result<Shown, Halt> {
        match value {
            Value::Widget(Type::Display, handle) => Ok(Shown(handle)),
            Value::Null(Type::Display) => Ok(Shown(Handle::NULL)),
            other => Err(Fault::mistyped(&other, "DISPLAY")),
        }
    }
}

commands! {
    Approximate "createDialog" (e, class: Text) => {
        e.record(EventKind::Setting, "createDialog", || [None, Some(class.to_ascii_lowercase().into())])?;
        super::system::role(e);
        e.open_dialog(&class)?
    };
    Approximate "closeDialog" (e, exit_code: f32) => {
        e.record(EventKind::Setting, "closeDialog", || [None, Some(exit_code.into())])?;
        let top = e.screen().top_dialog().map_or(Handle::NULL, Display::handle);
        e.close_display(top, exit_code)?
    };
    Approximate "closeDisplay" (e, display: Shown, exit_code: f32) => {
        record(e, "closeDisplay", display, exit_code.into())?;
        e.close_display(display.0, exit_code)?
    };
    Approximate "dialog" (e) => e.screen().top_dialog().is_some();
    Approximate "findDisplay" (e, idd: f32) => display_or_null(e.find_display(idd as i32));
    Approximate "displayCtrl" (e, display: Shown, idc: f32) => {
        let control = e.screen().display(display.0).and_then(|display| display.find_control(idc));
        control.map_or(Value::Null(Type::Control), |handle| Value::Widget(Type::Control, handle))
    };

    Approximate "displayAddEventHandler" (e, display: Shown, pair: Array) => {
        record(e, "displayAddEventHandler", display, pair.clone().into())?;
        add_handler(e, display, &pair)?
    };
    Approximate "displaySetEventHandler" (e, display: Shown, pair: Array) => {
        record(e, "displaySetEventHandler", display, pair.clone().into())?;
        remove_handlers(e, display, &element::<Text>(&pair, 0)?);
        add_handler(e, display, &pair).map(drop)?
    };
    Approximate "displayRemoveEventHandler" (e, display: Shown, pair: Array) => {
        record(e, "displayRemoveEventHandler", display, pair.clone().into())?;
        let event: Text = element(&pair, 0)?;
        let number = element(&pair, 1)?;
        e.screen_mut().display_mut(display.0).into_iter().for_each(|display| display.handlers.remove(&event, number))
    };
    Approximate "displayRemoveAllEventHandlers" (e, display: Shown, event: Text) => {
        record(e, "displayRemoveAllEventHandlers", display, event.clone().into())?;
        remove_handlers(e, display, &event)
    };

    Approximate "cutRsc" (e, title: Array) => show(e, "cutRsc", Layer::Cut(0), title)?;
    Approximate "cutRsc" (e, layer: f32, title: Array) => show(e, "cutRsc", Layer::Cut(layer as i32), title)?;
    Approximate "titleRsc" (e, title: Array) => show(e, "titleRsc", Layer::Title, title)?;
    Approximate "cutText" (e, title: Array) => show(e, "cutText", Layer::Cut(0), title)?;
    Approximate "cutText" (e, layer: f32, title: Array) => show(e, "cutText", Layer::Cut(layer as i32), title)?;
    Approximate "titleCut" (e, title: Array) => show(e, "titleCut", Layer::Cut(0), title)?;
    Approximate "titleText" (e, title: Array) => show(e, "titleText", Layer::Title, title)?;

    Approximate "addAction" (e, object: Object, arguments: Array) => {
        e.record(EventKind::Action, "addAction", || [Some(Value::Object(object.0)), Some(arguments.clone().into())])?;
        let action = action(e, object, &arguments)?;
        e.add_action(action)?
    };
    Approximate "removeAction" (e, object: Object, number: f32) => {
        e.record(EventKind::Action, "removeAction", || [Some(Value::Object(object.0)), Some(number.into())])?;
        e.screen_mut().actions.retain(|action| action.object != object.0 || action.number != number)
    };
}

pub(super) fn display_or_null(handle: Option<Handle>) -> Value {
    handle.map_or(Value::Null(Type::Display), |handle| Value::Widget(Type::Display, handle))
}

fn record(engine: &mut Engine, command: &str, display: Shown, operand: Value) -> Result<(), Halt> {
    let display = display_or_null(Some(display.0).filter(|&handle| handle != Handle::NULL));
    engine.record(EventKind::Setting, command, || [Some(display), Some(operand)])
}

fn add_handler(engine: &mut Engine, display: Shown, pair: &Array) -> Result<f32, Halt> {
    let event: Text = element(pair, 0)?;
    let code = code_of(engine, element(pair, 1)?)?;
    engine.screen_mut().display_mut(display.0).map_or(Ok(-1.0), |display| display.handlers.add(&event, code))
}

fn remove_handlers(engine: &mut Engine, display: Shown, event: &str) {
    if let Some(display) = engine.screen_mut().display_mut(display.0) {
        display.handlers.remove_all(event);
    }
}

fn show(engine: &mut Engine, command: &str, layer: Layer, title: Array) -> Result<(), Halt> {
    let number = if let Layer::Cut(number @ 1..) = layer { Some((number as f32).into()) } else { None };
    engine.record(EventKind::Setting, command, || [number, Some(title.clone().into())])?;
    let class = command.ends_with("Rsc").then(|| element::<Text>(&title, 0)).transpose()?;
    engine.show_title(layer, class.as_ref().map(|class| &***class))
}

fn action(engine: &mut Engine, object: Object, arguments: &Array) -> Result<Action, Halt> {
    const CONDITION: usize = 7;
    let condition =
        optional::<Text>(arguments, CONDITION)?.filter(|text| engine.has_screen() && !text.trim().is_empty());
    Ok(Action {
        object: object.0,
        number: 0.0,
        script: (&**element::<Text>(arguments, 1)?).into(),
        arguments: arguments.get(2).unwrap_or_default(),
        condition: condition.map(|text| engine.compile_handler(&text)).transpose()?,
        site: engine.vm.script.call_sites().next(),
    })
}
