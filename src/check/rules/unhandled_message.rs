use foldhash::{HashMap, HashSet};

use crate::check::rule::Rule;
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Call, CallKind, Model, NodeId, path_key, pattern};

pub const RULE: Rule = Rule {
    code: "unhandled-message",
    summary: "A message is sent that no handler takes.",
    reason: "WASP's `SendToServer`, `SendToClient` and `SendToClients` run the script of that name under \
        `PVFunctions`, if `Init_PublicVariables.sqf` lists it. Any other message is dropped. So is one whose first \
        item matches no `case` of a handler that consists of a `switch` on it.",
    example: "[\"RequestRain\", [1]] call WFBE_CO_FNC_SendToServer;",
    better: "rain_wanted = 1;\npublicVariableServer \"rain_wanted\";",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    let mut registries = HashMap::default();
    // A handler that is compiled under its own path is registered apart from the list.
    let compiled: HashSet<_> = model.facts.loads.iter().map(|load| path_key(&load.path)).collect();
    for message in &model.facts.messages {
        let (sender, name) = (message.sender, &message.name);
        let listed = registries.entry(sender.registry).or_insert_with(|| {
            let roots = model.program.files_matching(sender.registry).flat_map(|(_, roots)| roots);
            roots.flat_map(|&root| texts_in(model, root)).collect::<HashSet<_>>()
        });
        let handler = format!("{}{name}.sqf", sender.folder);
        let cause = if model.program.files_matching(&handler).next().is_none() {
            format!("there is no {handler}")
        } else if !listed.is_empty()
            && !listed.contains(&name.to_ascii_lowercase())
            && !compiled.contains(&path_key(&handler))
        {
            format!("{} does not list it", sender.registry)
        } else {
            continue;
        };
        findings.push(RULE.finding(model, Severity::Error, message.node, name, format!("{name} is sent, but {cause}")));
    }
    for calls in model.facts.calls.chunk_by(|a, b| a.callee == b.callee) {
        let sent: Vec<&Call> = calls.iter().filter(|call| matches!(call.kind, CallKind::Remote(_))).collect();
        findings.extend(unmatched_cases(model, &sent).unwrap_or_default());
    }
    findings
}

fn texts_in(model: &Model, root: NodeId) -> impl Iterator<Item = String> {
    model.tree().subtree(root).filter_map(|node| model.tree().text(node)).map(|text| text.to_ascii_lowercase())
}

/// The calls must share their callee.
fn unmatched_cases(model: &Model, calls: &[&Call]) -> Option<Vec<Diagnostic>> {
    let tree = model.tree();
    let handler = model.routine(calls.first()?.callee)?;
    let &(switch, parameter) = handler.switches.iter().find(|(node, _)| tree.parent(*node) == Some(handler.block))?;
    let known: HashSet<String> = texts_in(model, handler.block).collect();
    let unmatched = |call: &&Call| {
        let label = call.argument.part(parameter).text()?.clone();
        if pattern::has_holes(&label) || known.contains(&label.to_ascii_lowercase()) {
            return None;
        }
        let finding = RULE.finding(
            model,
            Severity::Warning,
            call.node,
            &label,
            format!("\"{label}\" is sent, but its handler has no such case"),
        );
        Some(finding.with_related(model.location(switch), "the handler's switch"))
    };
    Some(calls.iter().filter_map(unmatched).collect())
}
