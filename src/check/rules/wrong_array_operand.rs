use std::ops::RangeInclusive;

use crate::check::rule::{Rule, label, misfits, type_names};
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Command, Model, NodeId};
use crate::sqf::signatures::Type::{self, Bool, Number, String as Text};

pub const RULE: Rule = Rule {
    code: "wrong-array-operand",
    summary: "The array that a command takes has the wrong length or a wrong item.",
    reason: "The engine logs an error, and the command does nothing. Arma 3 takes some of these: a third item for a \
        namespace's `setVariable`, and a block in place of the script of `addAction`.",
    example: "missionNamespace setVariable [\"price\", 100, true];",
    better: "price = 100;\npublicVariable \"price\";",
    find,
};

struct Shape {
    commands: &'static [&'static str],
    items: RangeInclusive<usize>,
    /// The type of the item at each of these indices.
    types: &'static [(usize, Type)],
}

const SHAPES: [Shape; 8] = [
    Shape { commands: &["addAction"], items: 2..=8, types: &[(0, Text), (1, Text), (3, Number), (7, Text)] },
    Shape { commands: &["addEventHandler", "createMarker", "createMarkerLocal"], items: 2..=2, types: &[(0, Text)] },
    Shape {
        commands: &["addMagazineCargo", "addWeaponCargo", "removeEventHandler", "displayRemoveEventHandler"],
        items: 2..=2,
        types: &[(0, Text), (1, Number)],
    },
    Shape { commands: &["getVariable"], items: 1..=2, types: &[(0, Text)] },
    Shape { commands: &["private"], items: 0..=usize::MAX, types: &[(0, Text)] },
    Shape { commands: &["set"], items: 2..=2, types: &[(0, Number)] },
    Shape { commands: &["setMarkerSize", "setMarkerSizeLocal"], items: 2..=2, types: &[(0, Number), (1, Number)] },
    Shape { commands: &["setVariable"], items: 2..=3, types: &[(0, Text), (2, Bool)] },
];

fn find(model: &Model) -> Vec<Diagnostic> {
    model.commands().filter_map(|(node, command)| check(model, node, command)).collect()
}

fn check(model: &Model, node: NodeId, command: Command) -> Option<Diagnostic> {
    let name = command.name();
    let items = model.tree().items(command.right?);
    let first = *items.first()?;
    let shape = SHAPES.iter().find(|shape| shape.commands.contains(&name))?;
    let is_namespace = command.left.is_some_and(|holder| model.node(holder).types == Type::Namespace);
    let message = if name == "setVariable" && is_namespace && items.len() == 3 {
        "a namespace's setVariable takes no third item, so nothing is set".into()
    } else if items.len() < *shape.items.start() {
        format!("{name} takes at least {} items, and is given {}", shape.items.start(), items.len())
    } else if items.len() > *shape.items.end() {
        format!("{name} takes at most {} items, and is given {}", shape.items.end(), items.len())
    } else {
        shape.types.iter().find_map(|&(index, taken)| {
            let given = Some(model.node(*items.get(index)?).types).filter(|&given| misfits(given, taken.into()))?;
            Some(format!("item {index} of {name} must be {taken}, and is {}", type_names(given)))
        })?
    };
    Some(RULE.finding(model, Severity::Error, node, &format!("{name} {}", label(model, first)), message))
}
