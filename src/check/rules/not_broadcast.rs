use crate::check::rule::{Rule, also_at, grouped};
use crate::check::unwritten::is_guarded;
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Access, AccessKind, Machine, Machines, Model, Space, describe, pattern};

pub const RULE: Rule = Rule {
    code: "not-broadcast",
    summary: "A name is set only on one kind of machine, and read on another.",
    reason: "Each machine has its own globals, and its own view of an object's variables. Without `publicVariable`, or \
        `true` as the third item of `setVariable`, the reader gets nil or its default. A hosted game hides this, \
        since the host is server and player at once. Where code runs follows from its callers, from `isServer`, \
        `isDedicated` and `hasInterface`, and from WASP's folders.",
    example: "if (isServer) then {start_funds = 800};\nif (!isServer) then {hint str start_funds};",
    better: "if (isServer) then {start_funds = 800; publicVariable \"start_funds\"};\n\
        if (!isServer) then {waitUntil {!isNil \"start_funds\"}; hint str start_funds};",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for ((space, key), accesses) in &model.names.variables {
        let Some(writers) = writers(model, accesses).filter(|_| !pattern::has_holes(key)) else { continue };
        let is_cut_off = |read: &&Access| read.is_read() && is_cut_off(*space, model.machines(read.node), writers);
        let reads: Vec<&Access> = accesses.iter().filter(is_cut_off).collect();
        if reads.is_empty() || model.names.may_be_set_unseen(key) {
            continue;
        }
        for reads in grouped(reads, |read| model.program.script_of(read.node).file.clone()) {
            let mut finding = describe_first(model, &reads, writers);
            for write in accesses.iter().filter(|access| access.is_write()).take(8) {
                finding = finding.with_related(model.location(write.node), "set here");
            }
            findings.push(also_at(model, finding, reads[1..].iter().map(|read| read.node)));
        }
    }
    findings
}

/// Code that runs wherever its units are local runs on headless clients too, and there lacks the server's marks on an
/// entity. For a global such code mostly has a fallback.
fn is_cut_off(space: Space, readers: Machines, writers: Machines) -> bool {
    let lacks_servers_mark =
        space == Space::Entity && writers == Machine::Server && readers.contains(Machine::Headless);
    lacks_servers_mark || !readers.is_empty() && readers.is_disjoint(writers)
}

fn describe_first(model: &Model, reads: &[&Access], writers: Machines) -> Diagnostic {
    let Access { name, node, space, .. } = reads[0];
    let (here, there) = (describe(model.machines(*node) - writers), describe(writers));
    let message = format!("{name} is read on {here}, but set only on {there} and never broadcast");
    let is_optional = *space == Space::Global && reads.iter().all(|read| is_guarded(model, read));
    RULE.finding(model, if is_optional { Severity::Note } else { Severity::Warning }, *node, name, message)
}

/// The machines that write a name, if they are all known and keep it to themselves.
fn writers(model: &Model, accesses: &[Access]) -> Option<Machines> {
    let mut writers = Machines::empty();
    for access in accesses.iter().filter(|access| model.is_reached(access.node)) {
        match access.kind {
            AccessKind::Broadcast | AccessKind::Write { is_public: true, .. } => return None,
            AccessKind::Write { .. } => writers |= Some(model.machines(access.node)).filter(|it| !it.is_empty())?,
            AccessKind::Read | AccessKind::ReadWithDefault => {}
        }
    }
    Some(writers).filter(|writers| !writers.is_empty())
}
