use crate::check::rule::Rule;
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Model, NodeId};

pub const RULE: Rule = Rule {
    code: "late-nil-test",
    summary: "The result of a `getVariable` is used, and only then tested with `isNil`.",
    reason: "The test shows that the variable may be unset. In that case the use before it has already logged \
        \"Undefined variable\", and given nil to whatever it computed.",
    example: "_record = profileNamespace getVariable \"record\";\n_best = _record select 0;\n\
        if (!isNil \"_record\") then {hint str _best};",
    better: "_record = profileNamespace getVariable \"record\";\nif (!isNil \"_record\") then {hint str (_record select 0)};",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    let mut findings: Vec<_> = model.commands().filter_map(|(node, _)| check(model, node)).collect();
    findings.dedup_by(|later, first| later.location == first.location);
    findings
}

fn check(model: &Model, test: NodeId) -> Option<Diagnostic> {
    let tree = model.tree();
    let name = tree.name(tree.text(tree.operand_of(test, "isNil")?)?).filter(|&name| tree.is_local(name))?;
    let block = tree.scopes(test).next()?;
    let assignments = model.program.assignments_in(name, block);
    let assignment = *assignments[..assignments.partition_point(|&it| it < test)].last()?;
    let key = tree.operand_of(tree.assigned_value(assignment)?, "getVariable")?;
    let reads = model.program.reads_in(name, block);
    let read = *reads[reads.partition_point(|&it| it < assignment)..].first()?;
    let is_in_block = |node| tree.scopes(node).next() == Some(block);
    let is_first_test = || !tree.between(assignment, read).take(400).any(|it| tree.command_name(it) == Some("isNil"));
    if tree.is_array(key) || read > test || !is_in_block(assignment) || !is_in_block(read) || !is_first_test() {
        return None;
    }
    let name = tree.spelling(name);
    let finding =
        RULE.finding(model, Severity::Warning, read, name, format!("{name} is used before it is tested for nil"));
    Some(finding.with_related(model.location(test), "the test"))
}
