//! Weapons and magazines. An object has those of its class where a config says so, and else only what scripts give it.

use super::operand::{Array, Object, Operand, Text, element};
use crate::engine::{self, Engine, EventKind};
use crate::sqf::config::ConfigValue;
use crate::sqf::{self, Fault, Halt, Handle, Value};

const ITEMS_MAX: usize = 2_000;

type List = fn(&mut engine::Object) -> &mut Vec<Text>;

const WEAPONS: List = |object| &mut object.weapons;
const MAGAZINES: List = |object| &mut object.magazines;

commands! {
    Approximate "addWeapon" (e, object: Object, name: Text) => change(e, object, "addWeapon", &name, WEAPONS, |items| items.push(name.clone()))?;
    Approximate "addMagazine" (e, object: Object, magazine: Value) => {
        let name: Text = if let Value::Array(pair) = &magazine { element(pair, 0)? } else { Text::read(magazine)? };
        change(e, object, "addMagazine", &name, MAGAZINES, |items| items.push(name.clone()))?
    };
    Exact "removeWeapon" (e, object: Object, name: Text) => change(e, object, "removeWeapon", &name, WEAPONS, |items| remove_one(items, &name))?;
    Exact "removeMagazine" (e, object: Object, name: Text) => change(e, object, "removeMagazine", &name, MAGAZINES, |items| remove_one(items, &name))?;
    Exact "removeMagazines" (e, object: Object, name: Text) => {
        change(e, object, "removeMagazines", &name, MAGAZINES, |items| items.retain(|item| !item.eq_ignore_ascii_case(&name)))?
    };
    Approximate "removeAllWeapons" (e, object: Object) => {
        e.record(EventKind::Action, "removeAllWeapons", || [None, Some(Value::Object(object.0))])?;
        if let Some(found) = e.object_mut(object.0) {
            found.weapons.clear();
            found.magazines.clear();
        }
    };
    Approximate "hasWeapon" (e, object: Object, name: Text) => weapons(e, object).iter().any(|weapon| weapon.eq_ignore_ascii_case(&name));
    Approximate "weapons" (e, object: Object) => Value::array(weapons(e, object).to_vec());
    Approximate "magazines" (e, object: Object) => Value::array(e.entities.object(object.0).map(|it| it.magazines.clone()).unwrap_or_default());
    Approximate "primaryWeapon" (e, object: Object) => weapon_of_type(e, object, &[1.0, 5.0]);
    Approximate "secondaryWeapon" (e, object: Object) => weapon_of_type(e, object, &[4.0]);
    Approximate "currentWeapon" (e, object: Object) => {
        let selected = e.entities.properties(object.0.into()).and_then(|properties| properties.get("selectweapon"));
        selected.cloned().unwrap_or_else(|| weapon_of_type(e, object, &[1.0, 5.0]))
    };
    Stub "getWeaponCargo" | "getMagazineCargo" | "getBackpackCargo" (_, _: Object) => Value::array([Value::empty_array(), Value::empty_array()]);
    Approximate "setWeaponReloadingTime" (e, object: Object, arguments: Array) => {
        e.record(EventKind::Action, "setWeaponReloadingTime", || [Some(Value::Object(object.0)), Some(arguments.into())])?;
        e.entities.object(object.0).is_some()
    };
}

/// A stored world holds no gear, so each change is recorded too.
fn change(
    engine: &mut Engine,
    object: Object,
    command: &str,
    name: &Text,
    list: List,
    edit: impl FnOnce(&mut Vec<Text>),
) -> Result<(), Halt> {
    engine.record(EventKind::Action, command, || [Some(Value::Object(object.0)), Some(name.clone().into())])?;
    // Code that runs everywhere relies on it that only the owner's machine changes anything.
    if engine.watch.is_some() && !engine.is_local(object.0) {
        return Ok(());
    }
    let Some(items) = engine.object_mut(object.0).map(list) else { return Ok(()) };
    edit(items);
    match items.len() {
        count if count > ITEMS_MAX => Err(Fault::budget(format!("one object carries more than {ITEMS_MAX} items"))),
        count => engine.vm.spend(count),
    }
}

fn remove_one(items: &mut Vec<Text>, name: &str) {
    if let Some(index) = items.iter().position(|item| item.eq_ignore_ascii_case(name)) {
        items.remove(index);
    }
}

fn weapons(engine: &Engine, object: Object) -> &[Text] {
    engine.entities.object(object.0).map_or(&[], |object| &object.weapons)
}

fn weapon_of_type(engine: &Engine, object: Object, types: &[f32]) -> Value {
    let type_of = |weapon: &Text| engine.known_config_value(&["CfgWeapons", weapon, "type"])?.to_number();
    let found = weapons(engine, object).iter().find(|weapon| type_of(weapon).is_some_and(|it| types.contains(&it)));
    found.map_or("".into(), |weapon| weapon.clone().into())
}

impl Engine {
    pub(in crate::engine) fn issue_gear(&mut self, unit: Handle, class: &str) {
        for (property, list) in [("weapons", WEAPONS), ("magazines", MAGAZINES)] {
            let listed = self.known_config_value(&["CfgVehicles", class, property]).and_then(ConfigValue::as_array);
            let items =
                listed.unwrap_or_default().iter().filter_map(ConfigValue::as_text).map(sqf::Text::new).collect();
            if let Some(object) = self.object_mut(unit) {
                *list(object) = items;
            }
        }
    }
}
