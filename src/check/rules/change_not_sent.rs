use crate::check::rule::{Rule, also_at, grouped};
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Access, AccessKind, Machine, Model, Space, describe, pattern};

pub const RULE: Rule = Rule {
    code: "change-not-sent",
    summary: "The server changes a shared name without sending it, and players read it.",
    reason: "A name that all machines set at the start, or that was sent once, is not kept in step by the game: each change must be sent again. \
        Players go on with the old value, and those who join later may get the new one.",
    example: "hq_alive = true;\n\
        if (isServer) then {[] spawn {sleep 600; hq_alive = false}};\n\
        if (hasInterface) then {[] spawn {sleep 700; hint str hq_alive}};",
    better: "hq_alive = true;\n\
        if (isServer) then {[] spawn {sleep 600; hq_alive = false; publicVariable \"hq_alive\"}};\n\
        if (hasInterface) then {[] spawn {sleep 700; hint str hq_alive}};",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for ((space, _), accesses) in model.names.variables.iter().filter(|((_, key), _)| !pattern::has_holes(key)) {
        let live: Vec<&Access> = accesses.iter().filter(|access| model.is_reached(access.node)).collect();
        let is_remote = |access: &&Access| {
            let machines = model.machines(access.node);
            !machines.is_empty() && !machines.contains(Machine::Server)
        };
        let Some(read) = live.iter().copied().filter(is_remote).find(|access| access.is_read()) else { continue };
        let is_set_there = live.iter().copied().filter(is_remote).any(|access| access.is_write() && !is_sent(access));
        // With no other write and no sending, the name is `not-broadcast`'s.
        let is_shared =
            live.iter().any(|it| is_sent(it) || it.is_write() && model.machines(it.node) != Machine::Server);
        if is_set_there || !is_shared {
            continue;
        }
        let is_unsent = |write: &&Access| {
            let is_private = matches!(write.kind, AccessKind::Write { is_public: false, .. });
            // A fallback under isNil changes nothing that others have.
            let is_fallback = *space == Space::Global && model.is_tested_near(&write.key, write.node);
            is_private
                && !is_fallback
                && model.machines(write.node) == Machine::Server
                && !is_sent_after(model, write, &live)
        };
        for writes in
            grouped(live.iter().copied().filter(is_unsent), |it| model.program.script_of(it.node).file.clone())
        {
            let Access { name, node, .. } = writes[0];
            let readers = describe(model.machines(read.node));
            let remedy = if *space == Space::Global { "publicVariable" } else { "true as a third item" };
            let message = format!("the server changes {name} here without {remedy}, and {readers} read it");
            let finding = RULE.finding(model, Severity::Warning, *node, name, message);
            let finding = finding.with_related(model.location(read.node), "read here");
            findings.push(also_at(model, finding, writes[1..].iter().map(|write| write.node)));
        }
    }
    findings
}

fn is_sent(access: &Access) -> bool {
    matches!(access.kind, AccessKind::Broadcast | AccessKind::Write { is_public: true, .. })
}

/// Further down in the same file.
fn is_sent_after(model: &Model, write: &Access, accesses: &[&Access]) -> bool {
    let place = model.location(write.node);
    let mut sendings = accesses.iter().filter(|access| is_sent(access)).map(|access| model.location(access.node));
    sendings.any(|sending| sending.file == place.file && sending.line >= place.line)
}
