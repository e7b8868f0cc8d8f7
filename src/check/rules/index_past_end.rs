use crate::check::rule::{Rule, is_guarded_by, label};
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Model, NodeId, Tree};

pub const RULE: Rule = Rule {
    code: "index-past-end",
    summary: "An index can equal the array's count, which is one past its last item.",
    reason: "`select` gives nil there. `for` includes its end, so a loop must stop at `count - 1`. `select` rounds to \
        the nearest, so `random count` needs `floor`.",
    example: "_units = units player;\nfor \"_i\" from 0 to count _units do {(_units select _i) setDamage 0};",
    better: "_units = units player;\nfor \"_i\" from 0 to count _units - 1 do {(_units select _i) setDamage 0};",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    let tree = model.tree();
    let mut findings = Vec::new();
    for (node, _) in model.commands() {
        let Some((array, index)) = tree.operands_of(node, "select") else { continue };
        let Some(how) = reaches_count(model, array, index) else { continue };
        let holder = tree.parent(node).and_then(|parent| tree.target(parent));
        if holder.is_some_and(|local| model.is_tested_near(tree.key(local), node)) {
            continue;
        }
        let array = label(model, array);
        let message = format!("this reads one past the end of {array}: {how}");
        findings.push(RULE.finding(model, Severity::Warning, node, &array, message));
    }
    findings
}

fn reaches_count(model: &Model, array: NodeId, index: NodeId) -> Option<&'static str> {
    let tree = model.tree();
    let is_count = |node| tree.operand_of(node, "count").is_some_and(|counted| tree.is_same(counted, array));
    let value = definition(model, index).unwrap_or(index);
    let unrounded = tree.operand_of(value, "round").or_else(|| tree.operand_of(value, "ceil")).unwrap_or(value);
    if is_count(index) {
        Some("the index is its count")
    } else if tree.operand_of(unrounded, "random").is_some_and(is_count) {
        Some("a random index can round up to its count")
    } else {
        let end = loop_end(tree, index).filter(|_| !is_guarded_by(model, index, &["<", ">=", ">", "!=", "isNil"]))?;
        is_count(definition(model, end).unwrap_or(end)).then_some("the loop includes its count")
    }
}

/// The value of a local that was assigned earlier in the same block or one around it, and nowhere else in the routine.
fn definition(model: &Model, node: NodeId) -> Option<NodeId> {
    let tree = model.tree();
    match model.program.assignments_in(tree.variable(node)?, tree.routine_of(node)) {
        &[only] if only < node && loop_end(tree, node).is_none() => tree.assigned_value(only),
        _ => None,
    }
}

/// The highest value of the `for` loop whose variable the node is.
fn loop_end(tree: &Tree, node: NodeId) -> Option<NodeId> {
    let name = tree.key(tree.variable(node)?);
    let is_its_head = |&head: &NodeId| tree.loop_variable(head).is_some_and(|it| it.eq_ignore_ascii_case(name));
    let head = tree.guards(node).find(is_its_head)?;
    let (range, step) = tree.operands_of(head, "step").map_or((head, None), |(range, step)| (range, Some(step)));
    let (start, end) = tree.operands_of(range, "to")?;
    if step.is_some_and(|step| tree.operand_of(step, "-").is_some()) {
        tree.operand_of(start, "from")
    } else {
        Some(end)
    }
}
