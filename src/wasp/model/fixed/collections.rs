//! Arrays, and gear from the config.

use crate::wasp::model::Outcome;
use crate::wasp::world::{Config, Dice, Value, World};

/// A copy without the positions that pass the test. The caller's array stays as it is.
pub fn without(out: &mut Outcome, array: &[Value], is_dropped: impl Fn(usize) -> bool) -> Value {
    out.argument = Some(Value::List(array.into()));
    Value::list((0..array.len()).filter(|&at| !is_dropped(at)).map(|at| array[at].clone()))
}

pub fn index_below(count: usize, dice: &mut Dice) -> usize {
    (dice.random(count as f32) as usize).min(count - 1)
}

pub fn shuffled(array: &[Value], mut dice: Dice) -> Vec<Value> {
    let mut deck = array.to_vec();
    for done in 0..deck.len() {
        let rest = &mut deck[done..];
        let drawn = index_below(rest.len(), &mut dice);
        rest[..=drawn].rotate_right(1);
    }
    deck
}

pub fn first_holding(arrays: &[&[Value]], value: &Value) -> f32 {
    let found = (0..arrays.len()).find(|&at| arrays[at].iter().any(|item| item.matches(value)));
    found.map_or(-1.0, |at| at as f32)
}

pub fn gear(world: &World, class: &str) -> Value {
    let class_named = |name| world.config().child("CfgVehicles").child(name);
    let soldier = class_named(class);
    let mut weapons = soldier.child("weapons").array().to_vec();
    weapons.retain(|weapon| *weapon != "Throw".into() && *weapon != "Put".into());
    let backpack = soldier.child("backpack").text();
    let nothing = Config::default();
    let pack = if backpack.is_empty() { &nothing } else { class_named(backpack) };
    let contents =
        [("TransportWeapons", "weapon", ""), ("TransportMagazines", "magazine", "Mag_")].map(|(list, key, prefix)| {
            let items = pack
                .child(list)
                .entries()
                .iter()
                .map(|(_, item)| (item.child(key).text(), item.child("count").number()));
            let (names, counts): (Vec<&str>, Vec<f32>) =
                items.filter(|(name, _)| world.vars.get(&[prefix, name].concat()).is_some()).unzip();
            Value::list([Value::from(names), Value::from(counts)])
        });
    Value::list([
        weapons.into(),
        Value::List(soldier.child("magazines").array().into()),
        backpack.into(),
        Value::list(contents),
    ])
}
