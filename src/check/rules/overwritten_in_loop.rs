use crate::check::rule::Rule;
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Model, Name, NodeId, Role};

pub const RULE: Rule = Rule {
    code: "overwritten-in-loop",
    summary: "A loop overwrites a local that holds an argument or an outer loop's item, and its next turn reads that.",
    reason: "The name was taken for a fresh variable, but it is the outer one. From the first turn that assigns it, \
        every later turn works with that turn's value. A local that is updated from itself, or tested by the \
        condition around the assignment, is left alone.",
    example: "{\n    _side = _x;\n    {\n        _x setVariable [\"home\", _side];\n        if (isPlayer _x) then {_side = side _x; diag_log _side};\n    \
        } forEach allUnits;\n} forEach [west, east];",
    better: "{\n    _side = _x;\n    {\n        _x setVariable [\"home\", _side];\n        if (isPlayer _x) then {diag_log side _x};\n    \
        } forEach allUnits;\n} forEach [west, east];",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    model.tree().nodes().filter_map(|node| check(model, node)).collect()
}

fn check(model: &Model, assignment: NodeId) -> Option<Diagnostic> {
    let tree = model.tree();
    let name = tree.target(assignment).filter(|&name| tree.is_local(name))?;
    let mentions = |node, wanted: Name| !model.program.reads_in(wanted, node).is_empty();
    let item = tree.name("_x").filter(|&item| mentions(assignment, item) && !mentions(assignment, name))?;
    let body = tree.scopes(assignment).find(|&block| tree.role(block) == Role::Loop)?;
    let is_first_in_loop = model.program.assignments_in(name, body).first() == Some(&assignment);
    let stale_read =
        *model.program.reads_in(name, body).first().filter(|&&read| read < assignment && is_first_in_loop)?;
    let all = model.program.assignments_in(name, tree.routine_of(assignment));
    let outer = *all[..all.partition_point(|&it| it < assignment)].last()?;
    let value = tree.assigned_value(outer)?;
    let source = tree.operands_of(value, "select").map_or(value, |(array, _)| array);
    let is_given = model.node(value).is_parameter || tree.variable(source) == Some(item);
    let is_tested = tree.guards(assignment).any(|guard| tree.contains(body, guard) && mentions(guard, name));
    if !is_given || is_tested || !model.is_visible(name, body) {
        return None;
    }
    let name = tree.spelling(name);
    let message = format!("this overwrites the outer {name}, which the next turn of the loop still reads");
    let finding = RULE.finding(model, Severity::Warning, assignment, name, message);
    let finding = finding.with_related(model.location(outer), "it gets its value here");
    Some(finding.with_related(model.location(stale_read), "the next turn reads it here"))
}
