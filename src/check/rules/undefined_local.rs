use crate::check::rule::{Rule, also_at, grouped};
use crate::check::spelling;
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Doubt, LocalRead, Model, NodeId, Start, pattern};

pub const RULE: Rule = Rule {
    code: "undefined-local",
    summary: "A local is read where it has no value.",
    reason: "A local ends with the block that first assigned it, and spawned code and handlers start with none. \
        A scheduled script logs \"Undefined variable\", and any script goes on with nil, so the statement does \
        nothing. A called function does see its caller's locals, so the rule asks the callers. It is a warning if \
        some of them have the local, or none is known. A read after `isNil` is left alone.",
    example: "if (isServer) then {_delay = 5} else {_delay = 10};\nsleep _delay;",
    better: "private \"_delay\";\nif (isServer) then {_delay = 5} else {_delay = 10};\nsleep _delay;",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    let reads = model.facts.local_reads.iter().filter(|read| matches!(read.doubt, Doubt::Free | Doubt::Declared(_)));
    let mut findings = Vec::new();
    for reads in grouped(reads, |read| (read.routine, read.name, read.doubt == Doubt::Free)) {
        let read = reads[0];
        let Some((severity, start)) = judge(model, read) else { continue };
        let name = model.tree().spelling(read.name);
        let (cause, place) = cause(model, read);
        let mut finding = RULE.finding(model, severity, read.node, name, format!("{name} has no value here: {cause}"));
        if let Some((node, label)) = place {
            finding = finding.with_related(model.location(node), label);
        } else if findings.len() < spelling::SEARCHES_MAX {
            finding.remedy = nearest(model, read).map(|other| format!("did you mean {other}?"));
        }
        if let Some(start) = start.filter(|&start| model.tree().parent(start).is_some()) {
            finding = finding.with_related(model.location(start), "the script starts here, without it");
        }
        findings.push(also_at(model, finding, reads[1..].iter().map(|read| read.node)));
    }
    findings
}

fn judge(model: &Model, read: &LocalRead) -> Option<(Severity, Option<NodeId>)> {
    if pattern::has_holes(model.tree().key(read.name)) {
        return None;
    }
    if read.doubt != Doubt::Free {
        return Some((Severity::Error, None));
    }
    let provision = model.provision(read.routine, read.name);
    match (provision.is_provided, provision.lacking_start) {
        (false, Some(start)) => Some((Severity::Error, Some(start))),
        (true, Some(start)) => Some((Severity::Warning, Some(start))),
        (true, None) => None,
        (false, None) => is_unlikely_from_caller(model, read).then_some((Severity::Warning, None)),
    }
}

/// With no caller known, a local is suspect if only this routine assigns it, or nothing does.
fn is_unlikely_from_caller(model: &Model, read: &LocalRead) -> bool {
    let program = &model.program;
    let own = program.assignments_in(read.name, read.routine).len();
    let in_script = program.assignments_in(read.name, program.script_of(read.node).root).len();
    let is_loop_variable = matches!(model.tree().key(read.name).as_str(), "_x" | "_foreachindex");
    let is_file = model.tree().parent(read.routine).is_none();
    // A state machine that no script starts is a conversation, to which the engine gives locals.
    let is_conversation = program.script_of(read.node).start == Start::State;
    !is_loop_variable
        && !is_conversation
        && (own > 0 && own == in_script && is_file || program.assignments(read.name).is_empty())
}

fn cause(model: &Model, read: &LocalRead) -> (&'static str, Option<(NodeId, &'static str)>) {
    let tree = model.tree();
    let in_script = model.program.assignments_in(read.name, model.program.script_of(read.node).root);
    let (before, after) = in_script.split_at(in_script.partition_point(|&it| it < read.node));
    let is_own = |node: &&NodeId| tree.routine_of(**node) == read.routine;
    if let Some(&earlier) = before.last().filter(is_own) {
        ("it is assigned only in another block", Some((earlier, "assigned here")))
    } else if tree.parent(read.routine).is_some() && model.is_visible(read.name, read.routine) {
        ("this code does not see the locals of the script around it", before.last().map(|&it| (it, "assigned here")))
    } else if let Some(&later) = after.first().filter(is_own) {
        ("it is first assigned further down", Some((later, "assigned here")))
    } else {
        ("nothing assigns it on the way", None)
    }
}

fn nearest<'a>(model: &'a Model, read: &LocalRead) -> Option<&'a str> {
    let tree = model.tree();
    let assigned = tree.subtree(read.routine).filter_map(|node| tree.target(node)).filter(|&name| tree.is_local(name));
    let names = std::collections::BTreeSet::from_iter(assigned.map(|name| tree.spelling(name).as_str()));
    spelling::nearest(tree.spelling(read.name), &Vec::from_iter(names))
}
