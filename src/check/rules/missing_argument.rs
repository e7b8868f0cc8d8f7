use super::wrong_argument::callee_label;
use crate::check::rule::Rule;
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Call, CallKind, Demand, Model, Need};
use crate::sqf::signatures::Type;

pub const RULE: Rule = Rule {
    code: "missing-argument",
    summary: "A call passes fewer items than the function takes from `_this`.",
    reason: "`select` gives nil for the first missing item, and the error \"Zero divisor\" for any later one. An item \
        is optional if the function counts `_this` first, tests the item with `isNil` or takes it under a condition. \
        The first missing item is only a warning, since it does no harm until it is read.",
    example: "pay = {diag_log [_this select 0, _this select 1, _this select 2]};\n[player] call pay;",
    better: "pay = {diag_log [_this select 0, _this select 1, _this select 2]};\n[player, 100, \"bounty\"] call pay;",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    model.facts.calls.iter().filter(|call| is_literal(model, call)).filter_map(|call| check(model, call)).collect()
}

/// An array in a variable may have grown since it was made.
fn is_literal(model: &Model, call: &Call) -> bool {
    let argument = model.tree().command(call.node).and_then(|command| command.left);
    call.kind != CallKind::Handler && call.choices == 1 && argument.is_some_and(|it| model.tree().is_array(it))
}

fn check(model: &Model, call: &Call) -> Option<Diagnostic> {
    let demands = model.routine(call.callee)?.demands.iter();
    let needed = demands.filter(|it| it.need == Need::Present && !it.is_conditional && it.applies_to(&call.argument));
    let missing = needed.filter_map(|demand| {
        let (array, index) = demand.parameter.split()?;
        let given = call.argument.part(array);
        let count = given.items().filter(|_| given.types == Type::Array && given.parameter.is_none())?.len();
        (index > count || index == count && is_read(model, demand)).then_some((index > count, count, demand))
    });
    let (is_error, count, demand) = missing.min_by_key(|&(is_error, ..)| !is_error)?;
    let function = callee_label(model, call);
    let message = format!("{function} takes {}, and this call passes an array of {count}", demand.parameter);
    let severity = if is_error { Severity::Error } else { Severity::Warning };
    Some(
        RULE.finding(model, severity, call.node, &function, message)
            .with_related(model.location(demand.node), "taken here"),
    )
}

/// Whether the item is used without a test.
fn is_read(model: &Model, demand: &Demand) -> bool {
    let tree = model.tree();
    if tree.ancestors(demand.node).any(|outer| tree.command_name(outer) == Some("isNil")) {
        return false;
    }
    let Some(local) = tree.parent(demand.node).and_then(|parent| tree.target(parent)) else { return true };
    !model.is_tested_near(tree.key(local), demand.node)
        && !model.program.reads_in(local, tree.routine_of(demand.node)).is_empty()
}
