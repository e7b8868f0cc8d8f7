//! Sorts a machine's variables into constants, prices and towns.

use super::text::{self, editor_name};
use super::{BootState, Section};
use crate::engine::{Engine, Family, MachineId, Object};
use crate::mission::Description;
use crate::sqf::{Handle, Value};
use crate::wasp::TOWN_CLASS;

/// A mission with this global has WASP's price lists: a global for each class, which holds its row.
const PRICE_INDEX: &str = "queryunitprice";
const UNIT_FIELDS: [&str; 10] =
    ["label", "picture", "price", "time", "crew", "upgrade", "factory", "skill", "faction", "turrets"];
const GEAR_FIELDS: [&str; 7] = ["picture", "label", "price", "upgrade", "type", "size", "items"];
/// Stands for a value that rests on a guess of ours.
const UNKNOWN: &str = "(unknown)";

pub fn read(engine: &Engine) -> BootState {
    let mut state = BootState::default();
    add_globals(&mut state, engine, MachineId::SERVER);
    for (handle, object) in engine.entities.objects() {
        if object.class.name.eq_ignore_ascii_case(TOWN_CLASS) {
            add_town(&mut state, engine, handle, object);
        } else if let Some(name) = editor_name(object).filter(|_| object.class.family == Family::Logic) {
            add_variables(&mut state, engine, Section::Constants, name, object);
        }
    }
    state
}

pub fn prices_on(engine: &Engine, machine: MachineId) -> BootState {
    let mut state = BootState::default();
    add_globals(&mut state, engine, machine);
    state.0.retain(|(section, _), _| *section == Section::Prices);
    state
}

pub fn add_parameters(state: &mut BootState, description: &Description) {
    for parameter in description.parameters() {
        let choices: Vec<String> = parameter.values.iter().map(f32::to_string).collect();
        state.add(Section::Parameters, parameter.name, format!("{} of [{}]", parameter.default, choices.join(", ")));
    }
}

fn add_globals(state: &mut BootState, engine: &Engine, machine: MachineId) {
    let symbols = &engine.vm.symbols;
    let globals = || engine.vm.globals.touched().filter(|(slot, _)| *slot == machine.global(slot.name));
    let has_price_lists = globals().any(|(slot, _)| symbols.key(slot.name) == PRICE_INDEX);
    for (slot, value) in globals() {
        let name = symbols.spelling(slot.name);
        if !is_setting(engine, name, value) {
            continue;
        }
        if let Value::Array(row) = value
            && let Some(fields) = price_fields(&row.items()).filter(|_| has_price_lists)
        {
            add_price_row(state, engine, name, fields, &row.items());
        } else if engine.is_doubtful(slot.name) {
            state.add(Section::Constants, name, UNKNOWN.into());
        } else {
            state.add(Section::Constants, name, text::of_value(engine, value));
        }
    }
}

/// Not a function, nor what the game or we have set.
fn is_setting(engine: &Engine, name: &str, value: &Value) -> bool {
    let is_given = ["paramsArray", "WASPREC_OFF"].iter().any(|given| given.eq_ignore_ascii_case(name));
    match value {
        Value::Nil | Value::Code(..) | Value::Script(_) => false,
        Value::Object(handle) => {
            let own_name = engine.entities.object(*handle).and_then(editor_name);
            !own_name.is_some_and(|own| own.eq_ignore_ascii_case(name))
        }
        _ => !is_given,
    }
}

fn price_fields(row: &[Value]) -> Option<&'static [&'static str]> {
    use Value::{Number, Text};
    match row {
        [Text(_), Text(_), Number(_), Number(_), _, Number(_), _, _, Text(_), ..] => Some(&UNIT_FIELDS),
        [Text(_), Text(_), Number(_), Number(_), Number(_), _] => Some(&GEAR_FIELDS),
        [Text(_), Text(_), Number(_), Number(_), Number(_), _, _] => Some(&GEAR_FIELDS),
        _ => None,
    }
}

fn add_price_row(state: &mut BootState, engine: &Engine, class: &str, fields: &[&str], row: &[Value]) {
    for (index, value) in row.iter().enumerate() {
        // The mission fills these from the game's config, for which we give nothing or the class's name.
        let is_blank = match value {
            Value::Text(text) => text.is_empty() || class.to_lowercase().ends_with(&text.to_lowercase()) && index < 2,
            Value::Array(array) => array.len() == 0,
            _ => false,
        };
        if !is_blank {
            let field = fields.get(index).map_or_else(|| index.to_string(), |field| field.to_string());
            state.add(Section::Prices, &format!("{class}.{field}"), text::of_value(engine, value));
        }
    }
}

fn add_town(state: &mut BootState, engine: &Engine, handle: Handle, town: &Object) {
    let position = text::position(engine, handle);
    let name = editor_name(town).map_or_else(|| format!("town at {position}"), str::to_owned);
    state.add(Section::Towns, &format!("{name}.position"), position);
    add_variables(state, engine, Section::Towns, &name, town);
}

fn add_variables(state: &mut BootState, engine: &Engine, section: Section, owner: &str, object: &Object) {
    for (name, value) in object.variables.on(MachineId::SERVER).filter(|(_, value)| !value.is_nil()) {
        state.add(section, &format!("{owner}.{}", engine.vm.symbols.spelling(name)), text::of_value(engine, value));
    }
}
