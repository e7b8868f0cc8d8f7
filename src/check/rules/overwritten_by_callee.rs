use crate::check::rule::{Rule, grouped};
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Doubt, Model, Name, NodeId};

pub const RULE: Rule = Rule {
    code: "overwritten-by-callee",
    summary: "A function assigns a local without `private`, and its caller goes on to read its own of that name.",
    reason: "An assignment writes the nearest local of that name, even a caller's. The rule leaves alone a function \
        that reads the local first, one that is kept in a local, one that is compiled on the spot, and one that \
        only unpacks what the caller passed in that very local.",
    example: "announce = {_count = count allUnits; hint str _count};\n_count = 3;\ncall announce;\nsleep _count;",
    better: "announce = {private \"_count\"; _count = count allUnits; hint str _count};\n_count = 3;\ncall announce;\n\
        sleep _count;",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    let reads = model.facts.local_reads.iter().filter_map(|read| match read.doubt {
        Doubt::Overwritten { call, assignment } => Some((read, call, assignment)),
        _ => None,
    });
    let mut findings = Vec::new();
    for reads in grouped(reads, |&(read, _, assignment)| (assignment, read.routine)) {
        let (read, call, assignment) = reads[0];
        if is_accident(model, read.name, call, assignment) {
            let name = model.tree().spelling(read.name);
            let message = format!("{name} is not private here, so this overwrites the {name} of a caller");
            let finding = RULE.finding(model, Severity::Warning, assignment, name, message);
            let finding = finding.with_related(model.location(call), "the caller calls here");
            findings.push(finding.with_related(model.location(read.node), "and then reads it"));
        }
    }
    findings
}

fn is_accident(model: &Model, name: Name, call: NodeId, assignment: NodeId) -> bool {
    let tree = model.tree();
    let Some(command) = tree.command(call) else { return false };
    let is_global_function = command.right.and_then(|it| tree.variable(it)).is_some_and(|it| !tree.is_local(it));
    let reads = model.program.reads_in(name, tree.routine_of(assignment));
    let is_passed = command.left.is_some_and(|left| tree.glance(left).any(|it| tree.variable(it) == Some(name)));
    let is_unpacked = tree.assigned_value(assignment).is_some_and(|value| model.node(value).is_parameter);
    is_global_function && reads.first().is_some_and(|&first| first > assignment) && !(is_passed && is_unpacked)
}
