use crate::check::rule::Rule;
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Model, pattern};

pub const RULE: Rule = Rule {
    code: "wrong-handler-index",
    summary: "An event handler is removed with the index of a handler of another event.",
    reason: "Each event numbers its handlers by itself. The wrong index removes another handler or none, and the \
        one that was meant stays for good.",
    example: "_fired = player addEventHandler [\"Fired\", {}];\nplayer removeEventHandler [\"Hit\", _fired];",
    better: "_fired = player addEventHandler [\"Fired\", {}];\nplayer removeEventHandler [\"Fired\", _fired];",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for removal in &model.facts.handler_removals {
        let (event, added_for) = (&removal.event, &removal.added_for);
        if !event.eq_ignore_ascii_case(added_for) && !pattern::has_holes(event) && !pattern::has_holes(added_for) {
            let message = format!("a {event} handler is removed with the index of a {added_for} handler");
            findings.push(RULE.finding(model, Severity::Warning, removal.node, event, message));
        }
    }
    findings
}
