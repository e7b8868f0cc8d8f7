//! Weapons and magazines. The world holds none, so a unit starts a run with those of its class in the
//! config if a script created it, and else with none.

use super::operand::{Object, Text};
use crate::sqf::vm::value::Handle;
use crate::sqf::vm::{Fault, Halt, Value, Vm};

const ITEMS_MAX: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Weapon,
    Magazine,
}

#[derive(Default)]
pub struct Gear(Vec<(Handle, Slot, Text)>);

commands! {
    "addWeapon" (vm, unit: Object, name: Text) => recorded(vm, unit, "addWeapon", &name).and_then(|()| add(vm, unit, Slot::Weapon, name))?;
    "addMagazine" (vm, unit: Object, name: Text) => recorded(vm, unit, "addMagazine", &name).and_then(|()| add(vm, unit, Slot::Magazine, name))?;
    "removeWeapon" (vm, unit: Object, name: Text) => recorded(vm, unit, "removeWeapon", &name).and_then(|()| remove(vm, unit, Slot::Weapon, &name))?;
    "removeMagazine" (vm, unit: Object, name: Text) => recorded(vm, unit, "removeMagazine", &name).and_then(|()| remove(vm, unit, Slot::Magazine, &name))?;
    "removeAllWeapons" (vm, unit: Object) => {
        vm.spend(vm.scratch.gear.0.len())?;
        vm.scratch.gear.0.retain(|item| item.0 != unit.0);
        vm.act(None, "removeAllWeapons", Some(&Value::Object(unit.0)))?
    };
    "hasWeapon" (vm, unit: Object, name: Text) => carried(vm, unit, Slot::Weapon)?.iter().any(|it| it.eq_ignore_ascii_case(&name));
    "weapons" (vm, unit: Object) => Value::array(carried(vm, unit, Slot::Weapon)?.into_iter().map(Value::Text));
    "magazines" (vm, unit: Object) => Value::array(carried(vm, unit, Slot::Magazine)?.into_iter().map(Value::Text));
    "primaryWeapon" | "currentWeapon" (vm, unit: Object) => weapon_of_type(vm, unit, &[1.0, 5.0])?;
    "secondaryWeapon" (vm, unit: Object) => weapon_of_type(vm, unit, &[4.0])?;
}

/// The world holds no gear, so a change of it shows as an act.
fn recorded(vm: &mut Vm, unit: Object, command: &str, name: &Text) -> Result<(), Halt> {
    vm.act(Some(&Value::Object(unit.0)), command, Some(&Value::Text(name.clone())))
}

pub fn add(vm: &mut Vm, unit: Object, slot: Slot, name: Text) -> Result<(), Halt> {
    if vm.scratch.gear.0.len() == ITEMS_MAX {
        return Err(Fault::budget(format!("units carry more than {ITEMS_MAX} items")));
    }
    if vm.thing(unit.0).is_some() {
        vm.scratch.gear.0.push((unit.0, slot, name));
    }
    Ok(())
}

fn remove(vm: &mut Vm, unit: Object, slot: Slot, name: &str) -> Result<(), Halt> {
    vm.spend(vm.scratch.gear.0.len())?;
    let items = &mut vm.scratch.gear.0;
    items
        .iter()
        .position(|item| (item.0, item.1) == (unit.0, slot) && item.2.eq_ignore_ascii_case(name))
        .map(|at| items.remove(at));
    Ok(())
}

fn carried(vm: &mut Vm, unit: Object, slot: Slot) -> Result<Vec<Text>, Halt> {
    vm.spend(vm.scratch.gear.0.len())?;
    Ok(vm.scratch.gear.0.iter().filter(|item| (item.0, item.1) == (unit.0, slot)).map(|item| item.2.clone()).collect())
}

fn weapon_of_type(vm: &mut Vm, unit: Object, types: &[f32]) -> Result<Value, Halt> {
    let weapons = carried(vm, unit, Slot::Weapon)?;
    let is_wanted =
        |weapon: &Text| types.contains(&vm.world.config().child("CfgWeapons").child(weapon).child("type").number());
    Ok(weapons.into_iter().find(is_wanted).map_or("".into(), Value::Text))
}
