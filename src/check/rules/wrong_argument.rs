use crate::check::rule::{Rule, also_at, grouped, label, misfits, type_names};
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Call, CallKind, Demand, Model, Need, NodeId, Routine};
use crate::sqf::signatures::Types;

pub const RULE: Rule = Rule {
    code: "wrong-argument",
    summary: "A call passes something that the function cannot use.",
    reason: "The function takes `_this` apart and uses each part with some command. The rule follows each part to its \
        first uses, and compares every call, `spawn`, `execVM` and message with them. A `call` with nothing on its \
        left passes the caller's own `_this` on. A part whose `typeName` the function asks for is left alone.",
    example: "greet = {hint (_this select 0)};\n\"Hello\" call greet;",
    better: "greet = {hint (_this select 0)};\n[\"Hello\"] call greet;",
    find,
};

struct Misfit<'a> {
    call: &'a Call,
    demand: &'a Demand,
    severity: Severity,
    taken: Types,
    given: Types,
}

fn find(model: &Model) -> Vec<Diagnostic> {
    let misfits = model.facts.calls.iter().filter_map(|call| misfit(model.routine(call.callee)?, call));
    // A call that picks its function at run time is wrong only if it suits none.
    let by_call = grouped(misfits, |it| it.call.node).into_iter().filter(|all| all.len() >= all[0].call.choices);
    let misfits = by_call.filter_map(|all| all.into_iter().next());
    let mut findings = Vec::new();
    for mut misfits in grouped(misfits, |it| (it.demand.node, model.program.script_index(it.call.node))) {
        misfits.sort_by_key(|it| it.severity);
        findings.push(also_at(model, describe(model, &misfits[0]), misfits[1..].iter().map(|it| it.call.node)));
    }
    findings
}

fn misfit<'a>(routine: &'a Routine, call: &'a Call) -> Option<Misfit<'a>> {
    let demands = || routine.demands.iter().filter(|demand| demand.applies_to(&call.argument));
    let candidates = demands().filter_map(|demand| {
        let Need::Types(taken) = demand.need else { return None };
        let part = call.argument.part(demand.parameter);
        let (severity, given) = [(Severity::Error, part.types), (Severity::Warning, part.likely_types())]
            .into_iter()
            .find(|&(_, given)| misfits(given, taken))?;
        Some(Misfit { call, demand, severity, taken, given })
    });
    // A function may take one type on one path, and another type on another.
    let suits_other_path = |misfit: &Misfit| {
        let others = demands().filter(|it| it.parameter == misfit.demand.parameter && it.is_conditional);
        let mut taken = others.filter_map(|it| if let Need::Types(types) = it.need { Some(types) } else { None });
        misfit.demand.is_conditional
            && taken.any(|taken| taken.is_disjoint(misfit.taken) && !misfits(misfit.given, taken))
    };
    candidates.take(8).filter(|misfit| !suits_other_path(misfit)).min_by_key(|misfit| misfit.severity)
}

fn describe(model: &Model, misfit: &Misfit) -> Diagnostic {
    let Misfit { call, demand, .. } = *misfit;
    let function = callee_label(model, call);
    let (parameter, taken, given) = (demand.parameter, type_names(misfit.taken), type_names(misfit.given));
    let passes = if call.kind == CallKind::Inheriting { "has no argument, and so passes on its own" } else { "passes" };
    let message = format!("{function} needs {taken} as {parameter}, and this call {passes} {given}");
    let mut finding = RULE.finding(model, misfit.severity, call.node, &format!("{function} {parameter}"), message);
    finding =
        finding.with_related(model.location(demand.node), format!("used with {} here", label(model, demand.node)));
    match unpacking(model, call, demand) {
        Some(node) if model.location(node).line != model.location(demand.node).line => {
            finding.with_related(model.location(node), "taken from _this here")
        }
        _ => finding,
    }
}

fn unpacking(model: &Model, call: &Call, used: &Demand) -> Option<NodeId> {
    let mut earlier = model.routine(call.callee)?.demands.iter().rev().filter(|it| it.node < used.node);
    earlier.find(|it| it.need == Need::Present && it.parameter == used.parameter).map(|it| it.node)
}

/// The function's variable, or else its file.
pub fn callee_label(model: &Model, call: &Call) -> String {
    let operand = model.tree().command(call.node).and_then(|command| command.right);
    let variable =
        operand.and_then(|it| model.tree().variable(it)).filter(|_| !matches!(call.kind, CallKind::Remote(_)));
    match variable {
        Some(name) => model.tree().spelling(name).to_string(),
        None if model.tree().parent(call.callee).is_some() => "the block".into(),
        None => model.location(call.callee).file.rsplit('/').next().unwrap_or_default().into(),
    }
}
