use crate::check::rule::{Rule, also_at, grouped};
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Doubt, Kind, LocalRead, Model, Name, NodeId};

/// How many assignments, reads and statements are looked at for one local.
const PLACES_MAX: usize = 50;

pub const RULE: Rule = Rule {
    code: "partly-assigned-local",
    summary: "A local is assigned on one side of an `if` only, and read after it.",
    reason: "On the other side the local is still nil, so the read logs \"Undefined variable\" or does nothing. \
        A read is left alone if a condition before it tests a variable that the `if` tested or assigned.",
    example: "private \"_bonus\";\nif (isServer) then {_bonus = 5};\ndiag_log _bonus;",
    better: "private \"_bonus\";\n_bonus = 0;\nif (isServer) then {_bonus = 5};\ndiag_log _bonus;",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    let reads = model.facts.local_reads.iter().filter_map(|read| match read.doubt {
        Doubt::OneSided(fork) => Some((fork, read)),
        _ => None,
    });
    let mut findings = Vec::new();
    for reads in grouped(reads, |(fork, read)| (*fork, read.name)) {
        let (fork, first) = reads[0];
        let conditions = conditions(model, fork, first.name);
        let reads = reads.iter().take(PLACES_MAX).map(|(_, read)| read);
        let mut unguarded = reads.filter(|read| !is_guarded(model, read, fork, &conditions)).map(|read| read.node);
        let Some(node) = unguarded.next() else { continue };
        let name = model.tree().spelling(first.name);
        let message = format!("{name} may have no value here: only one side of an earlier if assigns it");
        let finding = RULE.finding(model, Severity::Warning, node, name, message);
        findings.push(also_at(model, finding.with_related(model.location(fork), "this is the if"), unguarded));
    }
    findings
}

/// The variables, texts and commands without operands that decide whether the local is assigned.
fn conditions(model: &Model, fork: NodeId, name: Name) -> Vec<String> {
    let tree = model.tree();
    let assignments = model.program.assignments_in(name, fork).iter().take(PLACES_MAX);
    let guards = assignments.flat_map(|&node| tree.guards(node)).filter(|&guard| tree.contains(fork, guard));
    let guards = std::collections::BTreeSet::from_iter(guards);
    guards.into_iter().flat_map(|guard| tree.glance(guard)).filter_map(|node| word(model, node)).collect()
}

fn word(model: &Model, node: NodeId) -> Option<String> {
    match model.tree().kind(node) {
        Kind::Variable(name) => Some(model.tree().key(*name).to_string()),
        Kind::Text(text) => Some(text.to_ascii_lowercase()),
        Kind::Command(command) if command.right.is_none() && command.name() != "missionNamespace" => {
            Some(command.name().into())
        }
        _ => None,
    }
}

fn is_guarded(model: &Model, read: &LocalRead, fork: NodeId, conditions: &[String]) -> bool {
    let tree = model.tree();
    let statements = tree.scopes(read.node).flat_map(|block| {
        let all = tree.statements(block);
        all[all.partition_point(|&it| it < fork)..].iter().take(PLACES_MAX).take_while(|&&it| it < read.node)
    });
    let exits = statements.filter_map(|&it| Some(tree.operands_of(it, "exitWith")?.0));
    let is_related = |node| {
        let is_set_there = |name| name != read.name && !model.program.assignments_in(name, fork).is_empty();
        tree.variable(node).is_some_and(is_set_there) || word(model, node).is_some_and(|it| conditions.contains(&it))
    };
    tree.guards(read.node).filter(|&guard| guard > fork).chain(exits).any(|guard| tree.glance(guard).any(is_related))
}
