use crate::check::rule::Rule;
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{CallKind, Model, NodeId, Start};

pub const RULE: Rule = Rule {
    code: "cannot-suspend",
    summary: "A `sleep` stands in code that the engine runs unscheduled.",
    reason: "Event handlers, state machines and dialog actions cannot be suspended. A `sleep` there is an error, and \
        so is one in a function that they `call`. A function's `sleep` that stands under a condition is left alone.",
    example: "player addEventHandler [\"Killed\", {sleep 5; hint \"Wait\"}];",
    better: "player addEventHandler [\"Killed\", {[] spawn {sleep 5; hint \"Wait\"}}];",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    let sleeps = model.commands().filter(|(_, command)| matches!(command.name(), "sleep" | "uiSleep"));
    sleeps.filter_map(|(node, _)| check(model, node)).collect()
}

fn check(model: &Model, sleep: NodeId) -> Option<Diagnostic> {
    let tree = model.tree();
    let routine = tree.routine_of(sleep);
    let finding = || {
        let message = "sleep is an error here, since the engine runs this code unscheduled".into();
        RULE.finding(model, Severity::Error, sleep, "sleep", message).with_remedy("spawn the part that waits")
    };
    if is_unscheduled(model, routine) {
        return Some(finding());
    }
    let mut calls =
        model.calls_to(routine).iter().take(100).filter(|call| call.kind.shares_locals() && call.choices == 1);
    let is_reached_plainly = tree.parent(sleep) == Some(routine)
        && tree
            .statements(routine)
            .iter()
            .take_while(|&&it| it < sleep)
            .take(200)
            .all(|&it| tree.command_name(it) != Some("exitWith"));
    let call =
        calls.find(|call| is_reached_plainly && is_unscheduled(model, call.caller) && model.is_reached(call.node))?;
    Some(finding().with_related(model.location(call.node), "called from unscheduled code here"))
}

fn is_unscheduled(model: &Model, routine: NodeId) -> bool {
    let script = model.program.script_of(routine);
    match script.start {
        Start::State if script.root == routine => true,
        Start::Engine(_) if script.root == routine => !script.file.ends_with(".sqf"),
        // The script of an action is scheduled.
        Start::File if script.root == routine => false,
        _ => model.calls_to(routine).first().is_some_and(|call| call.kind == CallKind::Handler),
    }
}
