//! The result of a command, and what its use tells of its operands.

use super::Flow;
use crate::sqf::analysis::facts::{AccessKind, Demand, HandlerRemoval, Need, Space};
use crate::sqf::analysis::machines::{Machine, Truth};
use crate::sqf::analysis::pattern::{self, HOLE_TEXT};
use crate::sqf::analysis::tree::{Command, NodeId};
use crate::sqf::analysis::value::{Detail, Parameter, Value};
use crate::sqf::signatures::{Signature, Type, Types};

/// Bounds the work of checking each call.
const DEMANDS_MAX: usize = 1000;

/// The forms that operands of these types fit. Nil fits any, since a command given nil does not run.
pub fn fitting(forms: &'static [Signature], left: Types, right: Types) -> impl Iterator<Item = &'static Signature> {
    let fits = |taken: Types, given: Types| {
        let given = given - Type::Nothing;
        taken.is_empty() || given.is_empty() || !taken.is_disjoint(given)
    };
    forms.iter().filter(move |form| fits(form.left, left) && fits(form.right, right))
}

impl Flow<'_> {
    pub(super) fn command(&mut self, node: NodeId, command: Command) -> Value {
        let left = command.left.map_or(Value::NONE, |operand| self.evaluate(operand));
        let right = command.right.map_or(Value::NONE, |operand| self.evaluate(operand));
        if let Some(operand) = command.left {
            let taken = fitting(command.forms, Types::all(), right.types).map(|form| form.left).collect();
            self.note_use(node, operand, &left, taken);
        }
        if let Some(operand) = command.right {
            let taken = fitting(command.forms, left.types, Types::all()).map(|form| form.right).collect();
            self.note_use(node, operand, &right, taken);
        }
        if let Some(value) = self.control(node, command, &left, &right) {
            return value;
        }
        if let Some(value) = self.invoke(node, command, &left, &right) {
            return value;
        }
        self.note_effects(node, command, &left, &right);
        match (command.name(), command.left) {
            ("getVariable", Some(holder)) => self.get_variable(node, holder, &left, &right),
            // Scripts use it for "no group" too.
            ("objNull", _) => Value { likely: Type::Object | Type::Group, ..Value::of(Type::Object) },
            ("select", _) if left.likely != Type::Config => self.select(node, &left, &right),
            _ => {
                let types = fitting(command.forms, left.types, right.types).map(|form| form.result).collect();
                let forms = fitting(command.forms, left.likely_types(), right.likely_types());
                let likely = forms.map(|form| form.result).collect();
                Value::UNKNOWN.narrowed(types, likely).with(self.detail(command, &left, &right))
            }
        }
    }

    /// The script goes on only if the operand is one of the types `taken`.
    fn note_use(&mut self, node: NodeId, operand: NodeId, value: &Value, taken: Types) {
        if taken.is_empty() || (value.types - Type::Nothing).is_subset(taken) {
            return;
        }
        if let Some(parameter) = value.parameter.filter(|parameter| !self.inspected.contains(parameter)) {
            self.demand(node, parameter, Need::Types(taken));
        }
        // After a misfit the value is in doubt, and one report is enough.
        let narrowed = value.clone().narrowed(taken, taken);
        self.revise(operand, if narrowed.types.is_empty() { Value::UNKNOWN } else { narrowed });
    }

    fn demand(&mut self, node: NodeId, parameter: Parameter, need: Need) {
        if self.demands.len() < DEMANDS_MAX {
            let case = self.case.clone();
            self.demands.push(Demand { node, parameter, need, case, is_conditional: self.is_conditional });
        }
    }

    fn select(&mut self, node: NodeId, array: &Value, index: &Value) -> Value {
        let Some(index) = index.index() else { return array.any_item() };
        let mut item = array.item(index);
        if let Some((array, parameter)) = array.parameter.zip(item.parameter) {
            if !self.counted.contains(&array) {
                self.demand(node, parameter, Need::Present);
            }
            if self.inspected.contains(&parameter) {
                item.likely = Types::all();
            }
        }
        item
    }

    fn note_effects(&mut self, node: NodeId, command: Command, left: &Value, right: &Value) {
        let Some(operand) = command.right else { return };
        match (command.name(), command.left) {
            ("private", _) => self.make_private(node, operand),
            ("typeName", _) => self.note_inspection(operand, right),
            ("count", None) => self.counted.extend(right.parameter),
            ("isNil", _) => {
                if let Some(name) = right.text().and_then(|text| self.tree.name(text)) {
                    self.note_test(name);
                }
            }
            ("setVariable", Some(holder)) => self.set_variable(node, holder, left, right),
            ("publicVariable" | "publicVariableServer" | "publicVariableClient", _) => {
                self.note_access(node, Space::Global, right, AccessKind::Broadcast);
            }
            ("set", Some(array)) => {
                let is_list = matches!(left.detail, Detail::List(_)) || left.items().is_some_and(<[_]>::is_empty);
                let index = self.tree.items(operand).first();
                let appends = index.is_some_and(|&index| self.tree.operand_of(index, "count").is_some());
                let list = Value::list(left.any_item().merge(&right.item(1)));
                self.revise(array, if is_list && appends { list } else { Value::of(Type::Array) });
            }
            ("resize", Some(array)) => self.revise(array, Value::of(Type::Array)),
            ("removeEventHandler" | "removeMPEventHandler" | "displayRemoveEventHandler", _)
            | ("ctrlRemoveEventHandler", _) => {
                if let (Detail::Text(event), Detail::Handler(added_for)) = (right.item(0).detail, right.item(1).detail)
                {
                    self.facts.handler_removals.push(HandlerRemoval { node, event, added_for });
                }
            }
            _ => {}
        }
    }

    fn detail(&self, command: Command, left: &Value, right: &Value) -> Detail {
        let list_of = |item| Value::list(Value::of(item)).detail;
        let is_of_player = || command.right.and_then(|operand| self.tree.command_name(operand)) == Some("player");
        match command.name() {
            "!" | "not" => Detail::Truth(right.truth().negated()),
            "local" if is_of_player() => Detail::Truth(Truth::only_on(!Machine::Server)),
            "+" if command.left.is_none() => right.detail.clone(),
            "+" => sum(left, right),
            "-" if matches!(left.detail, Detail::List(_)) => left.detail.clone(),
            "format" => formatted(right),
            "toLower" => right.text().map_or(Detail::None, |text| Detail::of_text(text.to_ascii_lowercase())),
            "toUpper" => right.text().map_or(Detail::None, |text| Detail::of_text(text.to_ascii_uppercase())),
            "addEventHandler" | "addMPEventHandler" | "displayAddEventHandler" | "ctrlAddEventHandler" => {
                right.item(0).text().cloned().map_or(Detail::None, Detail::Handler)
            }
            "allGroups" => list_of(Type::Group),
            "allUnits" | "allDead" | "vehicles" | "playableUnits" | "switchableUnits" | "units" | "crew" => {
                list_of(Type::Object)
            }
            "nearEntities" | "nearestObjects" | "nearObjects" | "nearRoads" | "allMissionObjects" => {
                list_of(Type::Object)
            }
            "getPos" | "getPosASL" | "getPosATL" | "position" | "getMarkerPos" | "velocity" | "toArray" => {
                list_of(Type::Number)
            }
            "weapons" | "magazines" => list_of(Type::String),
            name => Truth::of_command(name).map_or(Detail::None, Detail::Truth),
        }
    }
}

fn sum(left: &Value, right: &Value) -> Detail {
    match (&left.detail, &right.detail) {
        (Detail::Text(_), _) | (_, Detail::Text(_)) => {
            Detail::of_text([text_or_hole(left), text_or_hole(right)].concat())
        }
        // Appending to what is not known to be a list may well extend a record of unlike items.
        (Detail::Tuple(items), _) if !items.is_empty() => Detail::None,
        (_, Detail::Tuple(items)) if items.len() > 1 => Detail::None,
        (_, Detail::Tuple(_) | Detail::List(_)) => Value::list(left.any_item().merge(&right.any_item())).detail,
        _ => Detail::None,
    }
}

fn formatted(operand: &Value) -> Detail {
    let items = operand.items().unwrap_or_default();
    let fill = |template: &str| pattern::fill(template, |number| items.get(number).map_or(HOLE_TEXT, text_or_hole));
    items.first().and_then(Value::text).map_or(Detail::None, |template| Detail::of_text(fill(template)))
}

fn text_or_hole(value: &Value) -> &str {
    value.text().map_or(HOLE_TEXT, |text| text)
}
