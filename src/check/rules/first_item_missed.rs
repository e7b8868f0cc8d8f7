use crate::check::rule::{Rule, label};
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Model, NodeId};

pub const RULE: Rule = Rule {
    code: "first-item-missed",
    summary: "The result of `find` is tested with `> 0`.",
    reason: "`find` gives 0 for the first item and -1 for none, so this test takes the first item as absent. An index \
        that the script also subtracts from, to reach the item before, is left alone.",
    example: "if (weapons player find \"Binocular\" > 0) then {hint \"Found\"};",
    better: "if (weapons player find \"Binocular\" >= 0) then {hint \"Found\"};",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    let tree = model.tree();
    let mut findings = Vec::new();
    for (node, _) in model.commands() {
        let Some((index, bound)) = tree.operands_of(node, ">") else { continue };
        if tree.number(bound) == Some(0.0) && is_found_index(model, index) {
            let message = "find gives 0 for the first item, and this test takes that as not found".into();
            findings.push(RULE.finding(model, Severity::Warning, node, &label(model, index), message));
        }
    }
    findings
}

fn is_found_index(model: &Model, node: NodeId) -> bool {
    let tree = model.tree();
    let Some(name) = tree.variable(node) else { return tree.command_name(node) == Some("find") };
    let routine = tree.routine_of(node);
    let assignments = model.program.assignments_in(name, routine);
    let latest = assignments[..assignments.partition_point(|&it| it < node)].last();
    let is_stepped_back = |&read: &NodeId| tree.parent(read).and_then(|it| tree.command_name(it)) == Some("-");
    latest.and_then(|&it| tree.assigned_value(it)).is_some_and(|value| tree.command_name(value) == Some("find"))
        && !model.program.reads_in(name, routine).iter().take(50).any(is_stepped_back)
}
